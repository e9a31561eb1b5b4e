"""The one connection, lent to one action at a time."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite

from bot.db.transaction import Row, Transaction

T = TypeVar("T")

# Long enough to outwait a passing lock, short enough to apologise within Discord's 3 seconds.
BUSY_SECONDS = 1.0
# Bounds how long the first action of a burst waits for its commit.
MOST_PER_COMMIT = 64

_PRAGMAS = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
"""


@dataclass
class _Job:
    action: Callable[[Transaction], Awaitable[Any]]
    future: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None

    def report(self) -> None:
        if self.future.done():
            return
        if self.error:
            self.future.set_exception(self.error)
        else:
            self.future.set_result(self.result)


def _as_row(cursor: sqlite3.Cursor, values: tuple[Any, ...]) -> Row:
    return {column[0]: value for column, value in zip(cursor.description, values, strict=True)}


class Database:
    """Runs actions in order. Those already waiting share one commit, and so one fsync."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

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
        connection.row_factory = _as_row  # type: ignore[assignment]
        return cls(connection)

    async def run(self, action: Callable[[Transaction], Awaitable[T]]) -> T:
        """Return once the action is on disk. If it raises, it changed nothing.

        The action runs in the database's own task, so cancelling its caller cannot cut it short.
        """
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(action, future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work(), name="database")
        return await future

    async def close(self) -> None:
        if self._worker:
            await asyncio.wait([self._worker])
        await self._connection.close()

    async def _work(self) -> None:
        while self._waiting:
            for job in await self._run_batch():
                job.report()
            # Let the callers answer Discord before more work is begun.
            await asyncio.sleep(0)

    async def _run_batch(self) -> list[_Job]:
        batch: list[_Job] = []
        try:
            for _ in range(min(len(self._waiting), MOST_PER_COMMIT)):
                batch.append(self._waiting.popleft())
                await self._attempt(batch[-1])
            if self._connection.in_transaction:
                await self._connection.commit()
        except Exception as error:
            await self._abandon(batch, error)
        return batch

    async def _attempt(self, job: _Job) -> None:
        transaction = Transaction(self._connection)
        try:
            job.result = await job.action(transaction)
        except sqlite3.OperationalError:
            raise  # a full or failing disk can roll back the whole batch, savepoints and all
        except Exception as error:
            job.error = error
            await transaction.undo()

    async def _abandon(self, batch: list[_Job], error: Exception) -> None:
        with suppress(sqlite3.Error, ValueError):
            await self._connection.rollback()
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            # Each would wait out the same lock in turn, and so miss its answer.
            batch.extend(self._waiting)
            self._waiting.clear()
        for job in batch:
            job.error = error
