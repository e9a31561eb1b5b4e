"""The record of every change of strain or points."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Literal, Protocol, TypedDict

from bot.characters.sheet import Character
from bot.core.transaction import Transaction
from bot.db.sql import Read, Row

NO_CEILING = 2**63 - 1
_PIECE_SIZE = 1000

Table = Literal["characters", "counters"]


class Operation(StrEnum):
    """What an entry does to its total. These values are stored."""

    ADD = "add"
    REMOVE = "remove"
    SET = "set"
    CORRECT = "correct"  # its amount replaces that of the earlier entry with its number

    def applied(self, strain: int, amount: int, ceiling: int = NO_CEILING) -> int:
        """The total after this operation, given the total before it."""
        total = amount if self is Operation.SET else strain + _signed(self, amount)
        return max(0, min(total, ceiling))


def _signed(operation: Operation, amount: int) -> int:
    return -amount if operation is Operation.REMOVE else amount


@dataclass(frozen=True)
class Account:
    """One total, and where its entries are.

    The table has the columns id, operation, amount, delta and number, and an index on
    `owner_column` alone. Entries never change, their deltas account for every change of the
    total, and no two of an owner's share a number unless the later is a correction.
    """

    table: str
    owner_column: str
    owner_id: int
    total: int
    ceiling: int = NO_CEILING


async def corrected(tx: Transaction, account: Account, *, number: int, amount: int) -> int | None:
    """What the total would be, had entry `number` been for `amount`. None if it has no such entry.

    The caller records the difference as a CORRECT entry. On a long ledger the action is undone
    and run again, as `Transaction.read_ahead` describes.
    """
    replay = _Replay(account, number, amount)
    await replay.read_piece(tx.db.all)
    if replay.finished:
        return replay.total
    # Any new entry moves the end of the first piece, so an outdated answer is never used.
    return await tx.db.read_ahead((account, number, amount, replay.oldest_id), replay.read_rest)


class _Replay:
    """Reads a ledger backwards, only as far as a correction can reach."""

    def __init__(self, account: Account, number: int, amount: int) -> None:
        self._account, self._number = account, number
        self._amounts = {number: amount}  # the latest correction of each number
        self._unmet = {number}  # corrected entries that lie further back
        self._start = account.total  # the total before the entries read so far
        # Together, those entries add `_shift` to a total and then hold it from `_low` to `_high`.
        self._shift, self._low, self._high = 0, 0, account.ceiling
        self.oldest_id = 2**63 - 1
        self.finished = False

    @property
    def total(self) -> int | None:
        return None if self._number in self._unmet else self._played_from(self._start)

    async def read_rest(self, read: Read) -> int | None:
        while not self.finished:
            await self.read_piece(read)
        return self.total

    async def read_piece(self, read: Read) -> None:
        entries = await read(
            f"""SELECT id, operation, amount, delta, number FROM {self._account.table}
                WHERE {self._account.owner_column} = ? AND id < ? ORDER BY id DESC LIMIT ?""",
            self._account.owner_id,
            self.oldest_id,
            _PIECE_SIZE,
        )
        for entry in entries:
            if self._unmet:
                self._step_back(entry)
        self.finished = not self._unmet or len(entries) < _PIECE_SIZE

    def _step_back(self, entry: Row) -> None:
        operation, number = Operation(entry["operation"]), entry["number"]
        amount: int = self._amounts.get(number, int(entry["amount"]))
        self.oldest_id = entry["id"]
        self._start -= entry["delta"]
        if operation is Operation.CORRECT:
            self._amounts[number] = amount
            self._unmet.add(number)
        elif operation is Operation.SET:
            self._start = operation.applied(0, amount, self._account.ceiling)
            self._unmet.clear()  # nothing before it matters
        else:
            self._low, self._high = map(self._played_from, (0, self._account.ceiling))
            self._shift += _signed(operation, amount)
            self._unmet.discard(number)

    def _played_from(self, total: int) -> int:
        return max(self._low, min(total + self._shift, self._high))


class Cause(StrEnum):
    """Why strain changed. These values are stored."""

    TEST = "test"
    ASSIST = "assist"
    BY_HAND = "by hand"
    IMPORT = "import"
    GEAR = "gear"
    AMENDMENT = "amendment"
    VOID = "void"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One change: `amount` is what was asked for, and `delta` what that did to the sheet."""

    character_id: int
    operation: Operation
    amount: int
    delta: int
    cause: Cause
    created_at: int
    number: int | None = None
    reason: str = ""
    channel_id: int | None = None
    by_id: int | None = None


class Shift(TypedDict):
    """A sheet's strain before and after, as an announcement stores it."""

    name: str
    before: int
    after: int


def shift(character: Character, delta: int) -> Shift:
    return Shift(name=character.name, before=character.strain, after=character.strain + delta)


def cost(tx: Transaction, character: Character, amount: int, cause: Cause, number: int) -> Entry:
    """A test's entry. One of 0 is kept too: it marks the place for a later correction."""
    return Entry(
        character_id=character.id,
        operation=Operation.ADD,
        amount=amount,
        delta=amount,
        cause=cause,
        number=number,
        created_at=tx.now,
    )


async def record(tx: Transaction, *entries: Entry) -> None:
    await tx.db.insert("ledger", *map(vars, entries))


async def correct_strain(
    tx: Transaction, character: Character, *, number: int, amount: int, cause: Cause, by_id: int
) -> Shift | None:
    """Make strain what it would have been, had test `number` cost `amount` all along.

    Returns None if the sheet's ledger does not have that test.
    """
    account = Account("ledger", "character_id", character.id, character.strain)
    strain = await corrected(tx, account, number=number, amount=amount)
    if strain is None:
        return None
    delta = strain - character.strain
    correction = Entry(
        character_id=character.id,
        operation=Operation.CORRECT,
        amount=amount,
        delta=delta,
        cause=cause,
        number=number,
        by_id=by_id,
        created_at=tx.now,
    )
    await record(tx, correction)
    return shift(character, delta)


async def latest(tx: Transaction, character: Character, most: int) -> list[Entry]:
    """The last entries that moved the sheet, newest first."""
    rows = await tx.db.all(
        f"""SELECT {", ".join(each.name for each in fields(Entry))} FROM ledger
            WHERE character_id = ? AND delta <> 0 ORDER BY id DESC LIMIT ?""",
        character.id,
        most,
    )
    return [
        Entry(operation=Operation(row.pop("operation")), cause=Cause(row.pop("cause")), **row)
        for row in rows
    ]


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


async def move_points(
    tx: Transaction,
    table: Table,
    holder: Holder,
    operation: Operation,
    amount: int,
    *,
    number: int | None = None,
) -> int:
    """Change a holder's points and return the new figure. `number` is the result that did it."""
    after = operation.applied(holder.points, amount, holder.total_points)
    await _record(tx, table, holder, _entry(holder, operation, amount, after, number), after)
    return after


async def give_back(tx: Transaction, table: Table, holder: Holder, number: int) -> int:
    """Make points what they would be, had result `number` dealt nothing, and return them."""
    return await correct_points(tx, table, holder, number, 0)


async def correct_points(
    tx: Transaction, table: Table, holder: Holder, number: int, amount: int
) -> int:
    """Make points what they would be, had result `number` dealt `amount`, and return them.

    A result that never moved this holder's points changes nothing: use `move` for that.
    """
    account = Account("point_entries", "owner_id", holder.id, holder.points, holder.total_points)
    after = await corrected(tx, account, number=number, amount=amount)
    if after is None:
        return holder.points
    entry = _entry(holder, Operation.CORRECT, amount, after, number)
    await _record(tx, table, holder, entry, after)
    return after


async def overridden_by_hand(tx: Transaction, holder_id: int | None, number: int) -> bool:
    """Whether the correction just made to result `number` moved nothing, after a change by hand."""
    row = await tx.db.one(
        """SELECT (SELECT operation = 'correct' AND number = ?2 AND delta = 0 FROM point_entries
                   WHERE owner_id = ?1 ORDER BY id DESC LIMIT 1)
              AND (SELECT number IS NULL FROM point_entries
                   WHERE owner_id = ?1 AND operation <> 'correct' AND coalesce(number, ?2) = ?2
                   ORDER BY id DESC LIMIT 1) AS overridden""",
        holder_id,
        number,
    )
    return bool(row and row["overridden"])


async def note_set(tx: Transaction, changes: Iterable[tuple[Holder, Scored]]) -> None:
    """Record that holders' points were written anew. No void reaches back past this."""
    rows = (_entry(was, Operation.SET, now.points, now.points) for was, now in changes)
    await tx.db.insert("point_entries", *rows)


async def note_stored(tx: Transaction, holders: Iterable[Holder], had: Mapping[int, int]) -> None:
    """Record the points of holders just stored, unless they are those that each `had` before."""
    gains = ((each, each.points - had.get(each.id, 0)) for each in holders)
    rows = (
        _entry(each, Operation.SET, each.points, each.points) | {"delta": gain}
        for each, gain in gains
        if gain
    )
    await tx.db.insert("point_entries", *rows)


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
    tx: Transaction, table: Table, holder: Holder, row: dict[str, object], after: int
) -> None:
    await tx.db.insert("point_entries", row)
    await tx.db.update(table, holder.id, points=after)
