"""Storing a prompt and its changes, with the action's own copy kept in step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from bot.db.transaction import Row
from bot.game import outbox, timers
from bot.game.owed import Kind
from bot.game.prompts._finding import (
    PROMPTS,
    SEATS,
    read_afresh,
)
from bot.game.prompts._prompt import Prompt, Seat, Status
from bot.game.turn import Turn

_CHANGEABLE = (
    *("state", "name", "character_id", "counter_id", "foe", "damage"),
    *("throw", "at_random", "has_attacked", "post_id"),
)


def _seat_rows(prompt: Prompt, seats: Sequence[Seat]) -> list[Row]:
    return [SEATS.row(seat) | {"prompt_id": prompt.id} for seat in seats]


async def store(turn: Turn, prompt: Prompt) -> None:
    await turn.db.insert("prompts", PROMPTS.row(prompt))
    await turn.db.insert("seats", *_seat_rows(prompt, prompt.seats))
    absent = (each._asdict() | {"prompt_id": prompt.id} for each in prompt.sitting_out)
    await turn.db.insert("sitting_out", *absent)
    turn.known[read_afresh, prompt.id] = prompt


async def change(turn: Turn, prompt: Prompt, **fields: Any) -> Prompt:
    """Store new values for some of a prompt's fields, other than its seats."""
    if columns := PROMPTS.changes(prompt, replace(prompt, **fields)):
        await turn.db.update("prompts", prompt.id, **columns)
    return _changed(turn, prompt, lambda held: replace(held, **fields))


def _changed(turn: Turn, prompt: Prompt, how: Callable[[Prompt], Prompt]) -> Prompt:
    """Keep the action's own copy in step with the row, since the caller's may be older."""
    held: Prompt | None = turn.known.get((read_afresh, prompt.id))
    changed = how(held or prompt)
    if held:
        turn.known[read_afresh, prompt.id] = changed
    return changed


async def reseat(turn: Turn, prompt: Prompt, changed: Sequence[Seat]) -> Prompt:
    """Store what has become of some seats."""
    anew = ", ".join(f"{column} = excluded.{column}" for column in _CHANGEABLE)
    await turn.db.insert(
        "seats",
        *_seat_rows(prompt, changed),
        then=f"ON CONFLICT DO UPDATE SET {anew}",
    )

    def seated(held: Prompt) -> Prompt:
        seats = {seat.position: seat for seat in (*held.seats, *changed)}
        return replace(held, seats=tuple(seats.values()))

    return _changed(turn, prompt, seated)


async def redraw(turn: Turn, prompt: Prompt, *, dm: int | None = None) -> None:
    """Owe an edit of an open prompt's card, or a new one if Discord lost or refused the last."""
    await outbox.redraw(turn, Kind(prompt.kind), prompt, dm=dm)


async def end(
    turn: Turn, prompt: Prompt, status: Status, *, dms: bool = True, **fields: Any
) -> Prompt:
    """Stop a prompt's timers and redraw its cards, but with `dms` off not its pads."""
    ended = await change(
        turn, prompt, status=status, ended_at=turn.now, endings=prompt.endings + 1, **fields
    )
    await timers.stop(turn, prompt.id)
    turn.touched(prompt.id, dms=dms)
    return ended
