"""Deliveries that are finished but not yet on record, so that several can share a commit."""

import asyncio
from collections.abc import Callable

from bot.delivery import failures
from bot.delivery.turns import Turns
from bot.game import outbox
from bot.game.outbox import Receipt

# Seconds. If the process dies first, the next one repeats the edits and looks for the sends.
LONGEST_WAIT = 0.25


class Receipts:
    """Records them when asked, and by itself after `LONGEST_WAIT`.

    If that fails, they are kept, and `on_failure` is called with each of their lanes.
    """

    def __init__(self, turns: Turns, on_failure: Callable[[int], None]) -> None:
        self._turns = turns
        self._on_failure = on_failure
        self._waiting: dict[int, Receipt] = {}  # by row
        self._recording = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def add(self, receipt: Receipt) -> None:
        self._waiting[receipt.owed.id] = receipt
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(LONGEST_WAIT, self.record_soon)

    def of(self, lane: int) -> list[Receipt]:
        return [each for each in self._waiting.values() if each.owed.lane == lane]

    async def record(self) -> None:
        """Return once all that were waiting are on disk."""
        async with self._recording:
            if self._timer:
                self._timer.cancel()
            self._timer, taken = None, [*self._waiting.values()]
            if taken:
                await self._turns.play(lambda turn: outbox.record(turn, taken))
            for each in taken:
                if self._waiting[each.owed.id] is each:
                    del self._waiting[each.owed.id]

    def record_soon(self) -> None:
        if self._waiting and not self._closed:
            task = asyncio.create_task(self._try_recording(), name="receipts")
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(self._try_recording(), *self._tasks)

    async def _try_recording(self) -> None:
        try:
            await self.record()
        except failures.MISHAPS:
            for lane in {each.owed.lane for each in self._waiting.values()}:
                self._on_failure(lane)
