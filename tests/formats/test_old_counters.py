"""Format 2's groups stay groups, take back their strays, and can be added to."""

import sqlite3
from contextlib import closing

from bot.db import schema
from tests.formats.record import FOLDER


async def test_a_stray_member_rejoins_its_group_and_each_kind_is_remembered(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript((FOLDER / "2.sql").read_text(encoding="utf-8"))
        db.executemany(
            """INSERT INTO counters (game_id, home_id, position, name, group_name, points,
                                     total_points, hidden, known)
               SELECT game_id, home_id, ?, ?, ?, 2, 2, 0, 1 FROM counters WHERE name = 'Troll'""",
            [(7, "Rat 1", "Rat"), (8, "rat 2", ""), (9, "Room 101", "")],
        )
    await schema.prepare(path, 0)
    with closing(sqlite3.connect(path)) as db:
        groups = db.execute("SELECT group_name FROM counters WHERE position > 6 ORDER BY position")
        assert groups.fetchall() == [("Rat",), ("Rat",), ("",)]
        kinds = db.execute("SELECT name, total_points, damage, hidden FROM counter_kinds")
        assert {("Wolf", 9, 2, 1), ("Rat", 2, None, 0)} <= set(kinds)
