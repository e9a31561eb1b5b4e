"""A void reopens a fight only as far as its game allows."""

import pytest

from tests.support import games
from tests.support.fights import aim, attack, line_of, pad_of, start_fight
from tests.support.lives import points_of
from tests.support.rounds import HIT, add, summary
from tests.support.table import DAY, labels, text


@pytest.fixture
async def table(table):
    """Mara and Bo have 10 points each, and either can fell the Ogre with one hit."""
    await games.start(table, table.gm, "The Deep")
    for who, name in ((table.ann, "Mara"), (table.bob, "Bo")):
        await table.create(who, name, item="Rope")
        await table.arm(who, name, points=10, damage=3)
    await add(table, "Ogre", 3, damage=4)
    return table


async def test_a_fight_that_a_void_reopens_in_a_pause_is_held_too(table):
    card = await start_fight(table, table.ann, table.bob, deadline="1d")
    await attack(table, table.bob, card, HIT)
    await table.do(table.gm, "game pause")
    await table.do(table.gm, "game void", number=2)
    await table.wait(5 * DAY)
    assert all("Paused" in text(each) for each in (card, pad_of(table, table.ann)))
    await table.do(table.gm, "game pause", duration="off")
    assert "Pass" in labels(card)
    await table.wait(DAY)
    assert "thrown for them" in text(summary(table))


async def test_a_void_reopens_no_fight_of_a_game_that_has_ended(table):
    card = await start_fight(table, table.ann, table.bob, deadline="1d")
    await attack(table, table.bob, card, HIT)
    await games.end(table, table.gm)
    assert "final" in await table.refuse(table.gm, "game void", number=2)
    assert [labels(each) for each in (card, summary(table), pad_of(table, table.ann))] == [[]] * 3


async def test_a_sheet_that_was_handed_over_meanwhile_is_not_struck(table):
    card = await start_fight(table, table.ann, table.bob)
    await aim(table, card, "Ogre", "Bo (bob)")
    await attack(table, table.bob, card, HIT)
    await table.do(table.gm, "character edit", character="Bo", player=table.cat)
    await table.do(table.gm, "game void", number=2)
    table.dice.next(5, HIT)  # a defence, and a strike that would beat it
    await table.tap(table.ann, card, "Pass")
    assert line_of(summary(table), "Bo").endswith("➖ Excused")
    assert await points_of(table, "Bo") == "10/10"
