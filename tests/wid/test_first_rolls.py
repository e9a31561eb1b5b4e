"""A newcomer's first Roll opens the form that makes their sheet, and its submission rolls."""

import pytest

from tests.support.games import end, start
from tests.support.rounds import CLOSE, ROPE, WON, details, quiet_call, shown_in, submit, summary
from tests.support.table import labels, text

RANKS = {"best": "reasoning", "worst": "athleticism"}
SHEET = {"name": "Mara", **RANKS, "expertise": "", "items": "Rope"}


def sheets(table):
    return [name for (name,) in table.query("SELECT name FROM characters ORDER BY name")]


@pytest.fixture
async def card(table):
    await start(table, table.gm, "Saltmarsh")
    return await quiet_call(table, table.ann, table.bob, attribute="athleticism")


async def test_one_tap_and_one_form_make_a_sheet_and_roll(table, card):
    form = await table.ann.click(card, label="Roll")
    await table.restart()
    table.dice.next(*CLOSE)
    (result,) = (await table.ann.submit_modal(form, SHEET)).followups
    assert (result.ephemeral, labels(result)) == (True, [ROPE, "Keep it"])
    assert ("Mara: Failure" in text(card), await table.strain("Mara")) == (True, 1)


async def test_a_newcomer_who_was_marked_away_comes_back_by_the_form(table, card):
    await table.tap(table.gm, await details(table, table.gm, card, "ann"), "Mark away")
    form = await table.ann.click(card, label="Roll")
    table.dice.next(*WON)
    await table.ann.submit_modal(form, SHEET)
    assert "Mara: Success" in text(card)
    assert table.query("SELECT 1 FROM members WHERE away") == []


async def test_the_result_is_posted_in_a_round_that_posts_them(table):
    card = await table.do(table.gm, "wid call", player=table.ann)
    table.dice.next(*WON)
    await submit(table.ann, await table.ann.click(card, label="Composure"), **SHEET)
    made, result, last = table.messages()[1:]
    assert ("made Mara" in text(made), "Mara tests composure" in text(result)) == (True, True)
    assert last.id == summary(table).id


async def test_a_sheet_without_ranks_is_asked_for_those_and_its_gear(table, card):
    await table.arm(table.ann, "Mara", points=10, item="Rope, long")
    form = await table.ann.click(card, label="Roll")
    gear = {"expertise": "", "item": "Rope, long", "second_item": ""}
    assert shown_in(form) == {"best": None, "worst": None, **gear}
    table.dice.next(*WON)
    await submit(table.ann, form, **RANKS, expertise="Maps", second_item="Torch")
    assert "Mara: Success" in text(card)
    stored = table.query("SELECT name, points, expertise, item, second_item FROM characters")
    assert stored == [("Mara", 10, "Maps", "Rope, long", "Torch")]


async def test_ranks_for_a_sheet_that_has_since_been_deleted(table, card):
    await table.arm(table.ann, "Mara", points=10)
    form = await table.ann.click(card, label="Roll")
    await table.do(table.gm, "game excuse", player=table.ann)
    asked = await table.do(table.ann, "character delete", character="Mara")
    await table.tap(table.ann, asked, "Delete")
    refusal = await submit(table.ann, form, **RANKS)
    assert ("Tap the card again" in refusal.content, table.dice.rolled) == (True, [])


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ({"name": "Bo"}, "Choose another name"),
        ({"name": " "}, "name"),
        ({"worst": "reasoning"}, "must differ"),
        ({"items": "rope, torch, map"}, "at most two items"),
        ({"items": "x" * 100}, "64"),
    ],
)
async def test_a_slip_reopens_the_form_with_all_that_was_typed(table, card, slip, said):
    await table.create(table.bob, "Bo")
    typed = SHEET | {"expertise": "Climbing"} | slip
    refusal = await submit(table.ann, await table.ann.click(card, label="Roll"), **typed)
    assert (refusal.ephemeral, said in refusal.content) == (True, True)
    assert (sheets(table), table.dice.rolled) == (["Bo"], [])
    await table.restart()
    form = await table.ann.click(refusal, label="Open the form")
    assert shown_in(form) == typed
    await submit(table.ann, form, **SHEET)
    assert "(#2)" in text(card)


@pytest.mark.parametrize("since", ["Resolve now", "Cancel", "excused", "the game ends"])
async def test_a_form_sent_after_its_round_has_moved_on_still_saves_the_sheet(table, card, since):
    form = await table.ann.click(card, label="Roll")
    if since == "excused":
        await table.do(table.gm, "game excuse", player=table.ann)
    else:
        await (
            end(table, table.gm) if since == "the game ends" else table.tap(table.gm, card, since)
        )
    (said,) = (await table.ann.submit_modal(form, SHEET)).followups
    assert (said.ephemeral, "Your sheet is saved" in said.content) == (True, True)
    assert (sheets(table), table.dice.rolled) == (["Mara"], [])


async def test_two_forms_roll_once(table, card):
    forms = [await table.ann.click(card, label="Roll") for _ in range(2)]
    for form in forms:
        await submit(table.ann, form, **SHEET)
    assert (sheets(table), len(table.dice.rolled)) == (["Mara"], 4)


async def test_someone_who_was_not_called_gets_no_form(table, card):
    assert "weren't called" in await table.refused(table.cat.click(card, label="Roll"))


async def test_forgetting_takes_a_form_that_was_kept(table, card):
    form = await table.ann.click(card, label="Roll")
    await submit(table.ann, form, **SHEET | {"worst": "reasoning"})
    assert any("Mara" in row for row in table.dump())
    await table.tap(table.ann, await table.do(table.ann, "game forget"), "Forget me")
    assert not any("Mara" in row for row in table.dump())


async def test_the_same_form_sent_for_two_calls_makes_one_sheet_and_rolls_twice(table, card):
    other = await quiet_call(
        table, table.ann, table.bob, attribute="composure", where=table.thread()
    )
    for form in [await table.ann.click(each, label="Roll") for each in (card, other)]:
        table.dice.next(*WON)
        await table.ann.submit_modal(form, SHEET)
    assert sheets(table) == ["Mara"]
    assert ["Success" in text(each) for each in (card, other)] == [True, True]


async def test_assist_opens_the_same_form_and_its_submission_offers_the_help(table, card):
    form = await table.ann.click(card, label="Assist")
    assert shown_in(form) == shown_in(await table.ann.click(card, label="Roll"))
    await table.restart()
    (offer,) = (await table.ann.submit_modal(form, SHEET)).followups
    assert (offer.ephemeral, labels(offer)) == (True, ["Withdraw"])
    assert "Mara will assist" in text(card)


async def test_a_newcomer_who_could_help_several_is_asked_whom_and_then_for_a_sheet(table, card):
    whom = await table.tap(table.cat, card, "Assist")
    form = await table.cat.select(whom, [str(table.bob.id)])
    refusal = await submit(table.cat, form, **SHEET | {"worst": "reasoning"})
    form = await table.cat.click(refusal, label="Open the form")
    await submit(table.cat, form, worst="composure")
    assert table.query("SELECT helper_name, player_id FROM assists") == [("Mara", table.bob.id)]


@pytest.mark.parametrize(
    ("since", "said"), [("rolled", "already answered"), ("over", "is already")]
)
async def test_an_assist_that_comes_too_late_still_saves_the_sheet(table, card, since, said):
    await table.create(table.bob, "Bo")
    form = await table.ann.click(card, label="Assist")
    table.dice.next(*WON)
    await table.tap(
        *((table.bob, card, "Roll") if since == "rolled" else (table.gm, card, "Resolve now"))
    )
    (told,) = (await table.ann.submit_modal(form, SHEET)).followups
    assert ("Your sheet is saved." in told.content, said in told.content) == (True, True)
    assert (sheets(table), table.query("SELECT * FROM assists")) == (["Bo", "Mara"], [])
