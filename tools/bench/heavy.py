"""One server brings about a heavy job, while another plays and is timed."""

import asyncio
import time
from dataclasses import dataclass, field

from tests.support.standin.server import StandIn
from tests.support.standin.waiting import until
from tools.bench import heavy_past, report
from tools.bench.acts import Click, Command
from tools.bench.heavy_jobs import JOBS, Scene
from tools.bench.report import MIB, MS, SECONDS, shown
from tools.bench.scenes import ROLLED
from tools.bench.tables import Table

MOST_ANSWER, MOST_REVEAL, MOST_MEMORY = 0.25, 2, 50 * 2**20
# Seconds between the other server's tests, between its challenges, and between looks at memory.
_TEST_PAUSE, _CHALLENGE_PAUSE, _MEMORY_PAUSE = 0.02, 0.5, 0.005
_WARM_UP = 2.5  # also outlasts discord.py's wait before on_ready


@dataclass
class Figures:
    answers: list[float] = field(default_factory=list)
    reveals: list[float] = field(default_factory=list)
    memory: list[int] = field(default_factory=list)
    seconds: float = 0


class Bystanders:
    """The second server, which tests and throws for as long as a job lasts."""

    def __init__(self, standin, bot, table):
        self._standin, self._bot, self._table = standin, bot, table

    async def play_during(self, work):
        figures, began = Figures(), time.perf_counter()
        async with asyncio.TaskGroup() as group:
            job = group.create_task(work)
            group.create_task(_repeat(job, _TEST_PAUSE, self._test, figures))
            group.create_task(_repeat(job, _CHALLENGE_PAUSE, self._challenge, figures))
            group.create_task(_repeat(job, _MEMORY_PAUSE, self._weigh, figures))
            await asyncio.wait([job])
            figures.seconds = time.perf_counter() - began
        return figures

    async def _test(self, figures):
        table = self._table
        test = Command(
            table.anyone(), table.channel, "wid test", attribute="composure", expects=ROLLED
        )
        await self._act(test, figures)

    async def _challenge(self, figures):
        table = self._table
        ann, bob = table.pair()
        terms = {"attacker": ann, "defender": bob, "rating": 3}
        opening = Command(table.gm, table.channel, "digits challenge", **terms, expects="attacks")
        card = (await self._act(opening, figures)).message
        await self._act(Click("throw", ann, card, "3", expects="stays secret"), figures)
        last = await self._act(Click("throw", bob, card, "9", expects="wins|reveal"), figures)

        def revealed():
            replies = (each for each in table.channel.messages[-500:] if each.reply_to == card.id)
            return any("wins" in each.content for each in replies)

        await until(revealed, 300)
        figures.reveals.append(time.perf_counter() - last.sent_at)

    async def _weigh(self, figures):
        figures.memory.append(self._bot.rss())

    async def _act(self, act, figures):
        interaction = await act.send(self._standin)
        act.check(interaction)
        figures.answers.append(interaction.replied_at - interaction.sent_at)  # past any deferral
        return interaction


async def _repeat(job, pause, act, figures):
    await act(figures)
    while not (await asyncio.wait([job], timeout=pause))[0]:
        await act(figures)


async def run(directory, job, size):
    """The other server's figures before the job, and during it."""
    async with StandIn() as standin:
        standin.rate_limits.turn_off()
        bot = standin.bot(directory)
        busy, other = (Table(standin.world, server).seat() for server in range(2))
        await heavy_past.write(bot.database, **{job.past: size} if job.past else {})
        await bot.start()
        bystanders = Bystanders(standin, bot, other)
        before = await bystanders.play_during(asyncio.sleep(_WARM_UP))
        work = job.work(Scene(standin, bot, busy), size)
        await anext(work)
        during = await bystanders.play_during(_finish(work))
        if " ERROR " in bot.log() and not job.logs_errors:
            raise RuntimeError(f"The bot logged an error:\n{bot.log()[-4000:]}")
    return before, during


async def _finish(work):
    await anext(work, None)


async def measure(scratch):
    for at, job in enumerate(JOBS):
        for size in job.sizes:
            before, during = await run(scratch / f"{at}-{size}", job, size)
            title = f"Another server, during {job.name.format(size)}"
            report.heading(f"{title} ({shown(during.seconds, SECONDS)})", "during", "before")
            answers, reveals = (
                [max(getattr(each, name)) for each in (during, before)]
                for name in ("answers", "reveals")
            )
            report.bound("its slowest answer", *answers, MS, at_most=MOST_ANSWER)
            report.bound("its slowest reveal", *reveals, SECONDS, at_most=MOST_REVEAL)
            added = max(0, max(during.memory) - before.memory[-1])
            report.bound("the bot's added memory", added, 0, MIB, at_most=MOST_MEMORY)
