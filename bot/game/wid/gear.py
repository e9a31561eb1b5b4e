"""The choices that a roller still has after seeing the dice."""

from dataclasses import dataclass, replace
from itertools import combinations

from bot.game.characters.ledger import Cause
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Turn
from bot.game.wid import rescoring, results
from bot.game.wid.results import Gear, Result
from bot.rules.wid import Score


@dataclass(frozen=True)
class Choice:
    gear: Gear  # all that would then be in use
    added: Gear
    score: Score


def improvements(result: Result) -> list[Choice]:
    """Unused gear that would help. Pieces come together only where one by one would hide a gain."""
    in_use = result.gear & ~Gear.CAUTION
    unused = [piece for piece in result.carried if piece not in in_use]
    now = result.score_with(in_use)
    if now.success and not now.strain:
        return []
    choices: list[Choice] = []
    for size in range(1, len(unused) + 1):
        for added in (Gear(sum(pieces)) for pieces in combinations(unused, size)):
            parts = [choice.score for choice in choices if choice.added in added]
            if any(part.success for part in parts):
                continue
            score = result.score_with(in_use | added)
            if score.merit > now.merit and (score.success or not parts):
                choices.append(Choice(in_use | added, added, score))
    return choices


def safer_failure(result: Result) -> Choice | None:
    if not result.gear.items or Gear.CAUTION in result.gear:
        return None
    gear = result.gear | Gear.CAUTION
    score = result.score_with(gear)
    return Choice(gear, Gear.CAUTION, score) if score != result.score else None


async def choose(turn: Turn, actor: Actor, test_id: int, gear: Gear) -> None:
    """A button names all the gear it wants in use, so a second click changes nothing."""
    result = await results.by_id(turn, test_id)
    if result is None or result.guild_id != actor.guild_id:
        raise Refusal("I no longer have that test. `/game log` shows this channel's results.")
    if actor.id not in (result.player_id, result.proxy_id):
        raise Refusal(
            f"Those buttons are {{player}}'s. A GM can use `/wid amend {result.number}`.",
            player=Mention(result.player_id),
        )
    if not result.gear_is_open:
        why = (
            "a GM has corrected it"
            if result.corrected_by is not None
            else "its character has rolled again or changed hands"
        )
        raise Refusal(f"#{result.number} is settled: {why}. A GM can still use `/wid amend`.")
    if gear == result.gear:
        raise Refusal(f"That's already how #{result.number} stands. There's nothing more to do.")
    await rescoring.rescore(turn, actor, result, replace(result, gear=gear), Cause.GEAR)
