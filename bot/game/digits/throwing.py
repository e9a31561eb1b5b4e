"""Throwing in a challenge, and revealing it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game import calling, names, outbox, prompts, stalls
from bot.game.digits import blows, casting
from bot.game.digits.challenges import dealt
from bot.game.events import CountersChanged
from bot.game.games import away
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.refusal import Refusal
from bot.game.turn import Turn
from bot.rules import digits


@dataclass(frozen=True)
class Thrown:
    challenge: Prompt
    seat: Seat
    repeated: bool


async def throw(
    turn: Turn,
    player_id: int,
    guild_id: int | None,
    challenge_id: int,
    number: int | None,
    character_id: int | None = None,
) -> Thrown:
    """Throw `number`, or at random. `character_id` answers `WhoThrows`.

    `guild_id` is None for a throw on the DM's pad.
    """
    challenge = await prompts.clicked(turn, challenge_id, guild_id)
    seat = challenge.seat_of(player_id)
    if seat is None:
        raise Refusal(
            "You're not in #{number}. Start your own with `/digits challenge`.",
            number=challenge.number,
        )
    challenge.require_open()
    if seat.state is SeatState.ANSWERED:
        return Thrown(challenge, seat, repeated=True)
    await names.note_seated(turn, challenge, seat)
    if await _may_have_a_sheet(turn, challenge, seat):
        seat = await casting.asked(turn, challenge, seat, number or 0, character_id)
    thrown = number or turn.roll(digits.RING)
    seat = replace(seat, state=SeatState.ANSWERED, throw=thrown, at_random=not number)
    challenge = await prompts.reseat(turn, challenge, [seat])
    if seat.away:
        await away.come_back(turn, await games.by_id(turn, challenge.game_id), player_id)
    if challenge.awaited:
        await stalls.wait_on(turn, challenge, dm=player_id)
    else:
        challenge = await reveal(turn, challenge)
    return Thrown(challenge, seat, repeated=False)


async def _may_have_a_sheet(turn: Turn, challenge: Prompt, seat: Seat) -> bool:
    """Whether a seat is empty for want of a clear character. A GM's own side is nobody's."""
    if seat.name or not challenge.by_gm or seat.player_id == challenge.caller_id:
        return False
    return seat.player_id not in (await games.by_id(turn, challenge.game_id)).gm_ids


async def hold(turn: Turn, player_id: int, prompt_id: int, number: int) -> None:
    """Keep a number that met with a question, to be thrown if no answer comes. 0 is Random."""
    prompt = await prompts.clicked(turn, prompt_id, None)
    seats = (seat for seat in prompt.awaited if seat.player_id == player_id)
    await prompts.reseat(turn, prompt, [replace(seat, throw=number or None) for seat in seats])


async def reveal(turn: Turn, challenge: Prompt) -> Prompt:
    """Throw at random for the bot and for anyone absent, and show both throws."""
    thrown_for = [
        replace(
            seat,
            throw=seat.throw or turn.roll(digits.RING),
            state=SeatState.ABSENT if seat.player_id and not seat.throw else SeatState.ANSWERED,
        )
        for seat in challenge.seats
        if seat.throw is None or seat.state is SeatState.AWAITED
    ]
    challenge = await prompts.reseat(turn, challenge, thrown_for)
    challenge = await prompts.end(turn, challenge, Status.DONE)
    game = await games.by_id(turn, challenge.game_id)
    pings = [
        *calling.to_alert(turn, challenge, challenge.seats),
        *game.on_behalf_of(challenge.caller_id),
    ]
    challenge = await show(turn, challenge, pings)
    if challenge.toll and challenge.toll["down"] and (counter_id := challenge.seats[1].counter_id):
        await turn.emit(CountersChanged(challenge.game_id, [counter_id]))
    return challenge


async def show(turn: Turn, challenge: Prompt, pings: Iterable[int] = ()) -> Prompt:
    """Deal the damage of a challenge that has its throws, and post its reveal."""
    if toll := await blows.land(turn, challenge, dealt(challenge)):
        challenge = await prompts.change(turn, challenge, toll=toll)
    outbox.post_card(turn, Kind.REVEAL, challenge, pings=pings)
    return challenge
