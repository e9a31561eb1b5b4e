"""What each kind of prompt does. A kind that is missing here, or lacks a part, fails mypy."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import assert_never

from bot.game.digits import challenges
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid import rolling


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    # Ends it without waiting any longer, at its deadline or on Resolve now.
    resolve: Callable[[Turn, Prompt], Awaitable[object]]
    # Whether it ends as one result, which is logged and can be voided. If not, it gathers several.
    is_result: bool


def of(prompt: Prompt) -> Behaviour:
    match prompt.kind:
        case "challenge":
            return Behaviour(resolve=challenges.reveal, is_result=True)
        case "call":
            return Behaviour(resolve=rolling.resolve, is_result=False)
        case _:
            assert_never(prompt.kind)
