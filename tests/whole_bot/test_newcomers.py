"""A server's first minutes: the bot says how to begin, and each refusal names the next step."""

import asyncio
import re

import discord
import pytest
from simcord.backend.serializers import guild_create_payload

from tests.support.table import DAY, text
from tools.manual import leaves


async def invite(table, system_channel):
    """Have the bot join the server afresh. Returns the requests that it then makes."""
    backend, asked_before = table.env.backend, len(table.env.http_requests)
    backend.guilds[table.guild.id].system_channel_id = system_channel and system_channel.id
    server = dict(guild_create_payload(backend, backend.guilds[table.guild.id]))
    # With this field, which SimCord always sends, a server is only back from an outage.
    del server["unavailable"]
    backend.emit("GUILD_DELETE", {"id": server["id"]})
    joined = asyncio.create_task(table.env.bot.wait_for("guild_join"))
    await table.env.settle()
    backend.emit("GUILD_CREATE", server)
    await table.env.settle()
    assert joined.done()
    await table.wait(2 * DAY)
    return table.env.http_requests[asked_before:]


async def test_the_bot_greets_a_server_once_with_the_first_commands_of_help(table):
    await table.restart()
    await invite(table, table.channel)
    (greeting,) = table.messages()
    assert re.findall(r"</(.+?):\d+>", greeting.content) == ["digits fight", "wid call", "help"]
    helped = (await table.do(table.ann, "help")).content
    assert all(each in helped for each in greeting.content.splitlines())
    await table.restart()
    assert await invite(table, table.channel) == []


async def test_a_server_without_a_system_channel_is_not_greeted(table):
    assert await invite(table, None) == []


@pytest.mark.parametrize("right", ["view_channel", "send_messages"])
async def test_a_server_is_not_greeted_where_the_bot_may_not_post(table, right):
    denied = {table.guild.default_role: discord.PermissionOverwrite(**{right: False})}
    assert await invite(table, table.guild.create_text_channel("rules", overwrites=denied)) == []


async def test_a_greeting_that_discord_refuses_is_dropped(table):
    table.fail_sends(table.channel, 50013)
    assert (len(await invite(table, table.channel)), table.messages()) == (1, [])


async def test_help_leads_with_the_commands_that_a_new_table_needs(table):
    await table.restart()
    linked = re.findall(r"</(.+?):\d+>", (await table.do(table.ann, "help")).content)
    assert linked[:2] == ["digits fight", "wid call"]


@pytest.mark.parametrize(
    ("who", "command", "options", "next_step"),
    [
        ("ann", "wid test", {"attribute": "reasoning"}, "character create"),
        ("ann", "wid strain", {"add": 1}, "character create"),
        ("ann", "character show", {}, "character create"),
        ("ann", "digits points", {"add": 1}, "character create"),
        ("ann", "counter add", {"name": "Ogre", "total": 20}, "game edit"),
        ("ann", "game start", {"name": "The Mire"}, "game edit"),
        ("ann", "game pause", {}, "game away"),
        ("gm", "game edit", {"name": "The Mire"}, "game start"),
        ("gm", "game void", {"number": 1}, "game log"),
        ("gm", "counter change", {"name": "Ogre", "remove": 3}, "counter add"),
        ("gm", "digits call", {"rating": 3, "choose_target": True}, "counter add"),
    ],
)
async def test_a_first_refusal_names_the_next_step(table, who, command, options, next_step):
    assert f"`/{next_step}" in await table.refuse(getattr(table, who), command, **options)
    assert next_step in [each.qualified_name for each in leaves(table.env.bot)]


async def test_a_player_called_without_a_sheet_is_led_to_their_roll(table):
    card = await table.call(table.ann)
    assert "Make your character" in (await table.ann.click(card, label="Roll")).modal["title"]
    await table.create(table.ann, "Mara")
    assert "Mara tests athleticism" in text(await table.tap(table.ann, card, "Roll"))


async def test_digits_needs_no_set_up_at_all(table):
    card = await table.do(table.gm, "digits call", rating=3, player=table.ann)
    await table.tap(table.ann, card, "4")
    assert "all are in" in text(table.last())
