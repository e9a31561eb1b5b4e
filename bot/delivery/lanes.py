"""One task for each channel that has mail, so that a stuck channel holds up no other."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.delivery.turns import now

# Discord allows 50 requests a second, and bans an address that keeps asking for more. A few
# lanes are held back by their channels' own limits; a backlog of many must take turns.
UNPACED_LANES = 8
PACE = 1 / 45
_CANCEL_AGAIN_AFTER = 0.05


class Lanes:
    """Runs `drain(lane)`, which returns the seconds until it wants another go, if it does."""

    def __init__(self, drain: Callable[[int], Awaitable[float | None]]) -> None:
        self._drain = drain
        self._running: dict[int, asyncio.Task[None]] = {}
        self._woken: set[int] = set()
        self._retries: dict[int, asyncio.TimerHandle] = {}
        self._next_slot = 0.0
        self._closed = False

    def wake(self, lane: int) -> None:
        if self._closed:
            return
        self._woken.add(lane)
        if retry := self._retries.pop(lane, None):
            retry.cancel()
        if lane not in self._running:
            self._running[lane] = asyncio.create_task(self._run(lane), name=f"lane {lane}")

    async def take_turn(self) -> None:
        if len(self._running) > UNPACED_LANES:
            # No lane can be further back than all the others, whatever the host's clock did.
            wait = min(max(0.0, self._next_slot - now()), len(self._running) * PACE)
            self._next_slot = now() + wait + PACE
            await asyncio.sleep(wait)

    async def close(self, patience: float) -> None:
        """What is not sent in time is still in the outbox at the next start."""
        if self._running:
            await asyncio.wait(self._running.values(), timeout=patience)
        self._closed = True
        for retry in self._retries.values():
            retry.cancel()
        # Cancelled once, discord.py may still sleep until its rate limit's bucket is refilled.
        unfinished = set(self._running.values())
        while unfinished:
            for task in unfinished:
                task.cancel()
            _, unfinished = await asyncio.wait(unfinished, timeout=_CANCEL_AGAIN_AFTER)

    async def _run(self, lane: int) -> None:
        delay = None
        try:
            while lane in self._woken:
                self._woken.remove(lane)
                delay = await self._drain(lane)
        finally:
            del self._running[lane]
        if delay is not None:
            self._retries[lane] = asyncio.get_running_loop().call_later(delay, self.wake, lane)
