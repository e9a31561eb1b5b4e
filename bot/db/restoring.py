"""Fits a backup to what Discord still shows of the time after it was made.

The backup may be of any format, and is not upgraded here, so this uses only the first's columns.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from bot.db import backups

# More than a server is likely to have used since its backup.
NUMBERS_SKIPPED = 1000

_TABLES_WITH_A_STATUS = """
    SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name IN ('id', 'status')
    GROUP BY tables.name HAVING count(*) = 2"""
_REDRAW = "UPDATE messages SET owed = 1 WHERE is_card"


def catch_up(restored: Path, replaced: Path) -> None:
    """Change `restored` so that it repeats no number, and redraws the cards that moved on."""
    numbers = _salvage(replaced, "SELECT id, last_number FROM servers")
    cards = _salvage(replaced, "SELECT id, nonce, version FROM messages WHERE is_card")
    with closing(sqlite3.connect(restored)) as connection, connection:
        _count_on(connection, dict(numbers))
        connection.executemany(f"{_REDRAW} AND id = ? AND nonce = ? AND version <> ?", cards)
        _redraw_open(connection)


def _salvage(replaced: Path, sql: str) -> list[Any]:
    """A query's rows, or none if the file is missing or too damaged to give them."""
    try:
        with closing(sqlite3.connect(backups.read_only(replaced), uri=True)) as connection:
            return connection.execute(sql).fetchall()
    except (sqlite3.Error, UnicodeDecodeError):
        return []


def _count_on(connection: sqlite3.Connection, last_numbers: dict[int, int]) -> None:
    """Take over each server's last number, and skip ahead where that is not known."""
    for guild_id, backed_up in connection.execute("SELECT id, last_number FROM servers"):
        # A lower number is from a database that was begun afresh after the loss.
        if last_numbers.get(guild_id, -1) < backed_up:
            last_numbers[guild_id] = backed_up + NUMBERS_SKIPPED
    connection.executemany(
        """INSERT INTO servers (id, last_number) VALUES (?, ?)
           ON CONFLICT DO UPDATE SET last_number = excluded.last_number""",
        last_numbers.items(),
    )


def _redraw_open(connection: sqlite3.Connection) -> None:
    """Owe an edit of each card whose subject, in whichever table, has the status 'open'."""
    for (table,) in connection.execute(_TABLES_WITH_A_STATUS).fetchall():
        connection.execute(
            f"""{_REDRAW} AND subject_id IN (SELECT id FROM "{table}" WHERE status = 'open')"""
        )
