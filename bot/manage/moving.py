"""Moves a place's past into a game: what is open at once, and its results a piece at a time."""

import json
from dataclasses import astuple, dataclass, replace

from bot.core import timers
from bot.core.events import PlaceMoved
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction, new_id
from bot.db.sql import Columns
from bot.games.games import Game

# How many of the server's numbers one transaction looks through.
_PIECE_SIZE = 500


@dataclass(frozen=True)
class _Move:
    """In this module's SQL, ?1 to ?6 are these fields in order."""

    game_id: int
    guild_id: int
    from_id: int
    parent_ids: str  # JSON
    thread_id: int | None
    up_to: int


_COLUMNS = Columns("moves", _Move)


def _in_place(channel: str) -> str:
    """SQL for whether a row is in the place, and not in a part of it that another game holds."""
    other = "SELECT 1 FROM places AS other WHERE other.game_id <> ?1 AND other.id ="
    return f"""+it.parent_id IN ?4
        AND (?5 = +it.{channel} OR ?5 IS NULL AND NOT EXISTS ({other} it.parent_id))
        AND NOT EXISTS ({other} it.{channel}) AND ?6 NOT NULL"""


_MOVES = f"{_in_place('channel_id')} AND +it.game_id = ?3"


def _in_piece() -> str:
    return f"it.guild_id = ?2 AND it.number BETWEEN ?6 - {_PIECE_SIZE - 1} AND ?6"


def _may_come(sheet: str) -> str:
    """SQL for whether a sheet is the old game's to give, so that moving wins no new rights."""
    rows = f"SELECT 1 FROM game_sheets AS held WHERE held.character_id = {sheet}"
    return f"""iif(?3 = ?2, NOT EXISTS ({rows} AND held.game_id <> ?2),
                   EXISTS ({rows} AND held.game_id = ?3))"""


_BRING_IN = "INSERT OR IGNORE INTO game_sheets (character_id, game_id, parent_id)"


async def begin(
    tx: Transaction, source: Game, game: Game, parent_ids: list[int], thread_id: int | None
) -> None:
    """Move what was played in these channels, or in one thread of one, from `source` to `game`."""
    if source.id == game.id:
        return
    last = await tx.db.count("SELECT last_number FROM servers WHERE id = ?", game.guild_id)
    move = _Move(game.id, game.guild_id, source.id, json.dumps(parent_ids), thread_id, last)
    await _bring_sheets(tx, move)
    moved = [*await _move_open(tx, move, "assists"), *await _move_open(tx, move, "rounds")]
    if not source.is_named and thread_id is None:
        await _move_counters(tx, move)
    await _move_piece(tx, move)
    await _release_sheets(tx, move)
    tx.clear_cache()
    await tx.emit(PlaceMoved(source.id, game.id, moved))


async def resume(tx: Transaction, move_id: int) -> None:
    sql = f"DELETE FROM moves WHERE id = ? RETURNING {_COLUMNS.selected()}"
    for row in await tx.db.write(sql, move_id):
        await _move_piece(tx, _COLUMNS.read(row))


async def is_under_way(tx: Transaction, game: Game) -> bool:
    return bool(await tx.db.one("SELECT 1 FROM moves WHERE game_id = ? LIMIT 1", game.id))


async def _move_open(tx: Transaction, move: _Move, table: str) -> list[int]:
    is_open = "it.game_id = ?3 AND it.status = 'open'"
    sql = f"UPDATE {table} AS it SET game_id = ?1 WHERE {is_open} AND {_MOVES} RETURNING id"
    return [row["id"] for row in await tx.db.write(sql, *astuple(move))]


async def _bring_sheets(tx: Transaction, move: _Move) -> None:
    """Bring in the sheets that are chosen here, or were made here and are chosen nowhere."""
    of_server = "it.character_id IN (SELECT id FROM characters WHERE guild_id = ?2)"
    # A choice that was made for a game that has since ended says nothing about this one.
    left_over = """SELECT 1 FROM former_sheets JOIN games ON games.id = game_id
        WHERE character_id = it.character_id AND ended AND NOT EXISTS (
            SELECT 1 FROM game_sheets WHERE character_id = it.character_id AND game_id = ?3)"""
    may_come = f"{_may_come('it.character_id')} AND NOT EXISTS ({left_over})"
    await tx.db.write(
        f"""{_BRING_IN} SELECT character_id, ?1, parent_id FROM in_use AS it
            WHERE {of_server} AND {_in_place("place_id")} AND {may_come}
            UNION ALL SELECT character_id, ?1, parent_id FROM game_sheets AS it
            WHERE game_id = ?3 AND {_in_place("parent_id")} AND {may_come}
              AND NOT EXISTS (SELECT 1 FROM in_use
                              WHERE character_id = it.character_id AND NOT is_default)""",
        *astuple(move),
    )


async def _release_sheets(tx: Transaction, move: _Move) -> None:
    """Take out of the old game each sheet that came, unless it is still played there.

    That is if it was made or is chosen outside the new game, or rolled there lately.
    """
    came = "SELECT 1 FROM game_sheets WHERE character_id = old.character_id AND game_id = ?1"
    held = "SELECT 1 FROM places WHERE +game_id = ?1 AND id"
    await tx.db.write(
        f"""DELETE FROM game_sheets AS old WHERE game_id = ?3 AND EXISTS ({came})
              AND (+parent_id IS NULL OR +parent_id IN ?4
                   OR EXISTS ({held} = old.parent_id))
              AND NOT EXISTS (SELECT 1 FROM in_use AS it WHERE character_id = old.character_id
                                AND NOT is_default AND ({_in_place("place_id")}) IS NOT 1
                                AND NOT EXISTS ({held} IN (it.place_id, it.parent_id)))
              AND +character_id NOT IN (
                  SELECT character_id FROM tests AS it WHERE {_in_piece()}
                    AND +game_id = ?3 AND NOT absent AND +character_id NOT NULL)""",
        *astuple(move),
    )


async def _move_counters(tx: Transaction, move: _Move) -> None:
    """Only into a game that has none, where no name can clash and no limit be passed."""
    if not await tx.db.one(
        "SELECT 1 FROM counters WHERE game_id = ? AND NOT removed", move.game_id
    ):
        sql = f"""UPDATE counters AS it SET game_id = ?1
                  WHERE game_id = ?3 AND {_in_place("parent_id")}"""
        await tx.db.write(sql, *astuple(move))


async def _move_piece(tx: Transaction, move: _Move) -> None:
    """Move the newest results still to go, with the sheets that their own players used in them."""
    still_theirs = "JOIN characters ON (characters.id, characters.player_id) ="
    await tx.db.write(
        f"""{_BRING_IN} SELECT character_id, ?1, parent_id FROM tests AS it
            CROSS {still_theirs} (character_id, it.player_id)
            WHERE {_in_piece()} AND {_MOVES} AND NOT absent AND proxy_id IS NULL
              AND {_may_come("characters.id")}
            UNION SELECT character_id, ?1, parent_id FROM rounds AS it
            CROSS JOIN participants ON round_id = it.id
            CROSS {still_theirs} (character_id, participants.player_id)
            WHERE {_in_piece()} AND {_MOVES} AND +state = 'answered'
              AND {_may_come("characters.id")}""",
        *astuple(move),
    )
    for table in ("tests", "rounds", "exchanges"):
        sql = f"UPDATE {table} AS it SET game_id = ?1 WHERE {_in_piece()} AND {_MOVES}"
        await tx.db.write(sql, *astuple(move))
    if move.up_to > _PIECE_SIZE:
        rest, move_id = replace(move, up_to=move.up_to - _PIECE_SIZE), new_id()
        await tx.db.insert("moves", _COLUMNS.row(rest) | {"id": move_id})
        await timers.start(tx, Timer(move_id, TimerKind.GO_ON_MOVING, tx.now))
