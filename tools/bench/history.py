"""A database with a past, written straight in SQL: playing a million results would take hours."""

import sqlite3
import time
from contextlib import closing

from bot.db import schema

# What each table holds. Tests and finished challenges make its 100 results.
CHARACTERS, TESTS, FINISHED, OPEN = 10, 80, 20, 5
GAME, GUILD, CHANNEL, PLAYER, DM, MESSAGE = (kind * 10**17 for kind in range(1, 7))
THREAD = 9 * 10**17
ITEM, FOE = "Rope", "Ogre"
_POINTS = 9999  # nobody falls during a run

# Columns are SQL. `n` counts the rows, which go round the tables as play would.
_TABLE, _NTH = "(n % :tables)", "(n / :tables)"
_SERVER, _NEIGHBOUR = f"({_TABLE} / :together)", f"({_TABLE} % :together)"
_PERSON = f"({_TABLE} * {CHARACTERS} + {_NTH} % {CHARACTERS})"
_GM = f"{PLAYER} + {_TABLE} * {CHARACTERS}"
_NAME = f"'Hero ' || ({_NEIGHBOUR} * {CHARACTERS} + {_NTH} % {CHARACTERS})"
_PLACE = {
    "guild_id": f"{GUILD} + {_SERVER}",
    "channel_id": f"iif(:games, {THREAD}, {CHANNEL}) + {_TABLE}",
}
_IN_GAME = {
    "game_id": f"iif(:games, {GAME}, {GUILD}) + {_TABLE}",
    "parent_id": f"{CHANNEL} + {_SERVER}",
}
_HOME = _PLACE | _IN_GAME
_GEAR = {"expertise": "'Climbing'", "item": f"'{ITEM}'", "second_item": "'Lantern'"}
_IS_OPEN = f"{_NTH} >= {FINISHED}"


def _scattered(number, kind):
    """An id that falls anywhere in its table, as the bot's random ones do."""
    return f"((({number}) * 2654435761 % 4294967291 << 31) + {kind})"


def _number(nth):
    """A server's tables share its numbers."""
    return f"({nth}) * :together + {_NEIGHBOUR} + 1"


_CHARACTER, _TEST, _ROUND = _scattered(_PERSON, 1), _scattered("n", 2), _scattered("n", 3)


async def write(path, tables, games=0):
    """Each table has a server. With `games`, that many share one, as named games in threads."""
    sizes = {"tables": tables, "games": games, "together": games or 1}
    now = int(time.time())
    await schema.prepare(path, now)
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000")
        for table, each, columns in (*_places(games), *_people(), *_tests(), *_challenges()):
            db.execute(
                f"""WITH RECURSIVE counted(n) AS
                        (SELECT 0 UNION ALL SELECT n + 1 FROM counted LIMIT {each} * :tables)
                    INSERT {"OR IGNORE" * (table == "servers")} INTO {table} ({", ".join(columns)})
                    SELECT {", ".join(map(str, columns.values()))} FROM counted""",
                sizes | {"now": now},
            )
        db.execute(
            """INSERT INTO timers (subject_id, kind, due_at, game_id, parent_id)
               SELECT id, 'remind', remind_at, game_id, parent_id FROM rounds
               WHERE status = 'open'"""
        )
        db.commit()


def _places(games):
    last_number = f"{TESTS + FINISHED + OPEN} * :together"
    yield "servers", 1, {"id": _PLACE["guild_id"], "last_number": last_number}
    if games:
        named = {"name": f"'Tale ' || {_TABLE}", "name_key": f"'tale ' || {_TABLE}"}
        yield "games", 1, {"id": _HOME["game_id"], "guild_id": _PLACE["guild_id"], **named}
        yield "places", 1, {"id": _PLACE["channel_id"], "private": 0, **_IN_GAME}
        gm = {"id": _scattered("n", 6), "player_id": _GM, "is_gm": 1}
        yield "members", 1, gm | {"game_id": _HOME["game_id"]}
    foe = {"id": _scattered("n", 5), "position": 0, "name": f"'{FOE}'", "group_name": "''"}
    figures = {"points": _POINTS, "total_points": _POINTS, "damage": 3, "hidden": 0, "known": 1}
    yield "counters", 1, foe | figures | _IN_GAME


def _people():
    player = f"{PLAYER} + {_PERSON}"
    yield "users", CHARACTERS, {"id": player, "dm_channel_id": f"{DM} + {_PERSON}"}
    sheet = {"name": _NAME, "name_key": f"lower({_NAME})", "wounds": "'[]'", **_GEAR}
    ranks = {"best": "'reasoning'", "worst": "'athleticism'"}
    owner = {"id": _CHARACTER, "guild_id": _PLACE["guild_id"], "player_id": player}
    figures = {"points": _POINTS, "total_points": _POINTS, "damage": 2}
    armed = {name: f"iif({_NTH}, {figure}, 0)" for name, figure in figures.items()}  # not the GM's
    yield "characters", CHARACTERS, owner | sheet | ranks | armed
    place = {"place_id": _PLACE["channel_id"], "parent_id": _HOME["parent_id"], "is_default": 0}
    yield "in_use", CHARACTERS, {"player_id": player, "character_id": _CHARACTER, **place}
    yield "game_sheets", CHARACTERS, {"character_id": _CHARACTER, **_IN_GAME}
    named = {"guild_id": _PLACE["guild_id"], "user_id": player, "name": f"'Player ' || {_PERSON}"}
    yield "names", CHARACTERS, named


def _tests():
    shared = {"number": _number(_NTH), "reason": "''", "created_at": ":now - 86400"}
    roller = {"id": _TEST, "player_id": f"{PLAYER} + {_PERSON}", "name": _NAME, **_HOME, **_GEAR}
    roll = {"attribute": "'composure'", "rank": 2, "hits_needed": 1, "dice": "'[5, 3, 1, 4]'"}
    unused = dict.fromkeys(["harmless", "declared", "gear", "helper_total", "absent", "void"], 0)
    totals = {"strain_total": f"{_NTH} / {CHARACTERS} + 1", "helper_name": "''"}
    yield "tests", TESTS, shared | {"character_id": _CHARACTER} | roller | roll | unused | totals
    cost = {"tally": "'strain'", "operation": "'add'", "amount": 1, "cause": "'test'", "hidden": 0}
    moved = {"before": f"{_NTH} / {CHARACTERS}", "after": totals["strain_total"]}
    yield "ledger", TESTS, shared | {"owner_id": _CHARACTER} | cost | moved
    yield "messages", TESTS, _card("result", _TEST)


def _challenges():
    count, number = FINISHED + OPEN, _number(f"{TESTS} + {_NTH}")
    shared = {"id": _ROUND, "number": number, "private": 0, "opened_at": ":now - 7200", **_HOME}
    caller = {"caller_id": _GM, "by_gm": 1, "note": "''"}
    options = {"kind": "'challenge'", "options": """'{"rating": 3, "damage": null}'"""}
    state = {"status": f"iif({_IS_OPEN}, 'open', 'done')", "remind_at": ":now + 79200"}
    ending = {"ended_at": f"iif({_IS_OPEN}, NULL, :now - 3600)", "endings": f"NOT {_IS_OPEN}"}
    unused = {"quiet": 0, "stall_told": 0, "is_last": 0, "record": "'{}'"}
    yield "rounds", count, shared | caller | options | state | ending | unused
    yield "messages", count, _card("challenge", _ROUND)
    exchange = {"round_id": _ROUND, "created_at": ":now - 3600", "rating": 3}
    exchange |= dict.fromkeys(["damage", "is_check", "was_sealed", "hidden", "void"], 0)
    for position, name in enumerate(("attacker", "defender")):
        side = _side(position)
        place = {"round_id": _ROUND, "position": position}
        yield "participants", count, side | place | {"muted": 0, "foe": "''", "has_attacked": 0}
        reader = dict.fromkeys(["user_id", "queue_id"], side["player_id"])
        yield "messages", count, _card("pad", _ROUND) | reader
        exchange |= {f"{name}_{column}": value for column, value in side.items()}
    yield "exchanges", FINISHED, shared | exchange
    yield "messages", FINISHED, _card("reveal", _ROUND)


def _side(position):
    person = f"({_TABLE} * {CHARACTERS} + ({_NTH} + {position}) % {CHARACTERS})"
    return {
        "player_id": f"{PLAYER} + {person}",
        "nickname": "''",
        "name": _NAME,
        "character_id": _scattered(person, 1),
        "state": f"iif({_IS_OPEN}, 'awaited', 'answered')",
        "throw": f"iif({_IS_OPEN}, NULL, n % 10 + 1)",
        "at_random": 0,
    }


def _card(kind, subject):
    what = {"kind": f"'{kind}'", "subject_id": subject, "facts": "'null'", "pings": "'[]'"}
    sent = {"nonce": "hex(randomblob(12))", "message_id": f"{MESSAGE} + n", "owed": 0}
    road = {"queue_id": _PLACE["channel_id"], "is_card": 1, "is_fallback": 0, **_PLACE}
    return what | sent | road | {"created_at": ":now - 7200"}
