"""Amend… judges the same throws at another rating, and moves the damage to match."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.details import points, rerate, result_of
from tests.support.fights import (
    attack,
    control,
    defend,
    enemies_on,
    line_of,
    next_round,
    start_fight,
)
from tests.support.forgetting import forget
from tests.support.games import end, start
from tests.support.rounds import (
    HIT,
    MISS,
    add,
    arm_party,
    details,
    fight,
    shown_in,
    submit,
    summaries,
    summary,
    throw,
    values,
)
from tests.support.table import controls, labels, number_of, text

# Against a player's 5, this hits at rating 3 and misses at rating 1.
NEAR = 6


@pytest.fixture
async def table(table):
    await start(table, table.gm, "The Deep")
    await arm_party(table)
    await add(table, "Ogre", 20, damage=4)
    return table


async def call(table, against, **options):
    """Mara throws #2 and Bo #3 in a call on them and Cy. Returns it, and Details on Mara."""
    card = await fight(table, table.ann, table.bob, table.cat, **{"npc": "Ogre"} | options)
    for who in (table.ann, table.bob):
        table.dice.next(against)
        await table.tap(who, card, "5")
    return card, await details(table, table.gm, card, "Mara")


@pytest.mark.parametrize("quiet", [False, True])
async def test_one_exchange_is_amended_and_the_rest_stand(table, quiet):
    card, shown = await call(table, NEAR, quiet=quiet)
    await rerate(table, shown, 1)
    said = table.last()
    assert "amended the rating: 3 → 1.\n#2 is now a miss.\nOgre: 13/20 → 16/20" in text(said)
    assert table.pinged(said) == {"ann"}
    assert "Mara**: **Miss" in shown.content
    assert "Mara misses Ogre" in text(card)
    assert "Bo hits Ogre for 4" in text(card)
    assert "Rating 3" in text(card)
    assert "**Miss**" in table.dms(table.ann)[-1].content
    await rerate(table, shown, 3)
    assert points(table, "Ogre") == 13


async def test_the_checkbox_amends_the_rounds_others_and_later_rounds(table):
    card, shown = await call(table, NEAR)
    await rerate(table, shown, 1, widely=True)
    assert "#2 is now a miss. #3 is now a miss.\nOgre: 13/20 → 20/20" in text(table.last())
    assert table.pinged(table.last()) == {"ann", "bob"}
    assert "Rating 1" in text(table.dms(table.cat)[-1])
    assert "at rating 1" in text(await throw(table, table.cat, card, NEAR))
    assert "Rating 1" in text(await table.tap(table.gm, summary(table), "Again"))


@pytest.mark.parametrize("widely", [False, True])
async def test_the_same_rating_is_refused(table, widely):
    _, shown = await call(table, NEAR)
    form = await table.gm.click(shown, label="Amend…")
    sent = table.gm.submit_modal(form, shown_in(form) | {"widely": widely})
    assert "already has that rating" in await table.refused(sent)


async def test_a_rating_that_a_gm_has_since_chosen_is_left_alone(table):
    card, shown = await call(table, NEAR)
    await table.tap(table.gm, card, "Resolve now")
    form = await table.gm.click(summary(table), label="Change…")
    later = await submit(table.gm, form, party=[table.ann], rating="5")
    await rerate(table, shown, 1, widely=True)
    assert "at rating 5" in text(await throw(table, table.ann, later, MISS))


async def two_rounds_later(table):
    """Returns Details on Mara in the first round, and the cards of the second and the third."""
    first, shown = await call(table, NEAR)
    table.dice.next(MISS)
    await table.tap(table.cat, first, "5")
    second = await table.tap(table.gm, summary(table), "Again")
    for who in (table.ann, table.bob, table.cat):
        await throw(table, who, second, MISS)
    return shown, second, await table.tap(table.gm, summary(table), "Again")


async def test_a_second_amendment_of_an_old_round_reaches_the_latest_too(table):
    shown, second, third = await two_rounds_later(table)
    await rerate(table, shown, 1, widely=True)
    await rerate(table, shown, 2, widely=True)
    assert "Rating 3" in text(second)
    assert "at rating 2" in text(await throw(table, table.ann, third, MISS))


async def test_an_amended_rating_outlasts_the_cancelling_of_the_latest_round(table):
    shown, _, third = await two_rounds_later(table)
    await rerate(table, shown, 1, widely=True)
    await table.tap(table.gm, third, "Cancel")
    assert "Rating 1" in text(await table.tap(table.gm, summary(table), "Again"))


async def test_a_summary_has_the_true_total_after_two_rounds_are_corrected(table):
    await add(table, "Imp", 3, damage=1)
    first = await start_fight(table, table.ann, table.bob, acts="party")
    await attack(table, table.bob, first, 8, "Imp")  # a miss at rating 3, and a hit at 5
    await table.tap(table.ann, first, "Pass")
    shown = await details(table, table.gm, summary(table), "Bo")
    second = await start_fight(table, table.cat, table.dan, acts="party")
    await attack(table, table.cat, second, HIT, "Imp")
    await rerate(table, shown, 5)
    await rerate(table, await details(table, table.gm, second, "Cy"), 1)
    await table.tap(table.dan, second, "Pass")
    assert points(table, "Imp") == 0
    assert "Imp  3 → 0 of 3, down" in enemies_on(summary(table))


async def test_in_a_fight_only_what_took_its_rating_from_the_same_setting_changes(table):
    await add(table, "Imp", 20, damage=1, rating=3)
    card = await start_fight(table, table.ann, table.bob, enemy_rating=3)
    pad = await attack(table, table.ann, card, NEAR, "Ogre")
    await defend(table, table.ann, pad)
    await defend(table, table.bob, await attack(table, table.bob, card, NEAR, "Imp"), NEAR, NEAR)
    everyone = "Ogre", "Imp", "Mara", "Bo"
    before = [points(table, each) for each in everyone]
    await rerate(table, await result_of(table, summary(table), "Mara", "Mara →"), 1, widely=True)
    assert [points(table, each) for each in everyone] == [20, *before[1:]]
    await rerate(table, await result_of(table, summary(table), "Bo", "Bo →"), 1, widely=True)
    assert table.query("SELECT rating FROM counters WHERE name = 'Imp'") == [(1,)]
    await rerate(table, await result_of(table, summary(table), "Bo", "→ Bo"), 1, widely=True)
    assert [points(table, each) for each in everyone] == [20, 20, 10, 10]
    await attack(table, table.ann, await next_round(table), NEAR)
    assert points(table, "Ogre") == 20


async def test_against_a_hidden_counter_players_learn_only_the_outcome(table):
    await add(table, "Shade", 77, hidden=True)
    card, shown = await call(table, NEAR, npc="Shade")
    assert "at rating 3" in shown.content
    await rerate(table, shown, 1, widely=True)
    assert "amended the rating.\n" in table.last().content
    assert "#2 is now a miss." in table.last().content
    hers = await table.tap(table.ann, card, "Details")
    for each in (*table.messages()[-4:], *table.dms(table.ann), hers):
        assert not any(it in text(each).lower() for it in ("rating 1", "rating 3", "/77", "→ 1"))
    assert (hers.attachments, points(table, "Shade")) == ([], 77)


async def test_a_duel_is_amended_from_its_reveal_and_again_keeps_the_new_rating(table):
    card = await table.challenge(rating=3)
    await table.tap(table.ann, card, "5")
    await table.tap(table.bob, card, str(NEAR))
    reveal = table.saying("Distance")[-1]
    assert (points(table, "Bo"), labels(reveal)) == (7, ["Again", "Swap sides", "Details"])
    assert labels(await table.tap(table.ann, reveal, "Details")) == []
    await rerate(table, await table.tap(table.gm, reveal, "Details"), 1)
    assert (points(table, "Bo"), table.pinged(table.last())) == (10, {"ann", "bob"})
    assert "Add players" not in text(table.last())
    assert all("Defender wins" in it.content for it in (reveal, table.dms(table.bob)[-1]))
    assert "at rating 1" in (await table.tap(table.gm, reveal, "Again")).content


@pytest.mark.parametrize("is_over", [False, True])
async def test_an_amended_duel_leaves_the_rating_of_its_rematch(table, is_over):
    card = await table.challenge(rating=3)
    await table.tap(table.ann, card, "5")
    await table.tap(table.bob, card, str(NEAR))
    reveal = table.saying("Distance")[-1]
    rematch = await table.tap(table.gm, reveal, "Again")
    await table.tap(table.ann, rematch, "5")
    if is_over:
        await table.tap(table.bob, rematch, str(NEAR))
    await rerate(table, await table.tap(table.gm, reveal, "Details"), 1)
    assert "at rating 3" in rematch.content


async def test_a_sealed_throw_is_amended_but_by_nobody_who_threw_it(table):
    await table.do(table.gm, "game edit", add_gm=table.ann)
    await table.tap(table.ann, await table.do(table.ann, "digits throw", npc="Ogre"), "5")
    card = table.last()
    table.dice.next(NEAR)
    await table.tap(table.gm, card, next(each for each in labels(card) if "3" in each[:8]))
    hers = await table.tap(table.ann, card, "Details")
    assert "Nobody amends their own" in await table.refused(table.ann.click(hers, label="Amend…"))
    await rerate(table, await table.tap(table.gm, card, "Details"), 1)
    assert (points(table, "Ogre"), "Defender wins" in card.content) == (20, True)


async def test_a_miss_that_becomes_a_hit_counts_before_a_later_heal(table):
    _, shown = await call(table, NEAR, defend=True, rating=1)
    await table.do(table.gm, "digits points", character="Mara", add=3)
    await rerate(table, shown, 3)
    assert points(table, "Mara") == 9


async def test_an_old_miss_with_no_entry_deals_its_damage_now_and_shows_in_its_round(table):
    card = await start_fight(table, table.ann, rating=1, acts="party")
    await attack(table, table.ann, card, NEAR)
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("DELETE FROM ledger WHERE cause = 'hit'")
    await table.do(table.gm, "counter change", name="Ogre", remove=10)
    shown = await table.tap(table.gm, summary(table), "Details")
    await rerate(table, shown, 3)
    assert (points(table, "Ogre"), enemies_on(summary(table))) == (7, ["Ogre  20 → 17 of 20"])
    await rerate(table, shown, 1)
    assert points(table, "Ogre") == 10


async def struck_round(table, rating):
    """Mara, with 4 points, is struck at or missed in round 1, and round 2 opens."""
    await table.do(table.gm, "digits points", character="Mara", set=4)
    card = await start_fight(table, table.ann, table.bob, acts="enemies", rating=rating)
    await defend(table, table.ann, card, NEAR)
    return await details(table, table.gm, summary(table), "Mara"), await next_round(table)


async def test_an_amendment_that_fells_a_fighter_takes_them_out_of_the_open_round(table):
    shown, second = await struck_round(table, rating=1)
    await rerate(table, shown, 3)
    assert "Mara · Points: 4/10 → 0/10, down" in text(table.last())
    assert "is down" in await table.refused(table.ann.click(second, label="5"))
    await table.tap(table.gm, second, "Resolve now")
    assert "its" not in line_of(summary(table), "Mara")
    assert "4 → 0" in line_of(summaries(table)[0], "Mara")


async def test_an_amendment_that_raises_a_fighter_says_how_they_get_back_in(table):
    shown, second = await struck_round(table, rating=3)
    await rerate(table, shown, 1)
    assert "joins the next round, or now by Add players" in text(table.last())
    await table.tap(table.gm, second, "Resolve now")
    assert table.ann.mention in text(await next_round(table))


@pytest.mark.parametrize(
    ("event", "why"), [("end", "has ended"), ("void", "already void"), ("demote", "Only a GM")]
)
async def test_a_form_that_comes_back_too_late_changes_nothing(table, event, why):
    await table.do(table.gm, "game edit", add_gm=table.dan)
    card, _ = await call(table, NEAR)
    shown = await details(table, table.dan, card, "Mara")
    form = await table.dan.click(shown, label="Amend…")
    if event == "end":
        await end(table, table.gm)
    elif event == "void":
        await table.do(table.gm, "game void", number=2)
    else:
        await table.do(table.gm, "game edit", remove_gm=table.dan)
    assert why in await table.refused(
        table.dan.submit_modal(form, shown_in(form) | {"rating": "1"})
    )
    assert "Amend…" not in labels(shown)


@pytest.mark.parametrize("event", ["pause", "rename", "delete", "leave", "forget", "refusal"])
async def test_an_amendment_goes_through_whatever_became_of_its_player(table, event):
    card, shown = await call(table, NEAR)
    form = await table.gm.click(shown, label="Amend…")
    if event == "pause":
        await table.do(table.gm, "game pause")
    elif event == "rename":
        await table.do(table.ann, "character edit", name="Fern")
    elif event == "delete":
        asked = await table.do(table.ann, "character delete", character="Mara")
        await table.tap(table.ann, asked, "Delete")
    elif event == "leave":
        await table.do(table.gm, "game edit", remove_player=table.ann)
    elif event == "forget":
        await forget(table, table.ann)
    else:
        table.fail_sends(table.channel, 50013)
    await submit(table.gm, form, rating="1")
    assert (points(table, "Ogre"), "**Miss**" in shown.content) == (16, True)
    assert "misses Ogre (#2)" in text(card)


async def test_each_of_25_strikes_on_one_player_can_be_reached(table):
    await table.arm(table.ann, "Mara", points=999)
    for name in ("Guardian of the North Gate", "Guardian of the South Gate"):
        await add(table, name, 5, damage=1, count=12)
    card = await start_fight(table, table.ann)
    await defend(table, table.ann, await attack(table, table.ann, card, MISS), *[HIT] * 25)
    shown = await table.tap(table.gm, summary(table), "Details")
    first, second = (each for each in controls(shown) if "options" in each)
    assert len({*values(first), *values(second)}) == 26
    (last,) = values(second).values()
    await table.gm.select(shown, [last], custom_id=second["custom_id"])
    assert labels(shown) == ["Amend…", "Void", "Points…", "Mark away"]
    before = points(table, "Mara")
    await rerate(table, shown, 1)
    assert (number_of(shown), points(table, "Mara")) == (int(last), before + 1)
    assert control(shown, "Choose a result")
