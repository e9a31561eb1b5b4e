"""An offer to assist. It costs the helper nothing until a roll uses it."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict

from bot.db.columns import Columns
from bot.game import calling, outbox, prompts
from bot.game.characters import roster
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Turn, new_id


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


class Withdrawal(TypedDict):
    by_id: int
    player_id: int
    helper_id: int


class AssistWhom(Refusal):
    """Several of those called could use the help."""

    def __init__(self, seats: list[Seat]) -> None:
        super().__init__("Whom will you assist? You take 1 strain when they roll.")
        self.seats = seats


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
    """Offer help with a call that awaits the player here, or else their next test here."""
    calls = await prompts.calls_on(turn, player_id, actor.channel_id)
    await _make(turn, actor, player_id, name, next(iter(calls), None))


async def offer_on_call(turn: Turn, actor: Actor, call_id: int, player_id: int | None) -> None:
    """Without a player, this helps the only one who can be helped, or asks whom."""
    call = await prompts.clicked(turn, call_id, actor.guild_id)
    call.require_open()
    others = [seat for seat in call.awaited if seat.player_id != actor.id]
    if player_id is None:
        await roster.own(turn, actor, None)
        unhelped = [
            seat
            for seat in others
            if not await waiting_for(turn, seat.player_id, call.channel_id, call)
        ]
        if len(unhelped) > 1:
            raise AssistWhom(unhelped)
        others = unhelped or others
    chosen = next((seat for seat in others if player_id in (None, seat.player_id)), None)
    if chosen is None or chosen.player_id is None:
        why = (
            "They have already rolled"
            if player_id
            else "You can't assist yourself, and nobody else is left"
        )
        raise Refusal(f"{why} in #{call.number}. `/wid assist` offers help with a later test.")
    await _make(turn, actor, chosen.player_id, None, call)


async def _make(
    turn: Turn, actor: Actor, player_id: int, name: str | None, call: Prompt | None
) -> None:
    if player_id == actor.id:
        raise Refusal("You can't assist yourself. Choose another player, or ask one to assist you.")
    helper = await roster.own(turn, actor, name)
    if first := await waiting_for(turn, player_id, actor.channel_id, call):
        raise Refusal(
            "{name} is already helping {player}, and a test has only one helper. "
            "Either of them can Withdraw that offer.",
            name=first.helper_name,
            player=Mention(player_id),
        )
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
    )
    await turn.db.insert("offers", _COLUMNS.row(made))
    pings = {player_id} - await calling.tired_of(turn, actor)
    outbox.post_card(turn, Kind.OFFER, made, pings=pings, state=made)


async def withdraw(turn: Turn, actor: Actor, offer_id: int) -> None:
    made = await by_id(turn, offer_id)
    if made is None or made.guild_id != actor.guild_id or made.status is not OfferStatus.OPEN:
        raise Refusal("That offer is no longer open. `/wid assist` makes a new one.")
    both = {made.player_id, made.helper_id}
    if actor.id not in both:
        raise Refusal("Only the helper or the roller can withdraw this. Ask one of them.")
    await close(turn, made, OfferStatus.WITHDRAWN)
    facts = Withdrawal(by_id=actor.id, player_id=made.player_id, helper_id=made.helper_id)
    pings = both - {actor.id} - await calling.tired_of(turn, actor)
    outbox.reply(turn, Kind.WITHDRAWAL, made, facts, pings=pings)


async def close(turn: Turn, made: Offer, status: OfferStatus) -> None:
    await turn.db.update("offers", made.id, status=status)
    await outbox.refresh(turn, made.id)


async def lapse_with(turn: Turn, call: Prompt) -> None:
    await _lapse(turn, "call_id = ?", call.id)


async def lapse_from(turn: Turn, character_id: int, *others: int) -> None:
    """A character who is deleted or handed over is no longer the helper's to spend."""
    ids = json.dumps([character_id, *others])
    await _lapse(turn, "character_id IN (SELECT value FROM json_each(?))", ids)


async def lapse_involving(turn: Turn, user_id: int) -> None:
    await _lapse(turn, "(player_id = ?1 OR helper_id = ?1)", user_id)


async def _lapse(turn: Turn, where: str, value: int | str) -> None:
    for made in await select(turn, f"{where} AND status = 'open'", value):
        await close(turn, made, OfferStatus.LAPSED)
