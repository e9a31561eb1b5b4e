"""A result as one line of the log. Long text is cut short, since its link leads to the whole."""

from bot.delivery.cards import link
from bot.game.digits.challenges import dealt
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.table.log import Line, came_at
from bot.game.text import shortened
from bot.game.wid.results import Result
from bot.language import tr, tr_count
from cogs.digits.cards import verdict
from cogs.ui import posts, strain
from cogs.ui.words import attribute, escape, known_as, tag

_NAME_ROOM = 24
_NICKNAME_ROOM = 16
_REASON_ROOM = 60


def worded(line: Line) -> str:
    entry = line.entry
    if isinstance(entry, Result):
        said, reason = _test(line, entry), entry.reason
    else:
        said, reason = _challenge(line, entry), entry.note
    parts = [
        f"{tag(entry.number)} {said}",
        tr("“{text}”", text=escape(shortened(reason, _REASON_ROOM))) if reason else "",
        f"<t:{came_at(entry)}:d>",
        tr("[view]({link})", link=link(entry, line.message_id)),
        *posts.linked(entry, entry.post_id),
    ]
    return " · ".join(filter(None, parts))


def _test(line: Line, result: Result) -> str:
    said = tr(
        "{name}, {attribute}: {outcome}",
        name=_name(result.name),
        attribute=attribute(result.attribute),
        outcome=strain.outcome(result.score.success, result.score.strain),
    )
    if result.absent or result.proxy_id is not None:
        said += " " + tr("(rolled for them by {person})", person=_person(line, result.proxy_id))
    if result.void:
        return _struck(line, said, result.corrected_by)
    if result.corrected_by is not None:
        said += " " + tr("(amended by {person})", person=_person(line, result.corrected_by))
    return said


def _challenge(line: Line, challenge: Prompt) -> str:
    damage = dealt(challenge)
    attacker, defender = (_side(line, seat) for seat in challenge.seats)
    facts = {"attacker": attacker, "defender": defender, "verdict": verdict(challenge)}
    if damage:
        said = tr_count(
            "{attacker} against {defender}: **{verdict}**, {count} damage",
            "{attacker} against {defender}: **{verdict}**, {count} damage",
            damage,
            **facts,
        )
    else:
        said = tr("{attacker} against {defender}: **{verdict}**", **facts)
    return _struck(line, said, challenge.voided_by) if challenge.status is Status.VOID else said


def _side(line: Line, seat: Seat) -> str:
    who = _name(seat.name) or _person(line, seat.player_id, seat.nickname)
    if seat.state is SeatState.ABSENT:
        return tr("{who} ({throw}, thrown for them)", who=who, throw=seat.throw)
    return f"{who} ({seat.throw})"


def _struck(line: Line, said: str, by_id: int | None) -> str:
    return f"~~{said}~~ " + tr("(voided by {person})", person=_person(line, by_id))


def _name(name: str) -> str:
    return escape(shortened(name, _NAME_ROOM))


def _person(line: Line, user_id: int | None, nickname: str = "") -> str:
    return known_as(shortened(line.name_of(user_id) or nickname, _NICKNAME_ROOM), user_id)
