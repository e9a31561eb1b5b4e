"""A tap on a private message rewrites it, and what is public goes to the channel by itself."""

import discord

from tests.support import games
from tests.support.posts import offer, write
from tests.support.rounds import rank_party
from tests.support.standin import entities
from tests.support.table import labels, text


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
