"""Changing characters' points by hand, for one or for a party."""

from collections.abc import Sequence
from typing import TypedDict

from bot.game import outbox, points
from bot.game.characters import roster, strain
from bot.game.characters.sheet import Character
from bot.game.characters.strain import Adjustment
from bot.game.games import members
from bot.game.owed import Kind
from bot.game.parties import PartyForm
from bot.game.points import Toll
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person, Turn


class PointsChange(TypedDict):
    by_id: int
    reason: str
    tolls: dict[str, Toll]  # by the character's name
    told: list[int]


async def adjust(turn: Turn, actor: Actor, name: str | None, change: Adjustment) -> None:
    await _apply(turn, actor, [await roster.changeable(turn, actor, name)], change)


async def begin_for_party(turn: Turn, actor: Actor, change: Adjustment) -> PartyForm:
    return await strain.party_form(turn, actor, change, "points")


async def adjust_party(turn: Turn, actor: Actor, draft_id: int, party: Sequence[Person]) -> None:
    change = await strain.drafted(turn, actor, draft_id, "points")
    await _apply(turn, actor, await roster.of_party(turn, actor, party), change)


async def _apply(turn: Turn, actor: Actor, characters: list[Character], change: Adjustment) -> None:
    tolls = {}
    for each in characters:
        if not each.total_points:
            raise Refusal(
                "{name} has no points. Give them a total with `/digits character`.", name=each.name
            )
        after = await points.move(turn, "characters", each, change.operation, change.amount)
        tolls[each.name] = points.toll("characters", each, after)
    players = outbox.people((each.player_id for each in characters), but=[actor.id])
    told = await members.reachable(turn, actor, players)
    facts = PointsChange(by_id=actor.id, reason=change.reason, tolls=tolls, told=told)
    outbox.announce(turn, Kind.POINTS, actor, facts, pings=told)
