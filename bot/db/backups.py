"""Copies of the database, made while the bot plays on."""

import glob
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiosqlite

KEPT = 14
DAILY, MANUAL = "daily", "manual"
SCRATCH = ".unfinished-"

_ABANDONED_AFTER = 3600  # seconds; a copy that was killed leaves its scratch folder behind


def read_only(path: Path) -> str:
    """The URI that opens a database for reading."""
    uri = path.resolve().as_uri()
    # SQLite takes no host, so a share's server goes in the path: file:////server/share.
    if not uri.startswith("file:///"):
        uri = uri.replace("//", "////", 1)
    return f"{uri}?mode=ro"


def salvage(uri: str, sql: str) -> list[Any]:
    """A query's rows, or none if the file is missing or too damaged to give them."""
    try:
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            return connection.execute(sql).fetchall()
    except (sqlite3.Error, UnicodeDecodeError):
        return []


def folder(database: Path) -> Path:
    return database.parent / "backups"


def stamp(now: int) -> str:
    return f"{datetime.fromtimestamp(now, UTC):%Y%m%d-%H%M%S}"


def listed(database: Path) -> list[Path]:
    """This database's backups, oldest first."""
    return sorted(folder(database).glob(f"{glob.escape(database.stem)}-{'[0-9]' * 8}-*.db"))


async def make(database: Path, now: int, *, label: str) -> Path:
    """Back up, and only then prune. A backup has its name only once it is whole."""
    backup = folder(database) / f"{database.stem}-{stamp(now)}-{label}.db"
    backup.parent.mkdir(mode=0o700, exist_ok=True)
    await copy(database, backup)
    _prune(database, label, sparing=backup, now=now)
    for scratch in folder(database).glob(f"{SCRATCH}*"):
        if scratch.stat().st_mtime < now - _ABANDONED_AFTER:
            shutil.rmtree(scratch)
    return backup


def _prune(database: Path, label: str, *, sparing: Path, now: int) -> None:
    """Delete old backups. Each label keeps the first of each day, for its last `KEPT` days."""
    stamps = {
        each: each.name.removeprefix(f"{database.stem}-")[: len(stamp(0))]
        for each in reversed(listed(database))
    }
    alike = [each for each in stamps if each.name.endswith(f"-{label}.db")]
    # One that is dated in the future goes first, or a clock that was once ahead would leave no
    # room for the others.
    alike.sort(key=lambda each: stamps[each] > stamp(now))
    firsts = [*{stamps[each].partition("-")[0]: each for each in alike}.values()][:KEPT]
    old = {*alike[KEPT if label == MANUAL else 0 :]} - {sparing, *firsts}
    if label == DAILY and len(firsts) == KEPT and stamps[firsts[-1]] < stamp(now):
        # The other labels last no longer than the daily ones, or deleted data would stay for ever.
        old |= {each for each in stamps if stamps[each] < stamps[firsts[-1]]}
    for each in old:
        each.unlink()


async def copy(database: Path, target: Path) -> None:
    with TemporaryDirectory(dir=target.parent, prefix=SCRATCH) as scratch:
        unfinished = Path(scratch) / target.name
        unfinished.touch(mode=0o600)
        async with aiosqlite.connect(read_only(database), uri=True) as connection:
            try:
                await connection.execute("VACUUM INTO ?", [str(unfinished)])
            finally:
                await connection.interrupt()  # a long copy must not hold up a shutdown
        finish(unfinished, target)


def finish(unfinished: Path, target: Path) -> None:
    """Give a file its name in one step, once all of it is on the disk."""
    with unfinished.open("rb+") as written:
        os.fsync(written.fileno())
    unfinished.replace(target)
