"""The record of every change of strain or points, a character's or a counter's.

Entries never change. A correction is a new entry, and a trigger moves the total with each.
"""

from dataclasses import dataclass, fields
from enum import StrEnum
from itertools import takewhile
from typing import Literal, TypedDict

from bot.core.transaction import Transaction
from bot.db.sql import Row

NO_LIMIT = 2**63 - 1
_PIECE_SIZE = 200

Tally = Literal["strain", "points"]


class Operation(StrEnum):
    """What an entry does to its total. These values are stored."""

    ADD = "add"
    REMOVE = "remove"
    SET = "set"
    CORRECT = "correct"  # its amount replaces that of the earlier entry with its number

    def applied(self, value: int, amount: int, limit: int | None = None) -> int:
        """The value after this operation, held between 0 and any `limit`."""
        after = amount if self is Operation.SET else value + self.signed(amount)
        return max(0, after if limit is None else min(after, limit))

    def signed(self, amount: int) -> int:
        return -amount if self is Operation.REMOVE else amount


class Cause(StrEnum):
    """Why a total changed. These values are stored."""

    TEST = "test"
    ASSIST = "assist"
    HIT = "hit"
    BY_HAND = "by hand"
    IMPORT = "import"
    GEAR = "gear"
    AMENDMENT = "amendment"
    VOID = "void"


class Change(TypedDict):
    """Someone's strain or points before and after, for a message to tell."""

    name: str
    before: int
    after: int
    total: int | None  # of points. Strain has no limit
    hidden: bool  # if so, players are told only whether it is down
    on_sheet: bool


@dataclass(frozen=True)
class Account:
    """One running total as it stands: a character's strain or points, or a counter's points."""

    owner_id: int
    game_id: int  # for a character, the server's own game
    name: str
    tally: Tally
    value: int
    total: int | None = None
    hidden: bool = False
    on_sheet: bool = True

    def change(self, after: int) -> Change:
        return Change(
            name=self.name,
            before=self.value,
            after=after,
            total=self.total,
            hidden=self.hidden,
            on_sheet=self.on_sheet,
        )


@dataclass(frozen=True)
class Move:
    """A change to make to an account."""

    account: Account
    operation: Operation
    amount: int
    cause: Cause
    number: int | None = None  # the result that caused it
    round_id: int | None = None  # and that result's round
    reason: str = ""
    channel_id: int | None = None
    by_id: int | None = None

    @property
    def after(self) -> int:
        return self.operation.applied(self.account.value, self.amount, self.account.total)


@dataclass(frozen=True)
class Entry:
    """A move as it was recorded, for a sheet's recent history."""

    before: int
    after: int
    cause: Cause
    number: int | None
    reason: str
    channel_id: int | None
    by_id: int | None
    created_at: int


async def record(tx: Transaction, *moves: Move) -> list[Change]:
    """Make moves, at most one to each account. One of 0 is kept too, for a later correction."""
    made = [(each, each.after) for each in moves]
    await tx.db.insert("ledger", *(_row(tx, each, after) for each, after in made))
    return [_report(tx, each.account, after) for each, after in made]


async def correct(tx: Transaction, move: Move) -> Change | None:
    """Make a total what it would be, had result `move.number` been for `move.amount` all along.

    Returns None, and changes nothing, if that result has no entry in the account.
    """
    if (total := await replayed(tx, move.account, {move.number: move.amount})) is None:
        return None
    await tx.db.insert("ledger", _row(tx, move, total))
    return _report(tx, move.account, total)


async def replayed(
    tx: Transaction, account: Account, corrected: dict[int | None, int], oldest: int = NO_LIMIT
) -> int | None:
    """The total before the entry `oldest`, had these results been for these amounts.

    The account is read backwards from there, only as far as the corrections reach.
    """
    limit = NO_LIMIT if account.total is None else account.total
    amounts = dict(corrected)  # the latest correction of each result
    unmet = set(corrected)  # corrected results whose entries lie further back
    # The entries read so far begin at `start`, add `shift`, and hold the sum from `low` to `high`.
    start, shift, low, high = account.value, 0, 0, limit
    # Strain that was added meets no bound, so unless it was corrected only its sum matters.
    sql = """SELECT id, operation, amount, before, after, number FROM ledger
        WHERE owner_id = ?1 AND tally = ?2 AND id < ?4
          AND (?2 = 'points' OR operation <> 'add' OR number IN ?3 OR number IN (
               SELECT number FROM ledger WHERE owner_id = ?1 AND operation = 'correct'))
        ORDER BY id DESC LIMIT ?5"""
    owner = account.owner_id, account.tally, list(corrected)
    while unmet and (entries := await tx.db.all(sql, *owner, oldest, _PIECE_SIZE)):
        for entry in takewhile(lambda _: unmet, entries):
            operation, number = Operation(entry["operation"]), entry["number"]
            amount = amounts.get(number, int(entry["amount"]))
            shift += start - entry["after"] if account.tally == "strain" else 0
            oldest, start = entry["id"], entry["before"]
            if operation is Operation.CORRECT:
                amounts[number] = amount
                unmet.add(number)
            elif operation is Operation.SET:
                start = min(amount, limit)
                unmet.clear()  # nothing before it matters
            else:
                low, high = max(low, min(shift, high)), max(low, min(limit + shift, high))
                shift += operation.signed(amount)
                unmet.discard(number)
    return None if unmet & corrected.keys() else max(low, min(start + shift, high))


def _row(tx: Transaction, move: Move, after: int) -> Row:
    row, account = dict(vars(move)), move.account
    del row["account"]
    row.update(owner_id=account.owner_id, tally=account.tally, total=account.total)
    row.update(hidden=account.hidden, before=account.value, after=after, created_at=tx.now)
    return row


def _report(tx: Transaction, account: Account, after: int) -> Change:
    """Have the open cards that show this total redrawn, so that no caller needs to."""
    if after != account.value:
        fell_or_rose = account.tally == "points" and 0 in (account.value, after)
        tx.note_changed(account.game_id, [account.owner_id], totals_only=not fell_or_rose)
    return account.change(after)


async def overridden_by_hand(tx: Transaction, owner_id: int, number: int) -> bool:
    """Whether the correction just made to a result moved no points, after a change by hand."""
    entries = "FROM ledger WHERE owner_id = ?1 AND tally = 'points'"
    row = await tx.db.one(
        f"""SELECT (SELECT operation = 'correct' AND number = ?2 AND before = after {entries}
                    ORDER BY id DESC LIMIT 1)
               AND (SELECT number IS NULL {entries}
                      AND operation <> 'correct' AND coalesce(number, ?2) = ?2
                    ORDER BY id DESC LIMIT 1) AS overridden""",
        *(owner_id, number),
    )
    return bool(row and row["overridden"])


async def latest(tx: Transaction, account: Account, most: int) -> list[Entry]:
    """The last entries that moved a total, newest first."""
    rows = await tx.db.all(
        f"""SELECT {", ".join(each.name for each in fields(Entry))} FROM ledger
            WHERE owner_id = ? AND tally = ? AND before <> after ORDER BY id DESC LIMIT ?""",
        *(account.owner_id, account.tally, most),
    )
    return [Entry(cause=Cause(row.pop("cause")), **row) for row in rows]
