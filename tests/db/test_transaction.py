"""An action's statements, on real SQLite."""

import asyncio
import sqlite3

import pytest

from bot.db.database import Database


async def test_an_update_with_no_changes_leaves_the_row_as_it_was(tmp_path):
    async def act(db):
        await db.write("CREATE TABLE notes (id, value)")
        await db.insert("notes", {"id": 1, "value": "kept"})
        await db.update("notes", 1)
        return await db.all("SELECT value FROM notes")

    database = await Database.open(tmp_path / "notes.db")
    try:
        assert await database.run(act) == [{"value": "kept"}]
    finally:
        await database.close()


@pytest.fixture
async def notes(tmp_path):
    database = await Database.open(tmp_path / "my notes?.db")
    await database.run(lambda db: db.write("CREATE TABLE notes (value)"))
    await database.run(lambda db: db.insert("notes", *[{"value": "secret"}] * 1000))
    return database


async def erase(db):
    await db.write("DELETE FROM notes")
    db.erases = True


async def test_a_snapshot_holds_up_no_action_and_sees_none_of_its_changes(notes):
    async def read(db):
        count = 0
        async for rows in db.batches("SELECT * FROM notes"):
            count += len(rows)
            await notes.run(erase)
        return count, await db.count("SELECT count(*) FROM notes")

    async with asyncio.timeout(30):
        assert await notes.snapshot(read) == (1000, 1000)
    assert await notes.snapshot(lambda db: db.all("SELECT * FROM notes")) == []
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        await notes.snapshot(erase)
    await notes.close()


async def test_erased_rows_leave_the_disk_after_a_snapshot_that_stopped_early(notes, tmp_path):
    async def glance(db):
        batches = db.batches("SELECT * FROM notes")
        await anext(batches)
        await notes.run(erase)
        return batches

    unfinished = await notes.snapshot(glance)
    await notes.run(lambda db: db.all("SELECT 1"))
    assert not [file for file in tmp_path.iterdir() if b"secret" in file.read_bytes()]
    await unfinished.aclose()
    await notes.close()


async def test_closing_during_a_snapshot_leaves_one_whole_file(notes, tmp_path):
    begun = asyncio.Event()

    async def read(db):
        await anext(db.batches("SELECT * FROM notes"))
        begun.set()
        await asyncio.Future()

    reader = asyncio.create_task(notes.snapshot(read))
    await begun.wait()
    reader.cancel()
    await notes.close()
    assert [file.name for file in tmp_path.iterdir()] == ["my notes?.db"]
