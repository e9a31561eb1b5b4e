"""The ways that an offer ends unused, with nobody withdrawing it."""

from typing import assert_never

from bot.game import events, outbox, prompts
from bot.game.games import game as games
from bot.game.outbox import About
from bot.game.owed import Kind
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid.offers.stored import (
    OfferStatus,
    close,
    select,
)
from bot.game.wid.offers.withdrawing import Withdrawal, await_helper


async def lapse_with(turn: Turn, call: Prompt) -> None:
    await _lapse(turn, "call_id = ?", call.id)


async def lapse_for(turn: Turn, call: Prompt, player_id: int | None) -> None:
    """For a player who is not going to roll in a call."""
    await _lapse(turn, "call_id = ? AND +player_id = ?", call.id, player_id)


async def lapse_in(turn: Turn, game_id: int, user_id: int | None = None) -> None:
    """All of a game's offers, or those to and from one person."""
    where = "game_id = ?1 AND (?2 IS NULL OR ?2 IN (+player_id, +helper_id))"
    await _lapse(turn, where, game_id, user_id)


async def expire(turn: Turn, offer_id: int) -> None:
    await _lapse(turn, "id = ?", offer_id)


async def lapse_from(turn: Turn, character_id: int, *others: int) -> None:
    """A character who is deleted or handed over is no longer the helper's to spend."""
    await _lapse(turn, "character_id IN ?", [character_id, *others])


async def lapse_involving(turn: Turn, user_id: int) -> None:
    await _lapse(turn, "(player_id = ?1 OR helper_id = ?1)", user_id)


async def _lapse(turn: Turn, where: str, *values: object) -> None:
    for made in await select(turn, f"{where} AND status = 'open'", *values):
        await close(turn, made, OfferStatus.LAPSED)
        if made.call_number and await await_helper(turn, made):
            facts = Withdrawal(
                by_id=None,
                player_id=made.player_id,
                helper_id=made.helper_id,
                awaited_in=made.call_number,
            )
            call = About(made.call_id or made.id, made.guild_id, made.channel_id)
            outbox.reply(turn, Kind.WITHDRAWAL, call, facts, pings=[made.helper_id])


async def on(turn: Turn, event: events.Event) -> None:
    """The life cycle of offers."""
    match event:
        case events.GameEnded(game_id):
            await lapse_in(turn, game_id)
        case events.PlayerLeft(game_id, player_id):
            await lapse_in(turn, game_id, player_id)
        case events.PlayerExcused(call_id, player_id):
            if call := await prompts.by_id(turn, call_id):
                await lapse_for(turn, call, player_id)
        case events.PlayerForgotten(player_id):
            await lapse_involving(turn, player_id)
        case events.SheetsDeleted(ids) | events.SheetsHandedOver(ids):
            await lapse_from(turn, *ids)
        case events.PauseChanged(game_id) | events.PlaceMoved(game_id=game_id):
            game = await games.by_id(turn, game_id)
            made = await select(turn, "game_id = ? AND status = 'open'", game_id)
            turn.touched(*(it.id for it in made if it.paused != game.is_paused_in(it.home_id)))
        case events.PlaceLost(guild_id, place_id):
            await _lapse(turn, "guild_id = ? AND ? IN (channel_id, home_id)", guild_id, place_id)
        case events.SheetsReturned() | events.CountersChanged():
            pass  # one that has lapsed stays so, and none names a counter
        case _:
            assert_never(event)
