"""A first fight, in a server with no enemy and no character."""

import pytest

from tests.support import games
from tests.support.fights import (
    FENDED,
    STRUCK,
    Effort,
    attack,
    defend,
    filled_in,
    line_of,
    next_round,
    pad_of,
    start_fight,
    ticked,
)
from tests.support.lives import forget, points_of
from tests.support.rounds import HIT, add, pick, shown_in, submit, summary, values
from tests.support.table import DAY, answer, controls, labels, text

MARA = {"name": "Mara", "points": "10", "damage": "3"}


async def tap_for_form(table, who, on, label="5"):
    in_dm = table.env.backend.get_channel(on.channel_id).guild_id is None
    form = await (who.user if in_dm else who).click(on, label=label)
    assert form.modal, form.response.content
    return form


@pytest.fixture(params=["by DM", "on the card"])
async def on(request, table):
    """Where Ann taps in round #1, in which an Ogre goes for her."""
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann, table.bob, deadline="1d")
    return pad_of(table, table.ann) if request.param == "by DM" else card


def ann(table, on):
    return table.ann if on.channel_id == table.channel.id else table.ann.user


def card_of(table):
    return table.saying("Round 1.")[0]


async def test_a_first_fight_takes_one_command_and_meets_no_dead_end(table):
    gm, effort = table.gm, Effort(table)
    form = await gm.slash(table.channel, "digits fight", rating=3)
    ready = await submit(gm, form, name="Ogre", points="20", damage="4")
    assert (ready.ephemeral, labels(ready)) == (True, ["Pick the party", "Add another"])
    form = await gm.click(ready, label="Add another")
    ready = await submit(gm, form, name="Rat", count="2", points="3", damage="1")
    form = await gm.click(ready, label="Pick the party")
    assert ticked(form) == ["Ogre", "Rat: all 2"]
    card = answer(await gm.submit_modal(form, filled_in(form, [table.ann, table.bob])))

    pad = pad_of(table, table.ann)
    form = await tap_for_form(table, table.ann, pad, "7")
    table.dice.next(8)
    await submit(table.ann.user, form, **MARA)
    await defend(table, table.ann, pad)
    form = await tap_for_form(table, table.bob, card)
    table.dice.next(HIT, STRUCK, FENDED)
    await submit(table.bob, form, name="Bo", points="12", damage="4")

    assert effort() == {
        "gm": "command form tap form tap form",
        "ann": "tap form tap",
        "bob": "tap form",
    }
    assert text(summary(table)).splitlines()[1:] == [
        "Mara  10 → 6 of 10",
        "✅ Hits Ogre for 3 (7 v 8)",
        "💥 Ogre hits for 4 (5 v 6)",
        "🛡️ Rat 2 misses (5 v 10)",
        "Bo  12 of 12",
        "✅ Hits Rat 1 for 4 (5 v 6)",
        "🎯 Ogre  20 → 17 of 20",
        "🎯 Rat 1  3 → 0 of 3, down",
        "🎯 Rat 2  3 of 3",
    ]


@pytest.mark.parametrize(
    "wrong", [{"points": "lots"}, {"count": "0"}, {"damage": "1d6"}, {"name": "Mara"}]
)
async def test_a_wrong_enemy_comes_back_as_it_was_typed(table, wrong):
    await table.arm(table.ann, "Mara", points=10)
    typed = {"name": "Ogre", "count": "1", "points": "20", "damage": "4"}
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    refusal = await submit(table.gm, form, **typed | wrong)
    assert (refusal.ephemeral, next(iter(wrong.values())) in text(refusal)) == (True, True)
    await table.restart()
    form = await table.gm.click(refusal, label="Open the form")
    assert (shown_in(form), table.saying("🎯")) == (typed | wrong, [])
    assert "Pick the party" in labels(await submit(table.gm, form, **typed))


@pytest.mark.parametrize("wrong", [{"points": "ten-ish"}, {"damage": "-1"}, {"name": "Cy"}])
async def test_a_wrong_sheet_loses_neither_its_words_nor_the_number(table, on, wrong):
    await table.arm(table.cat, "Cy", points=10)
    who = ann(table, on)
    refusal = await submit(who, await tap_for_form(table, table.ann, on, "7"), **MARA | wrong)
    assert (next(iter(wrong.values())) in text(refusal), table.dice.rolled) == (True, [])
    form = await who.click(refusal, label="Open the form")
    assert shown_in(form) == MARA | wrong
    table.dice.next(8)
    await submit(who, form, **MARA)
    assert "Hits Ogre for 3 (7 v 8)" in line_of(card_of(table), "Mara")


async def test_the_form_outlasts_a_restart(table, on):
    form = await tap_for_form(table, table.ann, on, "7")
    await table.restart()
    table.dice.next(8)
    await submit(ann(table, on), form, **MARA)
    assert "Hits Ogre for 3 (7 v 8)" in line_of(card_of(table), "Mara")


async def test_a_dismissed_form_hangs_nothing_and_a_late_one_still_saves_the_sheet(table, on):
    shown = text(card_of(table))
    form = await tap_for_form(table, table.ann, on, "7")
    assert text(card_of(table)) == shown
    table.dice.next(8)
    await table.wait(DAY)
    said = text(summary(table))
    assert said.splitlines()[2] == "✅ Hits Ogre (7 v 8)"
    result = await ann(table, on).submit_modal(form, MARA)
    assert "Your sheet is saved" in " ".join(map(text, [result.response, *result.followups]))
    assert (await points_of(table, "Mara"), text(summary(table))) == ("10/10", said)


async def test_whoever_leaves_the_figures_blank_is_not_asked_again(table, on):
    await submit(ann(table, on), await tap_for_form(table, table.ann, on), name="Mara")
    await table.tap(table.gm, card_of(table), "Resolve now")
    await table.restart()
    card = await next_round(table)
    await attack(table, table.ann, card, HIT)
    assert line_of(card, "Mara").splitlines()[:2] == ["Mara", "✅ Hits Ogre (5 v 6)"]


async def test_a_sheet_without_points_is_filled_in_at_a_first_defence(table):
    await table.create(table.ann, "Mara")
    await add(table, "Ogre", 20, damage=4)
    form = await tap_for_form(table, table.ann, await start_fight(table, table.ann, acts="enemies"))
    table.dice.next(STRUCK)
    await submit(table.ann, form, points="10")
    assert await points_of(table, "Mara") == "6/10"


async def test_a_target_that_is_picked_before_the_form_shows_at_once(table):
    await add(table, "Rat", 3, damage=1, count=2)
    card = await start_fight(table, table.ann, acts="party")
    question = await table.tap(table.ann, card, "5")
    assert (await table.ann.select(question, [values(controls(question)[0])["Rat 2"]])).modal
    assert "to attack Rat 2" in text(card)
    assert "to attack Rat 2" in text(pad_of(table, table.ann))


async def test_a_target_that_falls_while_the_form_is_open_loses_no_sheet(table):
    await add(table, "Rat", 3, damage=1, count=3)
    card = await start_fight(table, table.ann, acts="party")
    pad = pad_of(table, table.ann)
    await pick(table, table.ann, pad, "Rat 1")
    form = await tap_for_form(table, table.ann, pad)
    await table.do(table.gm, "counter change", name="Rat 1", set=0)
    await submit(table.ann.user, form, **MARA)
    assert (await points_of(table, "Mara"), "Pick a target" in text(pad)) == ("10/10", True)
    await attack(table, table.ann, card, HIT, "Rat 2")


@pytest.mark.parametrize("how", ["ended", "forgotten"])
async def test_a_form_that_outlasts_its_game_or_its_player_makes_nothing(table, how):
    await games.start(table, table.gm, "The Deep")
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann, table.bob)
    form = await tap_for_form(table, table.ann, card)
    await (games.end(table, table.gm) if how == "ended" else forget(table, table.ann))
    assert (await submit(table.ann, form, **MARA)).ephemeral
    assert (table.query("SELECT name FROM characters"), table.dice.rolled) == ([], [])


async def test_the_summary_says_why_an_absent_newcomers_hit_moved_nothing(table, on):
    table.dice.next(5, HIT, 5, HIT)
    await table.tap(table.gm, card_of(table), "Resolve now")
    assert "🎯 Ogre  20 of 20" in text(summary(table))
    assert "No damage is set for" in text(summary(table)).splitlines()[-1]
