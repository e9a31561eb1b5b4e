"""Someone who is forgotten stays forgotten, whatever is restored, and leaves the backups too."""

import asyncio
import sqlite3
from pathlib import Path

import aiosqlite
import pytest

from bot.db import backups, schema
from bot.hosting import commands
from tests.support.table import DAY, HOUR


async def forget(table, who):
    return await table.tap(who, await table.do(who, "game forget"), "Forget me")


async def back_up(table, *, days_ahead=0):
    now = int(table.env.now().timestamp()) + days_ahead * DAY
    return await backups.make(table.database, now, label="manual")


async def restore(table, backup):
    await table.env.bot.close()
    await asyncio.to_thread(commands.restore, table.database, backup)
    await table.restart()


def names(table):
    return sorted(name for (name,) in table.query("SELECT name FROM characters"))


def files_with(table, words):
    files = [each for each in table.database.parent.rglob("*") if each.is_file()]
    return [each.name for each in files if str(words).encode() in each.read_bytes()]


@pytest.fixture
async def table(table):
    await table.create(table.ann, "Secretname")
    await table.create(table.bob, "Bo")
    await table.create(table.cat, "Cy")
    return table


async def test_a_restored_backup_forgets_again_all_who_asked_after_it(table):
    await table.challenge()
    backup = await back_up(table)
    await forget(table, table.ann)
    assert "within 30 days" in (await forget(table, table.cat)).content

    for _ in range(2):
        await restore(table, backup)
        assert names(table) == ["Bo"]
        assert not [line for line in table.dump() if str(table.ann.id) in line]


async def test_someone_who_came_back_keeps_what_they_made_since(table):
    await back_up(table, days_ahead=-1)
    await forget(table, table.ann)
    await table.create(table.ann, "Anew")
    await table.restart()
    await restore(table, await back_up(table))
    assert names(table) == ["Anew", "Bo", "Cy"]


async def test_no_id_is_kept_where_there_is_no_copy(table):
    await forget(table, table.ann)
    assert files_with(table, table.ann.id) == []


async def test_the_copies_that_hold_them_go_within_30_days_and_then_the_id(table):
    await restore(table, await back_up(table, days_ahead=400))
    await forget(table, table.ann)
    await table.wait(HOUR)
    await restore(table, await back_up(table))
    _, without_them = sorted(table.database.parent.glob("*.replaced-*[0-9]"))
    await table.wait(20 * DAY)
    assert len(files_with(table, "Secretname")) == 2
    assert files_with(table, table.ann.id) == ["games.db.forgotten"]

    await table.wait(10 * DAY - HOUR)

    assert files_with(table, "Secretname") + files_with(table, table.ann.id) == []
    assert without_them.exists()


@pytest.mark.logs_errors
async def test_no_copy_goes_until_there_is_a_newer_good_one(table, monkeypatch):
    async def fail(*_):
        raise sqlite3.DatabaseError("database disk image is malformed")

    backup = await back_up(table)
    await forget(table, table.ann)
    with monkeypatch.context() as for_a_while:
        for_a_while.setattr(backups, "copy", fail)
        await table.restart(down_for=40 * DAY)
        await table.wait(2 * HOUR)
        assert backup.exists()
    await table.wait(2 * HOUR)
    assert files_with(table, "Secretname") == []


@pytest.mark.logs_errors
@pytest.mark.parametrize(("is_killed", "left"), [(False, 3), (True, 2)])
async def test_a_request_whose_commit_fails_is_dropped_and_one_that_is_killed_is_finished(
    table, monkeypatch, is_killed, left
):
    file, at_the_commit = Path(f"{table.database}.forgotten"), []

    async def fail(_):
        at_the_commit.append(file.read_bytes())
        raise sqlite3.OperationalError("disk I/O error")

    await back_up(table)
    question = await table.do(table.ann, "game forget")
    with monkeypatch.context() as for_a_while:
        for_a_while.setattr(aiosqlite.Connection, "commit", fail)
        await table.refused(table.ann.click(question, label="Forget me"))
    if is_killed:
        file.write_bytes(at_the_commit[0])
    await table.restart()
    assert len(names(table)) == left


async def test_a_damaged_list_of_the_forgotten_is_named(table):
    Path(f"{table.database}.forgotten").write_text("[[1")
    with pytest.raises(schema.UnusableDatabase, match="forgotten is damaged"):
        await schema.prepare(table.database, 0)
