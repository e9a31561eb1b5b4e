"""A bot, its stand-in, and the tables that play with it."""

import asyncio
import os
import sqlite3
import time
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random

from tests.support.standin.interactions import Interaction
from tests.support.standin.process import BASELINE, REAL_BOT
from tests.support.standin.server import StandIn
from tools.bench import history
from tools.bench.acts import Act
from tools.bench.tables import Table

RATE = 50
# Each acts in turn, so every 4 seconds: time enough for a pad to come before it is needed.
TABLES = 200
# discord.py's on_ready, and so the bot's own work on it, follows the last server by 2 seconds.
_UNTIL_READY = 2.5


@dataclass
class Played:
    act: Act
    interaction: Interaction
    pause: float  # since the act before it


class Rig:
    def __init__(self, standin, bot, servers, playing, games):
        self.standin, self.bot = standin, bot
        tables = [Table(standin.world, at, games) for at in range(servers * (games or 1))]
        self.tables = [table.seat() for table in tables[:: len(tables) // playing]]
        self._turns = cycle(self.tables)
        self._arrivals = Random(0)

    async def start(self):
        await self.bot.start()
        await asyncio.sleep(_UNTIL_READY)

    async def play(self, count):
        """Acts arrive at random, RATE a second, whether or not earlier ones have been answered."""
        played = []
        async for pause in _paced(self._arrivals.expovariate(RATE) for _ in range(count)):
            table = next(self._turns)
            act = table.next_act()
            played.append(Played(act, table.send(act, self.standin), pause))
        await _check(played)
        await self.delivered()
        if " ERROR " in self.bot.log():
            raise RuntimeError(f"The bot logged an error:\n{self.bot.log()[-4000:]}")
        return played

    async def burst(self):
        acts = [(table, table.next_act()) for table in self.tables]
        played = [Played(act, table.send(act, self.standin), 0) for table, act in acts]
        await _check(played, allow_late=True)
        return played

    async def play_out(self, scene):
        """Play one scene. Each act waits for the last one's messages, so no two edits merge."""
        table, played = self.tables[0], []
        table.scenes, table.last = scene(table), None
        while act := table.next_act():
            played.append(Played(act, table.send(act, self.standin), 0))
            await _check(played[-1:])
            await self.delivered()
        return played

    async def echo(self, played):
        """Send the baseline what the bot was sent, at the same pace."""
        originals, echoes = iter(played), []
        async for pause in _paced(each.pause for each in played):
            act = next(originals).act
            echoes.append(Played(act, act.send(self.standin), pause))
        for each in echoes:
            await each.interaction
        return echoes

    def processor_time(self):
        """Seconds that all the bot's threads have run, or 0 where there is no /proc to say."""
        stat = Path(f"/proc/{self.bot.pid}/stat")
        if not stat.exists():
            return 0
        user, system = stat.read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    async def delivered(self):
        """Wait for an empty outbox, so that one bot's work never runs into the other's round."""
        async with asyncio.timeout(120):
            with closing(sqlite3.connect(self.bot.database)) as db:
                while db.execute("SELECT 1 FROM messages WHERE owed LIMIT 1").fetchall():
                    await asyncio.sleep(0.05)


@asynccontextmanager
async def _rig(directory, entry, servers, playing, games):
    async with StandIn() as standin:
        # Held back by a limit, the bot would have less to do while it answers.
        standin.rate_limits.turn_off()
        yield Rig(standin, standin.bot(directory, entry), servers, playing, games)


@asynccontextmanager
async def real(directory, *, servers=TABLES, playing=TABLES, entry=REAL_BOT, games=0):
    """With `games`, each server has that many tables. Of them all, `playing` take part."""
    async with _rig(directory, entry, servers, playing, games) as rig:
        await history.write(rig.bot.database, servers * (games or 1), games)
        yield rig


def baseline(directory, *, servers=TABLES, playing=TABLES):
    return _rig(directory, BASELINE, servers, playing, games=0)


async def start_both(bot, bare):
    await asyncio.gather(bot.start(), bare.start())
    bare.standin.world.commands = bot.standin.world.commands


def latencies(played):
    """An answer that missed Discord's 3 seconds never arrives."""
    return [each.interaction.latency or float("inf") for each in played]


async def _paced(pauses):
    due = time.perf_counter()
    for pause in pauses:
        due += pause
        if pause:
            await asyncio.sleep(due - time.perf_counter())
        yield pause


async def _check(played, *, allow_late=False):
    for each in played:
        await each.interaction
    for each in played:
        gave_way = each.interaction.expired or each.interaction.data == {"choices": []}
        if not (allow_late and gave_way):
            each.act.check(each.interaction)
