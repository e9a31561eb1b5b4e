"""The terms of a DIGITS call, whom its players can still attack, and when it is over."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.game import calling, outbox, prompts, rounds, stalls
from bot.game.counters import counter as counters
from bot.game.counters.counter import Counter
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.turn import FORGOTTEN, Turn


@dataclass(frozen=True)
class CallTerms:
    rating: int
    damage: int | None = None
    defend: bool = False
    npc: str = ""  # empty if the GM's form picked the targets, or there is no name
    counter_ids: Sequence[int] = ()  # the targets, or the attackers
    hidden: bool = False  # whether any of them was hidden when it opened

    @classmethod
    def of(cls, call: Prompt) -> Self:
        return cls(**call.terms)

    @property
    def is_check(self) -> bool:
        """Whether it is a test of skill, such as a climb, with nobody to hit and no damage."""
        return not (self.npc or self.counter_ids or self.damage)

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
    """Note who is in, and who has lost or regained a foe. When all are in, sum up."""
    call = await rounds.answer(turn, call, seats)
    turned = await _turned(turn, call)
    call = await rounds.answer(turn, call, turned)
    if asked_again := calling.to_alert(turn, call, [each for each in turned if each.may_answer]):
        outbox.reply(turn, Kind.REMINDER, call, None, pings=asked_again)
    if call.awaited:
        await stalls.wait_on(turn, call)
    else:
        foes = CallTerms.of(call).counter_ids
        await rounds.sum_up(turn, call, Kind.DIGITS_SUMMARY, counter_ids=foes)


async def _turned(turn: Turn, call: Prompt) -> list[Seat]:
    """The seats that are no longer awaited for want of a foe, and those that are so again."""
    terms = CallTerms.of(call)
    seats = [each for each in call.seats if each.state in (SeatState.AWAITED, SeatState.NO_FOE)]
    if not (seats and terms.counter_ids):
        return []
    up = {each.id for each in await counters.by_ids(turn, terms.counter_ids) if each.stands}
    turned = []
    for seat in seats:
        if not seat.may_answer and await _has_gone(turn, call, seat):
            continue
        has_foe = seat.counter_id in up if terms.defend else bool(up)
        if has_foe != seat.may_answer:
            turned.append(replace(seat, state=SeatState.AWAITED if has_foe else SeatState.NO_FOE))
    return turned


async def _has_gone(turn: Turn, call: Prompt, seat: Seat) -> bool:
    return seat.player_id in (FORGOTTEN, *(await games.by_id(turn, call.game_id)).gone)


async def reopen(turn: Turn, call: Prompt) -> None:
    """Open a round again if it ended for want of a target, and one has now risen."""
    if call.may_reopen and any(seat.may_answer for seat in await _turned(turn, call)):
        await calling.reopen(turn, call)


async def review(turn: Turn, game_id: int, counter_ids: Collection[int | None]) -> None:
    """Bring up to date the open calls on counters that have changed."""
    where = "game_id = ? AND status = 'open' AND +kind = 'digits_call'"
    for call in await prompts.select(turn, where, game_id):
        if any(each in counter_ids for each in CallTerms.of(call).counter_ids):
            for seat in call.awaited:  # their pads name the targets
                turn.touched(call.id, dm=seat.player_id)
            await fill(turn, call, [])
