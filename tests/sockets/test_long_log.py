"""A long log's file, while others play."""

from tests.bench import heavy_past
from tests.bench.tables import Table
from tests.standin.server import StandIn
from tests.standin.waiting import until


async def test_a_person_gets_one_long_log_at_a_time(tmp_path):
    async with StandIn() as standin:
        bot, table = standin.bot(tmp_path), Table(standin.world, 0).seat()
        await heavy_past.write(bot.database, results=10_000)
        await bot.start()
        asked = [
            standin.players.slash(table.gm, table.channel, "game log", file=True) for _ in range(2)
        ]
        await until(lambda: all(each.content for each in asked))
        given, refused = sorted(each.content for each in asked)
        assert (given.startswith("10100 results"), "still writing" in refused) == (True, True)
