"""Durations, as people type them."""

import pytest

from bot.core import durations
from bot.core.errors import UserError
from tests.support.languages import SPELLINGS
from tests.support.table import DAY, HOUR, text

DOUBTFUL = ["1mo", "8pm", "tomorrow", "1d6", "1h5", "1h75", "1,000m", "1-2 days", "1 1/2 h"]
DOUBTFUL += ["2h 3h", "2 days ago", "a few days", "at 8h30", "one two days", "1.5h30", "in"]


async def test_every_spelling_with_one_meaning_is_read(table):
    for seconds, spellings in SPELLINGS.items():
        for typed in spellings:
            await table.do(table.gm, "game settings", deadline="off")
            said = text(await table.do(table.gm, "game settings", deadline=typed))
            assert said.endswith(f"off → {durations.spelled(seconds)}"), typed


async def test_a_doubtful_spelling_is_refused(table):
    for typed in DOUBTFUL:
        assert "can't read" in await table.refuse(table.gm, "game settings", deadline=typed), typed
    assert "ambiguous" in await table.refuse(table.gm, "game settings", deadline="in 2")


@pytest.mark.parametrize("typed", ["Off.", "never", "none"])
async def test_a_deadline_is_turned_off(table, typed):
    await table.do(table.gm, "game settings", deadline="1h")
    assert "1 hour → off" in text(await table.do(table.gm, "game settings", deadline=typed))


def test_a_caller_sets_the_longest_duration():
    assert durations.read("90 days", longest=90 * DAY) == 90 * DAY
    with pytest.raises(UserError, match="5 minutes to 12 hours"):
        durations.read("13h", longest=12 * HOUR)
