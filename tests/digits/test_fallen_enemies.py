"""An enemy that has fallen deals no damage."""

import pytest

from tests.support.lives import full_party, points_of
from tests.support.rounds import HIT, add, fight, summaries, throw
from tests.support.table import labels, number_of


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


@pytest.mark.parametrize("how", ["a blow", "by hand", "removed"])
async def test_an_enemy_that_falls_while_its_call_is_open_deals_no_damage(table, how):
    await add(table, "Rat", 3, damage=2)
    strike = await fight(table, table.bob, npc="Rat", defend=True, deadline="1d")
    if how == "a blow":
        await throw(table, table.ann, await fight(table, table.ann, npc="Rat"), HIT)
    elif how == "by hand":
        await table.do(table.gm, "counter change", name="Rat", set=0)
    else:
        await table.do(table.gm, "counter remove", name="Rat")
    assert "5" not in labels(strike) + labels(table.dms(table.bob)[-1])
    assert number_of(strike) in map(number_of, summaries(table))
    assert await points_of(table, "Bo") == "10/10"


async def test_the_rest_of_a_group_still_strike_when_one_of_it_falls(table):
    await add(table, "Rat", 3, damage=2, count=2)
    strike = await fight(table, table.ann, table.bob, npc="Rat", defend=True)
    await table.do(table.gm, "counter change", name="Rat 1", set=0)
    await throw(table, table.bob, strike, HIT)
    assert len(summaries(table)) == 1
    assert [await points_of(table, name) for name in ("Mara", "Bo")] == ["10/10", "8/10"]


async def test_an_enemy_that_falls_while_its_challenge_is_open_deals_no_damage(table):
    await add(table, "Rat", 3, damage=2)
    card = await table.challenge(table.bot, table.bob, npc="Rat")
    await table.do(table.gm, "counter change", name="Rat", set=0)
    if "5" in labels(card):
        await throw(table, table.bob, card, HIT)
    assert await points_of(table, "Bo") == "10/10"
