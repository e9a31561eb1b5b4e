"""A GM amends or voids a test that had gear or help."""

import pytest

from tests.support.lives import full_party
from tests.support.rounds import CLOSE, ROPE, WON, amend, line_of, roll, summary
from tests.support.table import labels, number_of, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def test_an_amended_attribute_is_marked_in_the_summary(table):
    card = await table.call(table.ann, table.bob)
    result = await roll(table, table.ann, card, WON)
    await roll(table, table.bob, card, WON)
    await amend(table, result, attribute="reasoning")
    assert "reasoning" in line_of(summary(table), "Mara").lower()
    assert "reasoning" not in line_of(summary(table), "Bo").lower()


@pytest.mark.parametrize("called", [False, True])
async def test_voiding_an_assisted_test_tells_the_helper(table, called):
    card = await table.call(table.ann) if called else None
    await table.do(table.bob, "wid assist", player=table.ann)
    dice = *WON, 4
    result = await (roll(table, table.ann, card, dice) if card else table.roll(table.ann, *dice))
    await table.do(table.bob, "wid strain", set=0)
    said = await table.do(table.gm, "game void", number=number_of(result))
    assert "bob" in table.pinged(said)
    assert any("help" in each and table.bob.mention in each for each in text(said).splitlines())


async def test_an_amendment_leaves_the_gear_that_still_applies(table):
    result = await table.roll(table.ann, *CLOSE)
    await amend(table, result, harmless=True)
    await table.tap(table.ann, result, ROPE)
    assert "Success" in result.content


async def test_an_amendment_that_gear_could_now_turn_brings_its_buttons(table):
    result = await table.roll(table.ann, *WON)
    assert labels(result) == []
    await amend(table, result, hits_needed=2)
    assert labels(result) == [ROPE]


async def test_an_amendment_does_not_reopen_gear_that_was_settled(table):
    result = await roll(table, table.ann, await table.call(table.ann), CLOSE)
    await table.tap(table.ann, result, "Keep it")
    await amend(table, result, harmless=True)
    assert labels(result) == []


async def test_undo_does_not_take_back_a_gms_amendment_of_gear(table):
    result = await table.roll(table.ann, *CLOSE, item="Rope")
    await amend(table, result, item_count=0)
    assert "Failure" in result.content
    assert "Undo" not in labels(result)


async def test_item_count_can_be_amended_after_fail_instead(table):
    result = await table.roll(table.ann, 4, 3, 1, 1, item="Rope")
    (safer,) = (each for each in labels(result) if each.startswith("Fail instead"))
    await table.tap(table.ann, result, safer)
    await amend(table, result, item_count=1)
    assert "Success" in result.content
