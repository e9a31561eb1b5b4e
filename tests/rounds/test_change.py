"""Change… is Again through a form."""

import pytest

from tests.support.games import end, start
from tests.support.rounds import (
    HIT,
    WON,
    add,
    arm_party,
    fight,
    quiet_call,
    quiet_roll,
    rank_party,
    shown_in,
    submit,
    summary,
)
from tests.support.table import labels, text


async def wid_round(table):
    await rank_party(table)
    await add(table, "Flood", 9)
    terms = {"attribute": "athleticism", "danger": "Flood", "reason": "Climb", "deadline": "2d"}
    card = await quiet_call(table, table.ann, table.bob, **terms)
    for who in (table.ann, table.bob):
        await quiet_roll(table, who, card, WON)
    return "reason"


async def digits_round(table, **terms):
    await arm_party(table)
    await add(table, "Ogre", 20, damage=2)
    card = await fight(table, table.ann, table.bob, npc="Ogre", stakes="Climb", quiet=True, **terms)
    for who in (table.ann, table.bob):
        await table.tap(who, card, "5")
    return "stakes"


either_game = pytest.mark.parametrize("play", [wid_round, digits_round])


async def change(table):
    return await table.gm.click(summary(table), label="Change…")


async def test_a_wid_form_opens_as_the_last_round_was_and_outlasts_a_restart(table):
    await wid_round(table)
    before, form = table.dump(), await change(table)
    assert table.dump() == before
    assert shown_in(form) == {
        "party": [table.ann.id, table.bob.id],
        "attribute": "athleticism",
        "terms": ["1"],
        "reason": "Climb",
        "quiet": True,
    }
    await table.restart()
    changes = {"attribute": "any", "terms": ["2 harmless"], "reason": "Swim", "quiet": False}
    card = await submit(table.gm, form, party=[table.cat], **changes)
    for said in ("> Swim", "2 hits needed · harmless · against Flood", "Deadline"):
        assert said in text(card)
    assert (table.pinged(card), labels(summary(table))) == ({"cat"}, ["Apply 2 hits", "Details"])
    table.dice.next(5, 5, 5, 5)
    assert not (await table.tap(table.cat, card, "Composure")).ephemeral
    assert table.pinged(await table.tap(table.gm, summary(table), "Again")) == {"cat"}


async def test_a_digits_form_turns_the_sides_and_leaves_the_attacks_damage_behind(table):
    await digits_round(table, damage=7)
    form = await change(table)
    assert [shown_in(form)[each] for each in ("side", "rating", "stakes")] == [
        "attack",
        "3",
        "Climb",
    ]
    await table.restart()
    card = await submit(table.gm, form, party=[table.cat], side="defend", rating="4")
    assert ("defend against Ogre" in text(card), "Rating 4" in text(card)) == (True, True)
    table.dice.next(HIT)
    await table.tap(table.cat, card, "5")
    assert "Cy is hit by Ogre for 2 damage" in text(summary(table))


@either_game
async def test_only_the_caller_or_a_gm_gets_the_form(table, play):
    await play(table)
    for who in (table.ann, table.join("stranger")):
        assert "or a GM" in await table.refused(who.click(summary(table), label="Change…"))


@either_game
@pytest.mark.parametrize("since", ["gone on as #4", "has ended", "is a bot"])
async def test_a_refused_form_gives_back_what_was_typed(table, play, since):
    await start(table, table.gm, "Saltmarsh")
    box = await play(table)
    form = await change(table)
    if since == "has ended":
        await end(table, table.gm)
    elif since != "is a bot":
        await table.tap(table.gm, summary(table), "Again")
    entered = {"party": [table.bot if since == "is a bot" else table.ann], box: "The roof falls"}
    refusal = await table.refused(table.gm.submit_modal(form, shown_in(form) | entered))
    assert (since in refusal, "> The roof falls" in refusal) == (True, True)


async def test_a_form_is_refused_once_a_void_has_reopened_its_round(table):
    await wid_round(table)
    form = await change(table)
    await table.do(table.gm, "game void", number=2)
    sent = table.gm.submit_modal(form, shown_in(form) | {"party": [table.ann]})
    assert "open again" in await table.refused(sent)


@either_game
async def test_the_form_leaves_out_whoever_is_away_and_they_come_back_later(table, play):
    await play(table)
    await table.do(table.bob, "game away")
    form = await change(table)
    assert shown_in(form)["party"] == [table.ann.id]
    card = await submit(table.gm, form, party=[table.ann])
    assert "was away" in text(card)
    await table.do(table.bob, "game away", duration="off")
    await table.tap(table.gm, card, "Resolve now")
    assert shown_in(await change(table))["party"] == [table.ann.id, table.bob.id]
