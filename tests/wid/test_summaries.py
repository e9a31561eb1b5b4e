"""A summary says who helped, who passed and what they used."""

import pytest

from tests.support.lives import full_party
from tests.support.rounds import LOST, WON, amend, free_call, line_of, roll, summary
from tests.support.table import labels, number_of, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def test_a_helper_who_offered_before_the_call_opened_is_summarised_as_a_helper(table):
    await table.do(table.bob, "wid assist", player=table.ann)
    card = await free_call(table, table.ann, table.bob)
    await roll(table, table.ann, card, (*WON, 4), "Composure")
    if "Resolve now" in labels(card):
        await table.tap(table.gm, card, "Resolve now")
    assert "assisted Mara" in line_of(summary(table), "Bo")
    assert "passed" not in text(summary(table))


async def test_help_from_a_second_character_credits_that_sheet_alone(table):
    await table.create(table.bob, "Nell")
    await table.do(table.bob, "character use", character="Bo")
    card = await free_call(table, table.ann, table.bob)
    await table.do(table.bob, "wid assist", player=table.ann, character="Nell")
    await roll(table, table.ann, card, (*WON, 4), "Composure")
    (helped,) = (each for each in text(summary(table)).splitlines() if "assisted" in each)
    assert "Nell" in helped
    assert [await table.strain(name) for name in ("Bo", "Nell")] == [0, 1]


async def test_after_pass_a_test_on_other_terms_is_not_the_rounds(table):
    card = await free_call(table, table.ann, table.bob, hits_needed=2)
    await table.tap(table.ann, card, "Pass")
    result = await table.roll(table.ann, *LOST, harmless=True)
    assert f"#{number_of(card)}" not in text(result)
    assert await table.strain("Mara") == 0
    assert "passed" in text(card)


async def test_items_that_a_sheet_lacks_are_counted_and_not_listed(table):
    await table.create(table.ann, "Nell")
    result = await table.roll(table.ann, 3, 3, 3, 3, character="Nell")
    said = await amend(table, result, item_count=2)
    assert "Success" in result.content
    assert "an item and an item" not in f"{text(result)} {text(said)}".lower()
