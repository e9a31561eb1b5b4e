"""Checks a database file, and brings it up to this release's schema."""

import logging
import shutil
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import aiosqlite

from bot.db import backups, forgotten
from bot.db.database import FULL_FSYNC

log = logging.getLogger(__name__)

APPLICATION_ID = 0x44264431  # "D&D1"
OLDEST_SQLITE = (3, 35, 5)  # before it, the DROP COLUMN of format 2 could corrupt a file
# Reading every page of a larger file would make start-up grow with the number of servers.
# Those are read whole by each backup, and by `digits-and-danger check`.
CHECK_WHOLE_UP_TO = 16 * 2**20

_TEMPORARY = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY")


class UnusableDatabase(Exception):
    """Its message tells the host what to do."""


def migrations() -> list[str]:
    """The SQL of each schema version, from version 1 on."""
    scripts = (files("bot.db") / "migrations").iterdir()
    return [
        script.read_text(encoding="utf-8")
        for script in sorted(scripts, key=lambda script: script.name)
        if script.name.endswith(".sql") and not script.name.startswith(".")  # a Mac's ._001_….sql
    ]


def inspect(path: Path, *, thorough: bool = False) -> int:
    """Return a usable file's schema version (0 if it is new), without writing to it."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnusableDatabase(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs 3.35.5 or later."
        )
    if not path.exists():
        return 0
    try:
        with closing(_connect(path)) as connection:
            version = _version(connection, path)
            if thorough or path.stat().st_size <= CHECK_WHOLE_UP_TO:
                (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(_TEMPORARY) or not shutil.disk_usage(path).free:
            raise
        raise UnusableDatabase(f"{path} could not be opened ({error}).") from error
    # SQLite's complaint quotes the damage, which may not be text.
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise UnusableDatabase(
            f"{path} is corrupt ({error}) and was left untouched; "
            "put a backup in its place with `digits-and-danger restore FILE`."
        ) from error
    return version


def inspect_for_play(path: Path, *, thorough: bool = False) -> int:
    """As `inspect`, but refuse an empty database that has backups: its own would push them out."""
    version = inspect(path, thorough=thorough)
    if not version and (made := backups.listed(path)):
        raise UnusableDatabase(
            f"{path.absolute()} is missing or empty, but has backups: restore the newest with "
            f"`digits-and-danger restore {made[-1]}`, or to begin afresh, "
            f"move the folder {backups.folder(path)} elsewhere."
        )
    try:
        forgotten.read(path)
    except (ValueError, TypeError):
        raise UnusableDatabase(
            f"{path}.forgotten is damaged: put a copy in its place, or delete it and the backups "
            "that may hold people who asked to be forgotten."
        ) from None
    return version


def _connect(path: Path) -> sqlite3.Connection:
    """A journal is a migration that a crash cut short, which only a writer can roll back."""
    if Path(f"{path.resolve()}-journal").exists():
        return sqlite3.connect(path)
    return sqlite3.connect(backups.read_only(path), uri=True)


def _version(connection: sqlite3.Connection, path: Path) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if version > len(migrations()):
        raise UnusableDatabase(
            f"{path} is from a newer release (format {version}) and was left untouched; "
            "upgrade the bot, or restore a backup made before the upgrade."
        )
    # A copy made through an SQL dump may have lost its application id, but a format of ours
    # is never 0.
    if application not in (0, APPLICATION_ID) or (tables and not version):
        raise UnusableDatabase(
            f"{path} is some other program's database and was left untouched; "
            "set DATABASE_PATH to another file."
        )
    return int(version)


async def prepare(path: Path, now: int) -> None:
    """Create or upgrade the file. Each migration is backed up first and is all or nothing."""
    version = inspect_for_play(path)
    log.info("Using the %s database %s", "existing" if version else "new", path.resolve())
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # it will hold secret throws
    for number, script in enumerate(migrations()[version:], start=version + 1):
        if version:
            await backups.make(path, now, label=f"before-format-{number}")
        async with aiosqlite.connect(path, isolation_level=None) as connection:
            await connection.executescript(
                f"{FULL_FSYNC} BEGIN IMMEDIATE; {script}\n;"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}; COMMIT;"
            )
