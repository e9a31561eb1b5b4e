"""Excusing a player from what waits on them."""

import pytest

from tests.support.games import Pings, change, own_game
from tests.support.table import labels, text
from tests.support.waiting import act, digits_call, wid_call


@pytest.fixture(autouse=True)
async def sheets(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")


@pytest.mark.parametrize("call", [wid_call, digits_call])
async def test_an_excuse_costs_nothing_and_the_round_goes_on(table, call):
    await change(table, table.gm, "game edit", add_gm=table.cat)
    card = await call(table)
    await act(table, table.bob, card)
    pings, rolled = Pings(table), len(table.dice.rolled)

    assert "excused" in await change(table, table.cat, "game excuse", player=table.ann)

    assert ("excused" in text(card), labels(card), pings()) == (True, ["Details"], [{"gm"}])
    assert (len(table.dice.rolled), await table.strain("Mara")) == (rolled, 0)
    assert not any(labels(each) for each in table.dms(table.ann))


async def test_an_excuse_from_a_challenge_cancels_it_and_says_why(table):
    card = await table.challenge()
    await table.tap(table.bob, card, "3")
    pings = Pings(table)

    said = await change(table, table.gm, "game excuse", player=table.ann)

    assert f"excused {table.ann.mention}" in said
    assert ("Cancelled" in text(card), pings()) == (True, [{"bob"}])


async def test_a_gms_excuse_reaches_the_game_and_anyone_elses_their_own_calls(table):
    ann, cat = table.ann, table.cat
    other = await own_game(table, table.dan, "Dan's")
    cards = [
        await table.call(ann, table.bob, by=by, where=where)
        for by, where in ((cat, None), (table.gm, None), (table.gm, table.thread()), (cat, other))
    ]

    def excused():
        return ["excused" in text(each) for each in cards]

    assert "only a GM" in await table.refuse(ann, "game excuse", player=ann)
    await table.refuse(cat, "game excuse", player=ann, number=2)
    await change(table, cat, "game excuse", player=ann)
    assert excused() == [True, False, False, False]
    assert (await table.do(table.gm, "game excuse", player=ann, number=3)).ephemeral
    assert excused() == [True, False, True, False]
    await change(table, table.gm, "game excuse", player=ann)
    assert excused() == [True, True, True, False]
