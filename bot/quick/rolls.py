"""A quick test of We're in Danger, rolled at once or by the player who was asked."""

from dataclasses import replace

from bot.core import text
from bot.core.errors import Mention, UserError
from bot.core.transaction import Transaction
from bot.quick import games
from bot.quick.games import QuickGame, Secrecy
from bot.rules import wid
from bot.rules.wid import Score, Terms


def terms_of(game: QuickGame) -> Terms:
    return Terms(**game.terms["test"])


def items_of(game: QuickGame) -> int:
    return int(game.terms["items"])


def score_of(game: QuickGame) -> Score:
    return wid.place_items(terms_of(game), game.dice, items_of(game))


async def roll_now(
    tx: Transaction, player_id: int, terms: Terms, items: int, reason: str
) -> QuickGame:
    """Roll for oneself. Nothing is stored, since the first answer is already the result."""
    return _rolled(tx, _asked(player_id, player_id, terms, items, reason))


async def roll_in_secret(
    tx: Transaction, player_id: int, terms: Terms, items: int, reason: str
) -> QuickGame:
    """Roll for oneself, and keep the dice until they are revealed."""
    game = await roll_now(tx, player_id, terms, items, reason)
    return await games.add(tx, replace(game, secrecy=Secrecy.SECRET))


async def call(
    tx: Transaction, caller_id: int, player_id: int, terms: Terms, items: int, reason: str
) -> QuickGame:
    return await games.add(tx, _asked(caller_id, player_id, terms, items, reason))


async def roll(tx: Transaction, player_id: int, game_id: int) -> QuickGame:
    """Answer a call. If it already has dice, either of its people gets those."""
    game = await games.clicked(tx, game_id)
    if game.finished and player_id in game.people:
        return game
    if player_id != game.other_id:
        raise UserError(
            "This roll is for {player}. Make your own with `/quick wid`.",
            player=Mention(game.other_id),
        )
    return await games.save(tx, game, _rolled(tx, game))


def _asked(caller_id: int, player_id: int, terms: Terms, items: int, reason: str) -> QuickGame:
    reason = text.within(text.NOTE_LIMIT, "The reason", reason)
    return QuickGame(caller_id, player_id, {"test": vars(terms), "items": items}, reason)


def _rolled(tx: Transaction, game: QuickGame) -> QuickGame:
    size = wid.pool_size(assisted=terms_of(game).assisted)
    return replace(game, dice=tuple(tx.roll(wid.SIDES) for _ in range(size)))
