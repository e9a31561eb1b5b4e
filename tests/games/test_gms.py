import discord

from tests.support.table import text


def game_of(table, gm, name):
    moderates = {gm: discord.PermissionOverwrite(manage_messages=True)}
    return table.guild.create_text_channel(name, overwrites=moderates)


async def test_once_there_is_a_gm_role_players_call_only_what_they_are_in(table):
    role = table.guild.create_role("Keeper")
    keeper = table.join("keeper", roles=[role])
    await table.challenge(by=table.cat)
    assert "Manage Server" in await table.refuse(keeper, "game settings", gm_role=role)
    assert f"none → {role.mention}" in text(await table.do(table.gm, "game settings", gm_role=role))

    sides = {"attacker": table.ann, "defender": table.bob, "rating": 3}
    assert "Only a GM" in await table.refuse(table.cat, "digits challenge", **sides)
    assert "Only a GM" in await table.refuse(
        table.cat, "wid call", attribute="composure", player=table.ann
    )
    await table.challenge(by=table.ann)
    await table.challenge(by=keeper)
    await table.create(keeper, "Mara", player=table.ann)

    await table.do(table.gm, "game settings", gm_role=table.guild.default_role)
    await table.challenge(by=table.cat)
    assert "Ask them" in await table.refuse(table.cat, "wid strain", add=1, character="Mara")


async def test_settings_are_shown_and_changed(table):
    assert "Remind after: 1 day\nDeadline: off" in text(await table.do(table.gm, "game settings"))
    changed = await table.do(table.gm, "game settings", remind_after="OFF", deadline="1d 12h")
    assert "Remind after: 1 day → off\nDeadline: off → 1 day 12 hours" in text(changed)
    assert "Deadline" in text(await table.challenge())
    assert "Deadline" not in text(await table.challenge(deadline="off"))


async def test_a_channels_gm_rules_that_game_and_no_other(table):
    cats, dans = game_of(table, table.cat, "cats-game"), game_of(table, table.dan, "dans-game")
    await table.create(table.ann, "Mara", where=cats)
    await table.create(table.ann, "Nell", where=dans)
    await table.roll(table.ann, 1, 1, 1, 1, where=table.thread(cats))
    await table.roll(table.ann, 1, 1, 1, 4, where=dans)

    await table.do(table.cat, "wid strain", add=1, character="Mara", where=cats)
    assert "Ask them" in await table.refuse(
        table.cat, "wid strain", add=1, character="Nell", where=cats
    )
    assert "another channel" in await table.refuse(table.cat, "game void", number=2, where=cats)
    assert "Only a GM" in await table.refuse(table.cat, "game void", number=2, where=dans)
    await table.do(table.cat, "game void", number=1, where=cats)
    assert (await table.strain("Mara"), await table.strain("Nell")) == (1, 3)

    await table.roll(table.ann, 5, 5, 5, 5, character="Nell", where=cats)
    await table.do(table.cat, "wid strain", set=0, character="Nell", where=cats)
    assert await table.strain("Nell") == 0


async def test_rolling_for_an_absent_player_wins_a_moderator_no_rights(table):
    cats = game_of(table, table.cat, "cats-game")
    await table.create(table.ann, "Mara")
    await table.tap(table.cat, await table.call(table.ann, by=table.cat, where=cats), "Resolve now")
    grab = {"character": "Mara", "player": table.cat}
    assert "`/character use`" in await table.refuse(table.cat, "character edit", where=cats, **grab)
