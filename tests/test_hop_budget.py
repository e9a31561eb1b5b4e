"""Each call of aiosqlite is a hop to its thread, and a player waits for those before the answer."""

from contextlib import contextmanager
from unittest.mock import patch

import aiosqlite
import pytest


@contextmanager
def hops_before_the_answer(table):
    requests, hops = table.env.http_requests, []
    earlier = len(requests)

    def counted(name):
        call = getattr(aiosqlite.Connection, name)

        def hop(connection, *arguments):
            if len(requests) == earlier:
                hops.append(" ".join([name, *str(arguments[:1]).split()])[:90])
            return call(connection, *arguments)

        return hop

    calls = {name: counted(name) for name in ("execute_fetchall", "executemany", "commit")}
    with patch.multiple(aiosqlite.Connection, **calls):
        yield hops


@pytest.fixture
async def table(table):
    """A table that has played before, so that everyone's name is on record."""
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")
    await table.challenge()
    return table


async def test_a_test_takes_eight(table):
    with hops_before_the_answer(table) as hops:
        await table.roll(table.ann, 5, 4, 2, 1)
    assert len(hops) == 8, hops


async def test_a_challenge_takes_nine(table):
    with hops_before_the_answer(table) as hops:
        await table.challenge()
    assert len(hops) == 9, hops


@pytest.mark.parametrize(("is_last", "expected"), [(False, 11), (True, 15)])
async def test_an_assisted_roll(table, is_last, expected):
    """The last roll of a call also ends it, after one look for failures that gear could turn."""
    card = await table.call(table.ann, *([] if is_last else [table.cat]))
    await table.do(table.bob, "wid assist", player=table.ann)
    with hops_before_the_answer(table) as hops:
        await table.tap(table.ann, card, "Roll")
    assert len(hops) == expected, hops
