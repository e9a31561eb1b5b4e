"""Points, a character's or a counter's: moving them, and giving back what a voided blow took."""

from collections.abc import Iterable, Mapping
from typing import Literal, Protocol, TypedDict

from bot.game import replay
from bot.game.replay import Operation
from bot.game.turn import Turn

Table = Literal["characters", "counters"]


class Scored(Protocol):
    @property
    def points(self) -> int: ...
    @property
    def total_points(self) -> int: ...


class Holder(Scored, Protocol):
    """A character or a counter."""

    @property
    def id(self) -> int: ...


class Toll(TypedDict):
    """What a change did to someone's points, as the table may be told it."""

    figures: list[int] | None  # before, after and the total. None for a hidden counter
    down: bool
    on_sheet: bool


async def move(
    turn: Turn,
    table: Table,
    holder: Holder,
    operation: Operation,
    amount: int,
    *,
    number: int | None = None,
) -> int:
    """Change a holder's points and return the new figure. `number` is the result that did it."""
    after = operation.applied(holder.points, amount, holder.total_points)
    await _record(turn, table, holder, _entry(holder, operation, amount, after, number), after)
    return after


async def give_back(turn: Turn, table: Table, holder: Holder, number: int) -> int:
    """Make points what they would be, had result `number` dealt nothing, and return them."""
    return await correct(turn, table, holder, number, 0)


async def correct(turn: Turn, table: Table, holder: Holder, number: int, amount: int) -> int:
    """Make points what they would be, had result `number` dealt `amount`, and return them.

    A result that never moved this holder's points changes nothing: use `move` for that.
    """
    account = replay.Account(
        "point_entries", "owner_id", holder.id, holder.points, holder.total_points
    )
    after = await replay.corrected(turn, account, number=number, amount=amount)
    if after is None:
        return holder.points
    entry = _entry(holder, Operation.CORRECT, amount, after, number)
    await _record(turn, table, holder, entry, after)
    return after


async def overridden_by_hand(turn: Turn, holder_id: int | None, number: int) -> bool:
    """Whether the correction just made to result `number` moved nothing, after a change by hand."""
    row = await turn.db.one(
        """SELECT (SELECT operation = 'correct' AND number = ?2 AND delta = 0 FROM point_entries
                   WHERE owner_id = ?1 ORDER BY id DESC LIMIT 1)
              AND (SELECT number IS NULL FROM point_entries
                   WHERE owner_id = ?1 AND operation <> 'correct' AND coalesce(number, ?2) = ?2
                   ORDER BY id DESC LIMIT 1) AS overridden""",
        holder_id,
        number,
    )
    return bool(row and row["overridden"])


async def note_set(turn: Turn, changes: Iterable[tuple[Holder, Scored]]) -> None:
    """Record that holders' points were written anew. No void reaches back past this."""
    rows = (_entry(was, Operation.SET, now.points, now.points) for was, now in changes)
    await turn.db.insert("point_entries", *rows)


async def note_stored(turn: Turn, holders: Iterable[Holder], had: Mapping[int, int]) -> None:
    """Record the points of holders just stored, unless they are those that each `had` before."""
    gains = ((each, each.points - had.get(each.id, 0)) for each in holders)
    rows = (
        _entry(each, Operation.SET, each.points, each.points) | {"delta": gain}
        for each, gain in gains
        if gain
    )
    await turn.db.insert("point_entries", *rows)


def _entry(
    holder: Holder, operation: Operation, amount: int, after: int, number: int | None = None
) -> dict[str, object]:
    """A row of `point_entries`."""
    return {
        "owner_id": holder.id,
        "operation": operation,
        "amount": amount,
        "delta": after - holder.points,
        "number": number,
    }


def toll(table: Table, holder: Holder, after: int, *, hidden: bool = False) -> Toll:
    figures = None if hidden else [holder.points, after, holder.total_points]
    return Toll(figures=figures, down=not after, on_sheet=table == "characters")


async def _record(
    turn: Turn, table: Table, holder: Holder, row: dict[str, object], after: int
) -> None:
    await turn.db.insert("point_entries", row)
    await turn.db.update(table, holder.id, points=after)
