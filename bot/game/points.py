"""Points, a character's or a counter's: moving them, and giving back what a voided blow took."""

from collections.abc import Iterable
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
    account = replay.Account(
        "point_entries", "owner_id", holder.id, holder.points, holder.total_points
    )
    after = await replay.corrected(turn, account, number=number, amount=0)
    if after is None:
        return holder.points
    await _record(turn, table, holder, _entry(holder, Operation.CORRECT, 0, after, number), after)
    return after


async def note_set(turn: Turn, changes: Iterable[tuple[Holder, Scored]]) -> None:
    """Record that holders' points were written anew. No void reaches back past this."""
    rows = (_entry(was, Operation.SET, now.points, now.points) for was, now in changes)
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
