"""Copies of the database, made while the bot plays on."""

import glob
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import aiosqlite

KEPT = 14

_SCRATCH = ".unfinished-"
_ABANDONED_AFTER = 3600  # seconds; a copy that was killed leaves its scratch folder behind


def read_only(path: Path) -> str:
    """The URI that opens a database for reading."""
    uri = path.resolve().as_uri()
    # SQLite takes no host, so a share's server goes in the path: file:////server/share.
    if not uri.startswith("file:///"):
        uri = uri.replace("//", "////", 1)
    return f"{uri}?mode=ro"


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
    _prune(database, sparing=backup, now=now)
    return backup


def _stamp_of(backup: Path, database: Path) -> str:
    return backup.name.removeprefix(f"{database.stem}-")[: len(stamp(0))]


def _prune(database: Path, *, sparing: Path, now: int) -> None:
    others = [each for each in reversed(listed(database)) if each != sparing]
    # One that is dated in the future goes first, or a clock that was once ahead would leave no
    # room for the daily ones.
    others.sort(key=lambda each: _stamp_of(each, database) > stamp(now))
    for old in others[KEPT - 1 :]:
        old.unlink()
    for scratch in folder(database).glob(f"{_SCRATCH}*"):
        if scratch.stat().st_mtime < now - _ABANDONED_AFTER:
            shutil.rmtree(scratch)


async def copy(database: Path, target: Path) -> None:
    with TemporaryDirectory(dir=target.parent, prefix=_SCRATCH) as scratch:
        unfinished = Path(scratch) / target.name
        unfinished.touch(mode=0o600)
        async with aiosqlite.connect(read_only(database), uri=True) as connection:
            try:
                await connection.execute("VACUUM INTO ?", [str(unfinished)])
            finally:
                await connection.interrupt()  # a long copy must not hold up a shutdown
        with unfinished.open("rb+") as written:
            os.fsync(written.fileno())
        unfinished.replace(target)
