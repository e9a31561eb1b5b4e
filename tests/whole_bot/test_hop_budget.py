"""Each call of aiosqlite is a hop to its thread. A player waits for those before the answer."""

from contextlib import contextmanager
from operator import le
from unittest.mock import patch

import aiosqlite
import pytest

from tests.support.rounds import HIT, add, fight, throw


@contextmanager
def takes_at_most(table, *, hops, before_the_answer, commits):
    """Counts all that an action causes, until its last message is delivered and on record."""
    requests, made = table.env.http_requests, []
    earlier = len(requests)

    def counted(name):
        call = getattr(aiosqlite.Connection, name)

        def hop(connection, *arguments):
            words = " ".join(str(arguments[0]).split()) if arguments else name
            made.append((len(requests) == earlier, words))
            return call(connection, *arguments)

        return hop

    calls = {name: counted(name) for name in ("execute_fetchall", "executemany", "commit")}
    with patch.multiple(aiosqlite.Connection, **calls):
        yield
    assert table.query("SELECT id FROM messages WHERE owed") == []
    found = len(made), sum(early for early, _ in made), sum(sql == "commit" for _, sql in made)
    trace = "\n".join(f"{'<' if early else '>'} {sql[:50]} … {sql[-70:]}" for early, sql in made)
    assert all(map(le, found, (hops, before_the_answer, commits))), f"{found}\n{trace}"


@pytest.fixture
async def table(table):
    """A table that has played before, so that everyone's name and DM channel is on record."""
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")
    await table.challenge()
    return table


async def test_a_test(table):
    with takes_at_most(table, hops=11, before_the_answer=9, commits=2):
        await table.roll(table.ann, 5, 4, 2, 1)


async def test_a_challenge(table):
    with takes_at_most(table, hops=20, before_the_answer=9, commits=4):
        await table.challenge()


async def test_a_first_throw(table):
    await table.challenge()
    with takes_at_most(table, hops=8, before_the_answer=5, commits=2):
        await table.tap(table.ann, table.dms(table.ann)[-1], "2")


async def test_the_revealing_throw(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "2")
    with takes_at_most(table, hops=15, before_the_answer=9, commits=2):
        await table.tap(table.bob, table.dms(table.bob)[-1], "9")


async def test_a_throw_in_a_call(table):
    await add(table, "Ogre", 99)
    await fight(table, table.ann, table.bob, npc="Ogre")
    with takes_at_most(table, hops=20, before_the_answer=13, commits=2):
        await throw(table, table.ann, table.dms(table.ann)[-1], HIT)


@pytest.mark.parametrize(("is_last", "hops", "early"), [(False, 19, 12), (True, 29, 18)])
async def test_an_assisted_roll(table, is_last, hops, early):
    """The last roll of a call also ends it, and records the totals that its round left."""
    card = await table.call(table.ann, *([] if is_last else [table.cat]))
    await table.do(table.bob, "wid assist", player=table.ann)
    with takes_at_most(table, hops=hops, before_the_answer=early, commits=3):
        await table.tap(table.ann, card, "Roll")
