"""A round finds a player's new sheet, or the one that came back, after a deletion."""

import pytest

from tests.support import games
from tests.support.fights import STRUCK, aim, attack, defend, start_fight
from tests.support.lives import delete_sheet, import_sheets, points_of
from tests.support.posts import rate, seal, write
from tests.support.rounds import HIT, add, fight, menu, summary, throw
from tests.support.table import DAY, text


@pytest.fixture
async def table(table):
    """Mara and Bo have 10 points each, and either can fell the Ogre with one hit."""
    await games.start(table, table.gm, "The Deep")
    for who, name in ((table.ann, "Mara"), (table.bob, "Bo")):
        await table.create(who, name, item="Rope")
        await table.arm(who, name, points=10, damage=3)
    await add(table, "Ogre", 3, damage=4)
    return table


async def replace_sheet(table, who, name):
    await delete_sheet(table, who, name)
    await table.arm(who, "Heir", points=8, damage=1)


@pytest.mark.parametrize("kind", ["fight", "call"])
async def test_someone_asked_again_after_deleting_their_sheet_throws_as_their_new_one(table, kind):
    if kind == "fight":
        card = await start_fight(table, table.ann, table.bob)
        await attack(table, table.bob, card, HIT)
    else:
        card = await fight(table, table.ann, table.bob, npc="Ogre")
        await throw(table, table.bob, card, HIT)
    await replace_sheet(table, table.ann, "Mara")
    await write(table, table.gm)
    await table.wait(DAY)
    await table.do(table.gm, "game void", number=2)
    assert "Mara" not in text(card)
    if kind == "fight":
        await defend(table, table.ann, await attack(table, table.ann, card, HIT), STRUCK)
        assert await points_of(table, "Heir") == "4/8"
    else:
        await throw(table, table.ann, card, HIT)
    assert ("Ogre  3 → 2 of 3" if kind == "fight" else "2/3") in text(summary(table))


async def test_an_enemy_turned_on_someone_who_deleted_their_sheet_strikes_their_new_one(table):
    card = await start_fight(table, table.ann, table.bob, acts="enemies")
    await replace_sheet(table, table.bob, "Bo")
    _, bob = menu(await table.tap(table.gm, card, "Details"))
    await aim(table, card, "Ogre", bob)
    await defend(table, table.bob, card, STRUCK)
    assert await points_of(table, "Heir") == "4/8"


async def test_a_sealed_throws_damage_goes_back_to_a_sheet_that_came_back(table):
    await rate(table, await seal(table, table.ann, npc="Ogre", defend=True), STRUCK)
    file = await delete_sheet(table, table.ann, "Mara")
    await table.wait(DAY)
    await import_sheets(table, table.ann, file)
    assert await points_of(table, "Mara") == "6/10"
    await table.do(table.gm, "game void", number=1)
    assert await points_of(table, "Mara") == "10/10"
