"""Replaces the database with a backup, and adjusts it to the messages that were posted since.

The backup may have any format and is not upgraded here, so only format 1's columns are used.
"""

import glob
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from bot.db import backups

# More than a server is likely to have used since its backup.
NUMBERS_SKIPPED = 1000

_TABLES_WITH_A_STATUS = """
    SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name IN ('id', 'status')
    GROUP BY tables.name HAVING count(*) = 2"""
_REDRAW = "UPDATE messages SET owed = 1 WHERE is_card"


async def restore(database: Path, backup: Path, now: int) -> Path:
    """Returns where the replaced file is kept, if there was one. The caller holds the lock.

    A kill at any point leaves either the old database or the restored one, whole.
    """
    sweep(database)
    target = database.resolve()
    scratch = Path(f"{target}.incoming")
    scratch.mkdir(mode=0o700)
    try:
        incoming = scratch / "backup"
        await backups.copy(backup, incoming)
        aside = _copy_aside(target, scratch, now)
        _checkpoint(target)
        _catch_up(incoming, target)
        for end in ("-journal", "-wal", "-shm"):  # SQLite would play them into the restored file
            Path(f"{target}{end}").unlink(missing_ok=True)
        backups.finish(incoming, target)
    finally:
        shutil.rmtree(scratch)
    return aside


def sweep(database: Path) -> None:
    """Delete what a killed restore left behind. The caller holds the lock."""
    target = database.resolve()
    for pattern in (f"{glob.escape(target.name)}.incoming*", f"{backups.SCRATCH}*"):
        for each in target.parent.glob(pattern):
            if each.is_dir():
                shutil.rmtree(each)
            else:
                each.unlink()


def set_aside(database: Path) -> list[Path]:
    """The files that restores have replaced, also those of which only a log is left."""
    target = database.resolve()
    files = target.parent.glob(f"{glob.escape(target.name)}.replaced-*")
    return sorted({Path(re.sub(r"-(journal|wal|shm)$", "", str(each))) for each in files})


def _copy_aside(target: Path, scratch: Path, now: int) -> Path:
    """Byte for byte, since it may be too damaged to back up."""
    names = (Path(f"{target}.replaced-{backups.stamp(second)}") for second in count(now))
    aside = next(each for each in names if not each.exists())
    for end in ("-journal", "-wal", ""):
        if Path(f"{target}{end}").exists():
            unfinished = scratch / "replaced"
            unfinished.touch(mode=0o600)
            shutil.copyfile(f"{target}{end}", unfinished)
            backups.finish(unfinished, Path(f"{aside}{end}"))
    return aside


def _checkpoint(database: Path) -> None:
    """Make the file whole without its journal or write-ahead log, unless it is damaged."""
    if database.exists():
        with suppress(sqlite3.Error, UnicodeDecodeError), closing(sqlite3.connect(database)) as old:
            old.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _catch_up(restored: Path, replaced: Path) -> None:
    """Change `restored` so that it repeats no number, and redraws the cards that have changed."""
    old = backups.read_only(replaced)
    numbers = backups.salvage(old, "SELECT id, last_number FROM servers")
    cards = backups.salvage(old, "SELECT id, nonce, version FROM messages WHERE is_card")
    with closing(sqlite3.connect(restored)) as connection, connection:
        _continue_numbers(connection, dict(numbers))
        connection.executemany(f"{_REDRAW} AND id = ? AND nonce = ? AND version <> ?", cards)
        # And each card whose subject, in whichever table, has the status 'open'.
        for (table,) in connection.execute(_TABLES_WITH_A_STATUS).fetchall():
            still_open = f"""SELECT id FROM "{table}" WHERE status = 'open'"""
            connection.execute(f"{_REDRAW} AND subject_id IN ({still_open})")


def _continue_numbers(connection: sqlite3.Connection, last_numbers: dict[int, int]) -> None:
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
