"""The rule for corrections, against playing the whole ledger forwards."""

import random

import pytest

from bot import ledger
from bot.core.transaction import Transaction
from bot.db.database import Database
from bot.ledger import NO_CEILING, Account, Operation

TABLE = "CREATE TABLE points (id INTEGER PRIMARY KEY, owner, operation, amount, delta, number)"


def played(changes, start, ceiling):
    total = start
    for operation, amount in changes.values():
        total = {"add": total + amount, "remove": total - amount, "set": amount}[operation]
        total = sorted((0, total, ceiling))[1]
    return total


@pytest.mark.parametrize("ceiling", [NO_CEILING, 12, 3])
async def test_a_total_becomes_what_it_would_have_been(tmp_path, monkeypatch, ceiling):
    monkeypatch.setattr(ledger, "_PIECE_SIZE", 7)
    chance, changes, total = random.Random(ceiling), {}, 2

    def corrected(number, amount):
        account = Account("points", "owner", 1, total, ceiling)
        return database.run(
            lambda db: ledger.corrected(
                Transaction(db, 0, None), account, number=number, amount=amount
            )
        )

    database = await Database.open(tmp_path / "points.db")
    try:
        await database.run(lambda db: db.all(TABLE))
        assert await corrected(1, 0) is None
        for number in range(300):
            (operation,) = chance.choices(list(Operation), [10, 9, 1, 10 * bool(changes)])
            entry = {"operation": operation, "amount": chance.randrange(6), "number": number}
            if operation is Operation.CORRECT:
                entry["number"] = old = chance.choice(list(changes)[-15:])
                changes[old] = changes[old][0], entry["amount"]
                after = await corrected(old, entry["amount"])
            else:
                changes[number] = operation, entry["amount"]
                after = operation.applied(total, entry["amount"], ceiling)
            assert after == played(changes, 2, ceiling)
            entry, total = entry | {"owner": 1, "delta": after - total}, after
            await database.run(lambda db, entry=entry: db.insert("points", entry))
    finally:
        await database.close()
