"""Text that players type: tidies it, checks its length, and matches it loosely."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import filterfalse

from bot.core.errors import UserError

NAME_LIMIT = 64
NOTE_LIMIT = 500
WOUND_LIMIT = 100
MAX_SUGGESTED = 25  # Discord's limit

# With each `what` in its place, these are whole sentences in the catalogues.
_TOO_LONG = (
    "{what} can be at most {limit} characters, and this has {length:,}. Shorten it and try again."
)
_BLANK = "{what} can't be blank. Fill it in and try again."

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Controls, and the direction overrides that would turn the rest of a card backwards.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u200b\ufeff]")
_STRAIGHT_QUOTES = str.maketrans("‘’‚‛ʼ“”„‟", "'''''\"\"\"\"")
# Letters that Unicode does not split into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðħŧı", "olddhti", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
# Spaces, format characters, and marks that have no letter to sit on.
_INVISIBLE_CATEGORIES = {"Zs", "Cf", "Mn", "Me"}
# Hangul fillers, the empty Braille cell, the empty notehead, and ranges reserved as invisible.
_DRAWN_BLANK = re.compile(
    "[\u115f\u1160\u3164\uffa0\u2800\U0001d159\u2065\ufff0-\ufff8\U000e0000-\U000e0fff]"
)
# Normalising joins at most this many characters into one.
_MAX_COMPOSED = 4


def decoded(data: bytes) -> str | None:
    """A file's text, or None if it has none."""
    from charset_normalizer import from_bytes  # here, since it is 3 MiB that is rarely needed

    # The first encoding that fits. Left to judge by looks, the library takes some short UTF-8
    # for cp1252.
    fits = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    first = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    return None if first is None else str(first)


def one_line(text: str) -> str:
    """Text on one line, without controls, in Unicode's composed form.

    Composing a long run of accents takes quadratic time, so text from a file goes through
    `within` or `shortened` first.
    """
    return unicodedata.normalize("NFC", _printable(text))


def _printable(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", " ".join(text.split())).split())


def _is_blank(text: str) -> bool:
    return all(
        unicodedata.category(each) in _INVISIBLE_CATEGORIES or _DRAWN_BLANK.match(each)
        for each in text
    )


def within(limit: int, what: str, text: str) -> str:
    """Tidy `text`, refusing it if it is too long. `what` begins a sentence: "A wound".

    Give `what` as a literal in English, for `make words` to find. Text with nothing to see in it
    comes back empty.
    """
    tidy = _printable(text)
    if len(tidy) <= limit * _MAX_COMPOSED:
        tidy = one_line(tidy)
    if len(tidy) > limit:
        raise UserError(_TOO_LONG.replace("{what}", what), limit=limit, length=len(tidy))
    return "" if _is_blank(tidy) else tidy


def required(limit: int, what: str, text: str) -> str:
    """As `within`, but blank text is refused too."""
    if tidy := within(limit, what, text):
        return tidy
    raise UserError(_BLANK.replace("{what}", what))


def key(text: str) -> str:
    """What two spellings of one name have in common. Keys are stored, so this never changes."""
    return one_line(text).casefold().translate(_STRAIGHT_QUOTES)


def suggestions(typed: str, candidates: Iterable[str]) -> list[str]:
    """The candidates that contain what was typed, overlooking accents and letter case.

    An exact match comes first, then those that begin with it. Otherwise they keep their order.
    """
    exact, sought = key(typed), unaccented(typed)
    places = {each: unaccented(each).find(sought) for each in candidates}
    found = [each for each, place in places.items() if place >= 0]
    return sorted(found, key=lambda each: (key(each) != exact, places[each] > 0))[:MAX_SUGGESTED]


def unaccented(text: str) -> str:
    """Text in lower case and without its accents."""
    apart = unicodedata.normalize("NFKD", key(text)).casefold()
    return "".join(filterfalse(unicodedata.combining, apart)).translate(_PLAIN_LETTERS)


def shortened(text: str, limit: int = NAME_LIMIT) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def whole_number(typed: str, least: int, most: int) -> int | None:
    """A number typed in a form's box, or None if that was left blank."""
    digits = one_line(typed)
    if digits and not (digits.isdecimal() and least <= int(digits) <= most):
        raise UserError(
            "“{text}” isn't a whole number from {least} to {most}. Type it in digits.",
            text=shortened(digits),
            least=least,
            most=most,
        )
    return int(digits) if digits else None
