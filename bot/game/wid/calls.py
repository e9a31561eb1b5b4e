"""A call asks one player, or a party, for a test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.game import calling, drafts, outbox, parties, prompts, text
from bot.game.calling import Deadline
from bot.game.characters import roster
from bot.game.owed import Kind
from bot.game.parties import PartyForm
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.turn import FORGOTTEN, Actor, Person, Turn
from bot.game.wid import offers, results
from bot.game.wid.results import Result
from bot.rules.wid import Attribute


@dataclass(frozen=True)
class Ask:
    """What a test is for."""

    attribute: Attribute
    hits_needed: int
    harmless: bool
    reason: str

    @classmethod
    def typed(cls, attribute: str, hits_needed: int, harmless: bool, reason: str) -> Self:
        tidy = text.within(text.NOTE_LIMIT, "A reason", reason)
        return cls(Attribute(attribute), hits_needed, harmless, tidy)

    @classmethod
    def of(cls, call: Prompt) -> Self:
        return cls.typed(**call.terms, reason=call.note)


@dataclass(frozen=True)
class Standing:
    """A call and the results so far, by player."""

    call: Prompt
    results: dict[int | None, Result]
    of_forgotten: Sequence[Result] = ()  # they all have one id, so they cannot be keys

    @property
    def rolled(self) -> list[Result]:
        return [*self.results.values(), *self.of_forgotten]

    def result_of(self, seat: Seat) -> Result | None:
        """A seat's result. Forgotten people's are dealt out in order, since any fits any."""
        seats = (
            each
            for each in self.call.seats
            if each.player_id == FORGOTTEN and each.state is not SeatState.SKIPPED
        )
        dealt = dict(zip(seats, self.of_forgotten, strict=False))
        return dealt.get(seat) or self.results.get(seat.player_id)


async def call(
    turn: Turn, actor: Actor, party: Sequence[Person], ask: Ask, deadline: Deadline
) -> None:
    playing = await roster.in_play(turn, actor, (person.id for person in party))
    seats = [
        Seat(
            position=position,
            player_id=person.id,
            nickname=person.nickname,
            name=playing[person.id].name if person.id in playing else "",
        )
        for position, person in enumerate(party)
    ]
    terms = {"attribute": ask.attribute, "hits_needed": ask.hits_needed, "harmless": ask.harmless}
    made = await calling.open_prompt(
        turn, actor, "call", seats=seats, terms=terms, note=ask.reason, deadline=deadline
    )
    pings = calling.to_alert(turn, made, made.seats)
    outbox.post_card(turn, Kind.CALL, made, pings=pings, state=Standing(made, {}))


async def begin_for_party(turn: Turn, actor: Actor, ask: Ask, deadline: Deadline) -> PartyForm:
    await calling.require_room(turn, actor)
    return await parties.form(turn, actor, {"ask": vars(ask), "deadline": deadline})


async def call_party(turn: Turn, actor: Actor, draft_id: int, party: Sequence[Person]) -> None:
    options = await drafts.take(turn, actor, draft_id)
    await call(turn, actor, party, Ask.typed(**options["ask"]), options["deadline"])
    await parties.remember(turn, actor, party)


async def standing(turn: Turn, call_id: int | None) -> Standing | None:
    made = await prompts.by_id(turn, call_id)
    if made is None:
        return None
    rolled = await results.select(turn, "call_id = ? AND NOT void", call_id)
    by_player: dict[int | None, Result] = {
        each.player_id: each for each in rolled if each.player_id != FORGOTTEN
    }
    return Standing(made, by_player, [each for each in rolled if each.player_id == FORGOTTEN])


async def fill(turn: Turn, made: Prompt, seats: Sequence[Seat]) -> None:
    """Note who is in. When that is everyone, the caller is told."""
    made = await prompts.reseat(turn, made, seats)
    if made.awaited:
        await prompts.redraw(turn, made)
        return
    await prompts.end(turn, made, Status.DONE)
    await offers.lapse_with(turn, made)
    outbox.reply(turn, Kind.ALL_IN, made, None, pings=[made.caller_id])


async def reopen_place(turn: Turn, voided: Result) -> bool:
    """Ask again for a voided test, unless its call was cancelled or its player forgotten."""
    made = await prompts.by_id(turn, voided.call_id)
    seat = made.seat_of(voided.player_id) if made and voided.player_id != FORGOTTEN else None
    if made is None or seat is None or made.status is Status.CANCELLED:
        return False
    await prompts.reseat(turn, made, [replace(seat, state=SeatState.AWAITED)])
    if not made.is_open:
        await calling.reopen(turn, made)
    return True
