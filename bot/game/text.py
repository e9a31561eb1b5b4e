"""What players type: tidied, held to its limit, and matched forgivingly."""

import math
import re
import unicodedata

from charset_normalizer import from_bytes

from bot.game.refusal import Refusal

NAME_LIMIT = 64
NOTE_LIMIT = 500
WOUND_LIMIT = 100

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Controls, and the direction overrides that would turn the rest of a card backwards.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u200b\ufeff]")
_STRAIGHT_QUOTES = str.maketrans("‘’‚‛ʼ“”„‟", "'''''\"\"\"\"")


def decoded(data: bytes) -> str | None:
    """A file's text, or None if it has none."""
    # The first encoding that fits. Left to judge by looks, the library takes some short UTF-8
    # for cp1252.
    fits = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    first = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    return None if first is None else str(first)


def one_line(text: str) -> str:
    printable = _UNPRINTABLE.sub("", " ".join(text.split()))
    return unicodedata.normalize("NFC", " ".join(printable.split()))


def within(limit: int, what: str, text: str) -> str:
    """Tidy `text`, refusing it if it is too long. `what` begins a sentence: "A wound"."""
    tidy = one_line(text)
    if len(tidy) > limit:
        raise Refusal(
            f"{what} can be at most {limit} characters, and this has {len(tidy)}. "
            "Shorten it and try again."
        )
    return tidy


def required(limit: int, what: str, text: str) -> str:
    if tidy := within(limit, what, text):
        return tidy
    raise Refusal(f"{what} can't be blank. Fill it in and try again.")


def key(text: str) -> str:
    """What two spellings of one name have in common."""
    return one_line(text).casefold().translate(_STRAIGHT_QUOTES)


def shortened(text: str, limit: int = NAME_LIMIT) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
