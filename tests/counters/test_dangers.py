"""A call's hits come off its Danger when a GM taps Apply, and never otherwise."""

import pytest

from tests.support.fights import cancel
from tests.support.games import end, start
from tests.support.rounds import (
    CLOSE,
    LOST,
    ROPE,
    WON,
    add,
    apply,
    quiet_call,
    quiet_roll,
    rank_party,
    submit,
    summary,
)
from tests.support.table import DAY, id_of, labels, text

TWO_HITS = (5, 5, 4, 4)


@pytest.fixture
async def table(table):
    await start(table, table.gm, "Saltmarsh")
    await rank_party(table)
    await add(table, "Flood", 9)
    return table


def left(table):
    return table.query("SELECT points FROM counters")[0][0]


def applies(message):
    return [each for each in labels(message) if each.startswith("Apply")]


async def call(table):
    return await quiet_call(table, table.ann, table.bob, attribute="athleticism", danger="Flood")


async def play(table, card=None, dice=(TWO_HITS, WON)):
    """By default Mara's #2 has two hits, and Bo's #3 has one. Returns the summary."""
    card = card or await call(table)
    for who, faces in zip((table.ann, table.bob), dice, strict=True):
        await quiet_roll(table, who, card, faces)
    return summary(table)


async def test_nothing_moves_until_a_gm_taps_and_two_taps_move_it_once(table):
    told = await play(table)
    await table.wait(DAY)
    button = id_of(told, "Apply 3 hits")
    for who in (table.ann, table.join("stranger")):
        assert "Only a GM" in await table.refused(table.stale(who, told, button))
    assert left(table) == 9
    await table.restart()
    await table.at_once(told, (table.gm, button), (table.gm, button))
    assert (left(table), applies(told)) == (6, [])
    assert "already applied" in await table.refused(table.stale(table.gm, told, button))


async def test_a_round_whose_results_are_posted_has_apply_too(table):
    form = await table.gm.slash(table.channel, "wid call", attribute="athleticism", danger="Flood")
    card = await submit(table.gm, form, party=[table.ann])
    table.dice.next(*WON)
    await table.tap(table.ann, card, "Roll")
    await table.tap(table.gm, summary(table), "Apply 1 hit")
    assert "🎯 Flood: 9/9 → 8/9" in text(summary(table))


async def test_apply_settles_the_round(table):
    card = await call(table)
    result = await quiet_roll(table, table.ann, card, CLOSE)
    await quiet_roll(table, table.bob, card, WON)
    await table.wait(DAY)
    await apply(table)
    assert ("not final" in text(summary(table)), "Settle" in labels(summary(table))) == (
        False,
        False,
    )
    assert "settled" in await table.refused(table.ann.click(result, label=ROPE))


async def test_a_round_without_hits_has_no_apply(table):
    assert applies(await play(table, dice=(LOST, LOST))) == []


async def test_a_correction_brings_the_button_back_for_the_difference(table):
    told = await play(table)
    stale = id_of(told, "Apply 3 hits")
    await apply(table)
    await table.do(table.gm, "wid amend", number=3, expertise=True)
    assert "have changed" in await table.refused(table.stale(table.gm, told, stale))
    await table.tap(table.gm, told, "Apply 1 more hit")
    assert (left(table), "Flood: 9/9 → 5/9" in text(told)) == (5, True)


async def test_a_correction_after_later_rounds_keeps_the_record_and_is_announced(table):
    first = await play(table)
    await apply(table)
    await play(table, await table.tap(table.gm, first, "Again"))
    await apply(table)
    await table.do(table.gm, "game void", number=2)
    assert not (await table.gm.click(first, label="Apply: give back 2 hits")).followups
    assert "Flood: 3/9 → 5/9" in text(table.last())
    assert (left(table), "Flood: 9/9 → 8/9" in text(first)) == (5, True)


async def test_a_round_that_a_void_reopens_does_not_count_its_hits_twice(table):
    card = await call(table)
    first = await play(table, card)
    stale = id_of(first, "Apply 3 hits")
    await apply(table)
    await table.do(table.gm, "game void", number=3)
    await table.refused(table.stale(table.gm, first, stale))
    await quiet_roll(table, table.bob, card, TWO_HITS)
    assert "Flood: 9/9 → 6/9" in text(summary(table))
    await table.tap(table.gm, summary(table), "Apply 1 more hit")
    assert (left(table), "Flood: 9/9 → 5/9" in text(summary(table))) == (5, True)


async def test_hits_beyond_what_was_left_are_not_given_back(table):
    await table.do(table.gm, "counter change", name="Flood", set=1)
    told = await play(table)
    await apply(table)
    card = await table.tap(table.gm, told, "Again")
    assert "Flood" not in text(card)
    assert applies(await play(table, card)) == []
    await table.do(table.gm, "game void", number=3)
    await apply(table, told)
    assert (left(table), "Flood: 1/9 → 0/9, down" in text(told)) == (0, True)


async def test_a_summary_keeps_its_apply_when_later_play_overcomes_the_danger(table):
    await table.do(table.gm, "counter change", name="Flood", set=3)
    first = await play(table)
    await play(table, await table.tap(table.gm, first, "Again"))
    await apply(table)
    await table.do(table.gm, "game void", number=3)
    assert (left(table), applies(first)) == (0, ["Apply 2 hits"])


async def test_a_late_apply_shows_what_it_moved(table):
    first = await play(table)
    await play(table, await table.tap(table.gm, first, "Again"))
    await apply(table)
    await apply(table, first)
    assert "Flood: 6/9 → 3/9" in text(first)


async def test_apply_outlasts_again_and_a_pause_but_not_the_game(table):
    first = await play(table)
    second = await play(table, await table.tap(table.gm, first, "Again"))
    await table.do(table.gm, "game pause")
    await apply(table, first)
    assert left(table) == 6
    button = id_of(second, "Apply 3 hits")
    await end(table, table.gm)
    assert labels(second) == []
    assert "has ended" in await table.refused(table.stale(table.gm, second, button))


@pytest.mark.parametrize(
    ("danger", "said"),
    [("Flod", "Flood"), ("Rat", "Rat 1"), ("Rat 2", "is down")],
)
async def test_a_danger_that_cannot_be_is_refused_with_the_reason_given_back(table, danger, said):
    await add(table, "Rat", 2, count=2)
    await table.do(table.gm, "counter change", name="Rat 2", set=0)
    refusal = await table.refuse(table.gm, "wid call", danger=danger, reason="The water rises")
    assert (said in refusal, "The water rises" in refusal) == (True, True)


async def test_a_player_cannot_find_a_hidden_counter_by_naming_it(table):
    await add(table, "Trap", 5, hidden=True)
    real, made_up = [await table.refuse(table.ann, "wid call", danger=it) for it in ("Trap", "X")]
    assert real == made_up


@pytest.mark.parametrize("when", ["before the call", "in mid-round", "after the summary"])
async def test_a_hidden_dangers_figures_reach_only_the_gm(table, when):
    async def hide(now):
        if now == when:
            await table.do(table.gm, "counter change", name="Flood", hidden=True)

    await hide("before the call")
    card = await call(table)
    await hide("in mid-round")
    told = await play(table, card)
    await hide("after the summary")
    (private,) = (await apply(table)).followups
    assert (private.ephemeral, "Flood: 9/9 → 6/9" in text(private)) == (True, True)
    assert text(told).endswith("🎯 Flood: standing")
    assert not table.saying("6/9")


async def test_a_danger_that_is_renamed_or_removed_in_mid_round(table):
    card = await call(table)
    await table.do(table.gm, "counter change", name="Flood", rename="Tide")
    assert "against Tide" in text(card)
    await table.do(table.gm, "counter remove", name="Tide")
    assert "against" not in text(card)
    told = await play(table, card)
    assert applies(told) == []
    assert applies(await play(table, await table.tap(table.gm, told, "Again"))) == []


async def test_apply_is_refused_once_its_danger_is_removed(table):
    told = await play(table, await call(table))
    button = id_of(told, "Apply 3 hits")
    await table.do(table.gm, "counter remove", name="Flood")
    assert "has been removed" in await table.refused(table.stale(table.gm, told, button))


async def test_a_danger_that_is_removed_while_the_party_form_is_open(table):
    form = await table.gm.slash(table.channel, "wid call", attribute="athleticism", danger="Flood")
    await table.do(table.gm, "counter remove", name="Flood")
    card = await submit(table.gm, form, party=[table.ann, table.bob], quiet=True)
    assert applies(await play(table, card)) == []


async def test_a_reopened_round_that_is_cancelled_says_that_its_hits_stay(table):
    card = await call(table)
    await play(table, card)
    await apply(table)
    await table.do(table.gm, "game void", number=2)
    await cancel(table, card)
    assert (left(table), "already applied stay off its Danger" in text(card)) == (6, True)


async def test_an_apply_that_a_change_by_hand_overrides_says_so(table):
    await play(table)
    await apply(table)
    await table.do(table.gm, "counter change", name="Flood", set=5)
    await table.do(table.gm, "wid amend", number=3, expertise=True)
    assert "Hits: 1 → 2" in text(table.last())
    (private,) = (await table.gm.click(summary(table), label="Apply 1 more hit")).followups
    assert (left(table), "because of a later change by hand" in text(private)) == (5, True)
