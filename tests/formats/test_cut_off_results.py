"""Format 1 cut a deleted character's results off. An upgrade gives them back."""

import sqlite3
from contextlib import closing

from bot.db import schema
from tests.formats.record import FOLDER

RESULTS = """SELECT characters.name, number FROM tests JOIN ({}) AS characters
             ON characters.id IN (character_id, helper_character_id) ORDER BY 1, 2"""
KNOWN = "SELECT id, name FROM characters UNION ALL SELECT id, name FROM deleted_characters"


async def test_results_find_their_character_by_player_and_name(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FOLDER / "1.sql").read_text(encoding="utf-8"))
        before = db.execute(RESULTS.format("SELECT id, name FROM characters")).fetchall()
        db.executescript(
            """PRAGMA foreign_keys = ON;
               CREATE TEMP TABLE handed_back AS SELECT * FROM characters WHERE name = 'Zoë';
               DELETE FROM characters;
               UPDATE handed_back SET id = 1;
               INSERT INTO characters SELECT * FROM handed_back;"""
        )
    await schema.prepare(path, 0)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute(RESULTS.format(KNOWN)).fetchall() == before
        assert db.execute("SELECT count(*) FROM tests WHERE character_id = 1").fetchone() > (0,)
