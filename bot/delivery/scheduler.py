"""One alarm, which sleeps until the earliest timer is due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from bot.core import timers
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction
from bot.delivery.transactions import Transactions, now
from bot.delivery.uptime import Uptime

log = logging.getLogger(__name__)

RETRY_AFTER = 60


class Scheduler:
    """Calls `do` with each timer as it falls due. `do` must claim the timer.

    Nothing is done during an outage. `set_back` is called if the host's clock goes back.
    """

    def __init__(
        self,
        transactions: Transactions,
        uptime: Uptime,
        do: Callable[[Timer], Awaitable[None]],
        set_back: Callable[[], Awaitable[None]],
    ) -> None:
        self._transactions = transactions
        self._uptime = uptime
        self._do = do
        self._set_back = set_back
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = float("inf")
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        transactions.after_commit.append(self._notice)
        uptime.wake_clock = self.wake

    def wake(self) -> None:
        """End any outage, do what is due, and set the alarm afresh."""
        self._clear_alarm()
        if not self._closed and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._catch_up(), name="clock")

    async def close(self) -> None:
        self._closed = True
        self._clear_alarm()
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    def _notice(self, tx: Transaction) -> None:
        if tx.wake_at is not None:
            self._wake_by(tx.wake_at)

    def _wake_by(self, due_at: float) -> None:
        if due_at < self._alarm_at and not self._closed:
            self._clear_alarm()
            self._alarm_at = due_at
            self._alarm = asyncio.get_running_loop().call_later(due_at - now(), self.wake)

    def _clear_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._alarm_at = None, float("inf")

    async def _catch_up(self) -> None:
        try:
            while await self._uptime.recover():
                if self._uptime.was_set_back:
                    await self._set_back()
                    self._uptime.was_set_back = False
                await self._do_what_is_due()
                if self._uptime.is_up():
                    return
        except Exception:
            log.exception("The timers are held up; trying again in %d s", RETRY_AFTER)
            self._wake_by(now() + RETRY_AFTER)

    async def _do_what_is_due(self) -> None:
        while (timer := await self._transactions.play(timers.earliest)) and self._uptime.is_up():
            is_due = timer.due_at <= now()
            # A backup holds the time of its making, and the database then holds a later one.
            if timer.kind is TimerKind.BACK_UP or not is_due:
                await self._uptime.record()
            if not is_due:
                self._wake_by(timer.due_at)
                return
            await self._attempt(timer)

    async def _attempt(self, timer: Timer) -> None:
        try:
            await self._do(timer)
        except Exception:
            log.exception("A %s failed; trying again in %d s", timer.kind, RETRY_AFTER)
            await self._transactions.play(lambda tx: _postpone(tx, timer))


async def _postpone(tx: Transaction, timer: Timer) -> None:
    """Move a failed timer a minute on, so that it holds up no other."""
    if await timers.claim(tx, timer):
        await timers.start(tx, replace(timer, due_at=tx.now + RETRY_AFTER))
