"""Striking out a revealed challenge, or one exchange of a call."""

from typing import NotRequired, TypedDict

from bot.game import calling, outbox, points, prompts
from bot.game.digits import blows, targets
from bot.game.events import CountersChanged
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.points import Toll
from bot.game.prompts import Prompt, Status
from bot.game.turn import Actor, Turn


class Voiding(TypedDict):
    """The announcement that a challenge was voided. `toll` is what its defender got back."""

    by_id: int
    number: int
    name: str
    had_toll: bool
    toll: Toll | None
    told: list[int]
    overridden: NotRequired[bool]  # whether a later change by hand left nothing to give back


async def void(turn: Turn, actor: Actor, challenge: Prompt) -> None:
    """Strike out a revealed challenge, and give back its damage."""
    toll, defender = await blows.take_back(turn, challenge), challenge.seats[1]
    await prompts.change(turn, challenge, status=Status.VOID, voided_by=actor.id)
    turn.touched(challenge.id, dms=True)
    if not challenge.call_id:
        await calling.unlink(turn, challenge)
    else:
        thrower_id = next(iter(challenge.player_ids), None)
        turn.touched(challenge.call_id, dm=thrower_id)
    game = await games.by_id(turn, challenge.game_id)
    callers = game.on_behalf_of(challenge.caller_id)
    struck_id = defender.counter_id or defender.character_id
    facts = Voiding(
        by_id=actor.id,
        number=challenge.number,
        name=defender.name,
        had_toll=challenge.toll is not None,
        toll=toll,
        told=outbox.people([*callers, *challenge.player_ids], but=[actor.id]),
        overridden=bool(toll)
        and await points.overridden_by_hand(turn, struck_id, challenge.number),
    )
    outbox.reply(turn, Kind.VOIDING, challenge, facts, pings=facts["told"])
    if toll and defender.counter_id:
        if call := await prompts.by_id(turn, challenge.call_id):
            await targets.reopen(turn, call)
        await turn.emit(CountersChanged(challenge.game_id, [defender.counter_id]))
