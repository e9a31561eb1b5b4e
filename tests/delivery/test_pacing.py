"""When more queues have work than Discord allows requests, few messages are drawn and held."""

import asyncio

import pytest

from bot.delivery import queues
from bot.delivery.queues import UNPACED_QUEUES, QueueWorkers

BACKLOG, URGENT = range(1, 101), range(101, 201)


class Crowd:
    """Queues that each draw one message, and hold it until it is their turn to send it."""

    def __init__(self):
        self.workers = QueueWorkers(self.drain, on_idle=lambda: None)
        self.held, self.most_held, self.sent = 0, 0, []

    async def drain(self, queue_id):
        self.held += 1
        self.most_held = max(self.most_held, self.held)
        await self.workers.take_turn(queue_id)
        self.held -= 1
        self.sent.append(queue_id)


@pytest.fixture
async def crowd(monkeypatch):
    monkeypatch.setattr(queues, "PACE", 0)
    crowd = Crowd()
    for queue_id in (*BACKLOG, *URGENT):
        crowd.workers.wake(queue_id, urgent=queue_id in URGENT)
    async with asyncio.timeout(30):
        while len(crowd.sent) < len(BACKLOG) + len(URGENT):
            await asyncio.sleep(0)
    await crowd.workers.close(0)
    return crowd


async def test_a_crowd_of_urgent_messages_is_drawn_only_as_fast_as_it_is_sent(crowd):
    assert crowd.most_held <= 2 * UNPACED_QUEUES


async def test_urgent_messages_go_in_their_order_and_before_the_backlog(crowd):
    first = crowd.sent[: len(URGENT) + UNPACED_QUEUES]  # a few of the backlog had started already

    assert [each for each in first if each in URGENT] == list(URGENT)
