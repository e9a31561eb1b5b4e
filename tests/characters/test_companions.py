"""A companion has a sheet of its own, and is never the character that its player plays."""

import pytest

from tests.support import games
from tests.support.sheet_files import bring_in, export, offer, refusal
from tests.support.table import text


async def playing(table, who, **where):
    return (await table.do(who, "character show", **where)).content


async def test_one_command_makes_a_fighter(table):
    made = await table.do(table.ann, "character create", name="Mara", points=10, damage=3)
    assert ("10/10" in text(made), "Damage: 3" in text(made)) == (True, True)


@pytest.mark.parametrize("half", ["best", "worst"])
async def test_best_and_worst_come_as_a_pair(table, half):
    said = await table.refuse(table.ann, "character create", name="Mara", **{half: "composure"})
    assert "Mara has no ranks yet, so give both" in said


async def test_a_new_companion_does_not_take_its_players_place(table):
    await table.arm(table.ann, "Mara", points=10)
    made = await table.ann.slash(table.channel, "character create", name="Wolf", companion=True)
    assert ("A companion" in text(table.last()), made.followups) == (True, [])
    assert "Mara" in await playing(table, table.ann)
    assert "Mara" in await playing(table, table.ann, where=games.channel(table))
    assert "companion" in text(await table.do(table.ann, "character list"))


async def test_a_companion_cannot_be_chosen(table):
    await table.arm(table.ann, "Wolf", companion=True)
    assert "is a companion" in text(await table.do(table.ann, "character use", character="Wolf"))
    assert "no character" in await table.refuse(table.ann, "character show")


async def test_the_played_sheet_is_let_go_when_it_becomes_a_companion(table):
    await table.arm(table.ann, "Mara")
    await table.arm(table.ann, "Wolf")
    assert "Companion: no → yes" in text(await table.arm(table.ann, "Wolf", companion=True))
    assert "Mara" in await playing(table, table.ann)


async def test_a_companion_goes_out_in_a_file_and_comes_back(table):
    await table.arm(table.ann, "Wolf", companion=True)
    exported = await export(table)
    assert "nothing to do" in await refusal(table, exported)
    assert "nothing to do" in await refusal(table, "name,damage\nWolf,")
    assert "Companion: yes → no" in text(await bring_in(table, "name,companion\nWolf,FALSCH"))
    assert "Companion: no → yes" in text(await offer(table, exported))
    assert "Write yes or no" in await refusal(table, "name,companion\nWolf,of Mara")


async def test_an_import_says_that_a_new_sheet_is_a_companion(table):
    preview = text(await offer(table, "name,companion\nWolf,yes\nMara,no"))
    assert preview.count("companion") == 1
    assert "• companion, no ranks\n🆕 Mara" in preview


async def test_a_companions_test_does_not_spend_its_players_answer(table):
    await table.create(table.ann, "Wolf", companion=True)
    card = await table.call(table.ann, table.bob)
    rolled = await table.roll(table.ann, 5, 5, 5, 5, character="Wolf")
    assert "called by" not in text(rolled)
    assert text(card).count("to roll") == 2


async def test_a_call_stops_naming_a_sheet_that_becomes_a_companion(table):
    await table.create(table.ann, "Wolf")
    card = await table.call(table.ann)
    assert "Wolf" in text(card)
    await table.arm(table.ann, "Wolf", companion=True)
    assert "Wolf" not in text(card)
    assert (await table.ann.click(card, label="Roll")).modal["title"] == "Make your character"


async def test_a_companions_help_does_not_spend_its_players_answer(table):
    await table.create(table.ann, "Mara")
    await table.create(table.ann, "Wolf", companion=True)
    form = await table.gm.slash(table.channel, "wid call")
    await table.gm.submit_modal(form, {"party": [table.ann, table.bob]})
    card = table.last()
    await table.do(table.ann, "wid assist", player=table.bob, character="Wolf")
    assert text(card).count(": to act") == 2
