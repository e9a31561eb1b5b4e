"""When the cards that Discord refused are tried again."""

import asyncio
from collections.abc import Callable

from bot.game.spans import DAY, HOUR, MINUTE

# After a card's first refusal, its second, and so on. Then it waits for a sign of a change.
DELAYS = (5 * MINUTE, 30 * MINUTE, 3 * HOUR, 12 * HOUR, 2 * DAY, 7 * DAY)


class Retries:
    """Knows which lanes have refused cards. It wakes a lane when that becomes `due`."""

    def __init__(self, wake: Callable[[int], None]) -> None:
        self.due: set[int] = set()
        self._wake = wake
        self._refused: set[int] = set()
        self._timers: dict[int, tuple[int, asyncio.TimerHandle]] = {}  # each with its refusals

    def note(self, lane: int, refusals: int) -> None:
        """A lane keeps the pace of the card that has been refused least often."""
        self._refused.add(lane)
        if refusals > len(DELAYS) or (lane in self._timers and self._timers[lane][0] <= refusals):
            return
        self._stop_timer(lane)
        timer = asyncio.get_running_loop().call_later(DELAYS[refusals - 1], self.try_again, lane)
        self._timers[lane] = refusals, timer

    def try_again(self, lane: int) -> None:
        if lane in self._refused:
            self._refused.remove(lane)
            self._stop_timer(lane)
            self.due.add(lane)
            self._wake(lane)

    def close(self) -> None:
        for _, timer in self._timers.values():
            timer.cancel()

    def _stop_timer(self, lane: int) -> None:
        if lane in self._timers:
            self._timers.pop(lane)[1].cancel()
