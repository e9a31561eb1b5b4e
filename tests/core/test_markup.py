"""What a player picked in Discord's box reads as they saw it, and alerts nobody."""

import discord

from tests.support.table import text


def read(message):
    return text(message).replace("\u200b", "").replace("\\", "")


async def test_a_reason_names_the_person_channel_role_and_emoji_that_were_picked(table):
    role = table.guild.create_role("Rangers")
    await table.create(table.ann, "Mara")
    picked = f"<@{table.bob.id}> <#{table.channel.id}> <@&{role.id}> <a:wave:{role.id}>"

    result = await table.roll(table.ann, reason=f"to catch {picked}")

    assert "to catch @bob #tavern @Rangers :wave:" in read(result)
    assert "bob" not in table.pinged(result)


async def test_every_text_option_is_read_so_and_held_to_its_limit_as_it_was_seen(table):
    await table.create(table.ann, "Mara", item=f"<@!{table.bob.id}>'s rope " + "x" * 50)
    await table.do(table.ann, "wid wound add", text=f"bitten by <@{table.cat.id}>")

    sheet = read(await table.do(table.ann, "character show"))

    assert "@bob's rope" in sheet
    assert "bitten by @cat" in sheet


async def test_an_id_typed_by_hand_names_nothing_that_the_player_cannot_see(table):
    hidden = {table.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    lair = table.guild.create_text_channel("lair", overwrites=hidden)
    aside = table.thread(private=True)
    await table.env.settle()
    typed = f"<#{lair.id}> <#{aside.id}> <@{lair.id}> <@&{lair.id}>"

    card = await table.challenge(by=table.ann, stakes=typed)

    assert "#unknown #unknown @unknown-user @unknown-role" in read(card)
