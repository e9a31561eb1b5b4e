"""A quick game's row, from its start until it is shown, cancelled, forgotten or too old."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from bot.core import timers
from bot.core.batch_jobs import deleting_with_timers
from bot.core.durations import DAY
from bot.core.errors import Mention, UserError
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction, new_id
from bot.db.sql import Columns

LIFETIME = 90 * DAY
MAX_OPEN = 100
THE_BOT = -1  # in place of a player's id. It is stored, and is in buttons' ids


class Secrecy(StrEnum):
    """Who may see a result. These values are stored."""

    NONE = "none"
    SECRET = "secret"  # its caller alone, who is the only person in the game
    REVEALED = "revealed"


@dataclass(frozen=True)
class QuickGame:
    """A challenge, which has throws, or a call for a test, which has dice."""

    caller_id: int
    other_id: int | None  # None until an opponent joins
    terms: dict[str, Any]
    note: str
    caller_throw: int | None = None
    other_throw: int | None = None
    dice: tuple[int, ...] = ()
    previous_id: int | None = None
    id: int = field(default_factory=new_id)
    secrecy: Secrecy = Secrecy.NONE

    @property
    def is_test(self) -> bool:
        return "test" in self.terms

    @property
    def is_secret(self) -> bool:
        return self.secrecy is Secrecy.SECRET

    @property
    def finished(self) -> bool:
        return bool(self.dice or (self.caller_throw and self.other_throw))

    @property
    def people(self) -> list[int]:
        return [each for each in (self.caller_id, self.other_id) if each and each != THE_BOT]


_COLUMNS = Columns(
    "quick_games", QuickGame, as_json=["terms", "dice"], types={"dice": tuple, "secrecy": Secrecy}
)

FORGETTING_STEP = deleting_with_timers("quick_games", "caller_id = ?1 OR other_id = ?1")


async def add(tx: Transaction, game: QuickGame) -> QuickGame:
    """Store a new game. Only its caller's limit counts it, so nobody can use up another's."""
    started = "SELECT count(*) FROM quick_games WHERE caller_id = ?"
    if await tx.db.count(started, game.caller_id) >= MAX_OPEN:
        raise UserError(
            "You have started {most} quick games that are still open, which is the most. "
            "Finish, reveal or cancel one first.",
            most=MAX_OPEN,
        )
    await tx.db.insert("quick_games", _COLUMNS.row(game))
    await timers.start(tx, Timer(game.id, TimerKind.EXPIRE_QUICK_GAME, tx.now + LIFETIME))
    return game


async def clicked(tx: Transaction, game_id: int) -> QuickGame:
    row = await tx.db.one(f"SELECT {_COLUMNS.selected()} FROM quick_games WHERE id = ?", game_id)
    if row is None:
        raise UserError(
            "This quick game is over: it was finished, cancelled or deleted, "
            "or is more than {days} days old. Start another with `/quick`.",
            days=LIFETIME // DAY,
        )
    return _COLUMNS.read(row)


async def has_next(tx: Transaction, game_id: int) -> bool:
    """Whether Again on its card has led to a game that is open, or that reached a result."""
    following = """SELECT 1 FROM quick_games WHERE previous_id = ?1
                 UNION ALL SELECT 1 FROM continued_quick_games WHERE id = ?1"""
    return bool(await tx.db.one(following, game_id))


async def save(tx: Transaction, before: QuickGame, after: QuickGame) -> QuickGame:
    if after.previous_id and after.finished and not before.finished:
        await tx.db.insert("continued_quick_games", {"id": after.previous_id})
    await tx.db.update("quick_games", before.id, **_COLUMNS.changes(before, after))
    return after


async def peek(tx: Transaction, user_id: int, game_id: int) -> QuickGame:
    """A secret roll or throw, for its player."""
    game = await clicked(tx, game_id)
    if user_id != game.caller_id:
        raise UserError(
            "Only {player} can peek at this or reveal it.", player=Mention.of(game.caller_id)
        )
    return game


async def reveal(tx: Transaction, user_id: int, game_id: int) -> QuickGame:
    game = await peek(tx, user_id, game_id)
    if not game.is_secret:  # an earlier Reveal did not reach the card
        return game
    return await save(tx, game, replace(game, secrecy=Secrecy.REVEALED))


async def cancel(tx: Transaction, user_id: int, game_id: int) -> QuickGame:
    """Delete a game, unless it is finished: a result stands though its card never showed it."""
    game = await clicked(tx, game_id)
    if user_id not in game.people:
        raise UserError("Only the people in this game can cancel it.")
    if not game.finished:
        await delete(tx, game_id)
    return game


async def delete(tx: Transaction, game_id: int) -> None:
    await tx.db.write("DELETE FROM quick_games WHERE id = ?", game_id)
    await timers.stop(tx, game_id)
