"""A host's slip, or a kill at a bad moment, loses no data."""

import asyncio
import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import bot
from bot.db import backups, schema
from bot.db.database import Database
from bot.hosting import serving
from tests.support.standin.waiting import until
from tests.support.table import DAY

DIE_WITH = """
import os, sqlite3, sys
sqlite3.connect(sys.argv[1], isolation_level=None).executescript(sys.argv[2])
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.executescript(sys.argv[3])
os._exit(0)
"""
RESTORE_UNTIL_KILLED = """
import asyncio, os, sys
from itertools import count
from pathlib import Path
from bot.db import restoring

def die_at_a_step(event, arguments, steps=count()):
    if event in ("os.rename", "os.remove") and next(steps) == int(sys.argv[3]):
        os._exit(9)

sys.addaudithook(die_at_a_step)
asyncio.run(restoring.restore(Path(sys.argv[1]), Path(sys.argv[2]), now=0))
"""


def in_file(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def python(script, *arguments, **options):
    return subprocess.run([sys.executable, "-c", script, *map(str, arguments)], **options)


def results_in_the_file_alone(table):
    without_its_log = f"{backups.read_only(table.database)}&immutable=1"
    return len(backups.salvage(without_its_log, "SELECT id FROM tests"))


def labels(database):
    return [each.stem.split("-", 3)[-1] for each in backups.listed(database)]


@pytest.fixture
async def database(tmp_path):
    await schema.prepare(tmp_path / "games.db", 0)
    return tmp_path / "games.db"


@pytest.fixture
async def backup(database):
    return await backups.make(database, 0, label="manual")


async def test_a_copy_of_the_file_alone_holds_every_result_once_play_is_idle(table, monkeypatch):
    monkeypatch.setattr("bot.db.database.IDLE_SECONDS", 0.05)
    await table.create(table.ann, "Mara")
    await table.roll(table.ann)
    await until(lambda: results_in_the_file_alone(table) == 1)

    with closing(sqlite3.connect(table.database)) as reader:
        reader.executescript("BEGIN; SELECT * FROM tests")
        await table.roll(table.ann)
        await asyncio.sleep(0.2)
        assert results_in_the_file_alone(table) == 1
    await until(lambda: results_in_the_file_alone(table) == 2)


@pytest.mark.parametrize("label", ["before-format-9", "manual", "daily"])
async def test_a_burst_of_backups_pushes_out_no_older_one(database, label):
    older = [await backups.make(database, day * DAY, label="daily") for day in range(13)]
    older.append(await backups.make(database, 12 * DAY + 1, label="manual"))
    for second in range(20):
        newest = await backups.make(database, 13 * DAY + second, label=label)

    assert {*older, newest} <= {*backups.listed(database)}
    assert len(backups.listed(database)) == len(older) + (15 if label == "manual" else 2)


async def test_other_backups_last_as_long_as_the_daily_ones(database):
    await backups.make(database, DAY - 1, label="manual")
    await backups.make(database, DAY + 1, label="before-format-9")
    for day in range(1, 14):
        await backups.make(database, day * DAY, label="daily")
    assert labels(database)[:3] == ["manual", "daily", "before-format-9"]
    await backups.make(database, 14 * DAY, label="daily")
    assert labels(database)[:2] == ["daily", "before-format-9"]
    await backups.make(database, 15 * DAY, label="daily")
    assert labels(database) == ["daily"] * 14


def test_a_stale_journal_is_not_played_into_a_restored_file(database, backup):
    python(
        DIE_WITH,
        database,
        "CREATE TABLE later AS SELECT zeroblob(100000); INSERT INTO notes VALUES ('a', 'b')",
        "PRAGMA cache_size = 1; BEGIN; DELETE FROM notes; DROP TABLE later;"
        "CREATE TABLE half AS SELECT zeroblob(1000000)",
    )
    assert Path(f"{database}-journal").exists()

    python(RESTORE_UNTIL_KILLED, database, backup, -1, check=True)

    assert not Path(f"{database}-journal").exists()
    assert in_file(database, "PRAGMA integrity_check") == [("ok",)]
    assert in_file(database, "SELECT * FROM notes") == []
    [aside] = database.parent.glob("*.replaced-*[0-9]")
    assert in_file(aside, "SELECT * FROM notes") == [("a", "b")]


def test_a_restore_that_is_killed_at_any_step_leaves_a_whole_database(database, backup, tmp_path):
    python(DIE_WITH, database, "PRAGMA journal_mode = WAL", "INSERT INTO notes VALUES ('a', 'b')")
    files, found = [*tmp_path.glob("games.db*")], []
    for step in range(20):
        trial = tmp_path / f"trial-{step}" / database.name
        trial.parent.mkdir()
        for each in files:
            shutil.copy(each, trial.parent)
        was_killed = python(RESTORE_UNTIL_KILLED, trial, backup, step).returncode == 9
        found.append(in_file(trial, "SELECT * FROM notes"))
        if not was_killed:
            break

    assert len(found) > 3
    assert found == [[("a", "b")]] * (len(found) - 1) + [[]]


async def test_a_commit_reaches_the_drive_itself_on_a_mac(database):
    opened = await Database.open(database)
    try:
        for pragma in ("fullfsync", "checkpoint_fullfsync"):
            assert await opened.run(lambda db, name=pragma: db.count(f"PRAGMA {name}")) == 1
    finally:
        await opened.close()


def test_the_hidden_files_of_a_mac_are_passed_over(tmp_path):
    copy = shutil.copytree(Path(bot.__file__).parent, tmp_path / "bot")
    for name in ("i18n/._de.mo", "db/migrations/._001_first_tables.sql"):
        (copy / name).write_bytes(b"\x00\x05\x16\x07\xff\xfeMac OS X")
    script = """
from bot import i18n
from bot.db import schema
print(len(schema.migrations()), *i18n.names())"""

    run = python(script, cwd=tmp_path, capture_output=True, text=True)

    assert run.stdout == f"{len(schema.migrations())} en de es fr pt-BR\n"


def test_no_room_for_the_lock_is_not_blamed_on_the_settings(database, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(serving.FileLock, "acquire", no_room)
    with pytest.raises(OSError, match="space"), serving.exclusive(database):
        pass
