"""Looks into a bot's database from outside, without writing to it."""

import sqlite3
from contextlib import closing

from tests.support.standin.waiting import until


def rows(bot, sql, *values):
    uri = f"{bot.database.resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql, values)]


async def all_delivered(bot, timeout=60.0):
    await until(lambda: not rows(bot, "SELECT 1 FROM messages WHERE owed LIMIT 1"), timeout)
