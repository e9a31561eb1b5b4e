"""What format 1 left open works with games, pauses, stall notices and summaries."""

import pytest

from tests.support.games import Pings, change, form_party, start, status
from tests.support.table import DAY, HOUR, MINUTE, labels, text

pytestmark = pytest.mark.parametrize("old", [1], indirect=True)


async def test_its_table_moves_into_a_game(table, old):
    await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=table.dan)

    shown = await status(table, table.dan)
    assert all(words in shown for words in ("Zoë", "Twisted ankle", "Bo", "#3 ", "#4 "))
    assert await form_party(table, table.dan) == ["bob", "cat"]
    assert "Withdrawn" in text(await old.tap(table.dan, "offer", "Withdraw"))
    assert "Bo tests" in text(await old.tap(table.bob, "call", "Roll"))
    assert "Cancelled" in text(await old.tap(table.dan, "challenge", "Cancel"))
    await change(table, table.dan, "game void", number=1)
    await change(table, table.dan, "game void", number=2)
    assert await table.strain("Zoë") == 0
    await change(table, table.dan, "character edit", character="Zoë", player=table.cat)


async def test_its_calls_are_held_by_a_pause(table, old):
    await table.wait(12 * HOUR)
    await change(table, table.gm, "game pause", duration="10d")
    pings = Pings(table)

    await table.wait(10 * DAY)
    await table.wait(12 * HOUR - MINUTE)
    assert pings() == []
    await table.wait(MINUTE)
    assert sorted(pings(), key=len) == [{"bob"}, {"bob", "cat"}]
    await table.wait(2 * DAY - MINUTE)
    assert "#4 " in await status(table)
    await table.wait(MINUTE)
    assert "#4 " not in await status(table)


async def test_its_caller_is_told_of_a_stall(table, old):
    await table.wait(DAY)
    await table.wait(DAY)

    notices = table.saying("still waits")
    assert [table.pinged(each) for each in notices] == [{"gm"}, {"gm"}]
    for notice in notices:
        await table.tap(table.gm, notice, "Resolve now")
    assert "Open" not in await status(table)


async def test_its_call_ends_in_a_summary_whose_again_works(table, old):
    await change(table, table.gm, "game excuse", player=table.cat)
    table.dice.next(5, 5, 5, 5, 5)
    await old.tap(table.bob, "call", "Roll")

    summary = table.last()
    assert (table.pinged(summary), "Again" in labels(summary)) == ({"gm"}, True)
    assert table.pinged(await table.tap(table.gm, summary, "Again")) == {"bob", "cat"}


async def test_its_offer_keeps_through_a_pause(table, old):
    await change(table, table.gm, "game pause")

    await table.wait(40 * DAY)
    assert "Offers" in text(await table.do(table.ann, "waiting"))
    assert not table.saying("Lapsed")
