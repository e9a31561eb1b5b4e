"""A tap on a private message rewrites it, and what is public goes to the channel by itself."""

import discord
import pytest

from tests.support import games
from tests.support.posts import offer, roll_with, write
from tests.support.rounds import rank_party
from tests.support.standin import entities
from tests.support.standin.waiting import until
from tests.support.table import AUTOMOD, DAY, labels, text


def assert_sent_apart(table, result, words, where=None):
    told, public = result.response, table.last(where)
    assert (told.ephemeral, labels(told), result.followups) == (True, [], [])
    assert told.content.startswith("Done.")
    assert words in text(public)
    assert public.message.interaction_metadata is None


async def test_roll_for_this(table):
    await rank_party(table)
    offered = await offer(table, table.ann, await write(table, table.ann))
    result = await table.ann.click(offered, label="Athleticism")
    assert result.response.id == offered.id
    assert_sent_apart(table, result, "Mara tests athleticism")


async def test_an_answer_to_which_character(table):
    await table.create(table.ann, "Mara")
    await table.create(table.ann, "Twin")
    room = games.channel(table)
    which = await table.do(table.ann, "wid test", attribute="composure", where=room)
    (menu,) = which.components[0]["components"]
    result = await table.ann.select(which, [menu["options"][1]["value"]])
    assert_sent_apart(table, result, "Twin tests composure", room)


async def test_a_form_that_was_opened_from_a_private_message(table):
    offered = await offer(table, table.ann, await write(table, table.ann))
    form = await table.ann.click(offered, label="Composure")
    sheet = {"name": "Evie", "best": "reasoning", "worst": "athleticism"}
    result = await table.ann.submit_modal(form, sheet)
    assert (result.response.id, labels(offered)) == (offered.id, [])
    assert "Evie tests composure" in text(table.last())
    assert all(each.message.interaction_metadata is None for each in table.messages())


async def offered_at(scene, channel):
    sheet = {"name": "Mara", "best": "reasoning", "worst": "athleticism"}
    await scene.players.slash(scene.ann, channel, "character create", **sheet)
    post = scene.world.add_message(channel, "I leap.", author=scene.ann)
    return post, (await scene.players.use_on(scene.ann, post, "Roll for this")).message


def results(channel):
    return [each for each in channel.messages if "Mara** tests" in each.content]


async def test_where_the_bot_cannot_post_the_result_is_the_answer(scene):
    mute = entities.EVERYONE ^ discord.Permissions(send_messages=True)
    channel = scene.world.add_channel(scene.guild, app_permissions=mute)
    _, offered = await offered_at(scene, channel)
    tap = await scene.players.click(scene.ann, offered, "Composure")
    assert results(channel) == [tap.message]


async def test_without_the_history_the_result_is_no_reply_but_keeps_its_picture(scene):
    forgetful = entities.EVERYONE ^ discord.Permissions(read_message_history=True)
    channel = scene.world.add_channel(scene.guild, app_permissions=forgetful)
    _, offered = await offered_at(scene, channel)
    await scene.players.click(scene.ann, offered, "Composure")
    (result,) = await until(lambda: results(channel))
    assert (result.reply_to, result.interaction, len(result.attachments)) == (None, None, 1)


@pytest.mark.parametrize("killed_after", ["callback", "send"])
async def test_a_result_arrives_once_after_a_crash_even_if_its_post_is_gone(scene, killed_after):
    post, offered = await offered_at(scene, scene.channel)
    await scene.settled()
    scene.faults.after(killed_after, scene.bot.kill_now)
    scene.players.click(scene.ann, offered, "Composure")
    await scene.bot.wait()
    scene.world.delete_message(post)

    await scene.restart_much_later()
    await scene.settled()

    (result,) = results(scene.channel)
    assert result.reply_to == (post.id if killed_after == "send" else None)


async def test_a_gms_call_is_sent_to_the_channel_as_a_reply_to_the_post(scene):
    post = scene.world.add_message(scene.channel, "I leap.", author=scene.ann)
    offered = (await scene.players.use_on(scene.gm, post, "Roll for this")).message
    await scene.players.click(scene.gm, offered, "Composure")
    _, card = await until(lambda: scene.channel.messages[1:] and scene.channel.messages)
    assert (card.reply_to, card.interaction, offered.buttons) == (post.id, None, {})


async def test_one_blocked_card_does_not_make_results_answer_private_taps(table):
    await rank_party(table)
    offered = await offer(table, table.gm, await write(table, table.ann))
    table.fail_sends(table.channel, AUTOMOD, status=400, times=1)
    await table.gm.click(offered, label="Composure")
    table.mend_discord()
    post = await write(table, table.bob)
    await roll_with(table, table.bob, post)
    (result,) = table.saying("Bo tests")
    assert (result.message.interaction_metadata, table.replies_to(result)) == (None, post.id)


async def test_whoever_tapped_gets_by_dm_a_result_that_automod_blocks(table):
    await rank_party(table)
    offered = await offer(table, table.ann, await write(table, table.ann))
    table.fail_sends(table.channel, AUTOMOD, status=400)

    await table.ann.click(offered, label="Athleticism")

    (dm,) = table.dms(table.ann)
    assert ("Mara tests" in text(dm), "I couldn't post this" in text(dm)) == (True, True)


async def test_a_refusing_channel_still_gets_results_as_answers_after_a_restart(table):
    await rank_party(table)
    offered = await offer(table, table.gm, await write(table, table.ann))
    post = await write(table, table.bob)
    table.fail_sends(table.channel, 50013)
    await table.gm.click(offered, label="Composure")
    await table.restart()
    await table.bob.click(await offer(table, table.bob, post), label="Athleticism")
    assert table.saying("Bo tests")


@pytest.mark.parametrize("blocked", [1, 2])
async def test_the_table_is_told_once_that_automod_blocked_a_result(table, blocked):
    await rank_party(table)
    await table.do(table.bob, "game notifications", dms=False)
    offered = await offer(table, table.bob, await write(table, table.bob))
    table.fail_sends(table.channel, 0, status=503, times=1)
    table.fail_sends(table.channel, AUTOMOD, status=400, times=blocked)  # the notice too, if 2

    await table.bob.click(offered, label="Athleticism")
    await table.wait(DAY)

    assert (len(table.saying("AutoMod blocked")), table.dms(table.bob)) == (2 - blocked, [])
    assert "Bo" in text(await table.do(table.bob, "game log"))
