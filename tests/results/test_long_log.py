"""A long log's file, while others play."""

import asyncio

import pytest

from tests.support.standin.server import StandIn
from tests.support.standin.waiting import until
from tools.bench import heavy_past
from tools.bench.tables import Table


@pytest.fixture
async def standin():
    async with StandIn() as standin:
        standin.world.answer_window = 30  # a busy machine must not matter
        yield standin


@pytest.fixture
async def table(standin, tmp_path):
    """A table whose channel holds 20,100 results."""
    bot, table = standin.bot(tmp_path), Table(standin.world, 0).seat()
    await heavy_past.write(bot.database, results=20_000)
    await bot.start()
    return table


async def test_a_person_gets_one_long_log_at_a_time(standin, table):
    asked = [
        standin.players.slash(table.gm, table.channel, "game log", file=True) for _ in range(2)
    ]
    await until(lambda: all(each.content for each in asked))
    given, refused = sorted(each.content for each in asked)
    assert given.startswith("20100 results")
    assert "still writing" in refused


async def test_a_reveal_does_not_wait_for_a_long_log(standin, table):
    players, (ann, bob) = standin.players, table.pair()
    terms = {"attacker": ann, "defender": bob, "rating": 3}
    card = (await players.slash(table.gm, table.channel, "digits challenge", **terms)).message
    await players.click(ann, card, "3")
    log = await players.slash(table.gm, table.channel, "game log", file=True).acknowledged()
    await players.click(bob, card, "9")
    await until(lambda: any(each.reply_to == card.id for each in table.channel.messages))
    assert not log.content
    # The log is read from a snapshot, which may have been taken on either side of the reveal.
    assert (await log).content.startswith(("20100 results", "20101 results"))


async def test_a_game_ends_during_a_long_log_and_its_own_log_follows(standin, table):
    players, scene = standin.players, standin.world.add_thread(table.channel)
    await players.slash(table.gm, scene, "game start", name="Interlude")
    terms = {"attacker": table.anyone(), "rating": 3}
    card = (await players.slash(table.gm, scene, "digits challenge", **terms)).message
    await players.click(table.gm, card, "Resolve now")
    async with asyncio.timeout(60):
        while "still moving" in (asked := await players.slash(table.gm, scene, "game end")).content:
            await asyncio.sleep(0.1)
    log = await players.slash(table.gm, table.channel, "game log", file=True).acknowledged()
    ending = await players.click(table.gm, asked.message, "End game")
    assert "has ended" in ending.content
    assert not log.content
    await log
    await until(lambda: ending.replies[-1].content.startswith("Its log has 1 result"))
