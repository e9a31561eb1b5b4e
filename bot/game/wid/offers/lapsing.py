"""The ways that an offer ends unused, with nobody withdrawing it."""

from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid.offers.stored import (
    OfferStatus,
    close,
    select,
)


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
    ids = [character_id, *others]
    await _lapse(turn, "character_id IN ?", ids)


async def lapse_involving(turn: Turn, user_id: int) -> None:
    await _lapse(turn, "(player_id = ?1 OR helper_id = ?1)", user_id)


async def _lapse(turn: Turn, where: str, *values: object) -> None:
    for made in await select(turn, f"{where} AND status = 'open'", *values):
        await close(turn, made, OfferStatus.LAPSED)
