"""One queue for each channel or DM: what is in it, the task that works on it, and its retries."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from bot.core.durations import DAY, HOUR, MINUTE
from bot.core.messages import OutboxMessage

# Discord allows 50 requests a second, and bans an address that keeps asking for more. A few
# lanes are held back by their channels' own limits; many must take turns.
UNPACED_LANES = 11  # the largest party's pads, and their channel
PACE = 1 / 45
_URGENT_FOR = 5.0  # seconds after a player's action
_CANCEL_AGAIN_AFTER = 0.05

# After a card's first refusal, its second, and so on. Then it waits for a sign of a change.
DELAYS = (5 * MINUTE, 30 * MINUTE, 3 * HOUR, 12 * HOUR, 2 * DAY, 7 * DAY)


class Queues:
    """A lane's queue is all that it has to send, unless the lane is `unread`: then only the outbox knows.

    Whatever is out of the ordinary makes a lane unread, until the outbox has nothing more for it.
    """

    def __init__(self) -> None:
        self.unread: set[int] = set()
        self._rows: dict[int, dict[int, OutboxMessage]] = {}  # by lane, then by id

    def add(self, rows: Iterable[OutboxMessage]) -> None:
        """A card that is already queued keeps one place, with its newer version."""
        for outgoing in rows:
            if outgoing.lane not in self.unread:
                self._rows.setdefault(outgoing.lane, {})[outgoing.id] = outgoing

    def remove(self, outgoing: OutboxMessage) -> None:
        rows = self._rows.get(outgoing.lane, {})
        if rows.get(outgoing.id) is outgoing:
            del rows[outgoing.id]
            if not rows:
                del self._rows[outgoing.lane]

    def first(self, lane: int) -> OutboxMessage | None:
        """In the order of `outbox.next_in`: the oldest send, or else the newest card's edit."""
        return min(
            self._rows.get(lane, {}).values(),
            key=lambda outgoing: (
                (True, -outgoing.id) if outgoing.message_id else (False, outgoing.id)
            ),
            default=None,
        )

    def has_any(self, lane: int) -> bool:
        return lane in self._rows or lane in self.unread

    def reread(self, *lanes: int) -> None:
        self.unread.update(lanes)
        for lane in lanes:
            self._rows.pop(lane, None)

    def reread_all(self) -> None:
        self.reread(*self._rows)


class Lanes:
    """Runs `drain(lane)`, which returns the seconds until it wants another go, if it does.

    An urgent lane starts at once and has its turns first. The rest are a backlog, and start only
    as fast as their requests can go, so that they crowd neither the database nor the memory.
    `on_idle` is called when the last running lane stops.
    """

    def __init__(
        self,
        drain: Callable[[int], Awaitable[float | None]],
        on_idle: Callable[[], None] = lambda: None,
    ) -> None:
        self._drain = drain
        self._on_idle = on_idle
        self._running: dict[int, asyncio.Task[None]] = {}
        self._woken: set[int] = set()
        self._retries: dict[int, asyncio.TimerHandle] = {}
        self._backlog: OrderedDict[int, None] = OrderedDict()  # lanes yet to start
        self._urgent_until: dict[asyncio.Task[Any] | None, float] = {}
        self._urgent_turns: deque[asyncio.Future[None]] = deque()
        self._other_turns: deque[asyncio.Future[None]] = deque()
        self._pacer: asyncio.Task[None] | None = None
        self._closed = False

    @property
    def is_idle(self) -> bool:
        return not self._running

    def wake(self, lane: int, *, urgent: bool = False, ahead: bool = False) -> None:
        """Have a lane drained. It is `urgent` if a player is waiting for it.

        One that goes `ahead` is paced like the backlog, but starts before the rest of it.
        """
        if self._closed:
            return
        self._woken.add(lane)
        if retry := self._retries.pop(lane, None):
            retry.cancel()
        if lane not in self._running:
            self._backlog[lane] = None
            if ahead:
                self._backlog.move_to_end(lane, last=False)
            if urgent or not self._is_crowded():
                self._start(lane)
            else:
                self._keep_pace()
        if urgent:
            self._urgent_until[self._running[lane]] = _moment() + _URGENT_FOR

    async def take_turn(self) -> None:
        """Wait, in a lane's own task, until it may make a request."""
        if self._is_crowded():
            urgent = _moment() < self._urgent_until.get(asyncio.current_task(), 0)
            turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            (self._urgent_turns if urgent else self._other_turns).append(turn)
            self._keep_pace()
            await turn

    async def close(self, patience: float) -> None:
        """Stop every lane. What is not sent in time is still in the outbox at the next start."""
        if self._running:
            await asyncio.wait(self._running.values(), timeout=patience)
        self._closed = True
        self._backlog.clear()
        for retry in self._retries.values():
            retry.cancel()
        # Cancelled once, discord.py may still sleep until its rate limit's bucket is refilled.
        unfinished = {*self._running.values(), *filter(None, [self._pacer])}
        while unfinished:
            for task in unfinished:
                task.cancel()
            _, unfinished = await asyncio.wait(unfinished, timeout=_CANCEL_AGAIN_AFTER)

    def _is_crowded(self) -> bool:
        return len(self._running) + len(self._backlog) > UNPACED_LANES

    def _keep_pace(self) -> None:
        if self._pacer is None or self._pacer.done():
            self._pacer = asyncio.create_task(self._give_turns(), name="pace")

    async def _give_turns(self) -> None:
        next_at = _moment()
        while self._urgent_turns or self._other_turns or self._backlog:
            if turns := self._urgent_turns or self._other_turns:
                turn = turns.popleft()
                if not turn.cancelled():
                    turn.set_result(None)
            if self._backlog and len(self._urgent_turns) + len(self._other_turns) < UNPACED_LANES:
                self._start(next(iter(self._backlog)))
            next_at = max(next_at + PACE, _moment())
            await asyncio.sleep(next_at - _moment())

    def _start(self, lane: int) -> None:
        del self._backlog[lane]
        self._running[lane] = asyncio.create_task(self._run(lane), name=f"lane {lane}")

    async def _run(self, lane: int) -> None:
        delay = None
        try:
            while lane in self._woken:
                self._woken.remove(lane)
                delay = await self._drain(lane)
        finally:
            self._urgent_until.pop(self._running.pop(lane), None)
        if delay is not None:
            self._retries[lane] = asyncio.get_running_loop().call_later(delay, self.wake, lane)
        if self.is_idle:
            self._on_idle()


def _moment() -> float:
    """The event loop's time, which setting the host's clock does not move."""
    return asyncio.get_running_loop().time()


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
