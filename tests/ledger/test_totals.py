"""The rule for corrections, against playing the whole ledger forwards."""

import random

import pytest

from bot import ledger
from bot.core.transaction import Transaction
from bot.db import schema
from bot.db.database import Database
from bot.ledger import NO_LIMIT, Account, Cause, Move, Operation


def played(changes, start, ceiling):
    total = start
    for operation, amount in changes.values():
        total = {"add": total + amount, "remove": total - amount, "set": amount}[operation]
        total = sorted((0, total, ceiling))[1]
    return total


@pytest.mark.parametrize(
    ("tally", "ceiling"), [("strain", NO_LIMIT), *(("points", it) for it in (NO_LIMIT, 12, 3))]
)
async def test_a_total_becomes_what_it_would_have_been(tmp_path, monkeypatch, tally, ceiling):
    monkeypatch.setattr(ledger, "_PIECE_SIZE", 7)
    chance, changes, total = random.Random(ceiling), {}, 2

    def make(operation, amount, number):
        account = Account(1, 1, "Ogre", tally, total, ceiling)
        move = Move(account, operation, amount, Cause.HIT, number)
        how = ledger.correct if operation is Operation.CORRECT else ledger.record
        return database.run(lambda db: how(Transaction(db, 0, None), move))

    await schema.prepare(tmp_path / "points.db", 0)
    database = await Database.open(tmp_path / "points.db")
    try:
        assert await make(Operation.CORRECT, 0, 1) is None
        for number in range(300):
            (operation,) = chance.choices(list(Operation), [10, 9, 1, 10 * bool(changes)])
            amount = chance.randrange(6)
            if operation is Operation.CORRECT:
                old = chance.choice(list(changes)[-15:])
                changes[old] = changes[old][0], amount
                change = await make(operation, amount, old)
            else:
                changes[number] = operation, amount
                (change,) = await make(operation, amount, number)
            total = change["after"]
            assert total == played(changes, 2, ceiling)
    finally:
        await database.close()
