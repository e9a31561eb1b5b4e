"""A large past: answer time against a tenth of it, and start-up against the baseline's."""

import compileall
from statistics import median

from tests.support.standin.process import ROOT
from tools.bench import history, report, rig
from tools.bench.report import MIB, MS, SECONDS, p99, shown
from tools.bench.rig import latencies

LARGE, SMALL = 10_000, 1_000
ROUNDS, ACTS, STARTS = 5, 200, 5
MOST_GROWTH = 1.2


async def measure(scratch):
    async with (
        rig.real(scratch / "large", servers=LARGE) as large,
        rig.real(scratch / "small", servers=SMALL) as small,
        rig.baseline(scratch / "bare-large", servers=LARGE) as bare_large,
    ):
        report.heading(_title(), "all that", "a tenth")
        await compare_answers(large, small)
        sizes = (shown(each.bot.database.stat().st_size, MIB) for each in (large, small))
        report.note(f"database files: {' and '.join(sizes)}")
        await _compare_starts(large, bare_large)


def _title():
    return (
        f"With {LARGE:,} servers, {LARGE * history.CHARACTERS:,} characters, "
        f"{LARGE * (history.TESTS + history.FINISHED):,} results "
        f"and {LARGE * history.OPEN:,} open challenges"
    )


async def compare_answers(*rigs):
    """The first's against the second's, in rounds that alternate."""
    times = {each: [] for each in rigs}
    for each in rigs:
        await each.start()
        await each.play(rig.TABLES)  # to warm up
    for _ in range(ROUNDS):
        for each in rigs:
            times[each] += latencies(await each.play(ACTS))
    report.compare("median answer time", *map(median, times.values()), MS, at_most=MOST_GROWTH)
    report.compare("99th percentile", *map(p99, times.values()), MS)
    report.compare("resident memory", *(each.bot.rss() for each in rigs), MIB)
    for each in rigs:
        await each.bot.terminate()


async def _compare_starts(*rigs):
    # As pip does when it installs the bot, and did for discord.py. Under PYTHONDONTWRITEBYTECODE
    # each start would otherwise compile the bot's source again.
    for package in ("bot", "cogs"):
        compileall.compile_dir(ROOT / package, quiet=1)
    starts = [[await _start(each) for each in rigs] for _ in range(STARTS)]
    connecting, ready = (
        [median(start[at][stage] for start in starts) for at in range(len(rigs))]
        for stage in (0, 1)
    )
    report.heading(f"Start-up with {LARGE:,} servers")
    report.compare("until it connects", *connecting, SECONDS)
    report.compare("until it has every server", *ready, SECONDS)


async def _start(each):
    """Seconds until it asks for the gateway, with its database open, and until it is ready."""
    each.standin.requests.clear()
    ready = await each.bot.spawn().ready()
    asked = next(request for request in each.standin.requests if request.route == "gateway")
    await each.bot.terminate()
    return asked.arrived_at - each.bot.started_at, ready
