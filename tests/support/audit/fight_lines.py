"""Reads a fight's card, pad or summary. All that an audit knows of their layout is here."""

import re
from functools import cache
from typing import NamedTuple

_FIGURES = r"(?:(\d+) → )?(\d+) of (\d+)"
_THROWS = r"\((?:(\d+) v (\d+)|critical (\d+))\)"
_FIGHTER = re.compile(
    rf"(⏳ |🌙 |🐾 )?(?:\*\*([\w ]+)\*\*|<@\d+>(?: \(\w+\))?|[Aa] former player)"
    rf"(?:  {_FIGURES}(?:, down)?)?(?: · \[.*)?"
)
_ENEMY = re.compile(rf"🎯 (.+?)  (?:{_FIGURES}|(standing|down))")
_RESULT = re.compile(rf"(✅|❌|💥|🛡️) .*?(?: for (\d+))? {_THROWS}")


class Points(NamedTuple):
    before: int
    after: int
    total: int


class Result(NamedTuple):
    is_strike: bool
    throws: list  # the player's first
    damage: int
    went_well: bool


class Fighter(NamedTuple):
    name: str | None
    mark: str
    points: Points | None
    results: list  # those that stand


class Enemy(NamedTuple):
    stands: bool
    points: Points | None  # None if they are hidden


def is_a_fights(text):
    return bool(re.match(r".*(⚔️|📜) Round \d+", text))


@cache
def fighters(text):
    """In the order shown."""
    found = []
    for line in text.splitlines()[1:] if is_a_fights(text) else ():
        if head := _FIGHTER.fullmatch(line):
            found.append(Fighter(head[2], (head[1] or "").strip(), _points(*head.groups()[2:]), []))
        elif result := _RESULT.fullmatch(line):
            mark, damage, own, other, both = result.groups()
            throws = [int(own or both), int(other or both)]
            went_well = mark in ("✅", "🛡️")
            found[-1].results.append(
                Result(mark in ("💥", "🛡️"), throws, int(damage or 0), went_well)
            )
    return found


@cache
def enemies(text):
    """By name."""
    return {
        name: Enemy(word == "standing" if word else after != "0", _points(before, after, total))
        for name, before, after, total, word in _ENEMY.findall(text)
    }


def points(text):
    """Of each fighter and enemy that shows any, by name."""
    shown = {each.name: each for each in fighters(text)} | enemies(text)
    return {name: each.points for name, each in shown.items() if each.points}


def without_points(text):
    return re.sub(rf"  {_FIGURES}(, down)?", "", text)


def without_the_present(text):
    """Less what a finished card or pad tells of the moment when it was last drawn."""
    said = "You are down|The round is over|You threw|went on without|nothing more to|were excused"
    return re.sub(rf"(?m)^.*({said}).*\n?", "", without_points(text))


def without_figures(text):
    """What is left without the points and the results, which other checks hold."""
    return re.sub(rf"( for \d+)? {_THROWS}|\d+ more", "", without_points(text))


def outcome(summary):
    heading = summary.partition("\n")[0]
    if re.search("fight is won|No enemy is left", heading):
        return "won"
    return "lost" if re.search("fight is lost|whole party is down", heading) else None


def _points(before, after, total):
    return Points(int(before or after), int(after), int(total)) if after else None
