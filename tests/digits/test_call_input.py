"""What a call makes of repeated taps, lists of enemies and a player's own damage."""

import pytest

from tests.support.fights import pad_of, start_fight
from tests.support.lives import full_party
from tests.support.rounds import add, fight, summary
from tests.support.table import DAY, text


@pytest.fixture
async def table(table):
    await full_party(table)
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Goblin", 30, damage=2, count=2)
    return table


@pytest.mark.parametrize("is_fight", [False, True])
@pytest.mark.parametrize(("last", "thrown"), [("8", 8), ("Random", 2)])
async def test_the_last_tap_before_a_target_is_the_one_thrown(table, is_fight, last, thrown):
    if is_fight:
        await start_fight(table, table.ann, acts="party", deadline="1d")
    else:
        await fight(table, table.ann, npc="Goblin", deadline="1d", quiet=True)
    for label in ("7", last):
        await table.tap(table.ann, pad_of(table, table.ann), label)
    table.dice.next(2, 2)
    await table.wait(DAY)
    in_fight = {8: "(8 v 2)", 2: "(critical 2)"}
    assert (in_fight[thrown] if is_fight else f"{thrown} against 2") in text(summary(table))


@pytest.mark.parametrize("npc", ["Goblin and Ogre", "Goblin & Ogre", "Ogre/Goblin 1"])
async def test_a_list_of_attackers_is_refused_however_it_is_joined(table, npc):
    terms = {"rating": 3, "player": table.ann, "defend": True, "damage": 3}
    assert "is several" in await table.refuse(table.gm, "digits call", npc=npc, **terms)


@pytest.mark.parametrize(
    ("command", "damage"), [("call", {"damage": 3}), ("call", {}), ("challenge", {"damage": 3})]
)
async def test_a_players_own_damage_is_said_at_once_to_move_nothing(table, command, damage):
    ann = table.ann
    sides = {"player": ann} if command == "call" else {"attacker": ann, "defender": table.bob}
    card = await table.do(ann, f"digits {command}", rating=3, **sides, **damage)
    assert ("Only a GM's call or challenge moves points" in text(card)) == bool(damage)
