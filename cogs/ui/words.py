"""Wording that every card shares."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from babel import lists, numbers
from discord.utils import TimestampStyle, format_dt

from bot.core.errors import Mention, Moment
from bot.core.transaction import FORGOTTEN
from bot.i18n import N_, babel_locale, tr, tr_count
from bot.rules.wid import Attribute

# The longest content. Discord allows 2,000, and a link or a note may follow.
CONTENT_LIMIT = 1800

OPEN = 0x5865F2
GOOD = 0x2E9E6B
BAD = 0xD9534F
OVER = 0x80848E

# What `escape` breaks up. discord.py's escape_markdown misses timestamps, links, lists and URLs.
_MARKUP = re.compile(r"[\\*_~`|\[\]]|^[#>+-]")
_NUMBERED_LIST = re.compile(r"^\d+(?=[.)])")
_MENTIONS_AND_LINKS = re.compile(
    r"[<@]|:(?=/)|(?<=discord)(?=\.)|(?<=discordapp)(?=\.)", re.IGNORECASE
)
_RIGHT_TO_LEFT = {"R", "AL", "AN"}  # Unicode's bidirectional classes

_ATTRIBUTES = {
    Attribute.ATHLETICISM: N_("athleticism"),
    Attribute.COMPOSURE: N_("composure"),
    Attribute.REASONING: N_("reasoning"),
}


def escape(text: str) -> str:
    """Make one line of a player's text inert, and isolate it. It about doubles at most."""
    unformatted = _NUMBERED_LIST.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", text))
    return isolated(_MENTIONS_AND_LINKS.sub("\\g<0>\u200b", unformatted))


def isolated(text: str) -> str:
    """Wrap right-to-left text in Unicode isolates, or it would reverse a "4→5" beside it.

    For players' text where there is no markup to escape: on a button, or in a file.
    """
    if text.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def bold(name: str) -> str:
    return f"**{name_of(name)}**"


def name_of(name: str) -> str:
    """A name, escaped. A character's is blank once its player has asked to be forgotten."""
    return escape(name) or mention(FORGOTTEN)


def labelled(label: str, value: str) -> str:
    """Join the two with a colon, which not every language sets as English does."""
    return tr("{label}: {value}", label=label, value=value)


def quoted(text: str) -> list[str]:
    return [f"> {escape(text)}"] if text else []


def unquoted(shown: str) -> str:
    """The text that `quoted` put among a card's lines, but for the marks that show as nothing."""
    quote = re.search(r"^> (.*)", shown, re.MULTILINE)
    return re.sub(r"\\(.)", r"\1", quote[1]) if quote else ""


def mention(user_id: int | None) -> str:
    if user_id is None:
        return tr("the bot")
    return tr("a former player") if user_id == FORGOTTEN else f"<@{user_id}>"


def who(name: str, user_id: int | None) -> str:
    """A character and its player, or whichever of them there is."""
    if not name:
        return mention(user_id)
    return bold(name) if user_id is None else f"{bold(name)} ({mention(user_id)})"


def known_as(nickname: str, user_id: int | None) -> str:
    """A person in an embed or a DM, where a mention alone can show as a bare number."""
    return f"{mention(user_id)} ({escape(nickname)})" if nickname and user_id else mention(user_id)


def fitted(parts: Sequence[str], room: int) -> list[str]:
    """As many of these lines as fit in `room` characters, and then a count of the rest."""
    lengths = accumulate(map(len, parts))
    shown = [part for part, used in zip(parts, lengths, strict=True) if used <= room]
    if rest := len(parts) - len(shown):
        shown.append(tr_count("… and {count} more", "… and {count} more", rest))
    return shown


def tag(number: int) -> str:
    return f"**#{number}**"


def timestamp(unix_time: int, style: TimestampStyle = "R") -> str:
    """A time in each reader's own zone: "R" for "in 2 days", "f" in full, "d" for the date."""
    return format_dt(datetime.fromtimestamp(unix_time, UTC), style)


def listed(parts: Iterable[str]) -> str:
    """Such as "Ann, Bob and Cat"."""
    return lists.format_list([*parts], locale=babel_locale())


def mentions(user_ids: Iterable[int | None]) -> str:
    return listed(map(mention, user_ids))


def heads_up(user_ids: list[int]) -> list[str]:
    return ["-# " + tr("For {people}", people=mentions(user_ids))] if user_ids else []


def percent(chance: Fraction, places: int = 0) -> str:
    whole = babel_locale().percent_formats[None].pattern  # such as "#,##0 %"
    pattern = whole.replace("0", f"{0:.{places}f}")
    rounded = Decimal(f"{float(chance) * 100:.{places}f}")  # Babel would round a tie to even
    return numbers.format_percent(rounded / 100, pattern, babel_locale())


def decimal(number: Fraction, places: int) -> str:
    return f"{float(number):.{places}f}".replace(".", numbers.get_decimal_symbol(babel_locale()))


def attribute(attribute: Attribute | str) -> str:
    """An attribute's word, as it is written within a sentence."""
    return tr(_ATTRIBUTES[Attribute(attribute)])


def sentence(text: str) -> str:
    """Capitalise a sentence that may begin with "the bot" or "a former player"."""
    return text[:1].upper() + text[1:]


def lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)


def changed(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """A line such as "Item: Rope → Torch" for each value that differs."""
    return [
        labelled(name, _arrow(was, after[name]))
        for name, was in before.items()
        if was != after[name]
    ]


def _arrow(was: str, now: str) -> str:
    # Discord draws a mention as a name, and two right-to-left names would swap sides.
    mark = "\N{LEFT-TO-RIGHT MARK}" if was.startswith("<@") and now.startswith("<@") else ""
    return f"{was}{mark} → {now}"


def filled_in(value: str) -> str:
    """One of a `UserError`'s facts, in Discord's markup."""
    if isinstance(value, Mention):
        return mentions(map(int, value.split()))
    return timestamp(int(value)) if isinstance(value, Moment) else escape(value)
