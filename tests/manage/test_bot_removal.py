"""A server's data is deleted only if the bot was in it, and has been removed."""

import logging
import sqlite3
from contextlib import closing

import pytest

from tests.support.table import DAY


async def leave_unseen(table):
    await table.env.bot.close()
    table.env.backend.subscribers.clear()
    table.env.backend.remove_guild(table.guild.id)


async def sheets_a_month_on(table):
    await table.restart()
    for _ in range(2):
        await table.wait(16 * DAY)
    return table.query("SELECT name FROM characters")


async def test_a_removal_while_the_bot_is_off_is_logged_and_deletes_the_sheets(table, caplog):
    caplog.set_level(logging.INFO, "bot")
    await table.create(table.ann, "Mara")
    await leave_unseen(table)
    assert await sheets_a_month_on(table) == []
    assert f"removed from server {table.guild.id}" in caplog.text


@pytest.mark.parametrize("was_due", [False, True])
@pytest.mark.parametrize("has_called", [False, True])
async def test_an_older_databases_server_goes_only_if_its_play_needed_the_bot(
    table, has_called, was_due
):
    await table.create(table.ann, "Mara")
    if has_called:
        await table.tap(table.gm, await table.challenge(), "Resolve now")
    await leave_unseen(table)
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("UPDATE servers SET had_bot = 0")
        if was_due:
            db.execute(
                "INSERT INTO timers (subject_id, kind, due_at) VALUES (?, 'purge_server', 1)",
                [table.guild.id],
            )
    assert await sheets_a_month_on(table) == ([] if has_called else [("Mara",)])
