"""What a fight remembers: who has struck, which enemies are another fight's, and each total."""

import pytest

from tests.support import games
from tests.support.fights import STRUCK, attack, defend, next_round, start_fight
from tests.support.lives import points_of
from tests.support.rounds import HIT, add, arm_party, menu, summaries, summary
from tests.support.table import labels, text


@pytest.fixture
async def game_card(table):
    card = await games.start(table, table.gm, "The Deep")
    await arm_party(table)
    return card


async def test_a_void_gives_a_healed_enemy_no_more_than_its_total_in_the_summary(table, game_card):
    gm = table.gm
    await add(table, "Ogre", 20)
    card = await start_fight(table, table.ann, table.bob, acts="party")
    await attack(table, table.ann, card, HIT)
    await table.do(gm, "counter change", name="Ogre", add=2)
    await table.tap(table.bob, card, "Pass")
    assert "Ogre: 20/20 → 19/20" in text(summary(table))

    await table.do(gm, "counter change", name="Ogre", remove=10)
    await table.do(gm, "game void", number=2)
    assert "🎯 Ogre: 20/20" in text(summary(table)).splitlines()


async def test_goblins_that_were_busy_in_another_fight_do_not_join_when_it_ends(table, game_card):
    gm, cellar = table.gm, table.thread()
    await add(table, "Goblin", 30, count=2)
    await table.tap(gm, await start_fight(table, table.ann, acts="party"), "Resolve now")
    await add(table, "Goblin", 30, count=2, where=cellar)
    below = await start_fight(table, table.bob, where=cellar, acts="party")
    second = await next_round(table)

    await table.tap(gm, below, "Resolve now")
    await table.tap(gm, summaries(table, cellar)[-1], "End fight")
    await table.tap(gm, second, "Resolve now")
    assert list(menu(await next_round(table))) == ["Goblin 1", "Goblin 2"]


async def test_an_enemy_that_has_struck_does_not_strike_again_in_a_reopened_round(table, game_card):
    gm, ann, bob, cat = table.gm, table.ann, table.bob, table.cat
    await add(table, "Ogre", 4, damage=3)
    card = await start_fight(table, ann, bob, cat)
    await attack(table, bob, card, HIT)  # which leaves the others no target
    await table.tap(cat, await table.do(cat, "game status"), "Leave")
    await table.do(gm, "game void", number=2)
    await defend(table, ann, await attack(table, ann, card, HIT), STRUCK)
    assert await points_of(table, "Mara") == "7/10"

    await table.tap(cat, game_card, "Join")
    await table.do(gm, "game void", number=3)
    table.dice.next(STRUCK)
    await table.tap(cat, card, "Pass")
    assert "Next round" in labels(summary(table))
    assert await points_of(table, "Mara") == "7/10"
