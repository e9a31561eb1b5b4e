"""What a player does in a fight's round: pick a target, attack or pass, and defend."""

from dataclasses import dataclass, replace

from bot.core.errors import UserError
from bot.core.messages import Kind
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.digits import call_throws, fight_rounds, pads
from bot.digits.exchanges import Terms
from bot.digits.fight_rounds import FightRound, FightTerms
from bot.games import games
from bot.rounds import away, rounds
from bot.rounds.model import Round, Seat, SeatState
from bot.rules import digits


@dataclass(frozen=True)
class Part:
    """One player's part in a round, as their pad shows it."""

    round: FightRound
    seat: Seat


@dataclass(frozen=True)
class Tap:
    """A throw of `number`, or at random. The ids answer `WhichTarget` and `WhoThrows`."""

    number: int | None
    target_id: int | None = None
    character_id: int | None = None


async def aim(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> str:
    """Pick a target, and return its name. The card does not show picks, to save requests."""
    call, seat = await call_throws.own_seat(tx, player_id, guild_id, call_id)
    if seat.has_attacked:
        raise UserError(
            "Your attack in #{number} is over. Tap a number on the card, for your pad to defend.",
            number=call.number,
        )
    among = (await fight_rounds.glance(tx, call)).targets
    seat = call_throws.picked(call, seat, among, target_id, None)
    await rounds.reseat(tx, call, [seat])
    _redraw_own_pad(tx, call, seat, guild_id)
    return seat.foe


async def attack(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap | None
) -> Part:
    """Attack or, with no `tap`, pass. A second one only brings back the pad to defend on."""
    call, seat = await call_throws.own_seat(tx, player_id, guild_id, call_id)
    _redraw_own_pad(tx, call, seat, guild_id)
    if seat.has_attacked:
        return await _part(tx, call, seat)
    made = []
    if tap:
        among = (await fight_rounds.glance(tx, call)).targets
        seat = call_throws.picked(call, seat, among, tap.target_id, tap.number or 0)
        seat = await pads.asked(tx, call, seat, tap.number or 0, tap.character_id)
        thrower = replace(seat, state=SeatState.ANSWERED, at_random=not tap.number)
        target = next(each for each in among if each.id == seat.counter_id)
        made.append(await _attack(tx, call, thrower, target, tap.number))
    else:
        seat = replace(seat, counter_id=None, foe="")
    seat = replace(seat, has_attacked=True, throw=None)
    if tap and not tap.number and (await fight_rounds.glance(tx, call)).going_for(seat):
        seat = replace(seat, throw=tx.roll(digits.RING), at_random=True)
    return await _carry_on(tx, call, seat, made)


async def defend(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap
) -> Part:
    """Make the one throw that meets every strike. It stays secret until they are made."""
    call, seat = await call_throws.own_seat(tx, player_id, guild_id, call_id)
    if not seat.has_attacked:
        raise UserError("Attack or pass first, in #{number}.", number=call.number)
    if not seat.counter_id:  # an attack has asked already
        seat = await pads.asked(tx, call, seat, tap.number or 0, tap.character_id)
    seat = replace(seat, throw=tap.number or tx.roll(digits.RING), at_random=not tap.number)
    return await _carry_on(tx, call, seat, [])


async def hold(tx: Transaction, player_id: int, call_id: int, number: int, defends: bool) -> None:
    """Keep a number that met with a question, unless another tap has since made that throw."""
    call = await rounds.clicked(tx, call_id, None)
    seats = (it for it in call.awaited if it.player_id == player_id and it.has_attacked == defends)
    await rounds.reseat(tx, call, [replace(seat, throw=number or None) for seat in seats])


async def resolve(tx: Transaction, call: Round) -> None:
    """Make the missing attacks, at whom each had picked or else the first, and then the strikes."""
    seats, made = [], []
    for seat in call.awaited:
        seat, among = (
            await pads.filled(tx, call, seat),
            (await fight_rounds.glance(tx, call)).targets,
        )
        if not seat.has_attacked:
            if not among:
                continue
            target = call_throws.aimed_at(seat, among) or among[0]
            thrower = replace(seat, state=SeatState.ANSWERED if seat.throw else SeatState.ABSENT)
            made.append(await _attack(tx, call, thrower, target, seat.throw))
            seat = replace(seat, has_attacked=True, throw=None)
        seats.append(replace(seat, state=SeatState.ANSWERED if seat.throw else SeatState.ABSENT))
    await fight_rounds.fill(tx, call, seats)
    await call_throws.note_fallen(tx, call, made)


async def _attack(
    tx: Transaction, call: Round, seat: Seat, target: Counter, throw: int | None
) -> Round:
    player, foe = call_throws.sides(tx, call_throws.facing(seat, target), throw)
    terms = Terms(FightTerms.of(call).to_hit(target), None, seat=seat.position)
    return await call_throws.play_out(tx, call, terms, replace(player, damage=seat.own_damage), foe)


async def _carry_on(tx: Transaction, call: Round, seat: Seat, made: list[Round]) -> Part:
    if seat.throw:
        seat = replace(seat, state=SeatState.ANSWERED)
        tx.touched(call.id, dm=seat.player_id)
    call = await rounds.reseat(tx, call, [seat])
    if seat.away and seat.player_id:
        await away.come_back(tx, await games.by_id(tx, call.game_id), seat.player_id)
    await fight_rounds.fill(tx, call, [])
    await call_throws.note_fallen(tx, call, made)
    return await _part(tx, call, seat)


def _redraw_own_pad(tx: Transaction, call: Round, seat: Seat, guild_id: int | None) -> None:
    """Redraw the DM's pad if it was tapped. Otherwise it waits until its player's part ends."""
    if guild_id is None:
        tx.touched(call.id, dm=seat.player_id, kind=Kind.FIGHT_PAD)


async def _part(tx: Transaction, call: Round, seat: Seat) -> Part:
    now = await tx.once(
        fight_rounds.read, call.id
    )  # the action is over, so its cards can share this
    assert now is not None
    return Part(now, now.call.seats[seat.position])
