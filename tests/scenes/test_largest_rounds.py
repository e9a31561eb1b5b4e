"""Ten players and 25 counters, with the longest names, fit within Discord's limits."""

import pytest

from tests.rounds import CRITICAL, LOST, add, fight, free_call, menu, roll, summary
from tests.table import text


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
        await table.do(player, "digits character", name=name, points=9999, damage=999)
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
