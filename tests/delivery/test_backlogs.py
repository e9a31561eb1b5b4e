"""A backlog, a silent connection or a flood of refusals holds up nobody else."""

import asyncio
from itertools import cycle

from tests.support.standin.entities import GM
from tests.support.standin.faults import Fault
from tests.support.standin.process import REAL_BOT
from tests.support.standin.waiting import until

LATER = "tests.support.altered:two_hours_fast_with_no_grace"
SHORT_SILENCE = "tests.support.altered:short_silence"
FEW_REFUSALS = "tests.support.altered:few_refusals"


async def restart_with_a_backlog(scene):
    """Two hours later, with an unsent announcement for each of the channels that it returns."""
    others = [scene.world.add_channel(scene.guild) for _ in range(200)]
    scene.world.answer_window = 0  # so that each announcement is left to the sender
    scene.faults.randomly(0, {Fault.HTTP_503: 1}, routes={"send", "history"})
    for channel in others:
        scene.players.slash(scene.gm, channel, "game settings", strain_alert=5)
    await until(lambda: len(scene.rows("SELECT 1 FROM messages WHERE owed")) == len(others))
    await scene.bot.kill()
    scene.world.answer_window = 30
    scene.faults.clear()
    scene.standin.requests.clear()
    await scene.start_as(LATER)
    return others


async def test_a_fresh_reveal_goes_ahead_of_a_backlog(scene):
    card = await scene.half_thrown()
    others = await restart_with_a_backlog(scene)
    await until(lambda: scene.requests("history"))

    scene.standin.requests.clear()
    await scene.finish(card)
    await scene.settled()

    asked_about = [each.channel_id for each in scene.standin.limited_requests()]
    assert asked_about.index(scene.channel.id) < len(others) / 2
    assert {len(channel.messages) for channel in others} == {1}


async def test_a_reveal_at_a_deadline_goes_ahead_of_a_backlog(scene):
    await scene.players.slash(
        scene.gm, scene.channel, "digits challenge", attacker=scene.ann, rating=2, deadline="1h"
    )
    await scene.settled()
    others = await restart_with_a_backlog(scene)

    await until(lambda: scene.posted("reveal"))

    assert sum(len(channel.messages) for channel in others) < len(others) / 2


async def test_a_connection_that_goes_silent_is_given_up_and_the_reveal_arrives_once(unstarted):
    scene = await unstarted.start_as(SHORT_SILENCE)
    card = await scene.half_thrown()
    scene.faults.stall_route("send")
    await scene.finish(card)

    await scene.stalled("send", times=2)
    scene.faults.clear()
    await scene.settled()

    assert len(scene.posted("reveal")) == 1
    assert (scene.standin.gateway.identifies, scene.standin.gateway.resumes) == (1, 0)


async def test_refusals_hold_back_dms_and_not_channels_and_nothing_is_lost(unstarted):
    scene = await unstarted.start_as(FEW_REFUSALS)
    card = await scene.half_thrown()
    closed = [scene.world.add_user(f"Shy {at}", dms_open=False) for at in range(30)]
    gms = cycle([scene.gm, scene.world.add_user("Gus", permissions=GM)])  # each may have 25 open
    await asyncio.gather(
        *(
            scene.players.slash(
                gm,
                scene.channel,
                "digits challenge",
                attacker=each,
                defender=scene.world.bot,
                rating=2,
            )
            for gm, each in zip(gms, closed, strict=False)
        )
    )
    await until(lambda: "refused many requests" in scene.bot.log())

    await scene.finish(card)
    await until(lambda: scene.posted("reveal"))
    assert sum(each.status == 403 for each in scene.requests("send")) < len(closed)

    await scene.bot.terminate()
    await scene.start_as(REAL_BOT)
    await scene.settled()
    assert len(scene.posted("nudge")) == len(closed)
