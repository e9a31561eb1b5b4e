"""A gear button says what it does, and the safer failure can always be reached."""

import re
from dataclasses import replace
from itertools import combinations_with_replacement

import pytest

from bot.core.transaction import Transaction
from bot.wid import tests
from bot.wid.tests import Gear
from cogs.wid.cards import result_card
from tests.support.table import labels, text


@pytest.fixture
async def table(table):
    await table.create(table.ann, "Mara", item="Rope", second_item="Torch")
    return table


@pytest.mark.parametrize("declared", [{}, {"item": "Rope", "second_item": "Torch"}])
async def test_fail_instead_is_reached_at_rank_2_with_1_1_1_4_and_both_items(table, declared):
    result = await table.roll(table.ann, 1, 1, 1, 4, attribute="composure", **declared)
    if not declared:
        await table.tap(table.ann, result, "Rope: 4→5, success")
    (safer,) = [each for each in labels(result) if each.startswith("Fail instead")]
    assert "Failure, 2 strain" in text(await table.tap(table.ann, result, safer))
    assert await table.strain("Mara") == 2


async def test_a_button_that_raises_a_die_by_two_names_both_items(table):
    result = await table.roll(table.ann, 1, 1, 1, 3, item="Torch")
    assert labels(result) == ["Rope: 4→5, success"]
    result = await table.roll(table.ann, 2, 2, 2, 3, attribute="composure", item="Torch")
    assert "Rope + Torch: 3→5, success, 3 strain" in labels(result)


async def test_no_button_on_any_roll_raises_the_dice_by_more_than_the_items_that_it_names(table):
    async def read(tx: Transaction):
        return await tests.numbered(tx, table.guild.id, 1)

    await table.roll(table.ann, 1, 1, 1, 1)
    rolled = await table.env.bot.responder.play(read)
    cards = (
        result_card(
            replace(rolled, has_buttons=True, dice=dice, rank=rank, hits_needed=needed, gear=gear)
        )
        for dice in combinations_with_replacement(range(1, 6), 4)
        for rank in (1, 2, 3)
        for needed in (1, 2)
        for gear in (Gear.NONE, Gear.ITEM, Gear.ITEM | Gear.CAUTION)
    )
    seen = {button.label for card in cards for row in card.rows for button in row}
    named = [each for each in seen if each.startswith(("Rope", "Torch"))]
    assert len(named) > 20
    for label in named:
        raised = sum(int(now) - int(was) for was, now in re.findall(r"(\d)→(\d)", label))
        assert 1 <= raised <= len(re.findall("Rope|Torch", label)), label
