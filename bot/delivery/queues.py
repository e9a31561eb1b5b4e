"""One queue of messages for each channel or DM, the tasks that send them, and their retries."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Awaitable, Callable, Iterable

from bot.core.durations import DAY, HOUR, MINUTE
from bot.core.messages import OutboxMessage

# Discord allows 50 requests a second, and bans an address that keeps asking for more. A few
# queues are held back by their channels' own limits; many must take turns.
UNPACED_QUEUES = 11  # the largest party's pads, and their channel
PACE = 1 / 45
_URGENT_FOR = 5.0  # seconds after a player's action
_CANCEL_AGAIN_AFTER = 0.05

# The wait after a card's first refusal, its second, and so on. After the last, only `try_again`.
DELAYS = (5 * MINUTE, 30 * MINUTE, 3 * HOUR, 12 * HOUR, 2 * DAY, 7 * DAY)


class Queues:
    """The unsent messages in memory, by queue.

    After a failure or a restart, a queue is `unread`: its messages are read from the outbox
    instead, until the outbox has no more for it.
    """

    def __init__(self) -> None:
        self.unread: set[int] = set()
        self._rows: dict[int, dict[int, OutboxMessage]] = {}  # by queue, then by id

    def add(self, rows: Iterable[OutboxMessage]) -> None:
        """Queue messages. A card that is already queued is replaced by its newer version."""
        for outgoing in rows:
            if outgoing.queue_id not in self.unread:
                self._rows.setdefault(outgoing.queue_id, {})[outgoing.id] = outgoing

    def remove(self, outgoing: OutboxMessage) -> None:
        rows = self._rows.get(outgoing.queue_id, {})
        if rows.get(outgoing.id) is outgoing:
            del rows[outgoing.id]
            if not rows:
                del self._rows[outgoing.queue_id]

    def first(self, queue_id: int) -> OutboxMessage | None:
        """In the order of `deliveries.next_in`: the oldest send, or else the newest card's edit."""
        rows = self._rows.get(queue_id, {}).values()
        return min(rows, key=lambda it: (1, -it.id) if it.message_id else (0, it.id), default=None)

    def has_any(self, queue_id: int) -> bool:
        return queue_id in self._rows or queue_id in self.unread

    def reread(self, *queue_ids: int) -> None:
        self.unread.update(queue_ids)
        for queue_id in queue_ids:
            self._rows.pop(queue_id, None)

    def reread_all(self) -> None:
        self.reread(*self._rows)


class QueueWorkers:
    """Runs `drain(queue_id)` in a task for each queue. It returns the seconds to a retry, or None.

    When many have work, they wait in a backlog and start only as fast as their requests can be
    made, since each running queue holds a drawn message. Urgent ones start, and are sent, first.
    `on_idle` is called when the last running queue stops.
    """

    def __init__(
        self, drain: Callable[[int], Awaitable[float | None]], on_idle: Callable[[], None]
    ) -> None:
        self._drain = drain
        self._on_idle = on_idle
        self._running: dict[int, asyncio.Task[None]] = {}
        self._woken: set[int] = set()
        self._retries: dict[int, asyncio.TimerHandle] = {}
        self._backlog: OrderedDict[int, None] = OrderedDict()  # queues yet to start
        self._urgent_until: dict[int, float] = {}  # by queue, in the order that they came
        self._urgent_turns: deque[asyncio.Future[None]] = deque()
        self._other_turns: deque[asyncio.Future[None]] = deque()
        self._pacer: asyncio.Task[None] | None = None
        self._closed = False

    @property
    def is_idle(self) -> bool:
        return not self._running

    def wake(self, queue_id: int, *, urgent: bool = False, ahead: bool = False) -> None:
        """Have a queue drained. It is `urgent` if a player is waiting for it.

        One that goes `ahead` is paced like the backlog, but starts before the rest of it.
        """
        if self._closed:
            return
        self._woken.add(queue_id)
        if urgent:
            self._urgent_until[queue_id] = _loop_time() + _URGENT_FOR
        if retry := self._retries.pop(queue_id, None):
            retry.cancel()
        if queue_id not in self._running:
            self._backlog[queue_id] = None
            if ahead:
                self._backlog.move_to_end(queue_id, last=False)
            if not self._must_pace() or (urgent and len(self._urgent_until) <= UNPACED_QUEUES):
                self._start(queue_id)
            else:
                self._start_pacing()

    async def take_turn(self, queue_id: int) -> None:
        """Wait until a queue may make a request."""
        if self._must_pace():
            turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            (self._urgent_turns if self._is_urgent(queue_id) else self._other_turns).append(turn)
            self._start_pacing()
            await turn

    async def close(self, patience: float) -> None:
        """Stop every queue. What is not sent in time is still in the outbox at the next start."""
        for queue_id in [each for each in self._urgent_until if each in self._backlog]:
            self._start(queue_id)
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

    def _is_urgent(self, queue_id: int) -> bool:
        return _loop_time() < self._urgent_until.get(queue_id, 0)

    def _must_pace(self) -> bool:
        return len(self._running) + len(self._backlog) > UNPACED_QUEUES

    def _start_pacing(self) -> None:
        if self._pacer is None or self._pacer.done():
            self._pacer = asyncio.create_task(self._give_turns(), name="pace")

    async def _give_turns(self) -> None:
        next_at = _loop_time()
        while self._urgent_turns or self._other_turns or self._backlog:
            if turns := self._urgent_turns or self._other_turns:
                turn = turns.popleft()
                if not turn.cancelled():
                    turn.set_result(None)
            first = next((each for each in self._urgent_until if each in self._backlog), 0)
            others = 0 if self._is_urgent(first) else len(self._other_turns)
            if self._backlog and len(self._urgent_turns) + others < UNPACED_QUEUES:
                self._start(first or next(iter(self._backlog)))
            next_at = max(next_at + PACE, _loop_time())
            await asyncio.sleep(next_at - _loop_time())

    def _start(self, queue_id: int) -> None:
        del self._backlog[queue_id]
        self._running[queue_id] = asyncio.create_task(self._run(queue_id), name=f"queue {queue_id}")

    async def _run(self, queue_id: int) -> None:
        delay = None
        try:
            while queue_id in self._woken:
                self._woken.remove(queue_id)
                delay = await self._drain(queue_id)
        finally:
            del self._running[queue_id]
            self._urgent_until.pop(queue_id, None)
        if delay is not None:
            retry = asyncio.get_running_loop().call_later(delay, self.wake, queue_id)
            self._retries[queue_id] = retry
        if self.is_idle:
            self._on_idle()


def _loop_time() -> float:
    """The event loop's time, which setting the host's clock does not move."""
    return asyncio.get_running_loop().time()


class Retries:
    """Remembers the queues that have refused cards, and wakes each when a retry is `due`."""

    def __init__(self, wake: Callable[[int], None]) -> None:
        self.due: set[int] = set()
        self.barred: set[int] = set()  # until their retry, those that would refuse any message
        self._wake = wake
        self._refused: dict[int, int] = {}  # each queue's server
        self._timers: dict[int, tuple[int, asyncio.TimerHandle]] = {}  # each with its refusals

    def note(self, queue_id: int, guild_id: int, refusals: int, *, barred: bool = True) -> None:
        """Plan a retry. The card that has been refused least often sets its queue's delay."""
        self._refused[queue_id] = guild_id
        if barred:
            self.barred.add(queue_id)
        is_planned = queue_id in self._timers and self._timers[queue_id][0] <= refusals
        if refusals <= len(DELAYS) and not is_planned:
            self._stop_timer(queue_id)
            loop, delay = asyncio.get_running_loop(), DELAYS[refusals - 1]
            self._timers[queue_id] = refusals, loop.call_later(delay, self.try_again, queue_id)

    def try_again(self, queue_id: int) -> None:
        if queue_id in self._refused:
            del self._refused[queue_id]
            self.barred.discard(queue_id)
            self._stop_timer(queue_id)
            self.due.add(queue_id)
            self._wake(queue_id)

    def try_again_in(self, guild_id: int) -> None:
        for queue_id in [each for each, server in self._refused.items() if server == guild_id]:
            self.try_again(queue_id)

    def close(self) -> None:
        for _, timer in self._timers.values():
            timer.cancel()

    def _stop_timer(self, queue_id: int) -> None:
        if queue_id in self._timers:
            self._timers.pop(queue_id)[1].cancel()
