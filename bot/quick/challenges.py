"""A quick DIGITS challenge, between its caller and one other."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from bot.core import text
from bot.core.errors import UserError
from bot.core.transaction import Transaction
from bot.quick import games
from bot.quick.games import THE_BOT, QuickGame, Secrecy
from bot.rules import digits
from bot.rules.digits import Throws


@dataclass(frozen=True)
class Terms:
    rating: int
    caller_defends: bool

    @classmethod
    def of(cls, game: QuickGame) -> Self:
        return cls(**game.terms)


class Side(NamedTuple):
    player_id: int | None  # None until an opponent joins
    throw: int | None


@dataclass(frozen=True)
class Thrown:
    game: QuickGame
    throw: int
    repeated: bool


def sides_of(game: QuickGame) -> tuple[Side, Side]:
    """The attacker, then the defender."""
    caller, other = Side(game.caller_id, game.caller_throw), Side(game.other_id, game.other_throw)
    return (other, caller) if Terms.of(game).caller_defends else (caller, other)


def exchange_of(game: QuickGame) -> Throws:
    """The two throws of a finished game."""
    attacker, defender = sides_of(game)
    assert attacker.throw is not None
    assert defender.throw is not None
    return Throws(Terms.of(game).rating, attacker.throw, defender.throw)


async def start(
    tx: Transaction,
    caller_id: int,
    other_id: int | None,
    terms: Terms,
    stakes: str,
    previous_id: int | None = None,
    secret: bool = False,
) -> QuickGame:
    """`other_id` is a person, `THE_BOT`, or None to let anyone join."""
    if other_id == caller_id:
        raise UserError("You can't play both sides. Choose another `opponent`, or leave it out.")
    if secret and other_id != THE_BOT:
        raise UserError("A secret throw is against the bot. Leave out `opponent` or `secret`.")
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    secrecy = Secrecy.SECRET if secret else Secrecy.NONE
    game = QuickGame(
        caller_id, other_id, vars(terms), stakes, previous_id=previous_id, secrecy=secrecy
    )
    return await games.add(tx, game)


async def again(
    tx: Transaction,
    caller_id: int,
    game_id: int,
    sides: tuple[int, int],
    rating: int,
    stakes: str,
    secret: bool,
) -> QuickGame:
    """Start a finished game afresh, from what its card says. `sides` has the attacker first."""
    if caller_id not in sides:
        raise UserError(
            "Only its players can play this again. Start your own with `/quick digits`."
        )
    if await games.has_next(tx, game_id):
        raise UserError(
            "This has already gone on, on a newer card. "
            "If you can't find that, start afresh with `/quick digits`."
        )
    await games.delete(tx, game_id)  # a crash may have kept it, though its card has the result
    defends = caller_id == sides[1]
    other_id = sides[0] if defends else sides[1]
    return await start(tx, caller_id, other_id, Terms(rating, defends), stakes, game_id, secret)


async def throw(tx: Transaction, player_id: int, game_id: int, number: int | None) -> Thrown:
    """Throw `number`, or at random. The first other person to throw joins an open game."""
    game = await games.clicked(tx, game_id)
    is_caller = player_id == game.caller_id
    if not is_caller and game.other_id not in (None, player_id):
        raise UserError("Both seats in this game are taken. Start your own with `/quick digits`.")
    if earlier := game.caller_throw if is_caller else game.other_throw:
        return Thrown(game, earlier, repeated=True)
    number = number or tx.roll(digits.RING)
    if not is_caller:
        after = replace(game, other_id=player_id, other_throw=number)
    elif game.other_id == THE_BOT:
        after = replace(game, caller_throw=number, other_throw=tx.roll(digits.RING))
    else:
        after = replace(game, caller_throw=number)
    return Thrown(await games.save(tx, game, after), number, repeated=False)
