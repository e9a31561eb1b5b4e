"""Enemies and characters that change while a fight is open."""

import pytest

from tests.support import games
from tests.support.fights import (
    STRUCK,
    attack,
    defend,
    line_of,
    next_round,
    pad_of,
    start_fight,
    tap_for_pad,
)
from tests.support.lives import points_of
from tests.support.rounds import HIT, MISS, add, arm_party, menu, pick, submit, summaries, summary
from tests.support.table import answer, id_of, labels, text


@pytest.fixture
async def armed(table):
    await arm_party(table)


@pytest.fixture
async def card(table, armed):
    """The Ogre goes for Mara and the Rat for Bo."""
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Rat", 3, damage=1)
    return await start_fight(table, table.ann, table.bob)


@pytest.mark.parametrize("others", [0, 2])
async def test_two_who_fell_one_enemy_at_once_each_get_a_true_result(table, armed, others):
    await add(table, "Rat", 3, damage=1)
    if others:
        await add(table, "Bat", 3, count=others, damage=1)
    card = await start_fight(table, table.ann, table.bob, acts="party")
    for who in (table.ann, table.bob) if others else ():
        await pick(table, who, card, "Rat")
    table.dice.next(HIT)
    five = id_of(card, "5")
    _, late = await table.at_once(card, (table.ann, five), (table.bob, five))
    assert ("Rat is down" if others else "#1") in text(answer(late))
    assert text(table.last()).count("Hits Rat") == 1
    assert (answer(late).ephemeral, table.dice.rolled) == (True, [HIT])


async def test_whoever_passes_is_asked_which_character_defends_however_long_they_take(table):
    await table.arm(table.ann, "Mara", points=10)
    await games.start(table, table.gm, "The Deep", where=(room := games.channel(table)))
    await add(table, "Rat", 30, damage=4, count=2, where=room)
    card = await start_fight(table, table.ann, table.bob, where=room)
    await pick(table, table.ann, card, "Rat 1")
    question = await table.tap(table.ann, await tap_for_pad(table, table.ann, card, "Pass"), "5")
    form = await table.bob.click(await tap_for_pad(table, table.bob, card, "Pass"), label="5")
    await submit(table.bob, form, name="Bo")
    table.dice.next(STRUCK, STRUCK)
    await games.bring_in(table, table.ann, question)
    assert "10 → 6 of 10" in line_of(summaries(table, room)[0], "Mara")


@pytest.mark.parametrize(
    ("command", "options", "left"),
    [
        ("counter remove", {}, "10/10"),
        ("counter change", {"set": 0}, "10/10"),
        ("counter change", {"rename": "Troll"}, "6/10"),
        ("counter change", {"add": 3}, "6/10"),
        ("counter change", {"hidden": True}, "6/10"),
    ],
)
async def test_an_enemy_that_changes_in_mid_round_hangs_nothing(
    table, card, command, options, left
):
    pad = await attack(table, table.ann, pad_of(table, table.ann), HIT, "Ogre")
    await attack(table, table.bob, card, HIT, "Rat")
    await table.do(table.gm, command, name="Ogre", **options)
    if labels(pad):
        assert f"Going for you: {options.get('rename', 'Ogre')}." in text(pad)
        await defend(table, table.ann, pad, STRUCK)
    assert (len(summaries(table)), await points_of(table, "Mara")) == (1, left)
    assert (" of 20" in text(summary(table))) == ("hidden" not in options and bool(options))


async def test_a_character_renamed_and_healed_in_mid_round_takes_the_strike(table, card):
    await table.do(table.gm, "digits points", character="Mara", set=1)
    pad = await attack(table, table.ann, card, MISS, "Ogre")
    await attack(table, table.bob, card, HIT, "Rat")
    await table.do(table.ann, "character edit", character="Mara", name="Nell")
    await table.do(table.gm, "digits points", character="Nell", set=7)
    await defend(table, table.ann, pad, STRUCK)
    assert await points_of(table, "Nell") == "3/10"
    assert "Nell  7 → 3 of 10" in text(summary(table))


@pytest.fixture
async def game_card(table):
    card = await games.start(table, table.gm, "The Deep")
    await arm_party(table)
    return card


async def test_a_void_gives_a_healed_enemy_no_more_than_its_total_in_the_summary(table, game_card):
    gm = table.gm
    await add(table, "Ogre", 20, damage=1)
    card = await start_fight(table, table.ann, table.bob, acts="party")
    await attack(table, table.ann, card, HIT)
    await table.do(gm, "counter change", name="Ogre", add=2)
    await table.tap(table.bob, card, "Pass")
    assert "Ogre  20 → 19 of 20" in text(summary(table))

    await table.do(gm, "counter change", name="Ogre", remove=10)
    await table.do(gm, "game void", number=2)
    assert "🎯 Ogre  20 of 20" in text(summary(table)).splitlines()


async def test_goblins_that_were_busy_in_another_fight_do_not_join_when_it_ends(table, game_card):
    gm, cellar = table.gm, table.thread()
    await add(table, "Goblin", 30, count=2, damage=1)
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


async def test_a_player_who_left_and_is_called_again_can_be_struck(table):
    await table.arm(table.ann, "Mara", points=10, damage=3)
    await add(table, "Ogre", 20, damage=4)
    await table.do(table.gm, "game edit", remove_player=table.ann)
    card = await start_fight(table, table.ann)
    await defend(table, table.ann, await attack(table, table.ann, card, MISS), STRUCK)
    assert "Ogre hits for 4" in text(summary(table))
