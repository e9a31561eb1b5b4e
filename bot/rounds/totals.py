"""The totals that a round left, which its summary keeps however play goes on.

A call's `record` has the figures of each sheet and counter by id, and under "" the round's own.
It holds no character's name, so that forgetting someone need not rewrite it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from bot.characters.sheet import Character, Sheet
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.rounds import rounds
from bot.rounds.model import Round

_OF_SHEET = ("strain", "points", "total_points", "ranked")
_OF_COUNTER = ("name", "points", "total_points", "hidden", "note")


@dataclass(frozen=True)
class Totals:
    sheets: dict[int | None, Character]  # by id
    counters: list[Counter]
    strain_alert: int | None
    read_at: int
    superseded: bool  # whether a void has reopened the call since
    danger_before: int | None = None  # what the Danger had, once the round's hits are applied


def to_record(call: Round, totals: Totals) -> dict[str, dict[str, Any]]:
    """A round's record as it ends. An Apply from before a reopening stays on it."""
    kept: Iterable[tuple[Character | Counter, tuple[str, ...]]] = [
        *((each, _OF_SHEET) for each in totals.sheets.values()),
        *((each, _OF_COUNTER) for each in totals.counters),
    ]
    record = {str(it.id): {name: getattr(it, name) for name in names} for it, names in kept}
    return record | {"": call.record.get("", {}) | {"strain_alert": totals.strain_alert}}


def with_danger(call: Round, before: Counter, after: Counter) -> dict[str, dict[str, Any]]:
    """A round's record once its hits have been applied."""
    return call.record | {
        str(after.id): {name: getattr(after, name) for name in _OF_COUNTER},
        "": call.record.get("", {}) | {"danger_before": before.points},
    }


def read_record(call: Round, ending: int | None, names: Mapping[int | None, str]) -> Totals:
    """What the summary of one of a call's endings shows. `names` are its characters', by id."""
    figures = {int(id_): each for id_, each in call.record.items() if id_}
    blank = Character(id=0, guild_id=call.guild_id, **Sheet.blank(0).facts())
    unplaced: dict[str, Any] = {"parent_id": 0, "position": 0, "group_name": "", "damage": None}
    return Totals(
        sheets={
            id_: replace(blank, id=id_, name=names[id_], **each)
            for id_, each in figures.items()
            if names.get(id_)
        },
        counters=[
            Counter(id=id_, game_id=call.game_id, known=True, **unplaced, **each)
            for id_, each in figures.items()
            if "name" in each
        ],
        strain_alert=call.record.get("", {}).get("strain_alert"),
        read_at=call.came_at,
        danger_before=call.record.get("", {}).get("danger_before"),
        superseded=call.is_open or (ending or 0) != call.endings,
    )


async def correct_record(
    tx: Transaction,
    call: Round,
    holder_id: int | None,
    tally: Literal["strain", "points"],
    *,
    moved: tuple[int, int] | None,
    by: int,
) -> None:
    """Put a total right after a correction of one of the round's own results.

    `moved` is what that did to the real total, which serves unless later play has changed it.
    Then the round's figure moves `by` what the correction comes to within the round.
    """
    call = await rounds.current(tx, call)
    if figures := call.record.get(str(holder_id)):
        was = figures[tally]
        now = moved[1] if moved and was == moved[0] else max(0, was + by)
        figures = figures | {tally: min(now, figures["total_points"]) if tally == "points" else now}
        await rounds.change(tx, call, record=call.record | {str(holder_id): figures})
