"""When more queues have work than Discord allows requests, few messages are drawn and held."""

import asyncio

import pytest

from bot.delivery import queues
from bot.delivery.queues import UNPACED_QUEUES, QueueWorkers

BACKLOG, URGENT = range(1, 101), range(101, 201)


class Crowd:
    """Queues that each draw a message, hold it until their turn, and then draw the next."""

    def __init__(self, backlog, urgent, messages=1):
        self.workers = QueueWorkers(self.drain, on_idle=lambda: None)
        self.held, self.most_held, self.sent = 0, 0, []
        self.messages, self.due = messages, messages * (len(backlog) + len(urgent))
        for queue_id in (*backlog, *urgent):
            self.workers.wake(queue_id, urgent=queue_id in urgent)

    async def drain(self, queue_id):
        for _ in range(self.messages):
            self.held += 1
            self.most_held = max(self.most_held, self.held)
            await self.workers.take_turn(queue_id)
            self.held -= 1
            self.sent.append(queue_id)

    async def finish(self):
        async with asyncio.timeout(30):
            while len(self.sent) < self.due:
                await asyncio.sleep(0)
        await self.workers.close(0)
        return self


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(queues, "PACE", 0)


@pytest.mark.parametrize("urgent_for", [60, 0])
async def test_a_crowd_of_urgent_messages_is_drawn_only_as_fast_as_it_is_sent(
    monkeypatch, urgent_for
):
    monkeypatch.setattr(queues, "_URGENT_FOR", urgent_for)
    crowd = await Crowd(BACKLOG, URGENT, messages=3).finish()
    assert crowd.most_held <= 2 * UNPACED_QUEUES + 1


async def test_urgent_messages_go_in_their_order_and_before_the_backlog():
    crowd = await Crowd(BACKLOG, URGENT).finish()
    first = crowd.sent[: len(URGENT) + UNPACED_QUEUES]  # a few of the backlog had started already

    assert [each for each in first if each in URGENT] == list(URGENT)


async def test_a_shutdown_waits_for_urgent_queues_that_have_yet_to_start():
    crowd = Crowd([], URGENT)
    await crowd.workers.close(30)
    assert sorted(crowd.sent) == list(URGENT)
