"""The damage of a GM's challenge: taken off the defender, and given back if it is voided."""

from dataclasses import dataclass

from bot.game import points
from bot.game.characters import roster
from bot.game.counters import counter as counters
from bot.game.points import Holder, Table, Toll
from bot.game.prompts import Prompt
from bot.game.replay import Operation
from bot.game.turn import Turn


@dataclass(frozen=True)
class _Defender:
    table: Table
    holder: Holder
    hidden: bool = False

    def toll(self, after: int) -> Toll:
        return points.toll(self.table, self.holder, after, hidden=self.hidden)


async def land(turn: Turn, challenge: Prompt, damage: int) -> Toll | None:
    """Deal damage, if the challenge is a GM's and its defender keeps points in its game."""
    if not (damage and challenge.by_gm):
        return None
    struck = await _defender(turn, challenge, must_be_in_game=True)
    if struck is None:
        return None
    return struck.toll(
        await points.move(
            turn, struck.table, struck.holder, Operation.REMOVE, damage, number=challenge.number
        )
    )


async def take_back(turn: Turn, challenge: Prompt) -> Toll | None:
    """Undo a challenge's damage. None if it dealt none, or what took it is gone."""
    struck = await _defender(turn, challenge, must_be_in_game=False) if challenge.toll else None
    if struck is None:
        return None
    return struck.toll(await points.give_back(turn, struck.table, struck.holder, challenge.number))


async def _defender(turn: Turn, challenge: Prompt, *, must_be_in_game: bool) -> _Defender | None:
    seat = challenge.seats[1]
    for counter in await counters.by_ids(turn, [seat.counter_id]):
        return _Defender("counters", counter, counter.hidden)
    character = await roster.by_id(turn, seat.character_id) if seat.character_id else None
    if character is None or not character.total_points:
        return None
    if must_be_in_game and not character.is_in(challenge.game_id):
        return None
    return _Defender("characters", character)
