"""A group's members attack one player each, also one who is added to the call."""

import pytest

from tests.support.details import add_players
from tests.support.rounds import add, arm_party, fight, line_of


@pytest.fixture(autouse=True)
async def rats(table):
    await arm_party(table)
    await add(table, "Rat", 3, count=3, damage=1)


async def test_a_latecomer_faces_the_one_that_is_free_after_another_has_fallen(table):
    card = await fight(table, table.ann, table.bob, npc="Rat", defend=True)
    await table.do(table.gm, "counter change", name="Rat 1", set=0)

    await add_players(table, card, table.cat, table.dan)

    assert line_of(card, "Cy").endswith("faces Rat 3")
    assert line_of(card, "Dee").endswith("not attacked")


async def test_one_that_has_risen_attacks_a_latecomer_and_none_attacks_twice(table):
    await table.do(table.gm, "counter change", name="Rat 1", set=0)
    card = await fight(table, table.ann, table.bob, npc="Rat", defend=True)
    await table.do(table.gm, "counter change", name="Rat 1", set=3)

    await add_players(table, card, table.cat)

    assert line_of(card, "Bo").endswith("faces Rat 3")
    assert line_of(card, "Cy").endswith("faces Rat 1")
