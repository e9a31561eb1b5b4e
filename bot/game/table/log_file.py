"""The log as CSV."""

import io
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime

from bot.game import spreadsheets
from bot.game.digits.challenges import Terms, exchange_of, verdict
from bot.game.prompts import Prompt, Status
from bot.game.table.log import Entry
from bot.game.wid.results import Result

COLUMNS = (
    *("number", "time_utc", "game", "status", "character", "player", "result", "note", "caller"),
    *("attribute", "rank", "hits_needed", "harmless", "dice", "gear", "strain", "helper"),
    *("defender", "defender_player", "rating", "attack", "defence", "distance", "damage"),
    "corrected_by",
)


def write(entries: Iterable[Entry], most_bytes: int) -> tuple[str, bytes]:
    """A file's name and bytes. It is zipped if that is the only way to attach it."""
    rows = (_test(each) if isinstance(each, Result) else _challenge(each) for each in entries)
    data = spreadsheets.write(COLUMNS, ([row.get(column) for column in COLUMNS] for row in rows))
    if len(data) <= most_bytes:
        return "log.csv", data
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log.csv", data)
    return "log.zip", zipped.getvalue()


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
