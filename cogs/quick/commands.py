"""/quick and its buttons. Its cards are posted and redrawn only by answers, never by the outbox."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

import discord
from discord import app_commands
from discord.app_commands import Range

from bot import quick
from bot.core.errors import Mention, UserError
from bot.core.transaction import Transaction
from bot.delivery import answers
from bot.delivery.answers import Outcome
from bot.delivery.message import Message
from bot.i18n import N_, tr
from bot.quick import THE_BOT, QuickGame
from bot.rules.wid import Terms
from cogs.digits.commands import RATINGS
from cogs.quick import cards
from cogs.ui.acting import act_anywhere
from cogs.ui.base import Click, Interaction, TableCog
from cogs.ui.people import person_of
from cogs.ui.places import lacks_bot
from cogs.ui.routes import Route
from cogs.ui.words import lines
from cogs.wid.commands import HARMLESS, HITS_NEEDED, REASON

log = logging.getLogger(__name__)

_TAP_AGAIN = N_(
    "I couldn't put this on the card, but it stands. Tap the card again to show everyone."
)
_TAP_AGAIN_TO_SEE = N_(
    "I couldn't mark the card, but your throw stands. Tap the card again to see the result."
)

# A game's lock is held from a tap's action to its answer, or an older card could cover the result.
_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


class Quick(TableCog):
    # `bot.registration` narrows these for an application that has no user install.
    group = app_commands.Group(
        name="quick",
        description="Either game with no sheet, even in a group DM",
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=True
        ),
    )

    @group.command(description="A DIGITS challenge that needs no set-up. The others only tap")
    @app_commands.describe(
        rating="A higher rating is easier for the attacker",
        opponent="Who plays against you. By default, the first other person to throw",
        defend="You defend, and they attack",
        stakes="What is at stake",
        secret="Throw against the bot, and keep the result to yourself until you reveal it",
    )
    @app_commands.choices(rating=RATINGS)
    async def digits(
        self,
        interaction: Interaction,
        rating: int,
        opponent: discord.User | None = None,
        defend: bool = False,
        stakes: str = "",
        secret: bool = False,
    ) -> None:
        _require_audience(interaction)
        other_id = THE_BOT if secret and not opponent else _opponent_id(interaction, opponent)
        terms = {"rating": rating, "caller_defends": defend}
        start = act_anywhere(interaction, quick.start_challenge, other_id, terms, stakes, secret)
        await _post(interaction, await start.run())

    @group.command(description="A We're in Danger test that needs no sheet, and keeps no strain")
    @app_commands.describe(
        rank="The attribute's rank: 1 is the best, and fumbles least",
        player="Who is to roll. Leave this out to roll now yourself",
        hits_needed=HITS_NEEDED,
        expertise="Expertise applies, and adds a hit",
        item_count="How many items help: each raises a die by 1",
        assisted="Someone helps: a fifth die, and 4s are hits",
        harmless=HARMLESS,
        reason=REASON,
        secret="Roll now, and keep the result to yourself until you reveal it",
    )
    async def wid(
        self,
        interaction: Interaction,
        rank: Range[int, 1, 3],
        player: discord.User | None = None,
        hits_needed: Range[int, 1, 6] = 1,
        expertise: bool = False,
        item_count: Range[int, 0, 2] = 0,
        assisted: bool = False,
        harmless: bool = False,
        reason: str = "",
        secret: bool = False,
    ) -> None:
        _require_audience(interaction)
        if secret and player and player != interaction.user:
            raise UserError("A secret roll is yours alone. Leave out `player` or `secret`.")
        player_id = _player_id(interaction, player) if player and not secret else None
        test = Terms(rank, hits_needed, assisted, expertise, harmless), item_count, reason
        start = act_anywhere(interaction, quick.start_test, player_id, *test, secret)
        await _post(interaction, await start.run())


def _opponent_id(interaction: Interaction, opponent: discord.User | None) -> int | None:
    if opponent is None:
        return THE_BOT if interaction.context.dm_channel else None
    return THE_BOT if opponent == interaction.client.user else _player_id(interaction, opponent)


def _player_id(interaction: Interaction, user: discord.User) -> int:
    """Refuses a bot, and anyone who is known to be unable to see the card."""
    if interaction.guild_id or user.bot:
        return person_of(user).id
    if interaction.context.dm_channel and user != interaction.user:
        raise UserError(
            "{player} can't see this DM. Use `/quick` in a chat that you are both in.",
            player=Mention.of(user.id),
        )
    return user.id


async def _throw(interaction: Interaction, game_id: int, number: int) -> None:
    async with _locks.setdefault(game_id, asyncio.Lock()):
        game, repeated = await act_anywhere(interaction, quick.throw, game_id, number or None).run()
        await (_finish if game.finished else _redraw)(interaction, game)
    if repeated or not game.finished:
        told = cards.confirmation(game, interaction.user.id, repeated=repeated)
        await answers.ephemeral(interaction, told)


async def _again(
    interaction: Interaction,
    game_id: int,
    rating: int,
    attacker_id: int,
    defender_id: int,
    secret: int = 0,
) -> None:
    """The game has been deleted, so all that is known of it is on the card."""
    _require_audience(interaction)
    sides, stakes = (attacker_id, defender_id), cards.stakes_on(interaction.message)
    start = act_anywhere(interaction, quick.again, game_id, sides, rating, stakes, bool(secret))
    await _post(interaction, await start.run())


async def _peek(interaction: Interaction, game_id: int) -> None:
    game = await act_anywhere(interaction, quick.peek, game_id).run()
    await answers.ephemeral(interaction, cards.peek(game))


async def _end(
    action: Callable[[Transaction, int, int], Awaitable[QuickGame]],
    interaction: Interaction,
    game_id: int,
) -> None:
    """Roll, Reveal or Cancel. Only Cancel can leave a game without a result."""
    async with _locks.setdefault(game_id, asyncio.Lock()):
        game = await act_anywhere(interaction, action, game_id).run()
        if game.finished:
            await _finish(interaction, game)
        elif not await _redraw(interaction, game, cards.cancelled):
            unmarked = tr("It's cancelled, but I couldn't mark the card.")
            await answers.ephemeral(interaction, unmarked)


def _require_audience(interaction: Interaction) -> None:
    """Refuse where Discord would make a new card private: in a server that lacks the app."""
    is_external = lacks_bot(interaction) and not interaction.is_guild_integration()
    if is_external and not interaction.permissions.use_external_apps:
        raise UserError(
            "Only you would see the card, because you lack **Use External Apps** here. "
            "Ask an admin to allow that, or play in a group DM."
        )


async def _post(interaction: Interaction, game: QuickGame) -> None:
    """Post a new game's card, or delete the game if Discord refused the card.

    A secret result is shown to its player only if the card surely arrived. Otherwise they can Peek.
    """
    others = _others(interaction, game)
    outcome = await answers.post_or_explain(interaction, cards.card(game), others)
    if outcome is Outcome.REFUSED:
        await _delete(interaction, game)
    elif outcome is Outcome.ARRIVED and game.is_secret and game.finished:
        await answers.ephemeral(interaction, cards.peek(game))


async def _redraw(
    interaction: Interaction, game: QuickGame, card: Callable[[QuickGame], Message] = cards.card
) -> bool:
    """Redraw the card, without its stakes if AutoMod refuses them. True if that worked."""
    if await answers.redraw(interaction, card(game)):
        return True
    if game.note and answers.was_blocked(interaction):
        return await answers.redraw(interaction, card(replace(game, note="")))
    return False


async def _finish(interaction: Interaction, game: QuickGame) -> None:
    """Put the result on the card, alert the other player, and delete the game.

    If the card cannot be redrawn the game is kept, and its players' next tap comes here again.
    A secret game is kept too, and its player is told the result once the card says there is one.
    """
    is_shown = await _redraw(interaction, game)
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
        await interaction.client.responder.play(lambda tx: quick.delete(tx, game.id))
    except sqlite3.Error as error:  # the players have their answer, so no apology is due
        log.warning("A quick game that is over is kept until it expires (%s)", error)


def _others(interaction: Interaction, game: QuickGame) -> list[int]:
    return [each for each in game.people if each != interaction.user.id]


CLICKS: dict[Route, Click] = {
    Route.QUICK_THROW: _throw,
    Route.QUICK_AGAIN: _again,
    Route.QUICK_CANCEL: partial(_end, quick.cancel),
    Route.QUICK_ROLL: partial(_end, quick.roll),
    Route.QUICK_CANCEL_ROLL: partial(_end, quick.cancel),
    Route.QUICK_PEEK: _peek,
    Route.QUICK_REVEAL: partial(_end, quick.reveal),
}
