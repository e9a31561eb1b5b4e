"""Finished rounds keep their figures through an upgrade, and what was unsent is sent."""

import csv
import io

import pytest

from tests.formats.conftest import PASTS
from tests.support.audit import fight_lines, reading
from tests.support.rounds import summary
from tests.support.table import text

pytestmark = pytest.mark.parametrize("old", PASTS, indirect=True)


def rows(spreadsheet):
    """Without the links, since the messages that they lead to are not in the recording."""
    read = csv.DictReader(io.StringIO(spreadsheet.decode("utf-8-sig")))
    return [{name: cell for name, cell in row.items() if name != "link"} for row in read]


async def status(table):
    return text(await table.do(table.gm, "game status"))


async def test_its_log_file_is_the_same(table, old):
    before = rows(old.export)
    after = rows(table.file(await table.do(table.gm, "game log", file=True)))
    assert len(after) == len(before) + 2  # `leave_unsent` came later
    for was, now in zip(before, after, strict=False):
        assert was.items() <= now.items()


@pytest.mark.parametrize(
    ("words", "change"),
    [("Dee", "0 → 2"), ("Cy", "10/10 → 7/10"), ("amended", "4 → 0"), ("voided", "8/10 → 10/10")],
)
async def test_each_unsent_announcement_is_sent_with_its_figures(table, old, words, change):
    (sent,) = table.saying(change)
    assert words in text(sent)


async def test_its_summaries_are_drawn_with_their_own_figures(table, old):
    await table.do(table.gm, "counter change", name="Troll", set=1)
    drawn = await old.drawn_afresh()
    summaries = {reading.number(each): each for each in drawn if "📜" in each}

    points = {number: reading.points(each) for number, each in summaries.items()}
    assert points[1] == {"Mara": 10, "Bo": 10, "Rat 1": 0, "Rat 2": 3}
    assert points[5] == {"Mara": 10, "Bo": 10, "Rat 2": 0}
    assert points[7] == {"Mara": 10, "Bo": 10, "Troll": 17}
    assert points[14] == points[17] == {"Flood": 7, "Troll": 11}
    assert points[23]["Wolf"] == 8
    assert "Brought down: **Wisp**" in summaries[20]
    assert fight_lines.points(summaries[1])["Rat 1"] == (3, 0, 3)
    assert "Flood: 9/9 → 7/9" in summaries[14]
    assert summaries[17].count("strain 1 → 2") == 2
    assert "The fight is won" in summaries[5]
    assert not [each for each in drawn if "/77" in each or "of 77" in each]


async def test_its_fallen_stay_removed_and_their_results_can_be_voided(table, old):
    assert "Rat" not in await status(table)
    said = await table.do(table.gm, "game void", number=2)
    assert not said.ephemeral
    assert "Rat" not in await status(table)


async def test_a_void_gives_a_hidden_counter_its_points_in_secret(table, old):
    assert "Shade: 70/77" in await status(table)
    assert "77" not in text(await table.do(table.gm, "game void", number=11))
    assert "Shade: 73/77" in await status(table)


async def test_its_unapplied_hits_come_off_the_danger_once(table, old):
    assert "Flood: 7/9" in await status(table)
    await old.tap(table.gm, "unapplied", "Apply 2 hits")
    assert "Flood: 5/9" in await status(table)
    assert "already applied" in text(await old.tap(table.gm, "unapplied", "Apply 2 hits"))


async def test_its_secret_defence_stays_secret_and_meets_the_strike(table, old):
    (card,) = (each for each in await old.drawn_afresh() if reading.number(each) == 26)
    assert not reading.stray_numbers(card)
    table.dice.next(8)
    await table.do(table.gm, "game excuse", player=table.bob)

    shown = summary(table)
    mara, _ = fight_lines.fighters(f"{shown.content}\n{shown.embeds[0].description}")
    _, strike = mara.results
    assert (strike.throws, strike.damage) == ([7, 8], 2)
