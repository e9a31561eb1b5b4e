"""Ann, Bob and a GM at a table, with the bot in another process."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

from tests.support.audit import reading
from tests.support.standin import entities, stored, stuck_disk
from tests.support.standin.waiting import until


class Scene:
    def __init__(self, standin, directory):
        self.standin, self.world = standin, standin.world
        self.players, self.faults = standin.players, standin.faults
        standin.rate_limits.turn_off()
        # How fast the bot answers is the benchmark's question. Here a busy machine must not matter.
        self.world.answer_window = 30
        self.guild = self.world.add_guild()
        self.channel = self.world.add_channel(self.guild)
        self.ann, self.bob = self.world.add_user("Ann"), self.world.add_user("Bob")
        self.gm = self.world.add_user("Gail", permissions=entities.GM)
        self.bot = standin.bot(directory, env={"LOG_LEVEL": "DEBUG"})
        self._runs = count()

    async def start_as(self, entry):
        """Start on the same database from another entry point, such as those in `altered`."""
        self.bot = await self.standin.bot(self.bot.directory, entry).start()
        return self

    def start_challenge(self, channel=None):
        sides = {"attacker": self.ann, "defender": self.bob}
        return self.players.slash(
            self.gm, channel or self.channel, "digits challenge", rating=2, **sides
        )

    async def challenge(self, channel=None):
        """Its card, once the bot has nothing left to send."""
        card = (await self.start_challenge(channel)).message
        await self.settled()
        return card

    async def half_thrown(self, channel=None):
        card = await self.challenge(channel)
        await self.players.click(self.ann, card, "7")
        await self.settled()
        return card

    async def finish(self, card):
        return await self.players.click(self.bob, card, "3")

    async def finish_by_dm(self):
        return await self.players.click(self.bob, self.bob.dm.messages[-1], "3")

    async def settled(self):
        await stored.all_delivered(self.bot)

    async def stalled(self, route, times=1):
        def held():
            return [r for r in self.requests(route) if r.status is None]

        await until(lambda: len(held()) >= times)

    async def restart_much_later(self):
        await self.bot.kill()
        self.world.nonces.clear()
        await self.bot.start()

    async def command_line(self, *arguments, **env):
        """Run another process on the same database, to its end."""
        directory = self.bot.directory / f"run-{next(self._runs)}"
        env = {"DATABASE_PATH": self.bot.database, **env}
        run = self.standin.bot(directory, args=[str(each) for each in arguments], env=env).spawn()
        await run.wait(60)
        return run

    def posted(self, kind, channel=None):
        return [each for each in (channel or self.channel).messages if reading.kind(each) == kind]

    def requests(self, route):
        return [each for each in self.standin.requests if each.route == route]

    def rows(self, sql, *values):
        return stored.rows(self.bot, sql, *values)

    def throws(self):
        return [
            row["throw"] for row in self.rows("SELECT throw FROM participants ORDER BY position")
        ]


def is_one_sentence(text):
    return len(text.splitlines()) == 1 and text.rstrip().endswith(".")


@asynccontextmanager
async def stuck(scene):
    """Every action queues behind a commit that does not end until the block does."""
    gate = scene.bot.directory / stuck_disk.GATE
    gate.touch()
    scene.players.slash(scene.gm, scene.channel, "game notifications", dms=True)
    await until((scene.bot.directory / stuck_disk.STUCK).exists)
    yield
    gate.unlink()


async def late(scene, *acts):
    async with stuck(scene):
        sent = [act() for act in acts]
        await asyncio.gather(*(each.acknowledged() for each in sent))
    return await asyncio.gather(*sent)


PURGES = "SELECT subject_id FROM timers WHERE kind = 'purge_server'"
