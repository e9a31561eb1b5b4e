"""Discord misbehaves, or the bot dies, and each message still arrives once."""

import asyncio

import pytest

from tests.support.standin.faults import Fault
from tests.support.standin.waiting import until


@pytest.mark.parametrize("fault", Fault, ids=lambda fault: fault.name)
async def test_a_fault_on_every_route_leaves_one_card_one_pad_each_and_one_reveal(scene, fault):
    for route in ("callback", "open_dm", "edit"):
        scene.faults.once(fault, route)
    scene.faults.once(fault, "send", channel=scene.channel)
    if fault is not Fault.ACCEPT_THEN_500:  # which discord.py repeats by itself, within seconds
        scene.world.nonce_window = 0

    card = await scene.challenge()
    await scene.players.click(scene.ann, card, "7")
    await scene.finish(card)
    await scene.settled()

    assert scene.channel.messages == [card, *scene.posted("reveal")]
    assert len(scene.posted("reveal")) == 1
    assert not card.buttons
    assert [len(each.dm.messages) for each in (scene.ann, scene.bob)] == [1, 1]
    assert sum(each.fault is fault for each in scene.standin.requests) == 4


async def test_a_reveal_sent_just_before_a_kill_is_found_under_pages_of_chatter(scene):
    card = await scene.half_thrown()
    scene.faults.after("send", scene.bot.kill_now)
    await scene.finish(card)
    await scene.bot.wait()
    for _ in range(150):
        scene.world.add_message(scene.channel, "**#1** was close!", author=scene.ann)

    await scene.restart_much_later()
    await scene.settled()

    assert len(scene.posted("reveal")) == 1
    assert len(scene.requests("history")) == 2


async def test_a_card_that_a_kill_kept_from_being_answered_is_posted_after_it(scene):
    scene.faults.stall_route("callback")
    scene.start_challenge()
    await scene.stalled("callback")

    await scene.restart_much_later()
    await scene.settled()

    assert len(scene.posted("challenge")) == 1


async def test_an_unrecorded_nudge_is_not_mistaken_for_the_reveal(scene):
    scene.bob.dms_open = False
    scene.faults.stall(scene.channel)
    scene.faults.once(Fault.ACCEPT_THEN_DROP, "send", channel=scene.channel)
    card = (await scene.start_challenge()).message
    await until(lambda: any(r.channel_id == scene.channel.id for r in scene.requests("send")))
    await scene.players.click(scene.ann, card, "7")
    await scene.finish(card)
    scene.faults.once(Fault.HTTP_503, "send", channel=scene.channel)

    scene.faults.release(scene.channel)
    await scene.settled()

    assert len(scene.posted("reveal")) == 1


async def test_a_slow_edit_that_overtakes_an_answer_does_not_leave_the_card_stale(scene):
    card = await scene.challenge()
    scene.faults.stall(scene.channel)
    await scene.players.click(scene.ann, card, "7")
    await scene.stalled("edit")
    await scene.players.click(scene.gm, card, "Cancel")
    await until(lambda: not card.buttons)
    await until(lambda: scene.rows("SELECT 1 FROM messages WHERE kind = 'pad' AND NOT owed")[1:])
    scene.faults.once(Fault.ACCEPT_THEN_DROP, "edit", channel=scene.channel)

    scene.faults.release(scene.channel)
    await scene.settled()

    assert not card.buttons


async def test_a_throw_made_while_the_gateway_is_down_counts_once_it_resumes(scene):
    card = await scene.half_thrown()

    scene.standin.gateway.drop()
    await scene.finish(card)
    await scene.settled()

    assert scene.standin.gateway.resumes == 1
    assert len(scene.posted("reveal")) == 1


async def test_stalled_channels_hold_up_no_other_and_catch_up_afterwards(scene):
    stuck = [scene.world.add_channel(scene.guild) for _ in range(12)]
    started = await asyncio.gather(*map(scene.start_challenge, [*stuck, scene.channel]))
    for channel in stuck:
        scene.faults.stall(channel)

    for each in started:
        await scene.players.click(scene.ann, each.message, "7")
        await scene.finish(each.message)
    await until(lambda: scene.posted("reveal"))
    assert not any(scene.posted("reveal", channel) for channel in stuck)

    scene.faults.clear()
    await scene.settled()
    assert [len(scene.posted("reveal", channel)) for channel in stuck] == [1] * len(stuck)


@pytest.mark.parametrize(("clock", "chatter"), [("two_hours_fast", 0), ("a_year_fast", 600)])
async def test_a_kill_doubles_no_reveal_when_the_hosts_clock_is_wrong(unstarted, clock, chatter):
    scene = await unstarted.start_as(f"tests.support.altered:{clock}")
    card = await scene.half_thrown()
    scene.faults.after("send", scene.bot.kill_now)
    await scene.finish(card)
    await scene.bot.wait()
    for _ in range(chatter):
        scene.world.add_message(scene.channel, "Close!", author=scene.ann)

    await scene.restart_much_later()
    await scene.settled()

    assert len(scene.posted("reveal")) == 1


async def test_a_card_cut_off_by_a_kill_is_not_doubled_when_an_outage_moves_its_deadline(scene):
    sides = {"attacker": scene.ann, "defender": scene.bob}
    scene.faults.after("callback", scene.bot.kill_now)
    scene.players.slash(
        scene.gm, scene.channel, "digits challenge", rating=2, deadline="1d", **sides
    )
    await scene.bot.wait()

    await scene.start_as("tests.support.altered:a_week_fast")
    await until(lambda: "After an outage" in scene.bot.log())
    await scene.settled()

    (card,) = scene.posted("challenge")
    (prompt,) = scene.rows("SELECT deadline_at FROM rounds WHERE status = 'open'")
    assert f"<t:{prompt['deadline_at']}:f>" in card.text
