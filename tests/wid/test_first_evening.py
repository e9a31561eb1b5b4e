"""A table that has read nothing plays We're in Danger from one command."""

import pytest

from tests.support.rounds import WON, add, apply, party, quiet_roll, shown_in, submit, summary
from tests.support.table import labels, text

SHEET = {"best": "reasoning", "worst": "athleticism", "expertise": "", "items": ""}


def dangers(table):
    return table.query("SELECT name, points FROM counters")


async def test_three_rounds_against_a_danger_from_an_empty_server(table):
    gm, (ann, bob, cat, dan) = table.gm, party(table)
    # The evening's only typed command.
    form = await gm.slash(table.channel, "wid call", danger="Flood", reason="The dam breaks")
    await submit(gm, form, party=[ann, bob, cat, dan], total="12")
    card = table.last()
    assert "against Flood" in text(card)

    whom = await table.tap(dan, card, "Assist")
    await submit(dan, await dan.select(whom, [str(ann.id)]), name="Dee", **SHEET)
    for who, name, dice in ((ann, "Mara", (*WON, 2)), (bob, "Bo", WON), (cat, "Cy", WON)):
        table.dice.next(*dice)
        await submit(who, await who.click(card, label="Reasoning"), name=name, **SHEET)
    await apply(table)
    assert dangers(table) == [("Flood", 6)]

    for _ in range(2):
        card = await table.tap(gm, summary(table), "Again")
        assert "The dam breaks" not in text(card)
        await table.tap(dan, card, "Pass")
        for who in (ann, bob, cat):
            await quiet_roll(table, who, card, WON, "Reasoning")
        await apply(table)
    assert dangers(table) == [("Flood", 0)]

    new_sheets = [each for each in table.messages() if each.content.startswith("📋")]
    played = [each for each in table.messages() if not each.content.startswith("📋")]
    assert (len(new_sheets), len(played)) == (4, 7)
    assert sum(len(text(each).splitlines()) for each in played) <= 36


async def test_a_call_on_one_player_makes_its_danger_and_posts_the_result(table):
    await table.create(table.ann, "Mara")
    form = await table.gm.slash(table.channel, "wid call", player=table.ann, danger="Flood")
    assert shown_in(form) == {"party": [table.ann.id], "name": "Flood", "total": ""}
    await table.restart()
    await submit(table.gm, form, party=[table.ann], total=" 5 ")
    table.dice.next(*WON)
    assert "Mara tests composure" in text(await table.tap(table.ann, table.last(), "Composure"))
    assert ("Apply 1 hit" in labels(summary(table)), dangers(table)) == (True, [("Flood", 5)])
    assert shown_in(await table.gm.slash(table.channel, "wid call"))["quiet"]


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        *(({"total": each}, "in digits") for each in ("many", "0", "-3", "2.5", "10000", "²")),
        ({"name": "Mara"}, "Mara"),
        ({"name": " "}, "name"),
    ],
)
async def test_a_slip_in_a_new_dangers_form_loses_nothing(table, slip, said):
    await table.create(table.ann, "Mara")
    form = await table.gm.slash(table.channel, "wid call", danger="Flood", reason="Swim")
    typed = {"name": "Flood", "total": "9", "quiet": False}
    refusal = await submit(table.gm, form, party=[table.bob], **typed | slip)
    assert (refusal.ephemeral, said in refusal.content, dangers(table)) == (True, True, [])
    await table.restart()
    form = await table.gm.click(refusal, label="Open the form")
    assert shown_in(form) == {"party": [table.bob.id], **typed | slip}
    await submit(table.gm, form, party=[table.bob], **typed)
    assert ("Swim" in text(table.last()), dangers(table)) == (True, [("Flood", 9)])


async def test_a_form_that_is_dismissed_makes_nothing_and_one_sent_twice_acts_once(table):
    await table.gm.slash(table.channel, "wid call", danger="Fire")
    form = await table.gm.slash(table.channel, "wid call", danger="Flood")
    assert (table.messages(), dangers(table)) == ([], [])
    refusal = await submit(table.gm, form, party=[table.ann], total="many")
    forms = {it: await table.gm.click(refusal, label="Open the form") for it in ("Flood", "Storm")}
    for name, form in forms.items():
        said = await submit(table.gm, form, party=[table.ann], name=name, total="9")
    assert ("already done" in said.content, dangers(table)) == (True, [("Flood", 9)])


async def test_a_near_miss_of_a_dangers_name_is_pointed_out(table):
    await add(table, "Flood", 9)
    assert "Did you mean Flood" in await table.refuse(table.gm, "wid call", danger="Floood")
