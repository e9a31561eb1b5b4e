"""Void, Points…, Add players, Mark away and Cancel, in each kind of round that has them."""

import pytest

from tests.support.details import add_players, change_points, every_correction, players_form, points
from tests.support.fights import attack, line_of, start_fight
from tests.support.forgetting import forget
from tests.support.games import end, own_game, start
from tests.support.rounds import (
    HIT,
    MISS,
    WON,
    add,
    arm_party,
    details,
    fight,
    pick,
    quiet_call,
    rank_party,
    shown_in,
    summaries,
    summary,
)
from tests.support.table import DAY, id_of, labels, text

EVERY_KIND = pytest.mark.parametrize("kind", ["wid", "call", "fight"])
DIGITS = pytest.mark.parametrize("kind", ["call", "fight"])


@pytest.fixture
async def table(table):
    await start(table, table.gm, "The Deep")
    await rank_party(table)
    await arm_party(table)
    await add(table, "Ogre", 50, damage=4)
    return table


async def begin(table, kind, *players):
    """A round in which each player has one thing to do. By default it calls Ann and Bob."""
    players = players or (table.ann, table.bob)
    if kind == "wid":
        return await quiet_call(table, *players, attribute="athleticism")
    if kind == "call":
        return await fight(table, *players, npc="Ogre", quiet=True)
    return await start_fight(table, *players, acts="party")


async def play(table, who, card):
    is_roll = "Roll" in labels(card)
    table.dice.next(*(WON if is_roll else [HIT]))
    await table.tap(who, card, "Roll" if is_roll else "5")
    assert not table.dice.lined_up


async def go_on(table):
    return await table.tap(table.gm, summary(table), labels(summary(table))[0])


def awaited(table):
    rows = table.query("SELECT nickname FROM participants WHERE state = 'awaited'")
    return sorted(name for (name,) in rows)


async def test_every_correction_in_one_fight(table):
    await every_correction(table)
    assert points(table, "Lich") == 97


@EVERY_KIND
async def test_a_void_in_an_open_round_gives_the_throw_again(table, kind):
    card = await begin(table, kind)
    await play(table, table.ann, card)
    await table.tap(table.gm, await details(table, table.gm, card, "Mara"), "Void")
    assert (awaited(table), table.pinged(table.last())) == (["ann", "bob"], {"ann"})
    for who in (table.ann, table.bob):
        await play(table, who, card)
    assert (len(summaries(table)), points(table, "Ogre")) == (1, 50 if kind == "wid" else 43)


async def test_a_voided_strike_is_not_repeated(table):
    card = await fight(table, table.ann, table.bob, npc="Ogre", defend=True)
    await play(table, table.ann, card)
    await table.tap(table.gm, await details(table, table.gm, card, "Mara"), "Void")
    assert (awaited(table), points(table, "Mara")) == (["bob"], 10)


async def test_a_void_does_not_have_a_sheet_thrown_for_by_its_old_player(table):
    card = await begin(table, "call")
    await play(table, table.ann, card)
    await table.do(table.gm, "character edit", character="Mara", player=table.dan)
    await table.do(table.gm, "game void", number=2)
    await play(table, table.ann, card)
    assert (points(table, "Ogre"), "Mara hits" in text(card)) == (50, False)


@DIGITS
async def test_points_heals_and_hurts_that_fighter_in_public(table, kind):
    shown = await details(table, table.gm, await begin(table, kind), "Bo")
    for how, amount, told in (("remove", 7, "10/10 → 3/10"), ("add", 2, "3/10 → 5/10")):
        await change_points(table, shown, how, amount)
        assert (told in text(table.last()), table.pinged(table.last())) == (True, {"bob"})
    await change_points(table, shown, "set", 0)
    assert awaited(table) == ["ann"]
    await change_points(table, shown, "add", 99)
    assert (awaited(table), points(table, "Bo")) == (["ann", "bob"], 10)


async def test_points_reaches_either_side_of_a_duel(table):
    card = await table.challenge()
    await table.tap(table.gm, card, "Resolve now")
    shown = await table.tap(table.gm, table.saying("Distance")[-1], "Details")
    await change_points(table, shown, "set", 1)
    await change_points(table, await pick(table, table.gm, shown, "Mara (ann)"), "set", 2)
    assert (points(table, "Bo"), points(table, "Mara")) == (1, 2)


@pytest.mark.parametrize(
    ("how", "typed"), [("set", " "), ("add", "0"), ("add", "lots"), ("remove", "-3")]
)
async def test_points_that_are_no_number_bring_the_form_back(table, how, typed):
    shown = await details(table, table.gm, await begin(table, "call"), "Bo")
    said = await change_points(table, shown, how, typed)
    assert ("in digits" in said.content, points(table, "Bo")) == (True, 10)
    assert shown_in(await table.gm.click(said, label="Open the form"))["how"] == how


async def test_points_follows_a_rename_and_refuses_a_deleted_sheet(table):
    shown = await details(table, table.gm, await begin(table, "call"), "Bo")
    await table.do(table.bob, "character edit", name="Fern")
    await change_points(table, shown, "remove", 1)
    assert points(table, "Fern") == 9
    form = await table.gm.click(shown, label="Points…")
    asked = await table.do(table.gm, "character delete", character="Fern")
    await table.tap(table.gm, asked, "Delete")
    sent = table.gm.submit_modal(form, {"how": "add", "amount": "1"})
    assert "already deleted" in await table.refused(sent)
    assert "Points…" not in labels(shown)


@EVERY_KIND
async def test_an_added_player_is_alerted_awaited_and_in_later_rounds(table, kind):
    card = await begin(table, kind)
    await add_players(table, card, table.cat)
    if kind == "wid":
        assert table.pinged(table.last()) == {"cat"}
    else:
        assert "5" in labels(table.dms(table.cat)[-1])
    for who in (table.ann, table.bob, table.cat):
        assert not summaries(table)
        await play(table, who, card)
    assert "Cy" in text(summary(table))
    await go_on(table)
    assert awaited(table) == ["ann", "bob", "cat"]


@DIGITS
async def test_an_added_player_whose_dms_are_closed_is_told_in_the_channel(table, kind):
    card = await begin(table, kind)
    table.close_dms(table.cat)
    await table.do(table.gm, "game pause")
    await add_players(table, card, table.cat)
    assert table.pinged(table.last()) == {"cat"}


async def test_adding_a_stranger_does_not_get_round_the_limit_on_alerts(table):
    eve, where = table.join("eve"), await own_game(table, table.dan, "Dan's game")
    for _ in range(3):
        await fight(table, eve, by=table.dan, where=where)
    card = await fight(table, table.dan, by=table.dan, where=where)
    form = await table.dan.click(await table.tap(table.dan, card, "Details"), label="Add players")
    await table.dan.submit_modal(form, {"party": [eve]})
    assert (eve.mention in text(card), len(table.dms(eve))) == (True, 3)


@EVERY_KIND
async def test_nobody_is_added_twice_or_after_the_summary(table, kind):
    card = await begin(table, kind)
    twice, late = [await players_form(table, card) for _ in range(2)]
    stale = await table.tap(table.gm, card, "Details")
    sent = table.gm.submit_modal(twice, {"party": [table.cat, table.bob]})
    assert f"already has {table.bob.mention}" in await table.refused(sent)
    await table.tap(table.gm, card, "Resolve now")
    await table.wait(DAY)
    sent = table.gm.submit_modal(late, {"party": [table.cat]})
    assert "already over" in await table.refused(sent)
    assert "already over" in await table.refused(table.gm.click(stale, label="Add players"))
    assert "Add players" not in labels(stale)


async def test_a_bot_a_crowd_and_a_fallen_fighter_are_not_added(table):
    card = await begin(table, "fight")
    await table.do(table.gm, "digits points", character="Cy", set=0)
    crowd = [table.join(f"guest{at}") for at in range(9)]
    for party, why in (([table.bot], "is a bot"), (crowd, "at most 10"), ([table.cat], "is down")):
        form = await players_form(table, card)
        assert why in await table.refused(table.gm.submit_modal(form, {"party": party}))


@EVERY_KIND
async def test_an_excused_player_can_be_added_back(table, kind):
    card = await begin(table, kind)
    await table.tap(table.gm, await details(table, table.gm, card, "Bo"), "Excuse")
    await add_players(table, card, table.bob)
    assert (awaited(table), table.pinged(table.last())) == (["ann", "bob"], {"bob"})


@EVERY_KIND
async def test_a_player_marked_away_sits_out_until_they_tap_a_card(table, kind):
    card = await begin(table, kind)
    await table.tap(table.gm, await details(table, table.gm, card, "Bo"), "Mark away")
    assert awaited(table) == ["ann"]
    await play(table, table.ann, card)
    card = await go_on(table)
    assert (awaited(table), "(bob) was away" in text(card)) == (["ann"], True)
    await play(table, table.bob, card)
    assert "was away" not in text(card)
    await table.tap(table.gm, card, "Resolve now")
    await table.wait(DAY)
    assert table.query("SELECT 1 FROM members WHERE away") == []
    assert "Bo" in text(await go_on(table))


@EVERY_KIND
async def test_a_player_marked_away_comes_back_into_that_same_round(table, kind):
    card = await begin(table, kind)
    await table.tap(table.gm, await details(table, table.gm, card, "Bo"), "Mark away")
    await play(table, table.bob, card)
    assert ("excused" in text(card), table.query("SELECT 1 FROM members WHERE away")) == (False, [])


@EVERY_KIND
async def test_someone_who_is_added_while_away_is_shown_as_away(table, kind):
    card = await begin(table, kind)
    await table.do(table.cat, "game away")
    await add_players(table, card, table.cat)
    assert "🌙 Cy" in text(card)


@pytest.mark.parametrize("how", ["removed", "forgotten"])
async def test_a_void_does_not_ask_again_of_someone_who_has_gone(table, how):
    card = await begin(table, "call")
    await play(table, table.bob, card)
    if how == "removed":
        await table.do(table.gm, "game edit", remove_player=table.bob)
    else:
        await forget(table, table.bob)
    said = await table.do(table.gm, "game void", number=2)
    assert "wants this throw again" not in text(said)
    await play(table, table.ann, card)
    assert "all are in" in text(summary(table))


async def test_someone_who_had_gone_when_a_void_raised_their_target_can_be_added(table):
    await table.do(table.gm, "counter change", name="Ogre", set=1)
    card = await begin(table, "call", table.ann, table.bob, table.cat)
    await play(table, table.ann, card)
    await table.do(table.gm, "game edit", remove_player=table.bob)
    await table.do(table.gm, "game void", number=2)
    await table.do(table.bob, "character use", character="Bo")
    await add_players(table, card, table.bob)
    assert "⏳ Bo" in text(card)


async def test_someone_who_was_away_and_has_left_does_not_come_back_by_a_tap(table):
    card = await begin(table, "call")
    await table.tap(table.gm, await details(table, table.gm, card, "Bo"), "Mark away")
    await play(table, table.ann, card)
    card = await go_on(table)
    await table.do(table.gm, "game edit", remove_player=table.bob)
    assert "weren't called" in await table.refused(table.bob.click(card, label="5"))


@EVERY_KIND
async def test_the_notice_about_silent_players_marks_them_away(table, kind):
    card = await begin(table, kind, table.ann, table.bob, table.cat)
    await play(table, table.ann, card)
    await table.do(table.cat, "game away", duration="30d")
    await table.wait(3 * DAY)
    (notice,) = table.saying("still waits on")
    assert "Only a GM" in await table.refused(table.ann.click(notice, label="Mark away"))
    await table.tap(table.gm, notice, "Mark away")
    assert (len(summaries(table)), labels(notice)) == (1, [])
    assert len(table.query("SELECT 1 FROM members WHERE away AND back_at")) == 1
    await go_on(table)
    assert awaited(table) == ["ann"]


@pytest.mark.parametrize("event", ["marked", "left", "forgotten"])
async def test_a_stale_mark_away_marks_nobody(table, event):
    card = await begin(table, "call")
    first, stale = [await details(table, table.gm, card, "Bo") for _ in range(2)]
    if event == "marked":
        await table.tap(table.gm, first, "Mark away")
    elif event == "left":
        await table.do(table.gm, "game edit", remove_player=table.bob)
    else:
        await forget(table, table.bob)
    assert "already away, or has left" in await table.refused(
        table.gm.click(stale, label="Mark away")
    )
    assert "Excuse" not in labels(stale)


@EVERY_KIND
async def test_cancel_asks_first_once_there_is_a_result(table, kind):
    card = await begin(table, kind)
    await play(table, table.ann, card)
    asked = await table.refused(table.gm.click(card, label="Cancel"))
    assert "Its 1 result will stand" in asked
    assert ("enemies will not strike" in asked) == (kind == "fight")
    await table.tap(table.gm, await table.tap(table.gm, card, "Cancel"), "Keep")
    assert awaited(table) == ["bob"]
    asked = await table.tap(table.gm, card, "Cancel")
    confirm = id_of(asked, "Cancel the round")
    assert "Only a GM" in await table.refused(table.stale(table.ann, card, confirm))
    await table.tap(table.gm, asked, "Cancel the round")
    assert ("Cancelled" in card.content, labels(asked)) == (True, [])


async def test_cancel_does_not_ask_about_a_void_nor_cancel_a_round_that_has_ended(table):
    card = await begin(table, "call")
    await play(table, table.ann, card)
    await table.do(table.gm, "game void", number=2)
    await table.tap(table.gm, card, "Cancel")
    assert "Cancelled" in card.content
    card = await begin(table, "call")
    await play(table, table.ann, card)
    asked = await table.tap(table.gm, card, "Cancel")
    await play(table, table.bob, card)
    assert "already over" in await table.refused(table.gm.click(asked, label="Cancel the round"))
    assert labels(asked) == []


async def test_no_control_works_for_a_player_or_after_the_end(table):
    card = await start_fight(table, table.ann, table.bob)
    await attack(table, table.ann, card, MISS)
    shown = await details(table, table.gm, card, "Mara")
    offered = {label: id_of(shown, label) for label in labels(shown)}
    assert list(offered) == ["Amend…", "Void", "Points…", "Excuse", "Mark away", "Add players"]
    assert labels(await table.tap(table.ann, card, "Details")) == []
    for custom_id in offered.values():
        assert "Only a GM" in await table.refused(table.stale(table.ann, card, custom_id))
    await end(table, table.gm)
    for custom_id in offered.values():
        assert "has ended" in await table.refused(table.stale(table.gm, shown, custom_id))
    assert labels(shown) == []


async def test_a_private_pad_that_is_out_of_date_is_redrawn_with_the_explanation(table):
    card = await start_fight(table, table.ann, table.bob)
    pad = await attack(table, table.ann, card, MISS)
    await table.tap(table.gm, card, "Resolve now")
    assert "already over" in await table.refused(table.ann.click(pad, label="5"))
    assert (labels(pad), "Misses Ogre" in line_of(pad, "Mara")) == ([], True)


async def test_a_question_that_is_out_of_date_gives_way_to_the_pad(table):
    await add(table, "Imp", 5, count=2)
    card = await fight(table, table.ann, table.bob, npc="Imp")
    asked = await table.tap(table.ann, card, "5")
    await table.do(table.gm, "game excuse", player=table.ann)
    await pick(table, table.ann, asked, "Imp 1")
    assert ("You were excused" in asked.content, asked.components) == (True, [])
