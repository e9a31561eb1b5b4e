"""Durations as people type them, in English or in the language being spoken."""

import re
import unicodedata

from babel.numbers import get_group_symbol
from pytimeparse.timeparse import timeparse

from bot.core.errors import Phrase, UserError
from bot.core.text import one_line, shortened, unaccented
from bot.i18n import ENGLISH, N_, babel_locale, spoken, tr, tr_count

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
SHORTEST = 5 * MINUTE
LONGEST = 30 * DAY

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
    (r"^(?=[a-z]+ and a half$)", "1 "),  # hour and a half
    (r"(?<![\d.])(\d+) ?([a-z]+) and a half$", r"\1.5 \2"),
    (r"(?<=\d),(?=\d\d?(?!\d))", "."),  # 1,5 but not 1,000
    (r"(?<![\d.])(\d+ ?(h|hrs?|hours?) ?[0-5]\d)$", r"\1m"),  # 1h30
    (r"(?<=[a-z])\.(?!\d)|(?<=[a-z]) ?[,/+&]|\band\b", " "),
)
_TERM = re.compile(r" *([\d.]+ ?([a-z])[a-z]*) *")

# Another language is read by putting its words into English.
_WORDS = {
    # Translators: Not shown. Every way to type this in a duration, with commas between.
    "seconds": N_("second, seconds, sec"),
    # Translators: Not shown. Every way to type this in a duration, with commas between.
    "minutes": N_("minute, minutes, min"),
    # Translators: Not shown. Every way to type this in a duration, with commas between.
    "hours": N_("hour, hours, h"),
    # Translators: Not shown. Every way to type this in a duration, with commas between.
    "days": N_("day, days, d"),
    # Translators: Not shown. Every way to type this in a duration, with commas between.
    "weeks": N_("week, weeks, w"),
    # Translators: Not shown. Every way to type "no deadline", with commas between.
    "off": N_("off, never, none"),
    # Translators: Not shown. Words that may come before a duration, as in "in 2 days".
    "in": N_("in, after, within, for"),
    # Translators: Not shown. Words that join the parts of a duration: "1 day and 2 hours".
    "and": N_("and, plus"),
    # Translators: Not shown. Every form of "one", as in "an hour".
    "1": N_("a, an, one"),
    # Translators: Not shown. Every form of "half", as in "half an hour" and "a day and a half".
    "a half": N_("half, a half, half an"),
    # Translators: Not shown. Any single word for 1½, as in "1½ days". Else the phrase.
    "1.5": N_("one and a half"),
    # Translators: Not shown. Times of day, so that one which looks like "half a day" is refused.
    "noon": N_("noon, midday"),
}
# Translators: Not shown. The numbers in order, with a slash between two forms of one number.
_COUNTING = N_("two, three, four, five, six, seven, eight, nine, ten, eleven, twelve")


def read(typed: str, *, longest: int = LONGEST) -> int | None:
    """The seconds in a typed duration, or None for `off`. An ambiguous one is refused."""
    shown = shortened(one_line(typed).lower())
    readings = [_reworded(shown)]
    if spoken() != ENGLISH:
        readings.append(_reworded(_in_english(shown)))
    read_as = [_seconds(each.removeprefix("-")) for each in readings]
    meanings = {each for each in read_as if each is not None}
    if len(meanings) > 1:
        raise UserError(
            "“{span}” means one thing in this game's language and another in English. "
            "Write it in whole numbers and whole words, such as `36 hours`.",
            span=shown,
        )
    if not meanings and any(each in _OFF for each in readings):
        return None
    if re.fullmatch(r"[\d.,]+", readings[-1]):
        raise UserError(
            "“{span}” is ambiguous: minutes, hours or days? Add a unit. "
            "Try `90m`, `36 hours`, `2d`, `1d 12h` or `off`.",
            span=shown,
        )
    if not meanings:
        raise UserError(
            "I can't read “{span}” as a span of time. "
            "Try `90m`, `36 hours`, `2d`, `1d 12h` or `off`.",
            span=shown,
        )
    (seconds,) = meanings
    if any(each.startswith("-") for each in readings) or not SHORTEST <= seconds <= longest:
        raise UserError(
            "A span of time must be from {shortest} to {longest}. "
            "Try `90m`, `36 hours`, `2d`, `1d 12h` or `off`.",
            shortest=Phrase(spelled(SHORTEST)),
            longest=Phrase(spelled(longest)),
        )
    return round(seconds)


def _in_english(text: str) -> str:
    """A duration in the language being spoken, word for word in English."""
    lists = {english: tr(words) for english, words in _WORDS.items()}
    for number, forms in enumerate(tr(_COUNTING).split(","), start=2):
        lists[str(number)] = forms.replace("/", ",")
    meanings = {
        unaccented(word): english for english, words in lists.items() for word in words.split(",")
    }
    known = "|".join(map(re.escape, sorted(filter(None, meanings), key=len, reverse=True)))
    text = unaccented(re.sub(" ?½", ".5", text))
    thousands = re.escape(unaccented(get_group_symbol(babel_locale())) or " ")
    text = re.sub(rf"(?<=\d){thousands}(?=\d{{3}}(?!\d))", "", text)
    text = re.sub(rf"(?<![^\W\d])({known})(?![^\W\d])", lambda word: meanings[word[0]], text)
    return re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text)  # as in "demi-heure"


def _reworded(text: str) -> str:
    """A duration with its numbers in digits, and without the words around them."""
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
    """A duration in words, such as "1 day 12 hours"."""
    if seconds is None:
        return tr("off")
    days, rest = divmod(seconds, DAY)
    hours, rest = divmod(rest, HOUR)
    minutes, rest = divmod(rest, MINUTE)
    parts = (
        days and tr_count("{count} day", "{count} days", days),
        hours and tr_count("{count} hour", "{count} hours", hours),
        minutes and tr_count("{count} minute", "{count} minutes", minutes),
        rest and tr_count("{count} second", "{count} seconds", rest),
    )
    return " ".join(part for part in parts if part)
