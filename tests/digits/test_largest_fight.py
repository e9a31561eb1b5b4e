"""The largest fight fits within Discord's limits."""

import re

import pytest

from tests.support.fights import attack, pad_of, start_fight
from tests.support.posts import offer, write
from tests.support.rounds import CRITICAL, add, menu, pick, summary
from tests.support.table import text


def fits(message):
    lengths = [len(each.description) for each in message.embeds]
    return len(message.content) <= 2000 and max(lengths, default=0) <= 4096 and sum(lengths) <= 6000


@pytest.mark.parametrize("filler", ["x", "*"])  # an asterisk takes twice the room once escaped
@pytest.mark.parametrize("size", [1, 10])
async def test_the_largest_fight_loses_no_players_line(table, filler, size):
    players = [table.join(f"p{at}".ljust(32, filler)) for at in range(size)]
    for at, player in enumerate(players):
        name = f"C{at}".ljust(64, filler)
        await table.arm(player, name, points=9999, damage=999)
    for name, count, rating in (("A", 12, 1), ("B", 12, 2), ("C", 1, 3)):
        traits = {"damage": 999, "rating": rating, "attack_rating": rating, "note": filler * 60}
        await add(table, name.ljust(61, filler), 9999, count=count, **traits)
    card = await start_fight(table, *players, stakes=filler * 500, deadline="1d")
    for player, target in zip(players, menu(card), strict=False):
        await pick(table, player, card, target)
        await attack(
            table, player, await offer(table, player, await write(table, player)), CRITICAL
        )
    assert (text(card).count("to defend against"), "Deadline" in text(card)) == (size, True)
    assert all(map(fits, [card, *(pad_of(table, each) for each in players)]))

    table.dice.next(*[CRITICAL] * (25 + size))
    await table.tap(table.gm, card, "Resolve now")
    said = text(summary(table))
    assert fits(summary(table))
    assert (said.count("💥"), len(re.findall(r"(?m)^C.* → .* of 9999", said))) == (25, size)
    assert "🎯" in said
    assert said.count("[the post]") == size
    shown = await table.tap(table.gm, summary(table), "Details")
    if size > 1:
        shown = await pick(table, table.gm, shown, next(iter(menu(shown))))
        assert text(shown).count("Distance") == 4
    assert fits(shown)


async def test_fifteen_fighters_with_the_longest_names_each_keep_their_block(table):
    players = [table.join(f"p{at}") for at in range(5)]
    for at, player in enumerate(players):
        for kind in "PQR":
            name = f"{kind}{at}".ljust(64, "*")
            await table.arm(player, name, points=9999, damage=1, companion=kind != "P")
    for name, count in (("A", 12), ("B", 12), ("C", 1)):
        await add(table, name.ljust(61, "*"), 9999, count=count, damage=999)
    card = await start_fight(table, *players, stakes="*" * 500)
    assert (fits(card), text(card).count("🐾")) == (True, 10)
    table.dice.next(*[CRITICAL] * (30 + 15 + 25))
    await table.tap(table.gm, card, "Resolve now")
    said = text(summary(table))
    assert (fits(summary(table)), *map(said.count, "🐾✅💥")) == (True, 10, 15, 25)
