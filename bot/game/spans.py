"""Spans of time as people type them."""

import re
import unicodedata

from pytimeparse.timeparse import timeparse

from bot.game.refusal import Refusal
from bot.game.text import one_line, shortened

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
SHORTEST = 5 * MINUTE
LONGEST = 30 * DAY

_EXAMPLES = "Try `90m`, `36 hours`, `2d`, `1d 12h` or `off`."
_OFF = ("off", "never", "none")

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: at for at, word in enumerate(f"{_ONES} {_TEENS}".split(), start=1)}
_NUMBERS |= {word: 10 * at for at, word in enumerate(_TENS.split(), start=2)}

# Other ways to say a number and a unit, and what each becomes. They apply in this order.
_REWORDINGS = (
    (r"^(in|after|within|for) |^\+| (from now|later)$", ""),
    (r"\b(half an?|(a )?half) (?=[a-z])", "0.5 "),
    (r"\ban? (?!half)", "1 "),
    (r"\b1 fortnight", "2 weeks"),
    (r"(\d) and 0(\.5 )", r"\1\2"),  # two and a half hours
    (r"(?<![\d.])(\d+) ?([a-z]+) and a half$", r"\1.5 \2"),
    (r"(?<=\d),(?=\d\d?(?!\d))", "."),  # 1,5 but not 1,000
    (r"(?<![\d.])(\d+ ?(h|hrs?|hours?) ?[0-5]\d)$", r"\1m"),  # 1h30
    (r"(?<=[a-z])\.(?!\d)|(?<=[a-z]) ?[,/+&]|\band\b", " "),
)
_TERM = re.compile(r" *([\d.]+ ?([a-z])[a-z]*) *")


def read(typed: str, *, longest: int = LONGEST) -> int | None:
    """The seconds in a typed span, or None for `off`. One that could mean two things is refused."""
    shown = shortened(one_line(typed).lower())
    text = _reworded(shown)
    if text in _OFF:
        return None
    if re.fullmatch(r"[\d.,]+", text):
        raise Refusal(
            f"“{{span}}” is ambiguous: minutes, hours or days? Add a unit. {_EXAMPLES}", span=shown
        )
    seconds = _seconds(text.removeprefix("-"))
    if seconds is None:
        raise Refusal(f"I can't read “{{span}}” as a span of time. {_EXAMPLES}", span=shown)
    if text.startswith("-") or not SHORTEST <= seconds <= longest:
        raise Refusal(
            f"A span of time must be from {spelled(SHORTEST)} to {spelled(longest)}. {_EXAMPLES}"
        )
    return round(seconds)


def _reworded(text: str) -> str:
    """A span with its numbers in digits, and without the words around them."""
    text = unicodedata.normalize("NFKC", re.sub(" ?½", ".5", text.removesuffix(".")))
    text = re.sub(rf"\b({'|'.join(_TENS.split())})[ -]({'|'.join(_ONES.split())})\b", _added, text)
    text = re.sub(rf"\b({'|'.join(_NUMBERS)})\b", _added, text)
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _added(words: re.Match[str]) -> str:
    return str(sum(_NUMBERS[word] for word in words.groups()))


def _seconds(text: str) -> float | None:
    """The sum of terms such as "2 days", or None if there is anything else or a unit repeats."""
    terms = _TERM.findall(text)
    if not terms or _TERM.sub("", text) or len({unit for _, unit in terms}) < len(terms):
        return None
    parts = [seconds for term, _ in terms if (seconds := timeparse(term)) is not None]
    return sum(parts) if len(parts) == len(terms) else None


def spelled(seconds: int | None) -> str:
    """A span in words, such as "1 day 12 hours"."""
    if seconds is None:
        return "off"
    parts = []
    for size, unit in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")):
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count} {unit}{'s' * (count > 1)}")
    return " ".join(parts)
