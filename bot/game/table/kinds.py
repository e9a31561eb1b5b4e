"""What each kind of prompt does. A kind that is missing here, or lacks a part, fails mypy."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import assert_never

from bot.game.digits import exchanges, sealed, targets, throwing, voiding
from bot.game.digits.fights import moves, striking
from bot.game.prompts import Prompt, Seat
from bot.game.turn import Actor, Turn
from bot.game.wid import calls, rolling


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    # Ends it without waiting any longer, at its deadline or on Resolve now.
    resolve: Callable[[Turn, Prompt], Awaitable[object]]
    # Goes on without the seats given. None if it cannot, and is cancelled instead.
    excuse: Callable[[Turn, Prompt, Sequence[Seat]], Awaitable[None]] | None
    # Strikes out its result. None if it has no result of its own, but gathers numbered ones.
    void: Callable[[Turn, Actor, Prompt], Awaitable[None]] | None


def of(prompt: Prompt) -> Behaviour:
    match prompt.kind:
        case "challenge":
            return Behaviour(resolve=throwing.reveal, excuse=None, void=voiding.void)
        case "call":
            return Behaviour(resolve=rolling.resolve, excuse=calls.fill, void=None)
        case "digits_call":
            return Behaviour(resolve=exchanges.resolve, excuse=targets.fill, void=None)
        case "fight_call":
            return Behaviour(resolve=moves.resolve, excuse=striking.fill, void=None)
        case "sealed_throw":
            return Behaviour(
                resolve=sealed.refuse_to_resolve, excuse=sealed.spare, void=voiding.void
            )
        case _:
            assert_never(prompt.kind)
