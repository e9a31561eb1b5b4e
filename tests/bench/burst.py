"""500 tables act at the same instant."""

from tests.bench import report, rig, slow_disk
from tests.bench.report import SECONDS
from tests.bench.rig import latencies
from tests.standin.process import REAL_BOT

SIZE = 500
DISKS = {"this disk": REAL_BOT, "5 ms more for each commit": f"{slow_disk.__name__}:main"}


async def measure(scratch):
    report.heading(f"The last answer to a burst of {SIZE}, in the slower of two")
    for name, entry in DISKS.items():
        size = {"servers": SIZE, "playing": SIZE}
        async with (
            rig.real(scratch / name, entry=entry, **size) as bot,
            rig.baseline(scratch / "bare", **size) as bare,
        ):
            await rig.start_both(bot, bare)
            ours, theirs = await _two_bursts(bot, bare)
            if entry != REAL_BOT and slow_disk.PROOF not in bot.bot.log():
                raise RuntimeError("The bot's commits were not slowed.")
        report.bound(name, max(ours), max(theirs), SECONDS, at_most=3)
        if late := ours.count(float("inf")):
            report.note(f"{late} of {len(ours)} were not answered in time")


async def _two_bursts(bot, bare):
    """The first meets cold caches and opens scenes. The second also has their clicks."""
    first = await bot.burst()
    if any(each.interaction.expired for each in first):
        played = [first]
    else:
        await bot.delivered()
        played = [first, await bot.burst()]
    await bot.bot.kill()  # or its courier would compete with the baseline
    echoed = [await bare.echo(each) for each in played]
    return ([at for each in bursts for at in latencies(each)] for bursts in (played, echoed))
