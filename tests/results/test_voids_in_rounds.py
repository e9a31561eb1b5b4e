"""Voiding the blow that ended a round."""

import pytest

from tests.support.lives import forget, full_party, since
from tests.support.rounds import HIT, add, fight, summary, throw, void
from tests.support.table import labels, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def test_voiding_the_killing_blow_asks_the_excused_again(table):
    await add(table, "Rat", 3)
    card = await fight(table, table.ann, table.bob, table.cat, npc="Rat")
    await table.do(table.gm, "game excuse", player=table.cat)
    blow = await throw(table, table.ann, card, HIT)
    first = summary(table)
    await void(table, blow)
    assert "Again" not in labels(first)
    assert "5" in labels(table.dms(table.bob)[-1])
    assert "5" not in labels(table.dms(table.cat)[-1])
    alerted = [each for each in since(table, first) if "bob" in table.pinged(each)]
    assert alerted or len(table.dms(table.bob)) == 2
    assert "Rat: 3/3 → 0/3" in text(await throw(table, table.bob, card, HIT))
    assert summary(table).id != first.id
    assert "1 of 1 hit" in text(summary(table))


@pytest.mark.parametrize("is_forgotten", [False, True])
async def test_voiding_the_killing_blow_does_not_ask_someone_who_has_gone(table, is_forgotten):
    await table.do(table.gm, "game start", name="The Deep")
    await add(table, "Rat", 3)
    card = await fight(table, table.ann, table.bob, npc="Rat")
    blow = await throw(table, table.ann, card, HIT)
    if is_forgotten:
        await forget(table, table.bob)
    else:
        await table.do(table.gm, "game edit", remove_player=table.bob)
    await void(table, blow)
    assert "Resolve now" not in labels(card)


async def test_voiding_the_killing_blow_of_a_round_that_has_gone_on_reopens_nothing(table):
    await add(table, "Rat", 3)
    card = await fight(table, table.ann, table.bob, npc="Rat")
    blow = await throw(table, table.ann, card, HIT)
    await table.do(table.gm, "counter change", name="Rat", set=3)
    await table.tap(table.gm, summary(table), "Again")
    await void(table, blow)
    assert "Resolve now" not in labels(card)
