"""An offer to assist. It costs the helper nothing until a roll uses it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NotRequired, TypedDict

from bot.db.columns import Columns
from bot.game import calling, names, outbox, permissions, prompts, scopes, stalls, timers
from bot.game.characters import roster
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.refusal import Mention, Refusal
from bot.game.spans import DAY, HOUR
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn, new_id

LIFETIME = 30 * DAY


class OfferStatus(StrEnum):
    OPEN = "open"
    USED = "used"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"


@dataclass(frozen=True, kw_only=True)
class Offer:
    id: int
    guild_id: int
    channel_id: int
    player_id: int
    helper_id: int
    character_id: int | None
    helper_name: str
    call_id: int | None
    call_number: int | None
    status: OfferStatus = OfferStatus.OPEN
    game_id: int = 0
    home_id: int = 0
    private: bool = False
    pinged_at: int | None = None  # when it last alerted its player


class Withdrawal(TypedDict):
    by_id: int
    player_id: int
    helper_id: int
    awaited_in: NotRequired[int]  # the call that now waits for the helper again


class AssistWhom(Refusal):
    """Several of those called could use the help."""

    def __init__(self, seats: list[Seat]) -> None:
        super().__init__("Whom will you assist? You take 1 strain when they roll.")
        self.seats = seats


class WhichCall(Refusal):
    """Asks which call a test or an offer is for. `character_id` is one that was named."""

    def __init__(self, calls: list[Prompt], character_id: int | None = None) -> None:
        super().__init__("More than one call is open here. Which is this for?")
        self.calls, self.character_id = calls, character_id


_COLUMNS = Columns("offers", Offer, types={"status": OfferStatus})


async def select(turn: Turn, where: str, *values: object) -> list[Offer]:
    rows = await turn.db.all(f"SELECT {_COLUMNS.selected()} FROM offers WHERE {where}", *values)
    return [_COLUMNS.read(row) for row in rows]


async def by_id(turn: Turn, offer_id: int | None) -> Offer | None:
    return next(iter(await select(turn, "id = ?", offer_id)), None)


async def waiting_for(
    turn: Turn, player_id: int | None, channel_id: int, call: Prompt | None
) -> Offer | None:
    """The offer that this player's roll here would use."""
    found = await select(
        turn,
        """player_id = ? AND status = 'open' AND channel_id = ?
           AND (+call_id IS NULL OR +call_id = ?) ORDER BY call_id IS NULL""",
        player_id,
        channel_id,
        call.id if call else None,
    )
    return next(iter(found), None)


async def offer(turn: Turn, actor: Actor, player_id: int, name: str | None) -> None:
    """Offer help with the call that awaits the player here, or else their next test here."""
    calls = await prompts.calls_on(turn, player_id, actor.channel_id)
    if len(calls) > 1 and player_id != actor.id:
        raise WhichCall(calls, (await roster.own(turn, actor, name)).id if name else None)
    await _make(turn, actor, player_id, name, next(iter(calls), None))


async def offer_as_answered(
    turn: Turn, actor: Actor, player_id: int, *, named_id: int, call_id: int, chosen_id: int
) -> None:
    """Go on with `offer`, given the answers to its questions. Each is 0 if it was not asked."""
    named = await roster.by_id(turn, named_id) if named_id else None
    if named_id and named is None:
        raise Refusal("That character has been deleted. Use `/wid assist` again.")
    name = named.name if named else None
    if call_id:
        await offer_on_call(turn, actor, call_id, player_id, name=name, chosen_id=chosen_id)
        return
    if chosen_id:
        await roster.answer(turn, actor, chosen_id)
    await offer(turn, actor, player_id, name)


async def offer_on_call(
    turn: Turn,
    actor: Actor,
    call_id: int,
    player_id: int | None,
    *,
    name: str | None = None,
    chosen_id: int | None = None,
) -> None:
    """Without a player, this helps the only one who can be helped, or asks whom."""
    call = await prompts.clicked(turn, call_id, actor.guild_id)
    call.require_open()
    actor = call.acted_on_by(actor)
    others = [seat for seat in call.awaited if seat.player_id != actor.id]
    if player_id is None:
        others = await _whom(turn, actor, call, others)
    chosen = next((seat for seat in others if player_id in (None, seat.player_id)), None)
    if chosen is None or chosen.player_id is None:
        why = (
            "They have already answered"
            if player_id
            else "You can't assist yourself, and nobody else is left"
        )
        raise Refusal(f"{why} in #{call.number}. `/wid assist` offers help with a later test.")
    if chosen_id:
        await roster.answer(turn, actor, chosen_id)
    await _make(turn, actor, chosen.player_id, name, call)


async def _whom(turn: Turn, actor: Actor, call: Prompt, others: list[Seat]) -> list[Seat]:
    """Those whom a tap on Assist could mean. A second tap may be a slip, so it always asks."""
    with suppress(roster.WhichCharacter):  # that question comes last, and any refusal first
        await roster.own(turn, actor, None)
    made = [await waiting_for(turn, seat.player_id, call.channel_id, call) for seat in others]
    unhelped = [seat for seat, offered in zip(others, made, strict=True) if not offered]
    is_helping = any(each.helper_id == actor.id for each in made if each)
    if len(unhelped) > 1 or (unhelped and is_helping):
        raise AssistWhom(unhelped)
    return unhelped or others


async def _make(
    turn: Turn, actor: Actor, player_id: int, name: str | None, call: Prompt | None
) -> None:
    if player_id == actor.id:
        raise Refusal("You can't assist yourself. Choose another player, or ask one to assist you.")
    if first := await waiting_for(turn, player_id, actor.channel_id, call):
        raise Refusal(
            "{name} is already helping {player}, and a test has only one helper. "
            "Either of them can Withdraw that offer.",
            name=first.helper_name,
            player=Mention(player_id),
        )
    actor = call.acted_on_by(actor) if call else actor
    helper = await roster.own(turn, actor, name)
    await roster.require_in_game(turn, actor, helper, named=name is not None)
    may_ping = await _may_ping(turn, actor, player_id)
    made = Offer(
        id=new_id(),
        guild_id=actor.guild_id,
        channel_id=actor.channel_id,
        player_id=player_id,
        helper_id=actor.id,
        character_id=helper.id,
        helper_name=helper.name,
        call_id=call.id if call else None,
        call_number=call.number if call else None,
        game_id=(await roster.game_at(turn, actor)).id,
        home_id=actor.home_id,
        private=actor.private,
        pinged_at=turn.now if may_ping else None,
    )
    await turn.db.insert("offers", _COLUMNS.row(made))
    # Closing an offer leaves this timer to find nothing to do, which saves the roll a statement.
    await timers.start(turn, Timer(made.id, Chore.LAPSE_OFFER, turn.now + LIFETIME))
    await names.note(turn, actor)
    outbox.post_card(turn, Kind.OFFER, made, pings=[player_id] if may_ping else [], state=made)
    if call and call.terms["attribute"] is None:
        await _count_as_answer(turn, call, actor.id)


async def _may_ping(turn: Turn, helper: Actor, player_id: int) -> bool:
    """One helper's offers alert a player at most once an hour."""
    where = "helper_id = ? AND +player_id = ? AND pinged_at > ?"
    if await select(turn, where, helper.id, player_id, turn.now - HOUR):
        return False
    return player_id not in await calling.tired_of(turn, helper)


async def _count_as_answer(turn: Turn, call: Prompt, helper_id: int) -> None:
    """Where each chooses how to act, helping is a way to act. The one helped is still awaited."""
    if (seat := call.seat_of(helper_id)) and seat.may_answer:
        seats = [replace(seat, state=SeatState.ASSISTED)]
        await stalls.wait_on(turn, await prompts.reseat(turn, call, seats))


async def _await_helper(turn: Turn, withdrawn: Offer) -> bool:
    """Wait again for a helper whose answer was this offer. Returns whether it was."""
    call = await prompts.by_id(turn, withdrawn.call_id)
    seat = call.seat_of(withdrawn.helper_id) if call and call.is_open else None
    others = "call_id = ? AND +helper_id = ? AND +status IN ('open', 'used')"
    if call is None or seat is None or seat.state is not SeatState.ASSISTED:
        return False
    if await select(turn, others, call.id, withdrawn.helper_id):
        return False
    seats = [replace(seat, state=SeatState.AWAITED)]
    await stalls.wait_on(turn, await prompts.reseat(turn, call, seats))
    return True


async def withdraw(turn: Turn, actor: Actor, offer_id: int) -> None:
    made = await by_id(turn, offer_id)
    if made is None or made.guild_id != actor.guild_id or made.status is not OfferStatus.OPEN:
        raise Refusal("That offer is no longer open. `/wid assist` makes a new one.")
    scope = await scopes.of(turn, actor)
    if actor.id not in (made.player_id, made.helper_id) and not permissions.is_gm_of(scope, made):
        raise Refusal("Only a GM, the helper or the roller can withdraw this. Ask one of them.")
    await close(turn, made, OfferStatus.WITHDRAWN)
    must_answer = await _await_helper(turn, made)
    told = [made.helper_id]
    if actor.id == made.helper_id and await _may_ping(turn, actor, made.player_id):
        await turn.db.update("offers", made.id, pinged_at=turn.now)
        told = [made.player_id]
    facts = Withdrawal(by_id=actor.id, player_id=made.player_id, helper_id=made.helper_id)
    if must_answer and made.call_number:
        facts["awaited_in"] = made.call_number
    outbox.reply(turn, Kind.WITHDRAWAL, made, facts, pings=told)


async def close(turn: Turn, made: Offer, status: OfferStatus) -> None:
    await turn.db.update("offers", made.id, status=status)
    await outbox.refresh(turn, made.id)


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
    ids = json.dumps([character_id, *others])
    await _lapse(turn, "character_id IN (SELECT value FROM json_each(?))", ids)


async def lapse_involving(turn: Turn, user_id: int) -> None:
    await _lapse(turn, "(player_id = ?1 OR helper_id = ?1)", user_id)


async def _lapse(turn: Turn, where: str, *values: object) -> None:
    for made in await select(turn, f"{where} AND status = 'open'", *values):
        await close(turn, made, OfferStatus.LAPSED)
