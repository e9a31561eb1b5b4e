"""Changes too large for one transaction, made in pieces that survive a restart.

Each piece goes through the steps from the first. No place has to be remembered, and a row that
is written between two pieces is not missed.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.core import timers
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction, new_id

# Rows to a transaction, which then takes about 10 ms.
PIECE_SIZE = 200
# In a change's SQL, the ids that its step found: "DELETE FROM tests WHERE id IN {FOUND}".
FOUND = "?2"

# A statement that uses FOUND, or a function of the transaction, the subject's id and the ids found.
Change = str | Callable[[Transaction, int, list[int]], Awaitable[None]]


class Step:
    """A query for some ids, and the changes to make to them. In all its SQL, ?1 is the subject.

    After the changes the query must no longer find those ids, or the work would never end.
    `weight` is how many plain rows each id counts as.
    """

    def __init__(self, query: str, *changes: Change, weight: int = 1) -> None:
        self._query, self._changes, self._weight = query, changes, weight

    async def take(self, tx: Transaction, subject_id: int, room: int) -> int:
        """Change as many rows as there is room for, and return the room that is left."""
        most = -(-room // self._weight)
        rows = await tx.db.all(f"{self._query} LIMIT ?2", subject_id, most)
        ids = [found for row in rows for found in row.values()]
        for change in self._changes if ids else ():
            if isinstance(change, str):
                await tx.db.write(change, subject_id, ids)
                tx.clear_cache()
            else:
                await change(tx, subject_id, ids)
        return room - len(ids) * self._weight


def deleting(table: str, where: str) -> Step:
    """The step that deletes a table's matching rows, by their `id`."""
    return Step(f"SELECT id FROM {table} WHERE {where}", f"DELETE FROM {table} WHERE id IN {FOUND}")


def deleting_with_timers(table: str, where: str, *, weight: int = 1) -> Step:
    """As `deleting`, for rows that can be the subject of a timer."""
    return Step(
        f"SELECT id FROM {table} WHERE {where}",
        f"DELETE FROM timers WHERE subject_id IN {FOUND}",
        f"DELETE FROM {table} WHERE id IN {FOUND}",
        weight=weight,
    )


def updating(table: str, assignments: str, where: str) -> Step:
    """The step that updates a table's matching rows, by their `id`, so that they match no more."""
    change = f"UPDATE {table} SET {assignments} WHERE id IN {FOUND}"
    return Step(f"SELECT id FROM {table} WHERE {where}", change)


@dataclass(frozen=True)
class BatchJob:
    """Steps to take for one subject. Its `kind` must be registered to call `resume`."""

    kind: TimerKind
    steps: Sequence[Step]
    finish: Callable[[Transaction, int], Awaitable[None]]  # called once, in the last piece

    async def begin(self, tx: Transaction, subject_id: int) -> bool:
        """Do the first piece, and leave any others to the scheduler. True if none are left."""
        room = PIECE_SIZE
        for step in self.steps:
            room = await step.take(tx, subject_id, room)
            if room <= 0:
                await self._continue_later(tx, subject_id)
                return False
        await self.finish(tx, subject_id)
        return True

    async def resume(self, tx: Transaction, job_id: int) -> None:
        """Do the next piece."""
        sql = "DELETE FROM batch_jobs WHERE id = ? RETURNING subject_id"
        for row in await tx.db.write(sql, job_id):
            await self.begin(tx, row["subject_id"])

    async def _continue_later(self, tx: Transaction, subject_id: int) -> None:
        # The timer has an id of its own, so that stopping the subject's timers cannot stop it.
        job_id = new_id()
        await tx.db.insert("batch_jobs", {"id": job_id, "subject_id": subject_id})
        await timers.start(tx, Timer(job_id, self.kind, tx.now))
