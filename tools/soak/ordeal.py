"""The bot's many short lives: play, faults, outages and a kill, over and over."""

import asyncio
import time
from contextlib import suppress
from itertools import cycle
from random import Random

from tests.support.audit.report import Flaw, Report
from tests.support.standin.faults import Fault
from tests.support.standin.server import StandIn
from tests.support.standin.stored import all_delivered
from tools.soak import fragile, outages, overloaded
from tools.soak.audit import audit
from tools.soak.errands import PurposefulParty

CHANCES = dict.fromkeys(Fault, 0.02)
MOVES_A_SECOND = 25
# Lives come in stretches. After each life of every other stretch, Discord has forgotten the nonces.
STRETCH = 5
# In every twenty lives, the host sleeps for days in one, and the bot is off for days after another.
OUTAGES_EVERY, ASLEEP_IN, OFF_AFTER = 20, 1, 2
# The moment between Discord's act and the bot's record of it is too short to be hit by luck.
AMBUSHES = ("send", "send", "callback", "edit", None, None, None)
LATE_AMBUSHES = ("followup", "followup", "callback", "edit_answer", "send", None)


async def soak(directory, kills, seed, progress=lambda line: None):
    async with StandIn() as standin:
        ordeal = Ordeal(standin, standin.bot(directory, outages.ENTRY), Random(seed))
        await ordeal.begin()
        for life in range(kills):
            if life % OUTAGES_EVERY == ASLEEP_IN:
                await ordeal.sleep()
            await ordeal.live_and_die(
                nonces_lapse=life // STRETCH % 2 == 0, stays_off=life % OUTAGES_EVERY == OFF_AFTER
            )
            if (life + 1) % 20 == 0:
                progress(f"{life + 1} of {kills} kills")
        await ordeal.end()
        audit(standin.world, ordeal.bot, ordeal.party.gms, ordeal.report)
        ordeal.unanswered.check(ordeal.report)
        return ordeal.report


class Ordeal:
    def __init__(self, standin, bot, random):
        self.bot, self.report = bot, Report()
        self._standin, self._faults, self._random = standin, standin.faults, random
        self.party = PurposefulParty(standin, random)
        self.unanswered = outages.Unanswered(bot)
        self._overloaded = standin.bot(bot.directory, overloaded.ENTRY)
        self._fragile = standin.bot(bot.directory, fragile.ENTRY)
        self._lives = cycle([self._overloaded, self._fragile, bot])
        # A life lasts about a second, so the five-second buckets are shortened to match.
        standin.rate_limits.per_channel = 5, 1.0

    async def begin(self):
        await self.bot.start()
        await self.party.set_up()
        await self._run_every_errand()
        await self.unanswered.start(self._standin, self.party.gms[0], self.party.channels[0].guild)
        self._loose_faults()

    async def sleep(self):
        await self._play(0.5, mishaps=True)
        outages.let_days_pass(self.bot.directory)
        self.report.counts["outages: the host slept"] += 1

    async def live_and_die(self, *, nonces_lapse, stays_off):
        if self.bot is self._fragile and self._chance(0.75):
            await self._die_after_a_commit()
        else:
            ambushes = LATE_AMBUSHES if self.bot is self._overloaded else AMBUSHES
            if route := self._random.choice(ambushes):
                self._arm_later(route)
            await self._play(self._lifetime(), mishaps=True)
            await self.bot.kill()
        self.report.counts["kills"] += 1
        if stays_off:
            outages.let_days_pass(self.bot.directory)
            self.report.counts["outages: the bot was off"] += 1
        if nonces_lapse:
            self._standin.world.nonces.clear()
            self.report.counts["restarts after the nonces had lapsed"] += 1
        self._faults.clear()
        self._loose_faults()
        self.bot = next(self._lives)
        if self._chance(0.1):
            await self._die_starting()
        await self.bot.start()

    async def end(self):
        """The last life must recover from its faults by itself: a restart would hide a hang."""
        await self._play(1.5, mishaps=False)
        self._faults.clear()
        world = self._standin.world
        await asyncio.gather(*(each.acknowledged() for each in world.interactions.values()))
        with suppress(TimeoutError):  # the audit says what is missing
            async with asyncio.timeout(120):
                await self._fall_silent()
        await self.bot.terminate()
        self._count_traffic()
        self.report.counts.update(self.party.done)
        self.report.findings += [(Flaw.UNPLAYED, each) for each in self.party.undone]

    async def _run_every_errand(self):
        """Once each, since the lives of a short soak would leave most of them undone."""
        with suppress(TimeoutError):
            async with asyncio.timeout(120):
                while self.party.undone:
                    self.party.catch_up()
                    await asyncio.sleep(1 / MOVES_A_SECOND)

    async def _fall_silent(self):
        """An empty outbox is not enough, since an interaction that was deferred may yet fill it."""
        made = None
        while made != len(self._standin.requests):
            made = len(self._standin.requests)
            await asyncio.sleep(1)
            await all_delivered(self.bot, timeout=120)

    def _lifetime(self):
        """Some are long enough for retries and for answers that went astray."""
        return self._random.uniform(*((3, 5) if self._chance(0.08) else (0.1, 1.2)))

    def _arm_later(self, route):
        """Let a few requests by first."""
        if self._chance(0.75):
            self._faults.after(route, lambda: self._arm_later(route))
        else:
            self._faults.after(route, self._ambush)

    def _ambush(self):
        self.bot.kill_now()
        self.report.counts["kills between Discord's act and its reply"] += 1

    async def _die_after_a_commit(self):
        order = self.bot.directory / fragile.ORDER
        await self._play(self._lifetime(), mishaps=True)
        order.touch()
        await self._play(2, mishaps=True)
        await self.bot.kill()
        self.report.counts["kills between a commit and its hand-over"] += not order.exists()
        order.unlink(missing_ok=True)

    async def _die_starting(self):
        self.bot.spawn()
        await asyncio.sleep(self._random.uniform(0.3, 1.2))
        await self.bot.kill()
        self.report.counts["further kills while starting"] += 1

    async def _play(self, seconds, *, mishaps):
        if mishaps and self._chance(0.2):
            self._faults.stall(self._random.choice(self.party.channels))
            self.report.counts["stalled channels"] += 1
        ends = time.monotonic() + seconds
        while time.monotonic() < ends and self.bot.running:
            self.party.move()
            if mishaps and self._chance(0.01):
                self._standin.gateway.drop()
                self.report.counts["gateway drops"] += 1
            await asyncio.sleep(self._random.expovariate(MOVES_A_SECOND))

    def _loose_faults(self):
        self._faults.randomly(self._random.random(), CHANCES)

    def _chance(self, chance):
        return self._random.random() < chance

    def _count_traffic(self):
        counts, requests = self.report.counts, self._standin.requests
        for fault in Fault:
            counts[f"faults: {fault.name}"] = sum(each.fault is fault for each in requests)
        counts["history searches"] = sum(each.route == "history" for each in requests)
        interactions = self._standin.world.interactions.values()
        counts["interactions"] = len(interactions)
        counts["interactions answered"] = sum(bool(each.answer) for each in interactions)
        counts["interactions deferred"] = sum(each.deferred for each in interactions)
