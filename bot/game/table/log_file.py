"""The log as CSV."""

import io
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Self

from bot.game import spreadsheets
from bot.game.digits.challenges import Terms, exchange_of, verdict
from bot.game.prompts import Prompt, Status
from bot.game.refusal import Refusal
from bot.game.table.log import Entry
from bot.game.wid.results import Result

COLUMNS = (
    *("number", "time_utc", "game", "status", "character", "player", "result", "note", "caller"),
    *("attribute", "rank", "hits_needed", "harmless", "dice", "gear", "strain", "helper"),
    *("defender", "defender_player", "rating", "attack", "defence", "distance", "damage"),
    "corrected_by",
)
# The file is held in memory, so a server whose own limit is higher still gets this one.
MOST_BYTES = 10 * 2**20


class LogFile:
    """A log's file, written a few results at a time. It is zipped if it outgrows `most_bytes`."""

    def __init__(self, most_bytes: int) -> None:
        self.count = 0
        self._most_bytes = min(most_bytes, MOST_BYTES)
        self._unzipped = io.BytesIO()
        self._writer = spreadsheets.Writer(self._unzipped, COLUMNS)
        # Zipping keeps pace from the start, since catching up later would hold up the bot.
        self._zipped = io.BytesIO()
        self._archive = zipfile.ZipFile(self._zipped, "w", zipfile.ZIP_DEFLATED)
        self._member = self._archive.open("log.csv", "w")
        self._size = self._zipped_up_to = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def add(self, entries: Iterable[Entry]) -> None:
        rows = [_test(each) if isinstance(each, Result) else _challenge(each) for each in entries]
        self._writer.add([row.get(column) for column in COLUMNS] for row in rows)
        self.count += len(rows)
        self._unzipped.seek(self._zipped_up_to)
        self._size += self._member.write(self._unzipped.read())
        if self._size > self._most_bytes:  # only the zip can be sent now
            self._unzipped.seek(0)
            self._unzipped.truncate()
        self._zipped_up_to = self._unzipped.tell()
        self._require_room()

    def finish(self) -> tuple[str, bytes]:
        """The file's name and bytes."""
        self._close()
        if self._size <= self._most_bytes:
            return "log.csv", self._unzipped.getvalue()
        self._require_room()
        return "log.zip", self._zipped.getvalue()

    def _close(self) -> None:
        self._member.close()
        self._archive.close()

    def _require_room(self) -> None:
        if min(self._size, self._zipped.tell()) > self._most_bytes:
            raise Refusal(
                f"Even zipped, this log is over the limit of {self._most_bytes / 2**20:.3g} MiB. "
                "Ask for one `character` at a time."
            )


def write(entries: Iterable[Entry], most_bytes: int) -> tuple[str, bytes]:
    """The name and bytes of a short log's file, all at once."""
    with LogFile(most_bytes) as file:
        file.add(entries)
        return file.finish()


def _person(user_id: int | None) -> str:
    return f"<@{user_id}>" if user_id else ""


def _time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}"


def _test(result: Result) -> dict[str, object]:
    amended = result.corrected_by is not None
    return {
        "number": result.number,
        "time_utc": _time(result.created_at),
        "game": "WiD",
        "status": "void" if result.void else "amended" if amended else "stands",
        "character": result.name,
        "player": _person(result.player_id),
        "result": "Success" if result.score.success else "Failure",
        "note": result.reason,
        "caller": _person(result.caller_id),
        "attribute": result.attribute,
        "rank": result.rank,
        "hits_needed": result.hits_needed,
        "harmless": "yes" if result.harmless else "no",
        "dice": " ".join(map(str, result.dice)),
        "gear": "\n".join(result.names(result.gear)),
        "strain": result.score.strain,
        "helper": result.helper_name,
        "corrected_by": _person(result.corrected_by),
    }


def _challenge(challenge: Prompt) -> dict[str, object]:
    exchange, damage = exchange_of(challenge), Terms.of(challenge).damage
    assert exchange is not None
    attacker, defender = challenge.seats
    return {
        "number": challenge.number,
        "time_utc": _time(challenge.opened_at),
        "game": "DIGITS",
        "status": "void" if challenge.status is Status.VOID else "stands",
        "character": attacker.name,
        "player": _person(attacker.player_id),
        "result": verdict(exchange),
        "note": challenge.note,
        "caller": _person(challenge.caller_id),
        "defender": defender.name,
        "defender_player": _person(defender.player_id),
        **vars(exchange),
        "distance": exchange.distance,
        "damage": exchange.damage(damage) if damage else None,
        "corrected_by": _person(challenge.voided_by),
    }
