"""Throwing in a challenge, and revealing it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game import calling, outbox, prompts, stalls
from bot.game.digits import blows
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
    turn: Turn, player_id: int, guild_id: int | None, challenge_id: int, number: int | None
) -> Thrown:
    """Throw `number`, or at random. `guild_id` is None for a throw on the DM's pad."""
    challenge = await prompts.clicked(turn, challenge_id, guild_id)
    seat = challenge.seat_of(player_id)
    if seat is None:
        raise Refusal(
            f"You're not in #{challenge.number}. Start your own with `/digits challenge`."
        )
    challenge.require_open()
    if seat.throw is not None:
        return Thrown(challenge, seat, repeated=True)
    seat = replace(seat, state=SeatState.ANSWERED, throw=number or turn.roll(digits.RING))
    challenge = await prompts.reseat(turn, challenge, [seat])
    if seat.away:
        await away.come_back(turn, await games.by_id(turn, challenge.game_id), player_id)
    if challenge.awaited:
        await stalls.wait_on(turn, challenge, dm=player_id)
    else:
        challenge = await reveal(turn, challenge)
    return Thrown(challenge, seat, repeated=False)


async def reveal(turn: Turn, challenge: Prompt) -> Prompt:
    """Throw at random for the bot and for anyone absent, and show both throws."""
    thrown_for = [
        replace(
            seat,
            throw=turn.roll(digits.RING),
            state=SeatState.ABSENT if seat.player_id else seat.state,
        )
        for seat in challenge.seats
        if seat.throw is None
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
