"""Somebody is told when a call has stalled."""

import pytest

from tests.support.games import Pings, change, start
from tests.support.table import DAY, MINUTE, labels, text
from tests.support.waiting import EVERY_KIND, act, challenge


@pytest.fixture(autouse=True)
async def sheets(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")


@EVERY_KIND
async def test_the_caller_is_told_once_when_only_the_away_remain(table, call):
    card = await call(table, by=table.cat)
    await change(table, table.ann, "game away")
    pings = Pings(table)

    await act(table, table.bob, card)

    (notice,) = table.saying("still waits")
    offered = ["Resolve now"] if call is challenge else ["Resolve now", "Mark away"]
    assert (pings(), labels(notice)) == ([{"cat"}], offered)
    await table.wait(5 * DAY)
    assert pings() == []
    await table.refused(table.bob.click(notice, label="Resolve now"))
    await table.tap(table.cat, notice, "Resolve now")
    assert (labels(card), labels(notice)) == ([] if call is challenge else ["Details"], [])


@EVERY_KIND
async def test_the_caller_is_told_once_when_a_reminder_goes_unanswered(table, call):
    card = await call(table)
    pings = Pings(table)

    await table.wait(2 * DAY - MINUTE)
    assert pings() == [{"ann", "bob"}]
    await table.restart(down_for=MINUTE)
    assert pings() == [{"gm"}]
    notice = table.last()
    assert table.replies_to(notice) == card.id

    await act(table, table.ann, card)
    assert (table.ann.mention in text(notice), table.bob.mention in text(notice)) == (False, True)
    await change(table, table.bob, "game away")
    await table.wait(9 * DAY)
    assert pings() == []


async def test_no_notice_comes_with_a_deadline_that_is_as_near_or_in_a_pause(table):
    await table.call(table.ann, deadline="2d")
    await table.wait(2 * DAY)
    await table.call(table.ann, by=table.cat)
    await change(table, table.gm, "game pause")
    await change(table, table.ann, "game away")
    assert table.saying("still waits") == []

    await change(table, table.gm, "game pause", duration="off")

    assert [table.pinged(each) for each in table.saying("still waits")] == [{"cat"}]


@pytest.mark.parametrize("how", ["away", "dismissed", "forgotten"])
@EVERY_KIND
async def test_the_other_gms_get_the_pings_of_a_caller_who_is_away_or_gone(table, call, how):
    cat = table.cat
    await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=cat)
    card = await call(table, by=cat)
    await act(table, table.ann, card)
    if how == "away":
        await change(table, cat, "game away")
    elif how == "dismissed":
        await change(table, cat, "game edit", remove_gm=cat)
    else:
        await table.tap(cat, await table.do(cat, "game forget"), "Forget me")
    pings = Pings(table)

    await table.wait(2 * DAY)
    assert pings() == [{"bob"}, {"gm"}]
    await act(table, table.bob, card)
    assert [each - {"ann"} for each in pings()] == [{"gm"}]


async def test_a_gm_who_stepped_down_but_still_calls_gets_their_own_pings(table):
    await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=table.cat, remove_gm=table.gm)
    card, pings = await table.call(table.ann), Pings(table)

    await act(table, table.ann, card)

    assert pings() == [{"gm"}]
