"""Threads, missing permissions, and things that get deleted."""

import discord
import pytest

from tests.support.table import AUTOMOD, DAY, labels, text


def channel_without(table, permission):
    denied = {table.bot: discord.PermissionOverwrite(**{permission: False})}
    return table.guild.create_text_channel("strict", overwrites=denied)


async def throw_by_dm(table):
    await table.tap(table.ann, table.dms(table.ann)[0], "2")
    await table.tap(table.bob, table.dms(table.bob)[0], "9")


async def refusal_in(table, where):
    return await table.refuse(
        table.gm, "digits challenge", attacker=table.ann, rating=3, where=where
    )


@pytest.mark.parametrize(
    ("permission", "named"),
    [
        ("view_channel", "View Channel"),
        ("send_messages", "Send Messages"),
        ("read_message_history", "Read Message History"),
    ],
)
async def test_a_game_does_not_start_where_its_result_could_not_be_posted(table, permission, named):
    channel = channel_without(table, permission)
    assert named in await refusal_in(table, channel)
    assert named in await table.refuse(table.gm, "wid call", attribute="composure", where=channel)


async def test_threads_need_their_own_permissions(table):
    thread = table.thread(channel_without(table, "send_messages_in_threads"))
    assert "Send Messages in Threads" in await refusal_in(table, thread)
    locked = table.thread(channel_without(table, "manage_threads"))
    table.env.backend.get_channel(locked.id).thread_metadata.locked = True
    table.env.backend.announce_channel_update(locked.id)
    assert "Manage Threads" in await refusal_in(table, locked)


async def test_a_private_thread_works_once_the_bot_is_in_it(table):
    thread = table.thread(channel_without(table, "manage_threads"), private=True)
    assert "Mention me" in await refusal_in(table, thread)
    table.env.backend.add_thread_member(thread.id, table.bot.id)
    await table.challenge(where=thread)
    await throw_by_dm(table)
    assert table.saying("Attacker wins", thread)


@pytest.mark.parametrize("permission", ["embed_links", "attach_files"])
async def test_without_embeds_or_files_the_text_says_everything(table, permission):
    channel = channel_without(table, permission)
    await table.create(table.ann, "Mara")
    result = await table.roll(table.ann, 2, 2, 3, 5, where=channel)
    await table.challenge(where=channel, stakes="The key")
    await throw_by_dm(table)
    assert "3 fumble · 5 hit" in text(result)
    assert "The key" in text(table.last(channel))
    for message in (result, table.last(channel)):
        assert not (message.embeds if permission == "embed_links" else message.attachments)


async def test_an_archived_thread_is_sent_to_before_its_card_is_edited(table):
    thread = table.thread()
    card = await table.challenge(where=thread)
    edits = f"/channels/{thread.id}/messages/*"
    table.env.inject_error("PATCH", edits, status=400, code=50083, times=None)
    await table.tap(table.ann, table.dms(table.ann)[0], "2")
    table.mend_discord()
    before = len(table.env.http_requests)
    await table.tap(table.bob, table.dms(table.bob)[0], "9")
    there = [
        each.method for each in table.env.http_requests[before:] if str(thread.id) in each.path
    ]
    assert (there, labels(card)) == (["POST", "PATCH"], [])


async def test_a_reveal_that_a_locked_thread_refuses_goes_by_dm(table):
    thread = table.thread()
    await table.challenge(where=thread)
    table.fail_sends(thread, 160005)
    table.close_dms(table.gm)
    await throw_by_dm(table)
    _pad, reveal = table.dms(table.ann)
    assert "Attacker wins" in reveal.content
    assert "couldn't post this" in reveal.content
    (pad,) = table.dms(table.bob)  # he threw last, so his pad told him
    assert "Attacker wins" in pad.content
    assert table.query("SELECT * FROM messages WHERE owed") == []


async def test_a_deleted_card_comes_back_while_it_is_needed(table):
    card = await table.call(table.ann)
    table.env.backend.delete_message(table.channel.id, card.id)
    await table.wait(DAY)
    reminder, again = table.messages()
    assert (table.pinged(reminder), table.pinged(again)) == ({"ann"}, set())
    await table.create(table.ann, "Mara")
    await table.tap(table.ann, again, "Roll")
    assert table.replies_to(table.last()) == again.id


async def test_a_reveal_does_not_need_its_card(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "2")
    table.env.backend.delete_message(table.channel.id, card.id)
    await table.tap(table.bob, table.dms(table.bob)[0], "9")
    (reveal,) = table.messages()
    assert "Attacker wins" in reveal.content


async def test_when_a_channel_goes_its_calls_end_and_its_challenges_finish_by_dm(table):
    doomed = table.guild.create_text_channel("doomed")
    await table.challenge(where=doomed)
    await table.call(table.cat, where=doomed)
    table.env.backend.delete_channel(doomed.id)
    await table.env.settle()
    assert "call is cancelled" in table.dms(table.gm)[0].content
    assert "Nothing" in text(await table.do(table.cat, "waiting"))
    await throw_by_dm(table)
    assert "Attacker wins" in table.dms(table.gm)[1].content


async def test_a_deleted_channel_takes_its_archived_threads_calls_too(table):
    doomed = table.guild.create_text_channel("doomed")
    thread = table.thread(doomed)
    await table.call(table.cat, where=thread)
    table.env.backend.get_channel(thread.id).thread_metadata.archived = True
    table.env.backend.announce_channel_update(thread.id)
    table.env.backend.delete_channel(doomed.id)
    await table.env.settle()
    assert "Nothing" in text(await table.do(table.cat, "waiting"))


async def test_a_void_brings_back_the_deleted_card_of_the_call_it_reopens(table):
    await table.create(table.ann, "Mara")
    table.env.backend.delete_message(table.channel.id, (await table.call(table.ann)).id)
    await table.roll(table.ann, 5, 5, 5, 5)
    await table.do(table.gm, "game void", number=2)
    assert "Roll" in labels(table.last())


async def test_a_card_that_discord_refused_is_tried_again_at_the_reminder(table):
    table.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    table.fail_sends(table.channel, AUTOMOD, status=400, times=1)
    await table.gm.slash(table.channel, "wid call", attribute="composure", player=table.ann)
    await table.wait(DAY)
    card, reminder = table.messages()
    assert ("Roll" in labels(card), table.replies_to(reminder)) == (True, card.id)


async def test_a_card_that_could_not_be_replaced_comes_back_at_the_next_roll(table):
    await table.create(table.ann, "Mara")
    table.env.backend.delete_message(table.channel.id, (await table.call(table.ann, table.bob)).id)
    table.fail_sends(table.channel, 50013)
    await table.wait(DAY)
    table.mend_discord()
    await table.roll(table.ann, 5, 5, 5, 5)
    assert "Roll" in labels(table.last())
