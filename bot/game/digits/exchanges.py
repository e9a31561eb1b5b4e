"""Throwing in a DIGITS call. Each exchange is stored as a challenge that is already over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.game import names, prompts, records, rounds, servers
from bot.game.counters.counter import Counter
from bot.game.digits import blows, casting, targets
from bot.game.digits.challenges import Terms, dealt
from bot.game.digits.targets import CallTerms
from bot.game.events import CountersChanged
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.refusal import Refusal
from bot.game.rounds import Totals
from bot.game.turn import Turn, new_id
from bot.language import tr
from bot.rules import digits


@dataclass(frozen=True)
class Standing:
    """A DIGITS call, its exchanges so far, and the targets that stand."""

    call: Prompt
    exchanges: Sequence[Prompt]
    targets: Sequence[Counter]
    totals: Totals | None = None  # for its summary

    def exchange_of(self, seat: Seat) -> Prompt | None:
        return next(iter(self.exchanges_of(seat)), None)

    def exchanges_of(self, seat: Seat) -> list[Prompt]:
        return [each for each in self.exchanges if each.terms["seat"] == seat.position]


class WhichTarget(Refusal):
    """Asks whom a player attacks. `number` is what they tried to throw, or 0 for Random."""

    def __init__(
        self, call: Prompt, seat: Seat, among: Sequence[Counter], number: int | None
    ) -> None:
        super().__init__(
            "{name} is down. Whom do you attack in #{number}?"
            if seat.counter_id
            else "Whom do you attack in #{number}?",
            name=seat.foe,
            number=call.number,
        )
        self.call, self.among, self.number = call, among, number


async def standing(turn: Turn, call_id: int | None) -> Standing | None:
    call = await prompts.by_id(turn, call_id)
    if call is None:
        return None
    return Standing(call, await of_round(turn, call), await targets.standing(turn, call))


async def of_round(turn: Turn, call: Prompt) -> list[Prompt]:
    return await prompts.select(turn, "call_id = ?", call.id)


async def summary(turn: Turn, call_id: int | None, ending: int | None) -> Standing | None:
    """A call's standing, with the totals that its round left."""
    found = await standing(turn, call_id)
    known = {seat.character_id: seat.name for seat in found.call.seats} if found else {}
    return found and replace(found, totals=records.read(found.call, ending, known))


async def aim(
    turn: Turn, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> str:
    """Pick a target, and return its name. `guild_id` is None on the DM's pad."""
    call, seat = await own_seat(turn, player_id, guild_id, call_id)
    seat = picked(call, seat, await targets.standing(turn, call), target_id, None)
    await prompts.redraw(turn, await prompts.reseat(turn, call, [seat]), dm=player_id)
    return seat.foe


async def throw(
    turn: Turn,
    player_id: int,
    guild_id: int | None,
    call_id: int,
    number: int | None,
    target_id: int | None = None,
    character_id: int | None = None,
) -> Prompt:
    """Throw `number`, or at random, and return the exchange.

    `target_id` answers `WhichTarget`, and `character_id` answers `WhoThrows`.
    """
    call, seat = await own_seat(turn, player_id, guild_id, call_id)
    if among := await targets.standing(turn, call):
        seat = picked(call, seat, among, target_id, number or 0)
    seat = await casting.asked(turn, call, seat, number or 0, character_id)
    seat = replace(seat, state=SeatState.ANSWERED, throw=None, at_random=not number)
    exchange = await _exchange(turn, call, seat, number)
    await _carry_on(turn, call, [seat], [exchange])
    return exchange


async def resolve(turn: Turn, call: Prompt) -> None:
    """Stop waiting, and throw at random for the absent. One with no target attacks the first."""
    seats, exchanges = [], []
    for seat in call.awaited:
        if among := await targets.standing(turn, call):
            seat = facing(seat, targets.aimed_at(seat, among) or among[0])
        elif CallTerms.of(call).target_ids:
            break
        state = SeatState.ANSWERED if seat.throw else SeatState.ABSENT  # see `throwing.hold`
        seats.append(replace(await casting.filled(turn, call, seat), state=state, throw=None))
        exchanges.append(await _exchange(turn, call, seats[-1], seat.throw))
    await _carry_on(turn, call, seats, exchanges)


async def own_seat(
    turn: Turn, player_id: int, guild_id: int | None, call_id: int
) -> tuple[Prompt, Seat]:
    call = await prompts.clicked(turn, call_id, guild_id)
    seat = call.seat_of(player_id)
    if seat is None:
        raise Refusal(
            "You weren't called in #{number}. `/waiting` shows what needs you.", number=call.number
        )
    call.require_open()
    if seat.state is SeatState.ANSWERED and seat.has_attacked:
        raise Refusal("You have nothing more to throw in #{number}.", number=call.number)
    if seat.state is SeatState.ANSWERED:
        raise Refusal(
            "You've already thrown in #{number}, and a first throw is final.", number=call.number
        )
    if seat.state is SeatState.SPARED:
        raise Refusal(
            "You were not attacked in #{number}, so there is nothing to throw.", number=call.number
        )
    if seat.state is not SeatState.AWAITED:
        raise Refusal(
            "You were excused in #{number}, so there is nothing to throw.", number=call.number
        )
    await names.note_seated(turn, call, seat)
    return call, seat


def picked(
    call: Prompt, seat: Seat, among: Sequence[Counter], target_id: int | None, number: int | None
) -> Seat:
    """The seat facing its target. A pad's menu outlasts the targets, so each pick is checked."""
    if target_id is None:
        target = targets.aimed_at(seat, among)
    else:
        target = next((each for each in among if each.id == target_id), None)
    if target:
        return facing(seat, target)
    if not among:
        raise Refusal("#{number} has no targets to pick from. Tap a number.", number=call.number)
    if target_id is not None:
        seat = replace(seat, counter_id=target_id, foe=tr("That target"))
    raise WhichTarget(call, seat, among, number)


def facing(seat: Seat, target: Counter) -> Seat:
    return replace(seat, counter_id=target.id, hidden=target.hidden, foe=target.name)


async def _exchange(turn: Turn, call: Prompt, seat: Seat, throw: int | None) -> Prompt:
    """Throw for a seat and for the bot."""
    terms = CallTerms.of(call)
    player, foe = sides(turn, seat, throw)
    damage = seat.damage if terms.defend else seat.damage or seat.own_damage
    attacker, defender = (foe, player) if terms.defend else (player, foe)
    attacker = replace(attacker, damage=None if terms.is_check else damage)
    own_terms = Terms(
        terms.rating, terms.damage, seat=seat.position, is_check=terms.is_check, hidden=terms.hidden
    )
    return await play_out(turn, call, own_terms, attacker, defender)


def sides(turn: Turn, seat: Seat, throw: int | None) -> tuple[Seat, Seat]:
    """A seat's player with their throw, or one at random, and then their foe with the bot's."""
    player = replace(
        seat, throw=throw or turn.roll(digits.RING), counter_id=None, hidden=False, foe=""
    )
    foe = Seat(
        position=0,
        player_id=None,
        name=seat.foe,
        counter_id=seat.counter_id,
        hidden=seat.hidden,
        state=SeatState.ANSWERED,
        throw=turn.roll(digits.RING),
    )
    return player, foe


async def play_out(
    turn: Turn, call: Prompt, terms: Terms, attacker: Seat, defender: Seat
) -> Prompt:
    """Give two throws a number of their own, deal their damage, and show them."""
    number, _ = await servers.take_number(turn, call.guild_id)
    exchange = replace(
        call,
        id=new_id(),
        kind="challenge",
        number=number,
        call_id=call.id,
        terms=vars(replace(terms, hidden=terms.hidden or attacker.hidden or defender.hidden)),
        status=Status.DONE,
        ended_at=turn.now,
        sitting_out=(),
        record={},
        seats=(replace(attacker, position=0), replace(defender, position=1, damage=None)),
    )
    exchange = replace(exchange, toll=await blows.land(turn, exchange, dealt(exchange)))
    await prompts.store(turn, exchange)
    rounds.publish(turn, call, Kind.REVEAL, exchange)
    return exchange


async def _carry_on(
    turn: Turn, call: Prompt, seats: Sequence[Seat], exchanges: Sequence[Prompt]
) -> None:
    await targets.fill(turn, call, seats)
    await note_fallen(turn, call, exchanges)


async def note_fallen(turn: Turn, call: Prompt, exchanges: Sequence[Prompt]) -> None:
    struck = (each.seats[1].counter_id for each in exchanges if each.toll and each.toll["down"])
    if felled := list(filter(None, struck)):
        await turn.emit(CountersChanged(call.game_id, felled))
