"""What keeps a run away from real games, and what it leaves out where it may not act."""

import discord
import pytest

from bot.hosting.settings import SetupProblem
from tests.live import check_messages
from tests.support.standin import entities
from tests.support.standin.errors import Refusal, refuse


async def test_real_games_are_neither_answered_nor_written_to(standin, host, connect):
    world, players = standin.world, standin.players
    elsewhere = world.add_channel(host.guild)
    old_card = world.add_message(host.channel, "A real card", buttons={"7": "digits:throw:1:7"})
    async with connect() as live:
        ignored = [
            players.slash(host.user, elsewhere, "help"),
            players.click(host.user, old_card, "7"),
        ]
        heard = await players.slash(host.user, host.channel, "help")
        with pytest.raises(PermissionError):
            await live.send("Hello.", to=elsewhere.id)

    assert [each.payload["id"] for each in live.arrivals] == [str(heard.id)]
    assert [each.answer for each in ignored] == [None, None]
    assert (elsewhere.messages, host.channel.messages) == ([], [old_card])


async def test_a_send_that_only_seemed_to_fail_is_deleted_too(standin, host, connect):
    def post_and_refuse(usual, world, call):
        usual(world, call)
        raise refuse(Refusal.UNAVAILABLE)

    with pytest.raises(discord.HTTPException):  # noqa: PT012
        async with connect() as live:
            standin.faults.replace("send", post_and_refuse)
            await live.send("Did this arrive?")

    assert host.channel.messages == []


async def test_a_channels_rate_limit_is_waited_out(standin, host, connect):
    standin.rate_limits.per_channel = 2, 0.2
    async with connect() as live:
        for _ in range(6):
            await live.send("One of many.")

    assert host.channel.messages == []
    assert not [each for each in standin.requests if each.status == 429]


async def test_a_channel_that_will_not_do_is_named_before_anything_is_posted(host, connect):
    may = entities.EVERYONE & ~discord.Permissions(attach_files=True)
    bare = host.world.add_channel(host.guild, app_permissions=may)
    for channel, words in ((bare.id, "channel: Attach Files"), (1, "not a text channel")):
        with pytest.raises(SetupProblem, match=words):
            async with connect(channel):
                pass

    assert bare.messages == []


async def test_what_cannot_be_checked_is_skipped_and_not_passed(host, connect):
    host.user.dms_open = False
    host.channel.app_permissions = entities.EVERYONE
    intent = discord.ApplicationFlags(gateway_message_content_limited=True)
    host.world.application["flags"] = intent.value
    async with connect() as live:
        for check, words in (
            (check_messages.check_dm, "takes no DMs"),
            (check_messages.check_archived_thread, "Manage Threads"),
            (check_messages.check_own_messages, "Turn off Message Content"),
        ):
            with pytest.raises(pytest.skip.Exception, match=words):
                await check(live)
