"""Posts and redraws a quick game's card. Only answers can do that, so the outbox is not used."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from weakref import WeakValueDictionary

from bot.core.errors import UserError
from bot.delivery import answers
from bot.delivery.answers import Outcome
from bot.delivery.message import Message
from bot.i18n import N_, tr
from bot.quick import games
from bot.quick.games import QuickGame
from cogs.quick import cards
from cogs.ui.base import Interaction
from cogs.ui.places import lacks_bot
from cogs.ui.words import lines

log = logging.getLogger(__name__)


_TAP_AGAIN = N_(
    "I couldn't put this on the card, but it stands. Tap the card again to show everyone."
)
_TAP_AGAIN_TO_SEE = N_(
    "I couldn't mark the card, but your throw stands. Tap the card again to see the result."
)

_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


def one_tap_at_a_time(game_id: int) -> asyncio.Lock:
    """Hold this from a tap's action to its answer, or an older drawing could cover the result."""
    return _locks.setdefault(game_id, asyncio.Lock())


def require_audience(interaction: Interaction) -> None:
    """Refuse where Discord would make a new card private: in a server that lacks the app."""
    is_external = lacks_bot(interaction) and not interaction.is_guild_integration()
    if is_external and not interaction.permissions.use_external_apps:
        raise UserError(
            "Only you would see the card, because you lack **Use External Apps** here. "
            "Ask an admin to allow that, or play in a group DM."
        )


async def post(interaction: Interaction, game: QuickGame) -> None:
    """Post a new game's card, or delete the game if Discord refused the card.

    A secret result is shown to its player only if the card surely arrived. Otherwise they can Peek.
    """
    outcome = await answers.post_or_explain(
        interaction, cards.card(game), _others(interaction, game)
    )
    if outcome is Outcome.REFUSED:
        await _delete(interaction, game)
    elif outcome is Outcome.ARRIVED and game.is_secret and game.finished:
        await answers.ephemeral(interaction, cards.peek(game))


async def redraw(
    interaction: Interaction, game: QuickGame, card: Callable[[QuickGame], Message] = cards.card
) -> bool:
    """Redraw the card, without its stakes if AutoMod refuses them. True if that worked."""
    if await answers.redraw(interaction, card(game)):
        return True
    if game.note and answers.was_blocked(interaction):
        return await answers.redraw(interaction, card(replace(game, note="")))
    return False


async def finish(interaction: Interaction, game: QuickGame) -> None:
    """Put the result on the card, alert the other player, and delete the game.

    If the card cannot be redrawn the game is kept, and its players' next tap comes here again.
    A secret game is kept too, and its player is told the result once the card says there is one.
    """
    is_shown = await redraw(interaction, game)
    if game.is_secret:
        told = cards.peek(game) if is_shown else tr(_TAP_AGAIN_TO_SEE)
        await answers.ephemeral(interaction, told)
        return
    if not is_shown:
        await answers.ephemeral(interaction, lines(cards.outcome(game), tr(_TAP_AGAIN)))
        return
    if others := _others(interaction, game):
        await answers.attempt(answers.post(interaction, Message(cards.outcome(game)), others))
    await _delete(interaction, game)


async def _delete(interaction: Interaction, game: QuickGame) -> None:
    try:
        await interaction.client.responder.play(lambda tx: games.delete(tx, game.id))
    except sqlite3.Error as error:  # the players have their answer, so no apology is due
        log.warning("A quick game that is over is kept until it expires (%s)", error)


def _others(interaction: Interaction, game: QuickGame) -> list[int]:
    return [each for each in game.people if each != interaction.user.id]
