"""An action's statements, on real SQLite."""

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
