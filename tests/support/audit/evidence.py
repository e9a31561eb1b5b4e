"""What an audit looks at: every message as people saw it, and the database."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property

from tests.support.audit import fight_lines, reading

ROUND_CARDS = "call", "digits call", "fight", "shrunk"
_SIDES = "attacker", "defender"


@dataclass
class Shown:
    """One message, from either kind of Discord."""

    channel_id: int
    versions: Sequence[str]  # each text that it has shown
    controls: Sequence[dict]
    has_file: bool
    reader_id: int | None = None  # set for a DM or a private answer
    is_dm: bool = False

    @property
    def text(self):
        return self.versions[-1]

    @cached_property
    def number(self):
        return reading.number(self.text)

    @property
    def labels(self):
        """Of its buttons, and of its menus' options."""
        parts = (part for each in self.controls for part in each.get("options", [each]))
        return [part["label"] for part in parts if "label" in part]


class Evidence:
    def __init__(self, shown, database, *, gm_ids, closed_dms=(), forgotten=(), leavers=()):
        """`forgotten` is what `restorations` gave for each who has since been forgotten.

        `leavers` are the ids of the games and players of all who have ever left one.
        """
        self.leavers = leavers
        self.shown, self.gm_ids, self.closed_dms = shown, gm_ids, closed_dms
        self.posted = defaultdict(list)  # the public messages, by kind
        for each in shown:
            if each.reader_id is None:
                self.posted[reading.kind(each)].append(each)
        for each in self.posted["sealed throw"]:  # once rated, its card is its reveal
            if rated := [text for text in each.versions if not reading.is_sealed(text)]:
                self.posted["reveal"].append(replace(each, versions=rated))
        self.dms = [each for each in shown if each.is_dm]
        self._db = _copy_of(database)
        for sql, values in forgotten:
            self._db.execute(sql, values)

    def restorations(self, player_id):
        """Statements that put a person's results, ledgers and names back into a later copy."""
        for test in self.rows(f"SELECT * FROM tests WHERE player_id = {player_id}"):
            yield f"INSERT OR IGNORE INTO tests VALUES ({_marks(test)})", [*test.values()]
            yield "UPDATE tests SET player_id = ? WHERE id = ?", [player_id, test["id"]]
        sheets = " UNION ".join(
            f"SELECT id FROM {each} WHERE player_id = {player_id}"
            for each in ("characters", "deleted_characters")
        )
        for entry in self.rows(f"SELECT * FROM ledger WHERE owner_id IN ({sheets}) ORDER BY id"):
            yield f"INSERT OR IGNORE INTO ledger VALUES ({_marks(entry)})", [*entry.values()]
        for seat in self.rows(f"SELECT * FROM participants WHERE player_id = {player_id}"):
            sql = """UPDATE participants SET player_id = ?, name = ?
                     WHERE round_id = ? AND position = ?"""
            yield sql, [seat[each] for each in ("player_id", "name", "round_id", "position")]
        for side in _SIDES:
            sql = f"UPDATE exchanges SET {side}_player_id = ?, {side}_name = ? WHERE id = ?"
            for row in self.rows(f"SELECT * FROM exchanges WHERE {side}_player_id = {player_id}"):
                yield sql, [player_id, row[f"{side}_name"], row["id"]]

    def rows(self, sql):
        return [dict(row) for row in self._db.execute(sql)]

    def by_number(self, *kinds):
        return {each.number: each for kind in kinds for each in self.posted[kind]}

    def waits_on(self, text):
        """Whom a card waits on, and whether it shows each as away."""
        if not fight_lines.is_a_fights(text):
            return reading.waits_on(text)
        shown = (each for each in self.fighters(text) if each[1].mark in ("⏳", "🌙"))
        return {who["player_id"]: fighter.mark == "🌙" for who, fighter in shown}

    def fighters(self, text):
        """Each participant on a fight's card or summary, with what it shows of them."""
        round_ = self.rounds[reading.number(text)]
        participants = [
            each
            for player in players(round_)
            for each in (player, *companions(round_))
            if each["player_id"] == player["player_id"]
        ]
        shown = fight_lines.fighters(text)
        assert len(shown) == len(participants) or text != self.faces[reading.number(text)].text, (
            text
        )
        if len(shown) < len(participants):  # drawn before the last of them arrived
            participants = [each for each in participants if each["position"] < len(shown)]
        return list(zip(participants, shown, strict=False))

    @cached_property
    def turned(self):
        """The outcomes that amendments have announced for an exchange, in order, by its number."""
        said = defaultdict(list)
        for each in self.posted["amendment"]:
            for number, succeeds in reading.turned(each.text).items():
                said[number].append(succeeds)
        return dict(said)

    def is_in(self, sheet_id, game_id):
        """A sheet that is in no named game is in the server's own."""
        rows = self.rows(f"SELECT game_id FROM game_sheets WHERE character_id = {sheet_id}")
        game_ids = [row["game_id"] for row in rows]
        return game_id in game_ids if game_ids else not self.games[game_id]["name"]

    @cached_property
    def owners(self):
        """The name, points, total and strain of each character and counter, gone or not, by id."""
        rows = self.rows(
            """SELECT id, name, points, total_points, strain, 0 AS removed FROM characters
               UNION ALL SELECT id, name, points, total_points, 0, removed FROM counters
               UNION ALL SELECT id, name, points, NULL, strain, 1 FROM deleted_characters"""
        )
        return {row["id"]: row for row in rows}

    def involved_in(self, round_):
        """Those of `owners` that a round has a part for, by their present names."""
        tests = (self.tests[each] for each in round_["results"] if each in self.tests)
        ids = [
            *(
                e[key]
                for e in round_["participants"]
                for key in ("character_id", "counter_id", "foe_id")
            ),
            *(e[key] for e in tests for key in ("character_id", "helper_character_id")),
            *round_["options"].get("counter_ids", ()),
            *map(int, filter(None, json.loads(round_["record"]))),
        ]
        found = [self.owners[each] for each in ids if each in self.owners]
        return {each["name"]: each for each in sorted(found, key=lambda each: -each["removed"])}

    @cached_property
    def rounds(self):
        """Each round by number, with its `participants` and, for a call, its `results`."""
        by_id = {
            row["id"]: row
            | {"options": json.loads(row["options"]), "participants": [], "results": []}
            for row in self.rows("SELECT * FROM rounds ORDER BY number")
        }
        for each in self.rows("SELECT * FROM participants ORDER BY position"):
            by_id[each["round_id"]]["participants"].append(each)
        results = (
            "SELECT call_id, number FROM tests UNION ALL SELECT call_id, number FROM exchanges"
        )
        for result in self.rows(f"{results} ORDER BY number"):
            if result["call_id"]:
                by_id[result["call_id"]]["results"].append(result["number"])
        return {each["number"]: each for each in by_id.values()}

    @cached_property
    def faces(self):
        """What now lists each round's results: its summary or, failing that, its card."""
        standing = (e for e in self.posted["summary"] if not reading.is_superseded(e.text))
        return self.by_number(*ROUND_CARDS) | {each.number: each for each in standing}

    @cached_property
    def rolls(self):
        """The line of each test that stands in a quiet round, by number."""
        quiet = (face for number, face in self.faces.items() if self.rounds[number]["quiet"])
        return {number: roll for face in quiet for number, roll in reading.rolls(face.text).items()}

    @cached_property
    def exchanges(self):
        """Each exchange by number, void or not, with its `round`, `attacker` and `defender`."""
        rounds = {each["id"]: each for each in self.rounds.values()}
        return {
            row["number"]: row
            | {"round": rounds[row["round_id"]]}
            | {side: _columns_of(side, row) for side in _SIDES}
            for row in self.rows("SELECT * FROM exchanges ORDER BY number")
        }

    @cached_property
    def tests(self):
        return {row["number"]: row for row in self.rows("SELECT * FROM tests ORDER BY number")}

    @cached_property
    def games(self):
        return {row["id"]: row for row in self.rows("SELECT * FROM games")}


def _columns_of(side, row):
    prefix = f"{side}_"
    return {name.removeprefix(prefix): row[name] for name in row if name.startswith(prefix)}


def _marks(row):
    return ", ".join("?" * len(row))


def _copy_of(database):
    """So that every query sees this moment, whatever is played next."""
    copy = sqlite3.connect(":memory:")
    copy.row_factory = sqlite3.Row
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as stored:
        stored.backup(copy)
    return copy


def players(round_):
    return [each for each in round_["participants"] if not each["companion"]]


def companions(round_):
    return [each for each in round_["participants"] if each["companion"]]


def awaited(round_):
    return [seat["player_id"] for seat in round_["participants"] if seat["state"] == "awaited"]


def throws(exchange):
    return [exchange[side]["throw"] for side in _SIDES]


def is_strike(exchange):
    """Whether the bot is the attacker."""
    return not exchange["attacker"]["player_id"]


def player_in(exchange):
    """The player's side of an exchange against the bot."""
    return exchange["defender" if is_strike(exchange) else "attacker"]


def danger_of(call):
    return next(iter(call["options"]["counter_ids"]), None)


def applied(call):
    """The hits that a GM has taken off a call's Danger, or None before the first Apply."""
    return call["options"].get("applied")
