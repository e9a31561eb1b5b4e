"""Who may do what in a fight, and what a wrong or repeated tap does."""

import pytest

from tests.support.fights import (
    attack,
    control,
    details_of,
    enemy_menu,
    filled_in,
    line_of,
    pad_of,
    start_fight,
    ticked,
)
from tests.support.rounds import HIT, add, arm_party, menu, pick, summary, values
from tests.support.table import answer, controls, id_of, text


@pytest.fixture
async def armed(table):
    await arm_party(table)


@pytest.fixture
async def card(table, armed):
    """The Ogre goes for Mara and the Rat for Bo."""
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Rat", 3, damage=1)
    return await start_fight(table, table.ann, table.bob)


async def test_a_fight_needs_a_gm_a_standing_enemy_and_a_player(table, armed):
    assert "Only a GM" in await table.refuse(table.ann, "digits fight", rating=3)
    await add(table, "Ogre", 20, damage=1)
    assert "Only a GM" in await table.refuse(table.ann, "digits fight", rating=3)
    assert "500" in await table.refuse(table.gm, "digits fight", rating=3, stakes="x" * 501)
    await table.refuse(table.gm, "digits fight", rating=3, deadline="soon")

    async def refusal(*players):
        return await table.refused(table.gm.submit_modal(form, filled_in(form, players)))

    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    await refusal(table.bot)
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    await table.do(table.gm, "digits points", character="Mara", set=0)
    assert "Everyone picked is down" in await refusal(table.ann)
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    await table.do(table.gm, "counter remove", name="Ogre")
    assert "/counter add" in await refusal(table.bob)


async def test_a_place_has_one_fight_and_only_a_gm_carries_it_on_once(table, card):
    assert "round #1" in await table.refuse(table.gm, "digits fight", rating=3)
    assert "weren't called" in await table.refused(table.cat.click(card, label="Pass"))
    await table.tap(table.gm, card, "Resolve now")
    over = summary(table)
    for label in ("Next round", "Change…", "End fight"):
        assert "Only a GM can run" in await table.refused(table.ann.click(over, label=label))
    onward, end = id_of(over, "Next round"), id_of(over, "End fight")
    await table.at_once(over, (table.gm, onward), (table.gm, onward), (table.gm, end))
    assert (len(table.saying("Round 2.")), "The fight" in text(over)) == (1, False)


async def test_a_form_with_too_many_enemies_offers_groups_whole_and_says_so(table, armed):
    await add(table, "Rat", 3, count=12, damage=1)
    await add(table, "Bat", 3, count=12, damage=1)
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    assert "whole groups only" in form.modal["components"][1]["label"]
    assert list(values(enemy_menu(form))) == ticked(form) == ["Rat: all 12", "Bat: all 12"]
    assert len(menu(await start_fight(table, table.ann))) == 24


@pytest.mark.parametrize("by_dm", [True, False])
async def test_a_second_tap_to_attack_only_brings_back_the_pad(table, card, by_dm):
    on = pad_of(table, table.ann) if by_dm else card
    await pick(table, table.ann, on, "Ogre")
    taps = [(table.ann, id_of(on, label)) for label in ("5", "7", "Random", "Pass")]
    *_, last = await table.at_once(on, *taps)
    assert "Tap a number to defend" in text(answer(last))
    assert "to defend against Ogre" in line_of(card, "Mara")
    assert len(table.dice.rolled) == 1


async def test_a_number_that_met_a_question_is_never_kept_as_the_defence(table):
    await add(table, "Rat", 3, damage=1, count=2)  # nobody has a sheet, so a number opens a form
    card = await start_fight(table, table.ann, table.bob)
    await table.at_once(card, (table.ann, id_of(card, "7")), (table.ann, id_of(card, "Pass")))
    await table.tap(table.bob, card, "7")
    await table.tap(table.bob, card, "Pass")
    await table.tap(table.gm, card, "Resolve now")
    assert text(summary(table)).count("defence thrown for them") == 2


async def test_only_a_gm_aims_a_standing_enemy_at_a_player_in_an_open_round(table, card):
    assert len(controls(await details_of(table, table.bob, card, "Mara (ann)"))) == 1
    shown = await details_of(table, table.gm, card, "Mara (ann)")
    aiming = control(shown, "Aim an enemy at this player")
    await attack(table, table.bob, card, HIT, "Rat")
    attempt = table.gm.select(shown, [values(aiming)["Rat"]], custom_id=aiming["custom_id"])
    assert "down or removed" in await table.refused(attempt)
    shown = await details_of(table, table.gm, card, "Bo (bob)")
    aiming = control(shown, "Aim an enemy at this player")
    await table.tap(table.gm, card, "Resolve now")
    attempt = table.gm.select(shown, [values(aiming)["Ogre"]], custom_id=aiming["custom_id"])
    assert "already over" in await table.refused(attempt)
