"""A blow can be corrected to any amount, and more than once."""

from bot import ledger
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.db import schema
from bot.db.database import Database
from bot.ledger import Cause, Move, Operation

OGRE = """INSERT INTO counters (id, game_id, parent_id, position, name, group_name, points,
                                total_points, hidden, known)
          VALUES (1, 1, 1, 0, 'Ogre', '', 20, 20, 0, 1)"""


async def test_points_become_what_the_corrected_blows_would_have_left(tmp_path):
    async def play(db):
        turn = Transaction(db, 0, None)
        await db.write("INSERT INTO servers (id) VALUES (1)")
        await db.write("INSERT OR IGNORE INTO games (id, guild_id) VALUES (1, 1)")
        await db.write(OGRE)

        async def ogre():
            return (await counters.by_ids(turn, [1]))[0]

        for number, damage in ((1, 3), (2, 4)):
            hit = Move((await ogre()).account, Operation.REMOVE, damage, Cause.HIT, number)
            await ledger.record(turn, hit)
        left = []
        for number, amount in ((1, 6), (2, 30), (1, 1), (2, 8), (9, 5)):
            account = (await ogre()).account
            await ledger.correct(turn, Move(account, Operation.CORRECT, amount, Cause.VOID, number))
            left.append((await ogre()).points)
        return left

    await schema.prepare(tmp_path / "points.db", 0)
    database = await Database.open(tmp_path / "points.db")
    try:
        assert await database.run(play) == [10, 0, 0, 11, 11]
    finally:
        await database.close()
