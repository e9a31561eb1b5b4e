"""A named game that was stored in mid-round goes on, from format 2 onwards."""

import pytest

from tests.formats.conftest import VERSIONS
from tests.support.rounds import summaries
from tests.support.table import DAY, HOUR, text

pytestmark = pytest.mark.parametrize("old", VERSIONS[1:], indirect=True)


async def status(table):
    return text(await table.do(table.gm, "game status", where=table.camp))


async def test_its_party_counters_and_pause_are_whole(table, old):
    shown = await status(table)
    for words in (
        "Salt Road",
        "Paused",
        "Dee",
        "away",
        "Points: 10/10",
        "Troll: 16/20",
        "Wolf: 9/9",
    ):
        assert words in shown


async def test_a_void_gives_back_old_damage(table, old):
    await table.do(table.gm, "game void", number=6, where=table.camp)
    assert "Troll: 20/20" in await status(table)


async def test_its_deadline_waits_for_resume(table, old):
    await table.wait(5 * DAY)
    await old.tap(table.gm, "pause", "Resume")
    await table.wait(2 * DAY - HOUR)
    assert "Points: 10/10" in await status(table)
    table.dice.next(1, 2)
    await table.wait(HOUR)
    assert "Points: 8/10" in await status(table)


@pytest.mark.parametrize(
    ("who", "card", "label", "said"),
    [
        ("cat", "game", "Join", "joined Salt Road"),
        ("gm", "fight summary", "Again", "attack Troll"),
        ("gm", "summary", "Again", "calls on"),
        ("gm", "summary", "Settle", "Dee: Failure"),
        ("dan", "failure", "Torch: 4→5, success", "Success"),
        ("dan", "failure", "Keep it", "Failure"),
        ("dan", "call pad", "7", "threw 7"),
        ("dan", "quick", "7", "Attack 7"),
    ],
)
async def test_posted_buttons_still_work(table, old, who, card, label, said):
    assert said in text(await old.tap(getattr(table, who), card, label))


async def test_its_gear_stays_open_through_the_pause(table, old):
    await table.wait(20 * DAY)
    assert "Success" in text(await old.tap(table.dan, "failure", "Torch: 4→5, success"))


async def test_its_summary_keeps_the_totals_of_its_own_round(table, old):
    await table.do(table.gm, "counter change", name="Troll", set=1, where=table.camp)
    await old.tap(table.gm, "fight summary", "Again")
    (summary,) = (each for each in summaries(table, table.camp) if "#5" in each.content)
    assert "Troll: 16/20" in text(summary)
