"""The heavy jobs. Each makes ready, yields, and then does its work and checks that it was done."""

import asyncio
import re
from dataclasses import dataclass

from discord import Permissions

from bot.characters.importing import MAX_CHANGED
from bot.characters.sheet import MAX_PER_SERVER, MAX_WOUNDS
from bot.characters.sheet_files import MAX_BYTES
from bot.core.pending_forms import MAX_PER_PERSON
from tests.support.standin.entities import EVERYONE
from tests.support.standin.stored import rows
from tests.support.standin.waiting import until
from tools.bench import heavy_past, history
from tools.bench.heavy_past import FIRST, SIDE_CHANNEL, STRANGER, VETERAN

HEADER = "name,athleticism,composure,reasoning,player\n"
PATIENCE = 600  # seconds for one job
# How long the other server is watched during a fault that could last for minutes.
WATCHED = 5


class Scene:
    """The first server, whose people bring the job about."""

    def __init__(self, standin, bot, table):
        self.standin, self.bot, self.table = standin, bot, table

    async def ask(self, user, line, expects, **options):
        """Use a command, wait for its words however late, and return their message."""
        asked = await self.standin.players.slash(user, self.table.channel, line, **options)
        return await _said(asked, expects)

    async def click(self, user, message, label, expects):
        before = message.content
        clicked = await self.standin.players.click(user, message, label)
        return await _said(clicked, expects, unlike=before)

    async def offer(self, data, expects):
        file = self.standin.upload("sheets.csv", data)
        return await self.ask(self.table.gm, "character import", expects, file=file)

    async def gone(self, query):
        """Wait until a query finds nothing."""
        async with asyncio.timeout(PATIENCE):
            while rows(self.bot, f"{query} LIMIT 1"):
                await asyncio.sleep(0.1)


async def _said(interaction, expects, unlike=""):
    if interaction.expired:
        raise RuntimeError(f"The job was not acknowledged in time: {interaction!r}")

    def latest():
        message = [interaction.message, *interaction.followups][-1]
        return message if message.content not in ("", unlike) else None

    message = await until(latest, PATIENCE)
    if not re.search(expects, message.text):
        raise RuntimeError(f"The job is not real: it got {message.text[:300]!r}")
    return message


def _refused(write):
    async def work(scene, size):
        data = write(size)
        yield
        await scene.offer(data, "limit|at most")

    return work


def _accents(size):
    """Their order is the worst for normalising."""
    pairs = (size - 100) // 4
    marks = "\u0301" * pairs + "\u0323" * pairs
    return f"{HEADER}a{marks},1,2,3,\n".encode()


def _commas(size):
    return HEADER.strip().encode().ljust(size - 20, b",") + b"\nOdile,1,2,3\n"


def _long_cell(size):
    return f"{HEADER}{'a' * (size - 100)},1,2,3,\n".encode()


def _sheets(scene, count):
    """A file of sheets, one to a player. At 2,000 it is nearly as large as a file may be."""
    wounds = "\n".join(f"A bruise, number {at}" for at in range(MAX_WOUNDS))
    lines = [HEADER.replace("\n", ",expertise,item,second_item,strain,points,wounds\n")]
    for at in range(count):
        player = scene.standin.world.add_user(f"Stranger {at}", id=STRANGER + at)
        lines.append(f'Extra {at},1,2,3,<@{player.id}>,Sailing,Compass,Oar,4,7/9,"{wounds}"\n')
    return "".join(lines).encode()


async def _bring_in(scene, data, expects):
    preview = await scene.offer(data, expects)
    await scene.click(scene.table.gm, preview, "Import", "Imported")
    await scene.gone("SELECT 1 FROM messages WHERE owed AND kind = 'import'")


async def _import(scene, size):
    data = _sheets(scene, size)
    yield
    await _bring_in(scene, data, f"would create {size} ")


async def _import_changes(scene, size):
    data = _sheets(scene, size)
    await _bring_in(scene, data.replace(b"bruise", b"sprain").replace(b",4,7/", b",3,6/"), "create")
    await scene.bot.terminate()  # or the memory that this took would count
    await scene.bot.start()
    await asyncio.sleep(WATCHED)
    yield
    await _bring_in(scene, data, f"would change {size} ")


async def _import_over_full_sheets(scene, size):
    data = _sheets(scene, size)
    yield
    await scene.offer(data, "more than the limit")


async def _previews(scene, size):
    data = _sheets(scene, size)
    yield
    for _ in range(MAX_PER_PERSON):
        await scene.offer(data, f"would create {size} ")


async def _export(scene, size):
    rights = EVERYONE | Permissions(manage_messages=True)
    channel_gm = scene.standin.world.add_user("Channel GM", permissions=rights)
    yield
    await scene.ask(channel_gm, "character export", f"{size + history.CHARACTERS} characters")


async def _log_file(scene, size):
    yield
    total = size + history.TESTS + history.FINISHED
    await scene.ask(scene.table.gm, "game log", f"{total} results", file=True)


async def _search_log(scene, size):
    yield
    await scene.ask(scene.table.gm, "game log", "Hero 2", character="Hero 2")


async def _stats(scene, size):
    veteran = scene.standin.world.users[VETERAN]
    yield
    tests = size + history.TESTS // history.CHARACTERS
    await scene.ask(veteran, "game stats", f"Tests passed:.* of {tests},")


async def _void_the_oldest(scene, size):
    strain = size - size // 10 + history.TESTS // history.CHARACTERS
    yield
    await scene.ask(scene.table.gm, "game void", f"{strain} → {strain - 1}", number=FIRST)


async def _forget(scene, size):
    veteran = scene.standin.world.users[VETERAN]
    question = await scene.ask(veteran, "game forget", "every server")
    yield
    await scene.click(veteran, question, "Forget me", "Done|begun")
    await scene.gone(f"SELECT 1 FROM users WHERE id = {VETERAN}")


async def _purge(scene, size):
    scene.standin.world.remove_guild(scene.table.channel.guild)
    await until(lambda: rows(scene.bot, "SELECT 1 FROM timers WHERE kind = 'purge_server'"))
    await scene.bot.terminate()
    heavy_past.bring_purge_forward(scene.bot.database, WATCHED)
    await scene.bot.start()
    yield
    await scene.gone(f"SELECT 1 FROM servers WHERE id = {history.GUILD}")


async def _backlog(scene, size):
    world, guild = scene.standin.world, scene.table.channel.guild
    await scene.bot.terminate()
    channels = [world.add_channel(guild, id=SIDE_CHANNEL + at) for at in range(size // 2)]
    heavy_past.owe(scene.bot.database, size, len(channels))
    await scene.bot.start()
    yield
    await asyncio.sleep(WATCHED)
    await until(lambda: any(channel.messages for channel in channels), PATIENCE)


async def _silence(scene, size):
    table = scene.table
    scene.standin.faults.stall(table.channel)
    yield
    for _ in range(size):
        card = await scene.ask(
            table.gm, "wid call", "calls on", attribute="composure", player=table.gm
        )
        await scene.standin.players.click(table.gm, card, "Cancel")
    await asyncio.sleep(WATCHED)
    await until(lambda: any(each.status is None for each in scene.standin.requests))


async def _unreadable_rows(scene, size):
    await scene.bot.terminate()
    heavy_past.owe(scene.bot.database, size, 0, kind="unreadable")
    heavy_past.owe(scene.bot.database, 1, 0)
    await scene.bot.start()
    yield
    await until(lambda: scene.table.channel.messages, PATIENCE)


@dataclass(frozen=True)
class Job:
    """`sizes` are ten times the usual, and then the limit or, without one, a very large size."""

    name: str
    work: object
    sizes: tuple[int, ...]
    past: str | None = None  # what of that size the server must already hold
    logs_errors: bool = False


_BYTES = 10_000, MAX_BYTES
_SHEETS = 100, MAX_PER_SERVER - history.CHARACTERS
_RESULTS = 10_000, 100_000

JOBS = [
    Job("a cell of accents, {:,} bytes", _refused(_accents), _BYTES),
    Job("a header of commas, {:,} bytes", _refused(_commas), _BYTES),
    Job("one long cell, {:,} bytes", _refused(_long_cell), _BYTES),
    Job("an oversize upload, {:,} bytes", _refused(_long_cell), (MAX_BYTES + 100, 10 * MAX_BYTES)),
    Job("importing {:,} new sheets", _import, _SHEETS),
    Job("importing changes to {:,} sheets", _import_changes, (100, MAX_CHANGED)),
    Job("a file over {:,} full sheets", _import_over_full_sheets, _SHEETS[1:], "sheets"),
    Job(f"{MAX_PER_PERSON} previews of {{:,}} sheets", _previews, _SHEETS),
    Job("a channel GM's export of {:,}", _export, _SHEETS, "sheets"),
    Job("a log file of {:,} results", _log_file, _RESULTS, "results"),
    Job("searching a log of {:,}", _search_log, _RESULTS, "results"),
    Job("the stats of {:,} results", _stats, _RESULTS, "results"),
    Job("voiding the oldest of {:,}", _void_the_oldest, _RESULTS, "results"),
    Job("forgetting {:,} results", _forget, _RESULTS, "results"),
    Job("purging {:,} results", _purge, _RESULTS, "results"),
    Job("a backlog of {:,} messages", _backlog, (200, 2000)),
    Job("a silent channel, {:,} calls", _silence, (10, 100)),
    Job("{:,} unreadable outbox rows", _unreadable_rows, (10, 100), logs_errors=True),
]
