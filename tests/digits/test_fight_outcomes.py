"""A fight is won or lost as things stand, also when that was decided outside its last round."""

import pytest

from tests.support import games
from tests.support.fights import STRUCK, attack, defend, line_of, next_round, start_fight
from tests.support.posts import rate, seal
from tests.support.rounds import HIT, MISS, add, arm_party, summary
from tests.support.table import labels, text


@pytest.fixture(autouse=True)
async def party(table):
    await games.start(table, table.gm, "The Deep")
    await arm_party(table)


async def ended(table):
    return text(await table.tap(table.gm, summary(table), "End fight"))


@pytest.mark.parametrize("is_healed", [True, False])
async def test_the_party_is_not_down_if_one_who_sat_out_was_healed(table, is_healed):
    await add(table, "Ogre", 30, damage=10)
    card = await start_fight(table, table.ann, table.bob, acts="enemies")
    await defend(table, table.ann, card, STRUCK)
    card = await next_round(table)
    if is_healed:
        await table.do(table.gm, "digits points", add=5, character="Mara")
    await defend(table, table.bob, await attack(table, table.bob, card, MISS), STRUCK)
    assert ("Next round" in labels(summary(table))) == is_healed
    assert ("The fight is lost" in await ended(table)) != is_healed


async def test_voiding_an_earlier_rounds_hit_lets_a_won_fight_go_on(table):
    await add(table, "Ogre", 6, damage=1)
    await attack(table, table.ann, await start_fight(table, table.ann, acts="party"), HIT)
    await attack(table, table.ann, await next_round(table), HIT)
    assert "Next round" not in labels(summary(table))
    await table.do(table.gm, "game void", number=2)
    assert "Ogre  3 → 0 of 6, down" in text(summary(table))  # which is what round 2 did
    assert "Round 3" in text(await next_round(table))


async def test_a_fight_that_a_sealed_throw_decides_between_rounds_is_ended_by_the_gm(table):
    await add(table, "Ogre", 3, damage=2)
    await attack(table, table.ann, await start_fight(table, table.ann, acts="party"), MISS)
    await rate(table, await seal(table, table.bob, npc="Ogre"), HIT)
    assert "Next round" not in labels(summary(table))
    assert "The GM ended the fight." in await ended(table)


async def test_voiding_the_sealed_throw_that_ended_a_round_brings_back_next_round(table):
    await add(table, "Ogre", 3, damage=2)
    await start_fight(table, table.ann)
    await rate(table, await seal(table, table.bob, npc="Ogre"), HIT)
    assert "Next round" not in labels(summary(table))
    await table.do(table.gm, "game void", number=2)
    assert "Next round" in labels(summary(table))


async def test_a_round_does_not_bring_down_someone_whom_it_found_down(table):
    await add(table, "Ogre", 30, damage=10)
    card = await start_fight(table, table.ann, table.bob)
    await rate(table, await seal(table, table.ann, npc="Ogre", defend=True), STRUCK)
    table.dice.next(5, MISS)
    await table.tap(table.gm, card, "Resolve now")
    assert line_of(summary(table), "Mara") == "Mara  0 of 10, down"
    assert len(table.dice.rolled) == 3  # neither an attack for her, nor a strike on her
    assert "is down" not in summary(table).content
