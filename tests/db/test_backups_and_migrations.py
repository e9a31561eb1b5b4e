"""Backups and migrations, as the running bot does them."""

import os
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from bot.db import backups, schema
from tests.support.table import DAY, HOUR


def in_file(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def add_migration(monkeypatch, script):
    scripts = [*schema.migrations(), script]
    monkeypatch.setattr(schema, "migrations", lambda: scripts)
    return len(scripts)


async def test_a_backup_is_made_daily_however_often_the_bot_restarts(table):
    await table.create(table.ann, "Mara")
    for _ in range(5):
        await table.wait(10 * HOUR)
        await table.restart()
    _, newest = backups.listed(table.database)
    assert in_file(newest, "SELECT name FROM characters") == [("Mara",)]


async def test_old_backups_are_pruned_and_other_files_are_not(table):
    stranger = backups.folder(table.database) / "games-keep-this.db"
    stranger.parent.mkdir()
    stranger.touch()
    for _ in range(4):
        await table.wait(5 * DAY)
    kept = backups.listed(table.database)
    assert [each.name for each in (kept[0], kept[-1])] == [
        "games-20260108-000000-daily.db",
        "games-20260121-000000-daily.db",
    ]
    assert stranger.exists()


@pytest.mark.logs_errors
async def test_a_failed_backup_is_logged_and_tried_again(table, caplog):
    in_the_way = backups.folder(table.database)
    in_the_way.touch()
    await table.wait(DAY)
    assert "backup failed" in caplog.text
    in_the_way.unlink()
    await table.wait(HOUR)
    assert len(backups.listed(table.database)) == 1


async def test_a_migration_is_backed_up_first_and_play_goes_on(table, monkeypatch):
    card = await table.challenge()
    version = add_migration(monkeypatch, "CREATE TABLE maps (id INTEGER PRIMARY KEY); -- new")
    await table.restart()
    (backup,) = backups.listed(table.database)
    assert in_file(backup, "PRAGMA user_version") == [(version - 1,)]
    assert table.query("PRAGMA user_version") == [(version,)]
    assert "You threw" in (await table.tap(table.ann, card, "1")).content


async def test_a_migration_that_fails_changes_nothing(table, monkeypatch):
    await table.challenge()
    before = table.dump(), table.query("PRAGMA user_version")
    add_migration(monkeypatch, "DELETE FROM rounds; SELECT * FROM nowhere;")
    with pytest.raises(sqlite3.OperationalError):
        await schema.prepare(table.database, 0)
    assert (table.dump(), table.query("PRAGMA user_version")) == before


async def test_what_a_killed_backup_left_behind_is_cleared(table):
    scratch = backups.folder(table.database) / ".unfinished-old"
    scratch.mkdir(parents=True)
    os.utime(scratch, (0, 0))
    await table.wait(DAY)
    assert not scratch.exists()


@pytest.mark.skipif(os.name != "posix", reason="it takes //tmp/... for a share")
@pytest.mark.filterwarnings("ignore:.*as_uri")
async def test_a_database_on_a_network_share_can_be_backed_up(table, tmp_path):
    class OnAShare(PureWindowsPath):
        def resolve(self):
            return self

    await table.create(table.ann, "Mara")
    await backups.copy(OnAShare(f"/{table.database}"), tmp_path / "copy.db")
    assert in_file(tmp_path / "copy.db", "SELECT name FROM characters") == [("Mara",)]
