"""`make live` as a host runs it, as a process of its own, but pointed at the stand-in."""

import asyncio

import pytest

from bot.client import CARDS
from tests.support.standin.errors import Refusal, refuse
from tests.support.standin.waiting import until


@pytest.fixture
def make_live(standin, host, tmp_path):
    def start(*options, channel=host.channel.id, **env):
        arguments = [str(channel), *options]
        entry = "tests.live.__main__:main"
        return standin.bot(tmp_path / "live", entry, args=arguments, env=env).spawn()

    return start


async def test_every_check_passes_and_nothing_is_left_behind(standin, host, make_live):
    older = standin.world.add_message(host.channel, "A card from a real game.")
    following = asyncio.create_task(host.follow_all())
    standin.rate_limits.per_second, standin.rate_limits.per_channel = 50, (5, 0.1)
    run = make_live("--languages", "de", "fr")
    status = await run.wait(600)
    following.cancel()

    assert status == 0, run.log()
    assert run.log().endswith("\n15 passed, 0 failed, 0 skipped\n")
    assert f"Against {standin.url}" in run.log()
    assert standin.world.token not in run.log()
    assert [each.content for each in host.channel.messages] == [older.content, "I leap."]
    assert host.user.dm.messages == []
    assert host.guild.channels == [host.channel]
    assert not run.database.exists()
    assert not [each for each in standin.requests if each.status == 429]
    edits = [each for each in standin.requests if each.route == "edit"]
    assert len(edits) > 2 * len(CARDS)


async def test_a_failure_is_reported_without_the_token_and_an_interruption_tidies_up(
    standin, host, make_live
):
    def quote_the_token(usual, world, call):
        error = refuse(Refusal.MISSING_ACCESS)
        error.body["message"] = f"Not for {world.token}"
        raise error

    standin.faults.replace("get_commands", quote_the_token)
    run = make_live("--only", "guided")
    await until(lambda: len(host.channel.messages) == 2 or not run.running, timeout=120)

    assert await run.terminate() == 2
    assert run.log().splitlines()[3:5] == [
        "FAIL The commands are registered, and read back with their translations.",
        "       Discord answered HTTP 403, code 50001: Not for [token]",
    ]
    assert run.log().endswith("Deleting what was posted.\n\n0 passed, 1 failed, 0 skipped\n")
    assert host.channel.messages == []


async def test_it_refuses_to_start_while_the_bot_runs(standin, make_live, tmp_path):
    bot = await standin.bot(tmp_path / "bot").start()
    standin.requests.clear()
    run = make_live(DATABASE_PATH=bot.database)

    assert await run.wait(60) == 2
    assert "already running" in run.log()
    assert standin.requests == []


async def test_a_missing_channel_or_a_wrong_token_stops_it_in_a_sentence(host, make_live):
    run = make_live(channel="")
    assert await run.wait(60) == 2
    assert run.log() == "Name a scratch channel by its id: make live CHANNEL=123\n"

    run = make_live("--only", "guided", DISCORD_TOKEN="not.the.token")
    assert await run.wait(60) == 2
    assert "STOP Discord rejected DISCORD_TOKEN.\n" in run.log()
    assert "not.the.token" not in run.log()
    assert host.channel.messages == []
