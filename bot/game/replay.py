"""The rule for corrections: a total becomes what it would have been, had the amount been right.

It serves any total that is kept as a ledger and held between 0 and a ceiling.
"""

from dataclasses import dataclass
from enum import StrEnum

from bot.db.transaction import Read, Row
from bot.game.turn import Turn

NO_CEILING = 2**63 - 1
_PIECE_SIZE = 1000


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


async def corrected(turn: Turn, account: Account, *, number: int, amount: int) -> int | None:
    """What the total would be, had entry `number` been for `amount`. None if it has no such entry.

    The caller records the difference as a CORRECT entry. On a long ledger the action is undone
    and run again, as `Transaction.read_ahead` describes.
    """
    replay = _Replay(account, number, amount)
    await replay.read_piece(turn.db.all)
    if replay.finished:
        return replay.total
    # Any new entry moves the end of the first piece, so an outdated answer is never used.
    return await turn.db.read_ahead((account, number, amount, replay.oldest_id), replay.read_rest)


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
