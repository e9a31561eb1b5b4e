"""Rounds and throws that were stored half played go on, from format 3 onwards."""

import pytest

from tests.formats.conftest import VERSIONS
from tests.support.rounds import MISS, WON, summaries
from tests.support.table import labels, text

pytestmark = pytest.mark.parametrize("old", VERSIONS[2:], indirect=True)


async def test_its_fight_is_finished_with_the_attack_already_made(table, old):
    await old.tap(table.eve, "fight pad", "5")
    table.dice.next(MISS)
    await table.do(table.gm, "game excuse", player=table.fay, number=13, where=table.keep)

    assert "Next round" in labels(summaries(table, table.keep)[-1])
    assert "Rat 1: 2/5" in text(await table.do(table.gm, "game status", where=table.keep))


async def test_its_quiet_round_counts_both_rolls_against_its_danger(table, old):
    table.dice.next(*WON)
    await old.tap(table.fay, "quiet", "Roll")
    assert "Apply 2 hits" in labels(summaries(table, table.keep)[-1])


async def test_its_sealed_throw_is_rated_with_the_number_that_was_sealed(table, old):
    table.dice.next(MISS)
    await old.tap(table.gm, "sealed", "3 · 50%")
    (result,) = table.saying("Distance ", table.keep)
    assert f"Fae ({table.fay.mention}) threw 5" in text(result)


async def test_its_secret_roll_is_revealed_with_its_own_dice(table, old):
    assert "6 hit · 6 hit · 5 hit · 3 miss" in text(await old.tap(table.eve, "secret", "Reveal"))
