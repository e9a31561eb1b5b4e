"""One connection that writes, lent to one action at a time, and snapshots for long reads."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, suppress
from contextvars import Context
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite

from bot.db import backups, forgotten
from bot.db.sql import Request, Sql

T = TypeVar("T")

# Long enough to outwait a passing lock, short enough to apologise within Discord's 3 seconds.
BUSY_SECONDS = 1.0
# Bounds how long the first action of a burst waits for its commit.
MAX_PER_COMMIT = 64
MAX_SNAPSHOTS = 16  # at once. Each has a thread
# After this long without an action, the file is made whole without its write-ahead log, since
# a host may copy only the file.
IDLE_SECONDS = 5.0
# On macOS a plain fsync stops at the drive's cache. Other systems ignore these.
FULL_FSYNC = "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;"

_MEMORY = """
PRAGMA temp_store = MEMORY;  -- or a large shared commit keeps its savepoints in a file
PRAGMA cache_size = -512;  -- KiB. The system caches the file too, and more was no faster
"""
_PRAGMAS = f"""
{_MEMORY}
{FULL_FSYNC}
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
"""


@dataclass
class _Job:
    """An action in the queue, and then its outcome."""

    action: Callable[[Sql], Awaitable[Any]]
    future: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None
    meanwhile: Sequence[Callable[[], None]] = ()
    forgets: Sequence[Request] = ()

    def report(self) -> None:
        if self.future.done():
            return
        if self.error:
            self.future.set_exception(self.error)
        else:
            self.future.set_result(self.result)


class Database:
    """Runs actions in order, the urgent ones first. Those waiting share one commit and fsync."""

    def __init__(self, connection: aiosqlite.Connection, path: Path) -> None:
        self._path = path
        self._connection = connection
        self._snapshots = asyncio.Semaphore(MAX_SNAPSHOTS)
        self._urgent: deque[_Job] = deque()
        self._patient: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._log_is_empty = False
        self._must_empty_log = True  # a crash may have left erased rows in it

    @classmethod
    async def open(cls, path: Path) -> Self:
        connection = await aiosqlite.connect(
            path, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE"
        )
        try:
            await connection.executescript(_PRAGMAS)
        except BaseException:
            await connection.close()
            raise
        connection.row_factory = sqlite3.Row
        return cls(connection, path)

    async def run(self, action: Callable[[Sql], Awaitable[T]], *, urgent: bool = False) -> T:
        """Run an action, and return once it is on disk. If it raises, it changed nothing.

        The action runs in the database's own task, so cancelling its caller cannot cut it short.
        """
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        (self._urgent if urgent else self._patient).append(_Job(action, future))
        self._wake()
        return await future

    async def snapshot(self, reading: Callable[[Sql], Awaitable[T]]) -> T:
        """Read the database as it is now, on a read-only connection. Actions go on meanwhile."""
        uri = backups.read_only(self._path)
        async with self._snapshots, aiosqlite.connect(uri, uri=True) as connection:
            connection.row_factory = sqlite3.Row
            await connection.executescript(f"{_MEMORY} BEGIN")
            async with aclosing(Sql(connection)) as db:
                return await reading(db)

    def _wake(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work(), name="database")

    def _on_idle(self) -> None:
        self._must_empty_log = True
        self._wake()

    async def close(self) -> None:
        # Only the last connection to close empties the write-ahead log, and only if it can write.
        for _ in range(MAX_SNAPSHOTS):
            await self._snapshots.acquire()
        if self._worker:
            await asyncio.wait([self._worker])
        if self._idle:
            self._idle.cancel()
        self._log_is_empty = True  # closing empties it
        await self._connection.close()

    async def _work(self) -> None:
        while True:
            for job in await self._run_batch():
                job.report()
            # Let the callers answer Discord before more work is begun.
            await asyncio.sleep(0)
            if not self._urgent and not self._patient:
                break
        if not self._log_is_empty:
            # It belongs to no action's context, or the demo would wait it out after each one.
            later = asyncio.get_running_loop().call_later
            self._idle = Context().run(later, IDLE_SECONDS, self._on_idle)

    async def _run_batch(self) -> list[_Job]:
        batch: list[_Job] = []
        try:
            for job in islice(self._next_batch(), MAX_PER_COMMIT):
                batch.append(job)
                await self._attempt(job)
            if self._connection.in_transaction:
                await self._commit(batch)
        except Exception as error:
            await self._abandon(batch, error)
        if self._must_empty_log:
            with suppress(sqlite3.Error, ValueError):  # the batch stands, and the next tries again
                await self._empty_log()
        return batch

    async def _empty_log(self) -> None:
        """Empty the write-ahead log, unless it has a reader such as a backup: nobody waits."""
        query = self._connection.execute_fetchall
        await query("PRAGMA busy_timeout = 0")
        try:
            (outcome,) = await query("PRAGMA wal_checkpoint(TRUNCATE)")
            self._must_empty_log = bool(outcome["busy"])
            self._log_is_empty = not outcome["busy"]
        finally:
            await query(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")

    def _next_batch(self) -> Iterator[_Job]:
        """The next batch. Nothing patient starts while an urgent action waits for its commit."""
        while self._patient and not self._urgent:
            yield self._patient.popleft()
        for _ in range(len(self._urgent)):
            yield self._urgent.popleft()

    async def _attempt(self, job: _Job) -> None:
        transaction = Sql(self._connection)
        try:
            job.result = await job.action(transaction)
            job.meanwhile, job.forgets = transaction.meanwhile, transaction.forgets
            self._must_empty_log |= transaction.erases
        except sqlite3.OperationalError:
            raise  # a full or failing disk can roll back the whole batch, savepoints and all
        except Exception as error:
            job.error = error
            await transaction.undo()

    async def _commit(self, batch: list[_Job]) -> None:
        for job in batch:
            for work in job.meanwhile:
                asyncio.get_running_loop().call_soon(work)
        self._log_is_empty = False
        with forgotten.recording(self._path, [each for job in batch for each in job.forgets]):
            await self._connection.commit()

    async def _abandon(self, batch: list[_Job], error: Exception) -> None:
        with suppress(sqlite3.Error, ValueError):
            await self._connection.rollback()
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            # Each would wait out the same lock in turn, and so miss its answer.
            for queue in (self._urgent, self._patient):
                batch.extend(queue)
                queue.clear()
        for job in batch:
            job.error = error
