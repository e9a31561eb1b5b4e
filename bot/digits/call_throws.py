"""Throwing in a DIGITS call, and whom its players can still attack."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.core import outbox
from bot.core.errors import UserError
from bot.core.events import CountersChanged
from bot.core.messages import Kind
from bot.core.transaction import FORGOTTEN, Transaction, new_id
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import exchanges, pads
from bot.digits.exchanges import Terms, dealt
from bot.games import games, servers
from bot.i18n import tr
from bot.rounds import driver, opening, rounds, stalls, totals
from bot.rounds.model import Round, Seat, SeatState, Status
from bot.rounds.totals import Totals
from bot.rules import digits


@dataclass(frozen=True)
class CallTerms:
    rating: int
    damage: int | None = None
    defend: bool = False
    npc: str = ""  # empty if the GM's form picked the targets, or there is no name
    counter_ids: Sequence[int] = ()  # the targets, or the attackers
    hidden: bool = False  # whether any of them was hidden when it opened

    @classmethod
    def of(cls, call: Round) -> Self:
        return cls(**call.terms)

    @property
    def is_check(self) -> bool:
        """Whether it is a test of skill, such as a climb, with nobody to hit and no damage."""
        return not (self.npc or self.counter_ids or self.damage)

    @property
    def target_ids(self) -> Sequence[int]:
        return () if self.defend else self.counter_ids


async def standing_targets(tx: Transaction, call: Round) -> list[Counter]:
    """The counters that a call's players can attack now."""
    found = await counters.by_ids(tx, CallTerms.of(call).target_ids)
    return [each for each in found if each.stands]


def aimed_at(seat: Seat, among: Sequence[Counter]) -> Counter | None:
    """Whom a seat's throw would go against: its pick if that stands, or the only one who does."""
    if len(among) == 1:
        return among[0]
    return next((each for each in among if each.id == seat.counter_id), None)


async def fill(tx: Transaction, call: Round, seats: Sequence[Seat]) -> None:
    """Note who is in, and who has lost or regained a foe. When all are in, sum up."""
    call = await driver.answer(tx, call, seats)
    turned = await _turned(tx, call)
    call = await driver.answer(tx, call, turned)
    if asked_again := opening.to_alert(tx, call, [each for each in turned if each.may_answer]):
        outbox.reply(tx, Kind.REMINDER, call, None, pings=asked_again)
    if call.awaited:
        await stalls.wait_on(tx, call)
    else:
        foes = CallTerms.of(call).counter_ids
        await driver.sum_up(tx, call, Kind.DIGITS_SUMMARY, counter_ids=foes)


async def _turned(tx: Transaction, call: Round) -> list[Seat]:
    """The seats that are no longer awaited for want of a foe, and those that are so again."""
    terms = CallTerms.of(call)
    seats = [each for each in call.seats if each.state in (SeatState.AWAITED, SeatState.NO_FOE)]
    if not (seats and terms.counter_ids):
        return []
    up = {each.id for each in await counters.by_ids(tx, terms.counter_ids) if each.stands}
    turned = []
    for seat in seats:
        if not seat.may_answer and await _has_gone(tx, call, seat):
            continue
        has_foe = seat.counter_id in up if terms.defend else bool(up)
        if has_foe != seat.may_answer:
            turned.append(replace(seat, state=SeatState.AWAITED if has_foe else SeatState.NO_FOE))
    return turned


async def _has_gone(tx: Transaction, call: Round, seat: Seat) -> bool:
    return seat.player_id in (FORGOTTEN, *(await games.by_id(tx, call.game_id)).gone)


async def reopen(tx: Transaction, call: Round) -> None:
    """Open a round again if it ended for want of a target, and one has now risen."""
    if call.may_reopen and any(seat.may_answer for seat in await _turned(tx, call)):
        await opening.reopen(tx, call)


async def review(tx: Transaction, game_id: int, counter_ids: Collection[int | None]) -> None:
    """Bring up to date the open calls on counters that have changed."""
    where = "game_id = ? AND status = 'open' AND +kind = 'digits_call'"
    for call in await rounds.select(tx, where, game_id):
        if any(each in counter_ids for each in CallTerms.of(call).counter_ids):
            for seat in call.awaited:  # their pads name the targets
                tx.touched(call.id, dm=seat.player_id)
            await fill(tx, call, [])


@dataclass(frozen=True)
class Standing:
    """A DIGITS call, its exchanges so far, and the targets that stand."""

    call: Round
    exchanges: Sequence[Round]
    targets: Sequence[Counter]
    totals: Totals | None = None  # for its summary

    def exchange_of(self, seat: Seat) -> Round | None:
        return next(iter(self.exchanges_of(seat)), None)

    def exchanges_of(self, seat: Seat) -> list[Round]:
        return [each for each in self.exchanges if each.terms["seat"] == seat.position]


class WhichTarget(UserError):
    """Asks whom a player attacks. `number` is what they tried to throw, or 0 for Random."""

    def __init__(
        self, call: Round, seat: Seat, among: Sequence[Counter], number: int | None
    ) -> None:
        super().__init__(
            "{name} is down. Whom do you attack in #{number}?"
            if seat.counter_id
            else "Whom do you attack in #{number}?",
            name=seat.foe,
            number=call.number,
        )
        self.call, self.among, self.number = call, among, number


async def load_state(tx: Transaction, call_id: int | None) -> Standing | None:
    call = await rounds.by_id(tx, call_id)
    if call is None:
        return None
    return Standing(call, await of_round(tx, call), await standing_targets(tx, call))


async def of_round(tx: Transaction, call: Round) -> list[Round]:
    return await rounds.select(tx, "call_id = ?", call.id)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> Standing | None:
    """A call's standing, with the totals that its round left."""
    found = await load_state(tx, call_id)
    known = {seat.character_id: seat.name for seat in found.call.seats} if found else {}
    return found and replace(found, totals=totals.read_record(found.call, ending, known))


async def aim(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> str:
    """Pick a target, and return its name. `guild_id` is None on the DM's pad."""
    call, seat = await own_seat(tx, player_id, guild_id, call_id)
    seat = picked(call, seat, await standing_targets(tx, call), target_id, None)
    await rounds.redraw(tx, await rounds.reseat(tx, call, [seat]), dm=player_id)
    return seat.foe


async def throw(
    tx: Transaction,
    player_id: int,
    guild_id: int | None,
    call_id: int,
    number: int | None,
    target_id: int | None = None,
    character_id: int | None = None,
) -> Round:
    """Throw `number`, or at random, and return the exchange.

    `target_id` answers `WhichTarget`, and `character_id` answers `WhoThrows`.
    """
    call, seat = await own_seat(tx, player_id, guild_id, call_id)
    if among := await standing_targets(tx, call):
        seat = picked(call, seat, among, target_id, number or 0)
    seat = await pads.asked(tx, call, seat, number or 0, character_id)
    seat = replace(seat, state=SeatState.ANSWERED, throw=None, at_random=not number)
    exchange = await _exchange(tx, call, seat, number)
    await _carry_on(tx, call, [seat], [exchange])
    return exchange


async def resolve(tx: Transaction, call: Round) -> None:
    """Stop waiting, and throw at random for the absent. One with no target attacks the first."""
    seats, exchanges = [], []
    for seat in call.awaited:
        if among := await standing_targets(tx, call):
            seat = facing(seat, aimed_at(seat, among) or among[0])
        elif CallTerms.of(call).target_ids:
            break
        state = SeatState.ANSWERED if seat.throw else SeatState.ABSENT  # see `throwing.hold`
        seats.append(replace(await pads.filled(tx, call, seat), state=state, throw=None))
        exchanges.append(await _exchange(tx, call, seats[-1], seat.throw))
    await _carry_on(tx, call, seats, exchanges)


async def own_seat(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int
) -> tuple[Round, Seat]:
    call = await rounds.clicked(tx, call_id, guild_id)
    seat = call.seat_of(player_id)
    if seat is None:
        raise UserError(
            "You weren't called in #{number}. `/waiting` shows what needs you.", number=call.number
        )
    call.require_open()
    if seat.state is SeatState.ANSWERED and seat.has_attacked:
        raise UserError("You have nothing more to throw in #{number}.", number=call.number)
    if seat.state is SeatState.ANSWERED:
        raise UserError(
            "You've already thrown in #{number}, and a first throw is final.", number=call.number
        )
    if seat.state is SeatState.SPARED:
        raise UserError(
            "You were not attacked in #{number}, so there is nothing to throw.", number=call.number
        )
    if seat.state is not SeatState.AWAITED:
        raise UserError(
            "You were excused in #{number}, so there is nothing to throw.", number=call.number
        )
    await rounds.note_seated(tx, call, seat)
    return call, seat


def picked(
    call: Round, seat: Seat, among: Sequence[Counter], target_id: int | None, number: int | None
) -> Seat:
    """The seat facing its target. A pad's menu outlasts the targets, so each pick is checked."""
    if target_id is None:
        target = aimed_at(seat, among)
    else:
        target = next((each for each in among if each.id == target_id), None)
    if target:
        return facing(seat, target)
    if not among:
        raise UserError("#{number} has no targets to pick from. Tap a number.", number=call.number)
    if target_id is not None:
        seat = replace(seat, counter_id=target_id, foe=tr("That target"))
    raise WhichTarget(call, seat, among, number)


def facing(seat: Seat, target: Counter) -> Seat:
    return replace(seat, counter_id=target.id, hidden=target.hidden, foe=target.name)


async def _exchange(tx: Transaction, call: Round, seat: Seat, throw: int | None) -> Round:
    """Throw for a seat and for the bot."""
    terms = CallTerms.of(call)
    player, foe = sides(tx, seat, throw)
    damage = seat.damage if terms.defend else seat.damage or seat.own_damage
    attacker, defender = (foe, player) if terms.defend else (player, foe)
    attacker = replace(attacker, damage=None if terms.is_check else damage)
    own_terms = Terms(
        terms.rating, terms.damage, seat=seat.position, is_check=terms.is_check, hidden=terms.hidden
    )
    return await play_out(tx, call, own_terms, attacker, defender)


def sides(tx: Transaction, seat: Seat, throw: int | None) -> tuple[Seat, Seat]:
    """A seat's player with their throw, or one at random, and then their foe with the bot's."""
    player = replace(
        seat, throw=throw or tx.roll(digits.RING), counter_id=None, hidden=False, foe=""
    )
    foe = Seat(
        position=0,
        player_id=None,
        name=seat.foe,
        counter_id=seat.counter_id,
        hidden=seat.hidden,
        state=SeatState.ANSWERED,
        throw=tx.roll(digits.RING),
    )
    return player, foe


async def play_out(
    tx: Transaction, call: Round, terms: Terms, attacker: Seat, defender: Seat
) -> Round:
    """Give two throws a number of their own, deal their damage, and show them."""
    number, _ = await servers.take_number(tx, call.guild_id)
    exchange = replace(
        call,
        id=new_id(),
        kind="challenge",
        number=number,
        call_id=call.id,
        terms=vars(replace(terms, hidden=terms.hidden or attacker.hidden or defender.hidden)),
        status=Status.DONE,
        ended_at=tx.now,
        sitting_out=(),
        record={},
        seats=(replace(attacker, position=0), replace(defender, position=1, damage=None)),
    )
    exchange = replace(exchange, toll=await exchanges.land(tx, exchange, dealt(exchange)))
    await rounds.store(tx, exchange)
    driver.publish(tx, call, Kind.REVEAL, exchange)
    return exchange


async def _carry_on(
    tx: Transaction, call: Round, seats: Sequence[Seat], exchanges: Sequence[Round]
) -> None:
    await fill(tx, call, seats)
    await note_fallen(tx, call, exchanges)


async def note_fallen(tx: Transaction, call: Round, exchanges: Sequence[Round]) -> None:
    struck = (each.seats[1].counter_id for each in exchanges if each.toll and each.toll["down"])
    if felled := list(filter(None, struck)):
        await tx.emit(CountersChanged(call.game_id, felled))
