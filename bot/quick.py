"""Quick games: a DIGITS challenge or a test of We're in Danger, with no server, sheet or outbox.

A game is stored until its result is shown, or until it is cancelled, forgotten or too old.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from bot.core import text, timers
from bot.core.batch_jobs import deleting_with_timers
from bot.core.durations import DAY
from bot.core.errors import Mention, UserError
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction, new_id
from bot.db.sql import Columns
from bot.rules import digits, wid

LIFETIME = 90 * DAY
MAX_OPEN = 100
THE_BOT = -1  # in place of a player's id. It is stored, and is in buttons' ids


class Secrecy(StrEnum):
    """Who may see a result. These values are stored."""

    NONE = "none"
    SECRET = "secret"  # its caller alone, who is the only person in the game
    REVEALED = "revealed"


class Side(NamedTuple):
    player_id: int | None  # None until an opponent joins
    throw: int | None


@dataclass(frozen=True)
class QuickGame:
    """A challenge, which has throws, or a call for a test, which has dice."""

    caller_id: int
    other_id: int | None  # None until an opponent joins
    terms: dict[str, Any]  # "rating" and "caller_defends", or else "test" and "items"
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

    @property
    def sides(self) -> tuple[Side, Side]:
        """A challenge's attacker, then its defender."""
        caller = Side(self.caller_id, self.caller_throw)
        other = Side(self.other_id, self.other_throw)
        return (other, caller) if self.terms["caller_defends"] else (caller, other)

    @property
    def throws(self) -> digits.Throws:
        """The two throws of a finished challenge."""
        (_, attack), (_, defence) = self.sides
        assert attack is not None
        assert defence is not None
        return digits.Throws(self.terms["rating"], attack, defence)

    @property
    def test_terms(self) -> wid.Terms:
        return wid.Terms(**self.terms["test"])


_COLUMNS = Columns(
    "quick_games", QuickGame, as_json=["terms", "dice"], types={"dice": tuple, "secrecy": Secrecy}
)

FORGETTING_STEP = deleting_with_timers("quick_games", "caller_id = ?1 OR other_id = ?1")


async def start_challenge(
    tx: Transaction,
    caller_id: int,
    other_id: int | None,
    terms: dict[str, Any],
    stakes: str,
    secret: bool,
    previous_id: int | None = None,
) -> QuickGame:
    """`other_id` is a person, `THE_BOT`, or None to let anyone join."""
    if other_id == caller_id:
        raise UserError("You can't play both sides. Choose another `opponent`, or leave it out.")
    if secret and other_id != THE_BOT:
        raise UserError("A secret throw is against the bot. Leave out `opponent` or `secret`.")
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    secrecy = Secrecy.SECRET if secret else Secrecy.NONE
    game = QuickGame(caller_id, other_id, terms, stakes, previous_id=previous_id, secrecy=secrecy)
    return await _add(tx, game)


async def again(
    tx: Transaction,
    caller_id: int,
    game_id: int,
    sides: tuple[int, int],
    rating: int,
    stakes: str,
    secret: bool,
) -> QuickGame:
    """Play a finished challenge again, from what its card says. `sides` has the attacker first."""
    if caller_id not in sides:
        raise UserError(
            "Only its players can play this again. Start your own with `/quick digits`."
        )
    following = """SELECT 1 FROM quick_games WHERE previous_id = ?1
                 UNION ALL SELECT 1 FROM continued_quick_games WHERE id = ?1"""
    if await tx.db.one(following, game_id):
        raise UserError(
            "This has already gone on, on a newer card. "
            "If you can't find that, start afresh with `/quick digits`."
        )
    await delete(tx, game_id)  # a crash may have kept it, though its card has the result
    defends = caller_id == sides[1]
    other_id = sides[0] if defends else sides[1]
    terms = {"rating": rating, "caller_defends": defends}
    return await start_challenge(tx, caller_id, other_id, terms, stakes, secret, game_id)


async def throw(
    tx: Transaction, player_id: int, game_id: int, number: int | None
) -> tuple[QuickGame, bool]:
    """Throw `number`, or at random. The first other person to throw joins an open game.

    Returns the game, and True if the player had already thrown. Their first throw stands.
    """
    game = await _load(tx, game_id)
    is_caller = player_id == game.caller_id
    if not is_caller and game.other_id not in (None, player_id):
        raise UserError("Both seats in this game are taken. Start your own with `/quick digits`.")
    if game.caller_throw if is_caller else game.other_throw:
        return game, True
    number = number or tx.roll(digits.RING)
    if not is_caller:
        after = replace(game, other_id=player_id, other_throw=number)
    elif game.other_id == THE_BOT:
        after = replace(game, caller_throw=number, other_throw=tx.roll(digits.RING))
    else:
        after = replace(game, caller_throw=number)
    return await _save(tx, game, after), False


async def start_test(
    tx: Transaction,
    caller_id: int,
    player_id: int | None,
    terms: wid.Terms,
    items: int,
    reason: str,
    secret: bool,
) -> QuickGame:
    """Ask a player to roll or, if there is none, roll for the caller now."""
    reason = text.within(text.NOTE_LIMIT, "The reason", reason)
    stored = {"test": vars(terms), "items": items}
    game = QuickGame(caller_id, player_id or caller_id, stored, reason)
    if player_id:
        return await _add(tx, game)
    if secret:
        return await _add(tx, replace(_rolled(tx, game), secrecy=Secrecy.SECRET))
    return _rolled(tx, game)  # not stored, since the first answer is already the result


async def roll(tx: Transaction, player_id: int, game_id: int) -> QuickGame:
    """Answer a call. If it already has dice, either of its people gets those."""
    game = await _load(tx, game_id)
    if game.finished and player_id in game.people:
        return game
    if player_id != game.other_id:
        raise UserError(
            "This roll is for {player}. Make your own with `/quick wid`.",
            player=Mention(game.other_id),
        )
    return await _save(tx, game, _rolled(tx, game))


async def peek(tx: Transaction, user_id: int, game_id: int) -> QuickGame:
    """A secret roll or throw, for its player."""
    game = await _load(tx, game_id)
    if user_id != game.caller_id:
        raise UserError(
            "Only {player} can peek at this or reveal it.", player=Mention.of(game.caller_id)
        )
    return game


async def reveal(tx: Transaction, user_id: int, game_id: int) -> QuickGame:
    game = await peek(tx, user_id, game_id)
    if not game.is_secret:  # an earlier Reveal did not reach the card
        return game
    return await _save(tx, game, replace(game, secrecy=Secrecy.REVEALED))


async def cancel(tx: Transaction, user_id: int, game_id: int) -> QuickGame:
    """Delete a game, unless it is finished: a result stands though its card never showed it."""
    game = await _load(tx, game_id)
    if user_id not in game.people:
        raise UserError("Only the people in this game can cancel it.")
    if not game.finished:
        await delete(tx, game_id)
    return game


async def delete(tx: Transaction, game_id: int) -> None:
    await tx.db.write("DELETE FROM quick_games WHERE id = ?", game_id)
    await timers.stop(tx, game_id)


async def _add(tx: Transaction, game: QuickGame) -> QuickGame:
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


async def _load(tx: Transaction, game_id: int) -> QuickGame:
    row = await tx.db.one(f"SELECT {_COLUMNS.selected()} FROM quick_games WHERE id = ?", game_id)
    if row is None:
        raise UserError(
            "This quick game is over: it was finished, cancelled or deleted, "
            "or is more than {days} days old. Start another with `/quick`.",
            days=LIFETIME // DAY,
        )
    return _COLUMNS.read(row)


async def _save(tx: Transaction, before: QuickGame, after: QuickGame) -> QuickGame:
    if after.previous_id and after.finished and not before.finished:
        await tx.db.insert("continued_quick_games", {"id": after.previous_id})
    await tx.db.update("quick_games", before.id, **_COLUMNS.changes(before, after))
    return after


def _rolled(tx: Transaction, game: QuickGame) -> QuickGame:
    size = wid.pool_size(assisted=game.test_terms.assisted)
    return replace(game, dice=tuple(tx.roll(wid.SIDES) for _ in range(size)))
