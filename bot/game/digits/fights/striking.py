"""Whom a fight's round still waits on, and the enemies' strikes that end it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace

from bot.game import calling, outbox, prompts, rounds, stalls
from bot.game.digits import exchanges
from bot.game.digits.challenges import Terms, struck_id
from bot.game.digits.fights import standing
from bot.game.digits.fights.standing import FightRound, FightTerms, is_strike
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.refusal import Refusal
from bot.game.turn import FORGOTTEN, Turn
from bot.rules import digits

_OUT_OF_REACH = (SeatState.EXCUSED, SeatState.SKIPPED, SeatState.NO_FOE)


async def fill(turn: Turn, call: Prompt, seats: Sequence[Seat]) -> None:
    """Note who is in, and who has nothing left to throw. When all are in, the enemies strike."""
    now = await standing.glance(turn, await rounds.answer(turn, call, seats))
    turned = await _turned(turn, now)
    call = await rounds.answer(turn, now.call, turned)
    if asked_again := calling.to_alert(turn, call, [each for each in turned if each.may_answer]):
        outbox.reply(turn, Kind.REMINDER, call, None, pings=asked_again)
    if call.awaited:
        await stalls.wait_on(turn, call)
    else:
        await _strike(turn, replace(now, call=call))
        call = await standing.judge(turn, call)
        await rounds.sum_up(turn, call, Kind.FIGHT_SUMMARY, counter_ids=now.terms.counter_ids)


async def _turned(turn: Turn, now: FightRound) -> list[Seat]:
    """The seats whose state no longer fits what is left for them to do."""
    turned = []
    for seat in now.call.seats:
        if _is_needed_again(now, seat) and await _is_there(turn, now.call, seat):
            turned.append(replace(seat, state=SeatState.AWAITED))
        elif seat.state is SeatState.AWAITED and (state := _when_done(now, seat)):
            turned.append(replace(seat, state=state))
    return turned


def _is_needed_again(now: FightRound, seat: Seat) -> bool:
    """Whether someone who was let off without a throw now has a target or an attacker."""
    if seat.state is SeatState.SPARED:
        return bool(now.going_for(seat))
    return seat.state is SeatState.NO_FOE and bool(now.targets)


def _when_done(now: FightRound, seat: Seat) -> SeatState | None:
    """What becomes of an awaited seat, or None while its player has a throw to make."""
    if not seat.has_attacked:
        return None if now.targets else SeatState.NO_FOE
    if now.going_for(seat):
        return None
    return SeatState.SPARED if now.terms.acts == "enemies" else SeatState.ANSWERED


async def _is_there(turn: Turn, call: Prompt, seat: Seat) -> bool:
    return seat.player_id not in (FORGOTTEN, *(await games.by_id(turn, call.game_id)).gone)


async def _strike(turn: Turn, now: FightRound) -> None:
    """Each standing enemy strikes once, also in a round that a void has opened again."""
    call, terms = now.call, now.terms
    earlier = await exchanges.of_round(turn, call) if call.endings else []
    have_struck = {each.seats[0].counter_id for each in earlier if is_strike(each)}
    defenders: dict[int, Seat] = {}
    for enemy in now.targets:
        at = terms.aims.get(enemy.id)
        if at is None or enemy.id in have_struck or not await _may_be_struck(turn, call, at):
            continue
        if at not in defenders:
            defenders[at] = _defender(turn, call.seats[at])
        player, foe = exchanges.sides(
            turn, exchanges.facing(defenders[at], enemy), defenders[at].throw
        )
        own_terms = Terms(terms.to_be_hit(enemy), None, seat=at)
        await exchanges.play_out(turn, call, own_terms, replace(foe, damage=enemy.damage), player)


async def _may_be_struck(turn: Turn, call: Prompt, position: int) -> bool:
    seat = call.seats[position]
    return seat.state not in _OUT_OF_REACH and await _is_there(turn, call, seat)


def _defender(turn: Turn, seat: Seat) -> Seat:
    """The seat with its one defence throw, which the bot makes if its player has not."""
    if seat.throw:
        return seat
    return replace(seat, throw=turn.roll(digits.RING), state=SeatState.ABSENT)


async def aim_enemy(turn: Turn, call: Prompt, enemy_id: int, position: int) -> None:
    """Have an enemy go for another seat."""
    call.require_open()
    now = await standing.glance(turn, call)
    if now.terms.acts == "party" or not await _may_be_struck(turn, call, position):
        raise Refusal("No enemy can strike that player in #{number}.", number=call.number)
    if not any(each.id == enemy_id for each in now.targets):
        raise Refusal("That enemy is down or removed. Open Details again for those that stand.")
    aims = now.terms.aims
    for seat in call.awaited:
        if seat.position in (position, aims.get(enemy_id)):
            turn.touched(call.id, dm=seat.player_id)
    strikes = [list(each) for each in (aims | {enemy_id: position}).items()]
    call = await prompts.change(turn, call, terms=asdict(replace(now.terms, strikes=strikes)))
    await fill(turn, call, [])


async def reopen(turn: Turn, call: Prompt) -> None:
    """Open a round again if it ended for want of a target, and one has now risen."""
    if call.may_reopen and await _turned(turn, await standing.glance(turn, call)):
        await calling.reopen(turn, call)


async def rejudge(turn: Turn, channel_id: int) -> None:
    """Let a place's fight go on, if a void has raised the side that was down."""
    for last in await standing.unfollowed(turn, channel_id):
        if not last.is_open:
            await standing.judge(turn, last)


async def unsay_outcome(turn: Turn, call: Prompt, voided: Prompt) -> None:
    """For a round that is history: a side is not down once a void has raised one of it there."""
    terms, side_down = FightTerms.of(call), "won" if voided.seats[1].counter_id else "lost"
    figures = call.record.get(str(struck_id(voided)), {})
    if terms.outcome == side_down and figures.get("points"):
        await prompts.change(turn, call, terms=asdict(replace(terms, outcome=None)))


async def review(turn: Turn, game_id: int, counter_ids: Collection[int]) -> None:
    """Bring up to date the open rounds whose enemies have changed."""
    where = "game_id = ? AND status = 'open' AND +kind = 'fight_call'"
    for call in await prompts.select(turn, where, game_id):
        terms = FightTerms.of(call)
        if any(each in counter_ids for each in terms.counter_ids):
            faced = [terms.aims.get(each) for each in counter_ids]
            for seat in call.awaited:
                if not seat.has_attacked or seat.position in faced:
                    turn.touched(call.id, dm=seat.player_id)
            await fill(turn, call, [])
