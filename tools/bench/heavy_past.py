"""Two servers as `history` writes them, and the bulk that is then added to the first."""

import json
import sqlite3
import time
from contextlib import closing

from bot.characters.sheet import MAX_WOUNDS
from bot.core.text import WOUND_LIMIT
from tools.bench import history
from tools.bench.history import CHANNEL, GUILD, PLAYER

# The veteran is the first table's first player. The results added are all theirs, from FIRST on.
VETERAN, FIRST = PLAYER + 1, 1000
STRANGER = 7 * 10**17  # and up: the players of the sheets added
SIDE_CHANNEL = 8 * 10**17  # and up: where a backlog is owed


async def write(path, *, results=0, sheets=0):
    await history.write(path, 2)
    with closing(sqlite3.connect(path)) as db, db:
        _add_results(db, results)
        _add_sheets(db, sheets)


def owe(path, count, channels, *, kind="settings"):
    """Leave announcements owed, as an outage would. With no `channels`, in the table's own."""
    facts = json.dumps({"by_id": PLAYER, "before": {}, "after": {"strain_alert": 5}})
    channel = f"{SIDE_CHANNEL} + n % {channels}" if channels else CHANNEL
    what = {"kind": f"'{kind}'", "facts": f"'{facts}'", "subject_id": "NULL", "is_card": 0}
    unsent = {"message_id": "NULL", "owed": 1, "created_at": int(time.time()) - 3600}
    where = {"channel_id": channel, "queue_id": channel, "user_id": "NULL"}
    with closing(sqlite3.connect(path)) as db, db:
        _copy(db, "messages", f"guild_id = {GUILD}", count, id="NULL", **what, **unsent, **where)


def bring_purge_forward(path, seconds):
    with closing(sqlite3.connect(path)) as db, db:
        due = int(time.time() + seconds)
        db.execute("UPDATE timers SET due_at = ? WHERE kind = 'purge_server'", [due])


def _add_results(db, count):
    """Each has its card and its ledger entry, and a rest follows every tenth."""
    test, number = "(n * 2654435761 % 4294967291 << 31) + 4", f"{FIRST} + n"
    _copy(db, "tests", f"player_id = {VETERAN}", count, id=test, number=number)
    _copy(
        db, "messages", f"guild_id = {GUILD} AND kind = 'result'", count, id="NULL", subject_id=test
    )
    rest, strain = "n % 11 = 10", f"{history.TESTS // history.CHARACTERS} + n - n / 11 * 2"
    _copy(
        db,
        "ledger",
        f"owner_id = (SELECT id FROM characters WHERE player_id = {VETERAN})",
        count * 11 // 10,
        id="NULL",
        operation=f"iif({rest}, 'remove', 'add')",
        cause=f"iif({rest}, 'by hand', 'test')",
        before=strain,
        after=f"{strain} + iif({rest}, -1, 1)",
        number=f"iif({rest}, NULL, {FIRST} + n - n / 11)",
    )
    db.execute("UPDATE servers SET last_number = ? WHERE id = ?", [FIRST + count, GUILD])


def _add_sheets(db, count):
    """Each is as full as can be, and has a player of its own, who uses it in the channel."""
    wounds = json.dumps([f"Wound {at}".ljust(WOUND_LIMIT, "!") for at in range(MAX_WOUNDS)])
    player, named = f"{STRANGER} + n", {"name": "'Extra ' || n", "name_key": "'extra ' || n"}
    first = f"player_id = {PLAYER}"
    _copy(
        db, "characters", first, count, id="n + 10", player_id=player, wounds=f"'{wounds}'", **named
    )
    _copy(db, "in_use", first, count, character_id="n + 10", player_id=player)


def _copy(db, table, where, count, **changed):
    """Add copies of one row. Changed columns are SQL, in which `n` counts the copies."""
    columns = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
    changed.setdefault("nonce", "hex(randomblob(12))")
    db.execute(
        f"""INSERT INTO {table} ({", ".join(columns)})
            WITH RECURSIVE counted(n) AS
                (SELECT 0 UNION ALL SELECT n + 1 FROM counted LIMIT {count})
            SELECT {", ".join(str(changed.get(name, name)) for name in columns)}
            FROM counted, (SELECT * FROM {table} WHERE {where} LIMIT 1)"""
    )
