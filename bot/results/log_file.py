"""The log as CSV."""

import asyncio
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime
from typing import IO

from bot.core import spreadsheets
from bot.core.errors import UserError
from bot.core.transaction import Transaction
from bot.digits.exchanges import Exchange
from bot.results import log
from bot.results.log import Line, Result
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

# Gives the address of a message in a result's channel.
Linker = Callable[[Result, int | None], str]
# Says whether the reader is a GM of an exchange, and so may see a hidden counter's rating.
IsGm = Callable[[Exchange], bool]


async def write(
    tx: Transaction, selection: log.Selection, link: Linker, is_gm: IsGm, most_bytes: int
) -> tuple[int, str, bytes]:
    """A log's count of results, and its file's name and bytes. It is zipped if it is too large."""
    count, most_bytes = 0, min(most_bytes, MAX_BYTES)
    with tempfile.TemporaryFile() as file:
        writer = spreadsheets.Writer(file, COLUMNS)
        async for lines in log.every_line(tx, selection):
            await asyncio.to_thread(writer.add, (_row(each, link, is_gm) for each in lines))
            count += len(lines)
        if file.tell() <= most_bytes:
            return count, "log.csv", await asyncio.to_thread(_read, file, most_bytes)
        return count, "log.zip", await asyncio.to_thread(_zipped, file, most_bytes)


def _zipped(file: IO[bytes], most_bytes: int) -> bytes:
    file.seek(0)
    with tempfile.TemporaryFile() as zipped:
        with (
            zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open("log.csv", "w") as member,
        ):
            shutil.copyfileobj(file, member)
        return _read(zipped, most_bytes)


def _read(file: IO[bytes], most_bytes: int) -> bytes:
    if file.tell() > most_bytes:
        raise UserError(
            "Even zipped, this log is over the limit of {limit} MiB. "
            "Ask for one `character` at a time.",
            limit=f"{most_bytes / 2**20:.3g}",
        )
    file.seek(0)
    return file.read()


def _row(line: Line, link: Linker, is_gm: IsGm) -> list[object]:
    result = line.result
    cells = {
        "number": result.number,
        "time_utc": _time(result.created_at),
        **_person(line, "caller", result.caller_id),
        **_person(line, "corrected_by", result.corrected_by),
        **(_test(line, result) if isinstance(result, Test) else _exchange(line, result, is_gm)),
        "status": "void" if result.void else "stands" if result.corrected_by is None else "amended",
        "link": link(result, line.message_id),
        "post": result.post_id and link(result, result.post_id),
    }
    return [cells.get(column) for column in COLUMNS]


def _person(line: Line, column: str, user_id: int | None) -> dict[str, object]:
    """A person's two cells: their id, and their display name."""
    return {column: f"<@{user_id}>", f"{column}_name": line.names.get(user_id)} if user_id else {}


def _time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}"


def _test(line: Line, result: Test) -> dict[str, object]:
    return {
        "game": "WiD",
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
        "made_for": "player" if result.absent or result.proxy_id is not None else None,
        "made_by": _BOT if result.absent else None,
        **_person(line, "made_by", result.proxy_id),
    }


def _exchange(line: Line, exchange: Exchange, is_gm: IsGm) -> dict[str, object]:
    """A skill check has no defender, and its player's throw is in `attack`."""
    first, second = (exchange.player, exchange.foe) if exchange.is_check else exchange.sides
    is_secret = exchange.hidden and not is_gm(exchange)
    absent = first.state is State.ABSENT, second.state is State.ABSENT
    return {
        "game": "DIGITS",
        "character": first.name,
        **_person(line, "player", first.player_id),
        "result": _verdict(exchange),
        "note": exchange.note,
        "defender": None if exchange.is_check else second.name,
        **_person(line, "defender_player", second.player_id),
        "rating": None if is_secret else exchange.rating,
        "attack": first.throw,
        "defence": second.throw,
        "distance": exchange.throws.distance,
        # An empty cell would tell that a hidden counter has no damage.
        "damage": exchange.dealt if is_secret or exchange.damage else None,
        "made_for": _THROWN_FOR.get(absent),
        "made_by": _BOT if any(absent) else None,
        "opened_utc": _time(exchange.opened_at),
    }


def _verdict(exchange: Exchange) -> str:
    throws = exchange.throws
    if exchange.is_check:
        outcome = "Success" if exchange.went_well else "Failure"
        return f"Critical {outcome.lower()}" if throws.critical else outcome
    winner = "Attacker wins" if throws.attacker_wins else "Defender wins"
    return f"{winner}: Critical success" if throws.critical else winner
