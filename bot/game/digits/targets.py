"""The terms of a DIGITS call, whom its players can still attack, and when it is over."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.game import prompts, rounds, stalls
from bot.game.counters import counter as counters
from bot.game.counters.counter import Counter
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.turn import Turn


@dataclass(frozen=True)
class CallTerms:
    rating: int
    damage: int | None = None
    defend: bool = False
    npc: str = ""  # empty if the GM's form picked the targets, or there is no name
    counter_ids: Sequence[int] = ()  # the targets, or the attackers

    @classmethod
    def of(cls, call: Prompt) -> Self:
        return cls(**call.terms)

    @property
    def target_ids(self) -> Sequence[int]:
        return () if self.defend else self.counter_ids


async def standing(turn: Turn, call: Prompt) -> list[Counter]:
    """The counters that a call's players can attack now."""
    found = await counters.by_ids(turn, CallTerms.of(call).target_ids)
    return [each for each in found if each.stands]


def aimed_at(seat: Seat, among: Sequence[Counter]) -> Counter | None:
    """Whom a seat's throw would go against: its pick if that stands, or the only one who does."""
    if len(among) == 1:
        return among[0]
    return next((each for each in among if each.id == seat.counter_id), None)


async def fill(turn: Turn, call: Prompt, seats: Sequence[Seat]) -> None:
    """Note who is in, and excuse the rest if no target stands. When all are in, sum up."""
    call = await prompts.reseat(turn, call, seats)
    excused = []
    if call.awaited and CallTerms.of(call).target_ids and not await standing(turn, call):
        excused = [replace(seat, state=SeatState.EXCUSED) for seat in call.awaited]
        call = await prompts.reseat(turn, call, excused)
    # Each pad is redrawn once, as its player's part ends, which keeps a round's requests few.
    for seat in (*seats, *excused):
        turn.touched(call.id, dm=seat.player_id)
    if call.awaited:
        await stalls.wait_on(turn, call)
    else:
        await rounds.sum_up(turn, call, Kind.DIGITS_SUMMARY)


async def review(turn: Turn, game_id: int, counter_ids: Collection[int | None]) -> None:
    """Bring up to date the open calls on counters that have just fallen, risen or been removed."""
    where = "game_id = ? AND status = 'open' AND +kind = 'digits_call'"
    for call in await prompts.select(turn, where, game_id):
        if any(each in counter_ids for each in CallTerms.of(call).target_ids):
            for seat in call.awaited:
                if seat.counter_id and seat.counter_id in counter_ids:  # its pad names that target
                    turn.touched(call.id, dm=seat.player_id)
            await fill(turn, call, [])
