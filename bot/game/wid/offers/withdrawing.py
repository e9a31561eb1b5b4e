"""Taking back an offer before it is used."""

from dataclasses import replace
from typing import NotRequired, TypedDict

from bot.game import outbox, permissions, prompts, scopes, stalls
from bot.game.owed import Kind
from bot.game.prompts import SeatState
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn
from bot.game.wid.offers.stored import (
    Offer,
    OfferStatus,
    by_id,
    close,
    is_helping,
    may_ping,
)


class Withdrawal(TypedDict):
    by_id: int | None  # None if it lapsed
    player_id: int
    helper_id: int
    awaited_in: NotRequired[int]  # the call that now waits for the helper again


async def withdraw(turn: Turn, actor: Actor, offer_id: int) -> Offer:
    made = await by_id(turn, offer_id)
    if made is None or made.guild_id != actor.guild_id or made.status is not OfferStatus.OPEN:
        raise Refusal("That offer is no longer open. `/wid assist` makes a new one.")
    scope = await scopes.of(turn, actor)
    if actor.id not in (made.player_id, made.helper_id) and not permissions.is_gm_of(scope, made):
        raise permissions.only_a_gm(scope, "Only a GM, the helper or the roller can withdraw this.")
    await close(turn, made, OfferStatus.WITHDRAWN)
    must_answer = await await_helper(turn, made)
    told = [made.helper_id]
    if actor.id == made.helper_id and await may_ping(turn, actor, made.player_id):
        await turn.db.update("offers", made.id, pinged_at=turn.now)
        told = [made.player_id]
    facts = Withdrawal(by_id=actor.id, player_id=made.player_id, helper_id=made.helper_id)
    if must_answer and made.call_number:
        facts["awaited_in"] = made.call_number
    call = await prompts.by_id(turn, made.call_id)
    if not (call and call.quiet):
        outbox.reply(turn, Kind.WITHDRAWAL, made, facts, pings=told)
    elif must_answer and actor.id != made.helper_id:  # otherwise its card says all that is needed
        outbox.reply(turn, Kind.WITHDRAWAL, call, facts, pings=told)
    return replace(made, status=OfferStatus.WITHDRAWN)


async def await_helper(turn: Turn, withdrawn: Offer) -> bool:
    """Wait again for a helper whose answer was this offer. Returns whether it was."""
    call = await prompts.by_id(turn, withdrawn.call_id)
    seat = call.seat_of(withdrawn.helper_id) if call and call.is_open else None
    if call is None or seat is None or seat.state is not SeatState.ASSISTED:
        return False
    turn.touched(call.id)
    if await is_helping(turn, call, withdrawn.helper_id):
        return False
    seats = [replace(seat, state=SeatState.AWAITED)]
    await stalls.wait_on(turn, await prompts.reseat(turn, call, seats))
    return True
