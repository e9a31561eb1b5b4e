"""Reads the bot's messages as a player does. All that the soak knows of their wording is here."""

import re

_KINDS = {
    "correction": r"> (voided|changed the gear)",
    "cancellation": r"cancelled this",
    "nudge": r"your throw",
    "reveal": r"(Attacker|Defender) wins",
    "challenge": r"⚔",
    "result": r"🎲",
    "call": r"📣",
    "all in": r"all are in",
    "offer": r"🤝",
}


def kind(message):
    """By its first line as posted, so one message rewritten into another counts as the first."""
    line = message.versions[0].splitlines()[0] if message.versions else ""
    return next((name for name, sign in _KINDS.items() if re.search(sign, line)), None)


def number(text):
    """The first number named. An offer has none of its own."""
    found = None if text.startswith("🤝") else re.search(r"(?<!<)#(\d+)", text)
    return int(found[1]) if found else None


def mentioned(text):
    return [int(each) for each in re.findall(r"<@(\d+)>", text)]


def own_throw(text):
    found = re.search(r"You threw \*\*(\d+)\*\*", text)
    return int(found[1]) if found else None


def throws(text):
    return [int(each) for each in re.findall(r"threw \*\*(\d+)\*\*", text)]


def dice(text):
    """As they fell, before any item."""
    return [int(each) for each in re.findall(r"\*\*(\d)(?:→\d)?\*\* (?:hit|miss|fumble)", text)]


def strain(text):
    amount = re.search(r"(\d+|no) strain", text)[1]
    return 0 if amount == "no" else int(amount)


def is_struck_out(text):
    return "~~" in text
