"""Reads the bot's messages as a player does. All that an audit knows of their wording is here."""

import re
from functools import cache
from typing import NamedTuple

from tests.support.audit import fight_lines

_KINDS = {
    "voiding": r"> voided",
    "amendment": r"> amended the rating",
    "correction": r"> (amended|changed the gear)",
    "cancellation": r"cancelled this",
    "excusal": r"> excused",
    "nudge": r"your throw",
    "reminder": r"🔔",
    "stall": r"🕰",
    "summary": r"📜|summary no longer stands",
    "shrunk": r"This round is over",
    "sealed throw": r"✉",
    "reveal": r"(Attacker|Defender) wins|\*\*(Critical hit|Hit|Miss)\*\*"
    r"|: \*\*(Success|Failure|Critical \w+)\*\*\.$",
    "fight pad": r"⚔.* Round \d+, for",
    "fight": r"⚔.* Round \d+\. ",
    "digits call": r"⚔.* calls on",
    "challenge": r"⚔",
    "result": r"🎲",
    "call": r"📣",
    "offer": r"🤝",
    "pause": r"⏸",
    "game": r"🎭 \*\*.*\*\*(, run by| has ended)",
    "counter": r"🎯",
    "points": r"❤",
}


def kind(message):
    """By its first line as posted, so one message rewritten into another counts as the first."""
    return _kind(message.versions[0].splitlines()[0]) if message.versions else None


def kind_now(message):
    """For a private message, which may have begun as a question."""
    return _kind(message.text.partition("\n")[0])


@cache
def _kind(line):
    return next((name for name, sign in _KINDS.items() if re.search(sign, line)), None)


@cache
def number(text):
    """The number that a message opens with, or else the first that it names. An offer has none."""
    found = None if text.startswith("🤝") else re.search(r"(?<!<)#(\d+)", text)
    return int(found[1]) if found else None


def mentioned(text):
    return [int(each) for each in re.findall(r"<@(\d+)>", text)]


@cache
def own_throw(text):
    found = re.search(r"You threw \*\*(\d+)\*\*", text)
    return int(found[1]) if found else None


def throws(text):
    return [int(each) for each in re.findall(r"threw \*\*(\d+)\*\*", text)]


@cache
def without_reveals(text):
    return re.sub(r".* threw .* and .* threw .*", "", text)


def is_sealed(text):
    return _kind(text.splitlines()[0]) == "sealed throw"


@cache
def stray_numbers(text):
    """Those that could be a throw, and are not a result's, a total, a name or the like."""
    text = fight_lines.without_figures(text)
    accounted_for = (
        r"<[^>]*>|#\d+|\d+/\d+|\d+%|[A-Z]\w+ \d+\b"
        r"|\d+ damage|takes \d+ off|The deadline is .* after"
    )
    return re.findall(r"\b(?:10|[1-9])\b", re.sub(accounted_for, "", _without_links(text)))


@cache
def shows_a_throw(text):
    """Other than the reader's own."""
    return bool(re.search(r"(?<!You )(threw|attack|defence) \**\d", text))


@cache
def awaits_a_throw(text):
    return bool(re.search(r"Waiting for|Tap a number|stays secret", text))


def dice(text):
    """As they fell, before any item."""
    return [int(each) for each in re.findall(r"\*\*(\d)(?:→\d)?\*\* (?:hit|miss|fumble)", text)]


def outcome(text):
    """The first in the text, as whether it is a success and its strain."""
    verdict, strain = re.search(r"(Success|Failure)\W+(\d+|no) strain", text).groups()
    return verdict == "Success", 0 if strain == "no" else int(strain)


def damage(text):
    """What a reveal says was dealt."""
    found = re.search(r"(\d+) damage", text.splitlines()[0])
    return int(found[1]) if found else 0


def shift(text):
    """The points before and after, if they are shown."""
    found = re.search(r"(?:(\d+)/\d+ → )?(\d+)/\d+", _without_links(text))
    return (int(found[1] or found[2]), int(found[2])) if found else None


@cache
def points(text):
    """The latest points of each character and counter that a message gives, by name."""
    text = _without_links(text)
    beside = r"([A-Z]\w*(?: \d+)?)(?:\*\*(?: · Points)?)?: (?:\d+/\d+ → )?(\d+)/\d+"
    found = {name: int(figure) for name, figure in re.findall(beside, text) if name != "Points"}
    in_a_fight = {name: each.after for name, each in fight_lines.points(text).items()}
    return found | in_a_fight | _under_names("Points", text)


@cache
def strains(text):
    """The strain of each character on a card, a summary or a status, by name."""
    quiet = r"^. \*\*(\w+)\*\*[^:\n]*: [^·\n]* · (?:strain \d+ → |\d+ strain, (?:now )?)(\d+)"
    found = re.findall(quiet, text, re.MULTILINE)
    return {name: int(figure) for name, figure in found} | _under_names("Strain", text)


def _under_names(label, text):
    found = re.findall(rf"^[^*\n]*\*\*([\w ]+)\*\*.*\n-# .*{label}: (\d+)", text, re.MULTILINE)
    return {name: int(figure) for name, figure in found}


@cache
def shows_a_hidden_figure(text):
    return bool(re.search(r"(?<![\w#.-])[89],?\d{3}\b", text))


def _without_links(text):
    return re.sub(r"https://\S+", "", text)


def waits_on(text):
    """Whom a card waits on, and whether it shows each as away."""
    lines = [line for line in text.splitlines() if line.startswith(("⏳", "🌙"))]
    return {each: line.startswith("🌙") for line in lines for each in mentioned(line)}


@cache
def listed_results(text):
    """The lines of a call's card or summary that give a result, by its number."""
    found = re.findall(r"^([✅❌❔➖].* \(#(\d+)[,)].*)", text, re.MULTILINE)
    return {int(number): line for line, number in found}


class Blow(NamedTuple):
    throws: list  # the player's first
    damage: int


@cache
def blows(text):
    """The exchanges that a quiet call lists as standing, by number."""
    found = {}
    for said in re.findall(r"^[✅❌💥🛡].* · \d+ against \d+.*", text, re.MULTILINE):
        both = re.search(r"· (\d+) against (\d+)", said).groups()
        found[int(re.search(r"\(#(\d+)", said)[1])] = Blow([*map(int, both)], damage(said))
    return found


class Roll(NamedTuple):
    fell: list
    counted: tuple  # after any item
    succeeded: bool
    line: str


@cache
def rolls(text):
    """The tests that a quiet round lists as standing, by number."""
    found = {}
    for number, line in listed_results(text).items():
        faces = re.search(r"· (?:[a-z]+ )?((?:\d(?:→\d)? ){4,5})", line.replace("*", ""))
        if faces and not is_struck_out(line):
            fell, counted = ([int(each[at]) for each in faces[1].split()] for at in (0, -1))
            found[number] = Roll(fell, tuple(counted), "Success" in line, line)
    return found


def hits_in_all(text):
    """A quiet summary of one roll gives no sum."""
    if found := re.search(
        r"Hits in all: (\d+)|(\d+) hits? in all|^-# \w+ · (\d+) hit", text, re.MULTILINE
    ):
        return int(found[found.lastindex])
    lines = (each for each in listed_results(text).values() if not is_struck_out(each))
    return sum(int(hits) for each in lines for hits in re.findall(r"(\d+) hits?\b", each)[:1])


def tally(text):
    """How many of how many succeeded or hit, if a summary says."""
    found = re.search(r"(\d+) of (\d+) (?:succeeded|hit|was hit|were hit)", text)
    return (int(found[1]), int(found[2])) if found else None


def turned(amendment):
    """Whether each exchange that it turned is now a hit or a success, by number."""
    found = re.findall(r"#(\d+) is now a (\w+)", amendment)
    return {int(number): word in ("hit", "success") for number, word in found}


def attacker_wins(text):
    return bool(re.search(r"Attacker wins|\*\*(Critical hit|Hit)\*\*", text))


def is_struck_out(text):
    return "~~" in text


def is_superseded(text):
    return "summary no longer stands" in text


def is_not_final(text):
    return "not final" in text.lower()


def is_paused(text):
    return "paused" in text.lower()


def is_an_outcome(answer):
    """Whether it shows what came of a tap, as a quiet round does in private."""
    heading = answer.content.partition("\n")[0]
    return _kind(heading) in ("result", "reveal", "offer", "fight pad")


def is_details(message):
    """A GM's, which shows a result as it was thrown."""
    is_private = message.reader_id is not None
    return is_private and any(e["custom_id"].startswith("details:") for e in message.controls)


def is_told_elsewhere(answer):
    """Whether it is private only because the news goes to another place, or in another message.

    An action gets a bare "Done." if it also brings about a quiet round's results.
    """
    return "I'm telling the table" in answer.content or answer.content == "Done."


def is_a_refusal(custom_id, answer):
    """Whether a tap was turned down. Some that work are answered privately too."""
    if answer and (is_an_outcome(answer) or is_told_elsewhere(answer)):
        return False
    works = {"game:end": "It had", "wid:apply": "→", "game:forget": ""}
    works["game:cancel"] = " is cancelled"
    works |= dict.fromkeys(("digits:throw", "digits:throw-as"), "You threw")
    sign = works.get(":".join(custom_id.split(":")[:2]))
    return bool(answer and answer.ephemeral and (sign is None or sign not in answer.content))


def names_someone_forgotten(text):
    return "former player" in text.lower() or "Someone" in text


def changes_nothing(refusal):
    return "already how" in refusal


def named(text):
    return re.findall(r"\*\*(.+?)\*\*", text)


def is_a_change(text):
    """Whether a counter's announcement moves it. One that is already down moves from 0 to 0."""
    return "→" in text or ", down" in text


def lasting(text):
    """A message's lines, less those that tell of the moment when it was drawn."""
    passing = (
        r"-# (For <@|\[Go to|Left out)|⏸️ (This pause is over|A later pause)|.*: you were \w+\.$"
    )
    if fight_lines.is_a_fights(text) and "📜" not in text:
        text = fight_lines.without_the_present(text)
    return [line for line in text.splitlines() if not re.match(passing, line)]


def moved_no_strain(text):
    return "No strain moved" in text


def is_down(text, player_id):
    """Whether a call's card shows a player as down, and so not awaited."""
    return bool(re.search(rf"^➖ .*<@{player_id}>.*: down$", text, re.MULTILINE))


def has_name(text, name):
    return bool(re.search(rf"\b{name}\b", text))
