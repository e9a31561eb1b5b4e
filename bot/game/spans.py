"""Spans of time as people type them."""

import re

from pytimeparse.timeparse import timeparse

from bot.game.refusal import Refusal
from bot.game.text import one_line, shortened

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
SHORTEST = 5 * MINUTE
LONGEST = 30 * DAY

_EXAMPLES = "Try `90m`, `36 hours`, `2d`, `1d 12h` or `off`."


def read(typed: str) -> int | None:
    """Seconds, or None for `off`."""
    text = shortened(one_line(typed).lower())
    if text == "off":
        return None
    if re.fullmatch(r"[\d.,]+", text):
        raise Refusal(
            f"“{{span}}” is ambiguous: minutes, hours or days? Add a unit. {_EXAMPLES}", span=text
        )
    # pytimeparse would read 12:00 as twelve minutes.
    seconds = None if ":" in text else timeparse(text.replace(" and ", " "))
    if seconds is None:
        raise Refusal(f"I can't read “{{span}}” as a span of time. {_EXAMPLES}", span=text)
    if not SHORTEST <= seconds <= LONGEST:
        raise Refusal(f"A span of time must be from 5 minutes to 30 days. {_EXAMPLES}")
    return round(seconds)


def spelled(seconds: int | None) -> str:
    if seconds is None:
        return "off"
    parts = []
    for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")):
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'s' * (count > 1)}")
    return " ".join(parts)
