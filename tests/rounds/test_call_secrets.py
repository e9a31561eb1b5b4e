"""A call or a test tells nobody what they may not know."""

import pytest

from tests.support.lives import full_party
from tests.support.rounds import HIT, WON, add, fight, summary, throw
from tests.support.table import text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


@pytest.mark.parametrize("kind", ["call", "challenge"])
async def test_a_players_own_call_does_not_reveal_a_hidden_enemys_damage(table, kind):
    await add(table, "Wraith", 50, damage=37, hidden=True)
    await fight(table, table.bob, npc="Wraith")
    if kind == "call":
        card = await fight(table, table.ann, by=table.ann, npc="Wraith", defend=True)
    else:
        card = await table.challenge(table.bot, table.ann, by=table.ann, npc="Wraith")
    await throw(table, table.ann, card, HIT)
    for each in (*table.messages(), *table.dms(table.ann), await table.do(table.ann, "game log")):
        assert "37 damage" not in text(each)
        assert "Damage: 37" not in text(each)


async def test_a_gms_call_deals_a_hidden_enemys_damage(table):
    await add(table, "Wraith", 50, damage=7, hidden=True)
    await throw(table, table.ann, await fight(table, table.ann, npc="Wraith", defend=True), HIT)
    assert "3/10" in text(summary(table))


async def test_a_gms_test_in_a_private_thread_does_not_ping_the_characters_player(table):
    thread = table.thread(private=True)
    result = await table.roll(table.gm, *WON, character="Mara", where=thread)
    assert table.pinged(result) == set()
    assert table.dms(table.ann) == []
    assert table.pinged(await table.roll(table.gm, *WON, character="Mara")) == {"ann"}
