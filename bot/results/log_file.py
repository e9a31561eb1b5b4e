"""The log as CSV."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import IO, Self

from bot.core import spreadsheets
from bot.core.errors import UserError
from bot.digits.exchanges import Exchange
from bot.results.log import Entry, Line
from bot.rounds.model import State
from bot.wid.tests import Test

COLUMNS = (
    *("number", "time_utc", "game", "status", "character", "player", "result", "note", "caller"),
    *("attribute", "rank", "hits_needed", "harmless", "dice", "gear", "strain", "helper"),
    *("defender", "defender_player", "rating", "attack", "defence", "distance", "damage"),
    *("corrected_by", "player_name", "caller_name", "defender_player_name", "corrected_by_name"),
    *("made_for", "made_by", "made_by_name", "opened_utc", "link", "post"),
)
# The file is sent from memory, so a server whose own limit is higher still gets this one.
MAX_BYTES = 10 * 2**20

# `made_for`, by whether the bot threw for the attacker and for the defender.
_THROWN_FOR = {(True, False): "player", (False, True): "defender", (True, True): "both"}
_BOT = "bot"

# Gives the address of a result's message.
Linker = Callable[[Entry, int | None], str]
# Says whether the reader is a GM of a challenge, and so may see a hidden counter's rating.
IsGm = Callable[[Exchange], bool]


class LogFile:
    """A log's file, written to disk a few results at a time. Its methods need a thread."""

    def __init__(
        self, most_bytes: int, link: Linker | None = None, is_gm: IsGm = lambda _: False
    ) -> None:
        self.count = 0
        self._link = link
        self._is_gm = is_gm
        self._most_bytes = min(most_bytes, MAX_BYTES)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._writer = spreadsheets.Writer(self._file, COLUMNS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, lines: Iterable[Line]) -> None:
        rows = [self._row(line) for line in lines]
        self._writer.add([row.get(column) for column in COLUMNS] for row in rows)
        self.count += len(rows)

    def finish(self) -> tuple[str, bytes]:
        """The file's name and bytes. It is zipped if it is over the limit."""
        if self._file.tell() <= self._most_bytes:
            return "log.csv", self._read(self._file)
        self._file.seek(0)
        with tempfile.TemporaryFile() as zipped:
            with (
                zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive,
                archive.open("log.csv", "w") as member,
            ):
                shutil.copyfileobj(self._file, member)
            return "log.zip", self._read(zipped)

    def _row(self, line: Line) -> dict[str, object]:
        entry = line.entry
        return {
            "number": entry.number,
            "time_utc": _time(entry.created_at),
            **_person(line, "caller", entry.caller_id),
            **(
                _test(line, entry)
                if isinstance(entry, Test)
                else _exchange(line, entry, self._is_gm)
            ),
            "link": self._link(entry, line.message_id) if self._link else None,
            "post": self._link(entry, entry.post_id) if self._link and entry.post_id else None,
        }

    def _read(self, file: IO[bytes]) -> bytes:
        if file.tell() > self._most_bytes:
            raise UserError(
                "Even zipped, this log is over the limit of {limit} MiB. "
                "Ask for one `character` at a time.",
                limit=f"{self._most_bytes / 2**20:.3g}",
            )
        file.seek(0)
        return file.read()


def _person(line: Line, column: str, user_id: int | None) -> dict[str, object]:
    """A person's two cells: their id, and their display name."""
    return {column: f"<@{user_id}>", f"{column}_name": line.name_of(user_id)} if user_id else {}


def _time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}"


def _test(line: Line, result: Test) -> dict[str, object]:
    amended = result.corrected_by is not None
    return {
        "game": "WiD",
        "status": "void" if result.void else "amended" if amended else "stands",
        "character": result.name,
        **_person(line, "player", result.player_id),
        "result": "Success" if result.score.success else "Failure",
        "note": result.reason,
        "attribute": result.attribute,
        "rank": result.rank,
        "hits_needed": result.hits_needed,
        "harmless": "yes" if result.harmless else "no",
        "dice": " ".join(map(str, result.dice)),
        "gear": "\n".join(result.names(result.gear)),
        "strain": result.score.strain,
        "helper": result.helper_name,
        **_person(line, "corrected_by", result.corrected_by),
        "made_for": "player" if result.absent or result.proxy_id is not None else None,
        "made_by": _BOT if result.absent else None,
        **_person(line, "made_by", result.proxy_id),
    }


def _exchange(line: Line, exchange: Exchange, is_gm: IsGm) -> dict[str, object]:
    throws, (attacker, defender) = exchange.throws, exchange.sides
    is_secret = exchange.hidden and not is_gm(exchange)
    absent = attacker.state is State.ABSENT, defender.state is State.ABSENT
    winner = "Attacker wins" if throws.attacker_wins else "Defender wins"
    return {
        "game": "DIGITS",
        "status": "void" if exchange.void else "stands",
        "character": attacker.name,
        **_person(line, "player", attacker.player_id),
        "result": f"{winner}: Critical success" if throws.critical else winner,
        "note": exchange.note,
        "defender": defender.name,
        **_person(line, "defender_player", defender.player_id),
        **vars(throws),
        "rating": None if is_secret else throws.rating,
        "distance": throws.distance,
        # An empty cell would tell that a hidden counter has no damage.
        "damage": exchange.dealt if is_secret or exchange.damage else None,
        **_person(line, "corrected_by", exchange.corrected_by),
        "made_for": _THROWN_FOR.get(absent),
        "made_by": _BOT if any(absent) else None,
        "opened_utc": _time(exchange.opened_at),
    }
