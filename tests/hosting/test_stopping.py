"""SIGTERM lets running handlers finish, and the bot exits 0 within five seconds."""

import asyncio
import time

import pytest

from tests.support.standin.waiting import until


async def stops_cleanly(bot):
    assert await bot.terminate() == 0
    assert "Traceback" not in bot.log()


async def stops_in_time(bot):
    """For a bot that is only waiting. One with work to do is as slow as its machine."""
    began = time.monotonic()
    await stops_cleanly(bot)
    assert time.monotonic() - began < 5


async def test_a_running_answer_and_its_reveal_are_delivered_first(scene):
    card = await scene.half_thrown()
    scene.faults.stall_route("callback")
    throw = scene.players.click(scene.bob, card, "3")
    await scene.stalled("callback")
    asyncio.get_running_loop().call_later(0.2, scene.faults.clear)

    await stops_in_time(scene.bot)

    assert "You threw **3**" in throw.content
    assert len(scene.posted("reveal")) == 1


async def test_a_burst_cut_short_leaves_one_message_for_each_stored_test(scene):
    sheet = {"name": "Mira", "best": "athleticism", "worst": "reasoning"}
    await scene.players.slash(scene.ann, scene.channel, "character create", **sheet)
    burst = [
        scene.players.slash(scene.ann, scene.channel, "wid test", attribute="composure")
        for _ in range(200)
    ]
    await burst[0]

    await stops_cleanly(scene.bot)
    await scene.bot.start()
    await scene.settled()

    assert len(scene.posted("result")) == len(scene.rows("SELECT 1 FROM tests")) > 0


async def test_a_stalled_channel_does_not_delay_it_even_on_a_rate_limits_last_request(scene):
    scene.standin.rate_limits.per_channel = 2, 30.0
    card = await scene.challenge()
    await scene.players.click(scene.ann, card, "7")
    await scene.settled()
    scene.faults.stall_route("edit")
    await scene.finish(card)
    await scene.stalled("edit", times=3)

    await stops_in_time(scene.bot)

    assert scene.rows("SELECT 1 FROM messages WHERE owed AND kind = 'challenge'")


@pytest.mark.parametrize("route", ["login", "put_commands", "gateway"])
async def test_it_stops_while_starting(unstarted, route):
    unstarted.faults.stall_route(route)
    unstarted.bot.spawn()
    await until(lambda: unstarted.requests(route), timeout=60)

    await stops_in_time(unstarted.bot)

    assert "Stopped" in unstarted.bot.log()
