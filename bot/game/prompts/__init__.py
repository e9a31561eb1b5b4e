"""A prompt is anything that waits on people: a challenge or a call. Each has a seat in it."""

from bot.game.prompts._finding import (
    HIDDEN_COUNTER,
    UNFINISHED,
    answerable,
    awaiting,
    awaiting_in,
    by_id,
    calls_on,
    clicked,
    current,
    needing,
    numbered,
    open_in,
    select,
)
from bot.game.prompts._prompt import Absentee, Prompt, PromptKind, Seat, SeatState, Status
from bot.game.prompts._writing import change, end, redraw, reseat, store

__all__ = [
    "HIDDEN_COUNTER",
    "UNFINISHED",
    "Absentee",
    "Prompt",
    "PromptKind",
    "Seat",
    "SeatState",
    "Status",
    "answerable",
    "awaiting",
    "awaiting_in",
    "by_id",
    "calls_on",
    "change",
    "clicked",
    "current",
    "end",
    "needing",
    "numbered",
    "open_in",
    "redraw",
    "reseat",
    "select",
    "store",
]
