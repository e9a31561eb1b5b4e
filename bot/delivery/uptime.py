"""Notices outages: times when the bot was off, disconnected, asleep or unable to save."""

import asyncio
import contextvars
import logging
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bot.core.transaction import Transaction
from bot.delivery.transactions import Transactions, now
from bot.manage import outages

log = logging.getLogger(__name__)

# Seconds. After a kill, an outage is taken to have begun at the last check.
_CHECK_EVERY = 5 * 60
_CHECK_EVERY_WHILE_IDLE = 14 * 60  # with no game's clock running, to notice a changed system clock
_SLACK = 10  # how late a check may be, or how far the time of day may slip
_WAIT_FOR_RECORD = 0.25


class Uptime:
    """Tracks when the bot was last up, and moves the games' timers by the length of an outage.

    While any game has a timer, each check writes that moment to a small file, to spare the
    database. The file also holds the moment that the database has, so it is ignored after a
    restore.
    """

    def __init__(
        self, transactions: Transactions, database: Path, connected: Callable[[], bool]
    ) -> None:
        self.wake_scheduler: Callable[[], None] = lambda: None
        self.was_set_back = False  # whether the host's clock went back. The scheduler clears it
        self._transactions, self._connected = transactions, connected
        self._file = Path(f"{database.resolve()}.uptime")
        self._up_at, self._checked_at = now(), time.monotonic()
        self._recorded: float | None = None
        self._has_started = False
        self._is_down = True
        self._cannot_save = False
        self._clocks_run = True
        self._between_checks = _CHECK_EVERY
        self._writing = asyncio.Lock()
        self._next_check: asyncio.TimerHandle | None = None
        self._context = contextvars.copy_context()
        transactions.after_commit.append(self._notice_timer)
        transactions.after_failure.append(self._notice_failure)

    async def start(self) -> None:
        self._recorded = await self._transactions.play(outages.up_at)
        up_at = self._recorded or now()
        if self._recorded is None:  # a tap can come before the bot counts as connected
            await self._transactions.play(lambda tx: outages.record(tx, up_at))
        with suppress(OSError, ValueError):  # without the file, the outage only seems longer
            recorded, noted = map(float, self._file.read_text(encoding="ascii").split())
            up_at = noted if recorded == self._recorded else up_at
        self._up_at = min(up_at, now())
        self._has_started = True

    async def close(self) -> None:
        # Whoever closes the bot, the time is read as the bot's other work reads it.
        recording = asyncio.create_task(self.record(), context=self._context)
        with suppress(sqlite3.Error, TimeoutError):
            await asyncio.wait_for(recording, _WAIT_FOR_RECORD)
        self._transactions.after_commit.remove(self._notice_timer)
        if self._next_check:
            self._next_check.cancel()

    def is_up(self) -> bool:
        """False from the start of an outage until the timers have been moved for it."""
        ran = time.monotonic() - self._checked_at
        self._checked_at += ran
        # A check that is very late means a frozen process. If the machine slept or its clock was
        # changed, the time of day no longer matches the time that has run.
        if not self._is_down and ran <= self._between_checks + _SLACK:
            self._up_at += ran
        self._is_down |= abs(now() - self._up_at) > _SLACK or not self._connected()
        if not self._is_down:
            self._up_at = now()
        return not self._is_down

    def _lost(self) -> int:
        """The seconds of the present outage. They are negative if the host's clock went back."""
        return 0 if self.is_up() else round(now() - self._up_at)

    def begin_outage(self) -> None:
        """Begin an outage, unless one has begun."""
        self.is_up()  # which brings its start up to date
        self._is_down = True

    async def recover(self) -> bool:
        """End any outage. False if the bot is not connected. Raises if it still cannot save."""
        if self._connected():
            await self._end_outage()
        return self._connected()

    async def before_tap(self) -> None:
        """End any outage first, or the timers that a tap starts or stops would be moved wrongly."""
        if self._has_started and abs(self._lost()) > outages.LONG:
            with suppress(sqlite3.OperationalError):  # the tap may need only to read
                await self._end_outage()
                self.wake_scheduler()

    async def record(self) -> None:
        """Store that the bot is up, if it is."""
        async with self._writing:
            if self.is_up():
                moment = self._up_at
                await self._transactions.play(lambda tx: self._record(tx, moment))
                self._recorded = moment
                with suppress(OSError):
                    self._file.unlink()

    async def _record(self, tx: Transaction, moment: float) -> None:
        await outages.record(tx, moment)
        self._clocks_run = await outages.any_clock_runs(tx)

    async def _end_outage(self) -> None:
        async with self._writing:
            if self.is_up():
                return
            lost, moment = self._lost(), now()

            async def move_timers(tx: Transaction) -> None:
                if self._cannot_save:
                    await outages.require_room(tx)
                await outages.make_up_for(tx, lost)
                await self._record(tx, moment)

            await self._transactions.play(move_timers, urgent=True)
            self.was_set_back |= lost < 0
            self._recorded = moment
            self._up_at, self._checked_at = now(), time.monotonic()
            self._is_down = self._cannot_save = False
            self._check_later()
        if abs(lost) > outages.LONG and self._clocks_run:
            log.info("After an outage, every game's clocks move by %d minutes", lost / 60)

    def _notice_timer(self, tx: Transaction) -> None:
        if tx.wake_at and not self._clocks_run:
            self._clocks_run = True
            self._check()

    def _notice_failure(self, error: BaseException) -> None:
        """A full, locked or failing disk is an outage. A fault in one statement is not."""
        is_statement = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
        if isinstance(error, sqlite3.OperationalError) and not is_statement:
            was_up = self.is_up()
            self._is_down = self._cannot_save = True
            if was_up:
                self.wake_scheduler()

    def _check_later(self) -> None:
        if self._next_check:
            self._next_check.cancel()
        self._between_checks = _CHECK_EVERY if self._clocks_run else _CHECK_EVERY_WHILE_IDLE
        self._next_check = asyncio.get_running_loop().call_later(self._between_checks, self._check)

    def _check(self) -> None:
        is_up = self.is_up()
        self._check_later()
        if not is_up:
            self.wake_scheduler()
        elif self._clocks_run:
            self._write_file()

    def _write_file(self) -> None:
        """Overwrite the file in place, which is quick and which a kill cannot leave half done."""
        try:
            with os.fdopen(os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                file.write(f"{self._recorded!s:24} {self._up_at:24}".encode())
        except OSError:
            self.wake_scheduler()  # which writes to the database instead, or finds the disk full
