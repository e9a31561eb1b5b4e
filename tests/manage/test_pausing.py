"""Pausing and resuming a game, and who may do it."""

import pytest

from tests.support.games import Pings, change, channel, own_game, status
from tests.support.table import DAY, HOUR, MINUTE, labels, text
from tests.support.waiting import EVERY_KIND, act, challenge


@pytest.fixture(autouse=True)
async def sheets(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")


@EVERY_KIND
async def test_after_a_pause_each_time_has_what_it_had_left(table, call):
    card = await call(table, deadline="4d")
    await table.wait(20 * HOUR)
    pause, pings = await table.do(table.gm, "game pause"), Pings(table)
    assert "The deadline is 3 days 4 hours after" in text(card)

    await table.wait(10 * DAY)
    await act(table, table.ann, card)
    await table.tap(table.gm, pause, "Resume")

    assert (labels(pause), "Paused" in text(card)) == ([], False)
    assert "resumed" in text(table.last())
    for early, told in ((4 * HOUR, {"bob"}), (DAY, {"gm"})):
        await table.wait(early - MINUTE)
        assert pings() == []
        await table.wait(MINUTE)
        assert pings() == [told]
    await table.wait(2 * DAY - MINUTE)
    assert "Cancel" in labels(card)
    await table.wait(2 * MINUTE)
    assert labels(card) == ([] if call is challenge else ["Details"])


async def test_a_pause_with_a_length_ends_by_itself_and_holds_calls_made_during_it(table):
    pause = await table.do(table.gm, "game pause", duration="90 days")
    card = await table.challenge(deadline="1h")
    assert "Paused" in await status(table)
    assert "Paused" in text(table.dms(table.ann)[-1])

    await table.restart(down_for=89 * DAY)
    await table.wait(DAY)

    assert (labels(pause), bool(labels(card))) == ([], True)
    assert ("resumed" in text(table.last()), table.pinged(table.last())) == (True, set())
    assert "Paused" not in text(table.dms(table.ann)[-1])
    await table.wait(HOUR)
    assert not labels(card)


async def test_a_second_pause_replaces_the_first_and_off_ends_it(table):
    card = await table.challenge(deadline="2h")
    await table.wait(HOUR)
    first = await table.do(table.gm, "game pause", duration="1h")
    second = await table.do(table.gm, "game pause")
    await table.wait(DAY)

    assert ("replaced" in text(first), labels(first), labels(second)) == (True, [], ["Resume"])
    assert "Only a GM" in await table.refused(table.ann.click(second, label="Resume"))
    pings = Pings(table)
    assert "resumed" in await change(table, table.gm, "game pause", duration="off")
    assert (labels(second), "replaced" in text(second)) == ([], False)

    await table.wait(HOUR - MINUTE)
    assert (bool(labels(card)), pings()) == (True, [])  # its reminder is not sent twice
    await table.wait(MINUTE)
    assert not labels(card)


async def test_a_pause_holds_one_game_only(table):
    other = await own_game(table, table.cat, "Cat's")
    held, running = [await table.challenge(deadline="1h", where=each) for each in (other, None)]

    await change(table, table.cat, "game pause", other)
    await table.wait(HOUR)

    assert (bool(labels(held)), labels(running)) == (True, [])


async def test_a_moderator_does_not_pause_or_resume_other_channels_calls(table):
    cats = channel(table, moderator=table.cat)
    await table.challenge(where=cats)
    pause = await table.do(table.cat, "game pause", where=cats)
    await table.challenge()
    await table.tap(table.cat, pause, "Resume")

    await change(table, table.gm, "game pause")
    assert "`/game start`" in await table.refuse(table.cat, "game pause", where=cats)
    await table.refuse(table.cat, "game pause", duration="off", where=cats)


async def test_a_moderators_pause_holds_only_their_own_channel(table):
    cats, dans = channel(table, moderator=table.cat), channel(table, moderator=table.dan)
    before = await table.challenge(where=table.thread(cats), deadline="1d")
    pause = await table.do(table.cat, "game pause", where=cats)
    during = await table.challenge(where=cats, deadline="1d")
    other = await table.challenge(by=table.dan, where=dans, deadline="1d")

    await table.restart(down_for=2 * DAY)
    await table.wait(DAY)

    assert [bool(labels(each)) for each in (before, during, other)] == [True, True, False]
    assert f"paused in {cats.mention}" in text(pause)
    assert ["Paused" in await status(table, where=each) for each in (cats, dans)] == [True, False]
    await change(table, table.cat, "game pause", cats, duration="off")
    await table.restart()
    await table.wait(DAY + MINUTE)
    assert labels(before) == labels(during) == []


async def test_a_moderator_does_not_end_or_replace_another_channels_pause(table):
    cats, dans = channel(table, moderator=table.cat), channel(table, moderator=table.dan)
    await change(table, table.cat, "game pause", cats)

    await table.refuse(table.dan, "game pause", duration="off", where=dans)
    assert "`/game start`" in await table.refuse(table.dan, "game pause", where=dans)


async def test_a_moderator_does_not_resume_the_whole_server_from_its_card(table):
    cats = channel(table, moderator=table.cat)
    await table.challenge()
    pause = await table.do(table.gm, "game pause", where=cats)

    await table.refused(table.cat.click(pause, label="Resume"))
