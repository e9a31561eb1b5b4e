"""One alarm, which sleeps until the earliest timer is due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from bot.delivery.turns import Turns, now
from bot.game import timers
from bot.game.timers import Timer
from bot.game.turn import Turn

log = logging.getLogger(__name__)

RETRY_AFTER = 60
# The event loop's timers do not notice the host's clock being set, so the alarm compares the two.
_LOOK_EVERY = 14 * 60


class Clock:
    """Calls `do` with each timer as it falls due. `do` must claim the timer.

    Nothing is done while `ready` is false. `set_back` is called if the host's clock goes back.
    """

    def __init__(
        self,
        turns: Turns,
        do: Callable[[Timer], Awaitable[None]],
        *,
        ready: Callable[[], bool] = lambda: True,
        set_back: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._ready = ready
        self._set_back = set_back
        self._latest_time = now()
        self._turns = turns
        self._do = do
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = float("inf")
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        turns.after_commit.append(self._notice)

    def wake(self) -> None:
        """Do what is overdue and set the alarm afresh. A machine that slept has a late alarm."""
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

    def _notice(self, turn: Turn) -> None:
        if turn.wake_at is not None:
            self._wake_by(turn.wake_at)

    def _wake_by(self, due_at: float) -> None:
        if due_at < self._alarm_at and not self._closed:
            self._clear_alarm()
            self._alarm_at = due_at
            self._sleep()

    def _sleep(self) -> None:
        self._latest_time = max(self._latest_time, now())
        seconds = min(self._alarm_at - now(), _LOOK_EVERY)
        self._alarm = asyncio.get_running_loop().call_later(seconds, self._look)

    def _look(self) -> None:
        """Compare the time with the alarm's, without reading the database."""
        if self._latest_time <= now() < self._alarm_at:
            self._sleep()
        else:
            self.wake()

    def _clear_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._alarm_at = None, float("inf")

    async def _catch_up(self) -> None:
        try:
            if now() < self._latest_time and self._set_back:
                await self._set_back()
            self._latest_time = now()
            while timer := await self._turns.play(timers.earliest):
                if timer.due_at > now():
                    self._wake_by(timer.due_at)
                    return
                if not self._ready():
                    self._wake_by(now() + RETRY_AFTER)
                    return
                await self._attempt(timer)
        except Exception:
            log.exception("The timers are held up; trying again in %d s", RETRY_AFTER)
            self._wake_by(now() + RETRY_AFTER)

    async def _attempt(self, timer: Timer) -> None:
        try:
            await self._do(timer)
        except Exception:
            log.exception("A %s failed; trying again in %d s", timer.chore, RETRY_AFTER)
            await self._turns.play(lambda turn: _postpone(turn, timer))


async def _postpone(turn: Turn, timer: Timer) -> None:
    """Move a failed timer a minute on, so that it holds up no other."""
    if await timers.claim(turn, timer):
        await timers.start(turn, replace(timer, due_at=turn.now + RETRY_AFTER))
