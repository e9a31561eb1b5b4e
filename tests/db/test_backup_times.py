"""The host's clock is wrong, or is put right."""

import pytest

from bot.db import backups
from tests.support.host import step_clock
from tests.support.table import DAY, HOUR, MINUTE


async def test_a_backup_is_made_within_15_minutes_of_the_clock_stepping_past_it(table, monkeypatch):
    step_clock(monkeypatch, 25 * HOUR)
    await table.wait(15 * MINUTE)
    assert len(backups.listed(table.database)) == 1


@pytest.mark.parametrize("restarted", [False, True])
async def test_daily_backups_go_on_once_a_clock_that_was_ahead_is_put_right(
    table, monkeypatch, restarted
):
    with monkeypatch.context() as for_a_while:
        step_clock(for_a_while, 400 * DAY)
        await table.wait(DAY)
    made = len(backups.listed(table.database))
    if restarted:
        await table.restart()
    await table.wait(2 * DAY + HOUR)
    assert len(backups.listed(table.database)) == made + 2


async def test_backups_dated_in_the_future_do_not_crowd_out_the_daily_ones(table):
    for day in range(backups.KEPT):
        await backups.make(
            table.database, int(table.env.now().timestamp()) + (400 + day) * DAY, label="daily"
        )
    await table.wait(3 * DAY + HOUR)
    this_year = f"games-{table.env.now().year}"
    assert sum(each.name.startswith(this_year) for each in backups.listed(table.database)) == 3
