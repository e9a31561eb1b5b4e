"""Ten players and 25 counters, with the longest names, fit within Discord's limits."""

import re

import pytest

from tests.support.rounds import (
    CRITICAL,
    LOST,
    add,
    details,
    fight,
    free_call,
    menu,
    pick,
    quiet_call,
    roll,
    summary,
)
from tests.support.table import text


@pytest.fixture(params=["x", "*"])
def filler(request):
    """An asterisk takes twice the room once it is escaped."""
    return request.param


@pytest.fixture
async def players(table, filler):
    players = [table.join(f"p{at}".ljust(32, filler)) for at in range(10)]
    for at, player in enumerate(players):
        name = f"C{at}".ljust(64, filler)
        await table.create(player, name)
        await table.arm(player, name, points=9999, damage=999)
    for name, count in (("A", 12), ("B", 12), ("C", 1)):
        await add(table, name.ljust(61, filler), 9999, count=count, damage=999)
    await table.do(table.gm, "game settings", strain_alert=1)
    return players


def check_limits(table):
    for message in table.messages():
        lengths = [len(each.description) for each in message.embeds]
        assert len(message.content) <= 2000
        assert max(lengths, default=0) <= 4096
        assert sum(lengths) <= 6000


async def test_the_largest_digits_call(table, players, filler):
    form = await table.gm.slash(table.channel, "digits call", rating=3, choose_target=True)
    targets = [each["label"] for each in form.modal["components"][1]["component"]["options"]]
    card = await fight(table, *players, targets=targets, stakes=filler * 500)
    assert all(len(menu(table.dms(each)[0])) == 25 for each in players)
    table.dice.next(*[CRITICAL] * 20)
    await table.tap(table.gm, card, "Resolve now")
    check_limits(table)
    assert text(summary(table)).count("Points: 9999/9999") == 10
    assert text(summary(table)).count("🎯") == 25 or filler == "*"


async def test_the_largest_wid_call(table, players, filler):
    card = await free_call(table, *players, reason=filler * 500)
    for player in players:
        await roll(table, player, card, LOST, "Athleticism")
    check_limits(table)
    assert text(summary(table)).count("Strain: 4") == 10
    assert text(summary(table)).count("🎯") == 25 or filler == "*"


async def test_the_largest_quiet_digits_call(table, players, filler):
    form = await table.gm.slash(table.channel, "digits call", rating=3, choose_target=True)
    targets = [each["label"] for each in form.modal["components"][1]["component"]["options"]]
    terms = {"targets": targets, "stakes": filler * 500, "quiet": True}
    card = await fight(table, *players, **terms)
    for at, player in enumerate(players[1:]):
        table.dice.next(CRITICAL)
        await pick(table, player, await table.tap(player, card, "5"), targets[at])
    check_limits(table)
    assert text(card).count("5 against 5") == 9
    await table.tap(table.gm, card, "Resolve now")
    check_limits(table)
    assert text(summary(table)).count(" against ") == 10
    assert "🎯" in text(summary(table))


async def test_the_largest_quiet_wid_call(table, players, filler):
    gear = {"item": "I".ljust(64, filler), "second_item": "J".ljust(64, filler)}
    danger = "C".ljust(61, filler)
    card = await quiet_call(table, *players, reason=filler * 500, danger=danger, hits_needed=2)
    for at, player in enumerate(players):
        helper = table.join(f"h{at}")
        await table.create(helper, f"H{at}".ljust(64, filler))
        await table.do(player, "character edit", expertise="E".ljust(64, filler), **gear)
        await table.do(helper, "wid assist", player=player)
    for player in players:
        assert len(re.findall(r"^. C\d", text(card), re.MULTILINE)) == 10
        assert "against" in text(card)
        table.dice.next(3, 3, 1, 1, 1)
        terms = {"attribute": "athleticism", "expertise": True, "reason": "R".ljust(500, filler)}
        await table.do(player, "wid test", **terms, **gear)
    await table.tap(table.gm, summary(table), "Apply 30 hits")
    check_limits(table)
    assert len(re.findall(r"^. C\d.*\(#\d+\)$", text(summary(table)), re.MULTILINE)) == 10
    assert "9999/9999 → 9969/9999" in text(summary(table))
    assert len(menu(await details(table, table.gm, summary(table), "C9"))) == 10
