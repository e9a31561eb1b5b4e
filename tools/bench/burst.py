"""1,000 tables act at the same instant."""

from math import inf

from tests.support.standin.interactions import Answer
from tests.support.standin.process import REAL_BOT
from tools.bench import report, rig, slow_disk
from tools.bench.report import COUNT, SECONDS

SIZE = 1000
DISKS = {
    "this disk": REAL_BOT,
    "a disk that takes 5 ms more for each commit": f"{slow_disk.__name__}:main",
}


async def measure(scratch):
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
        report.heading(f"Two bursts of {SIZE:,} on {name}")
        _report(ours, theirs)


def _report(*both):
    missed = (sum(each.expired for each in interactions) for interactions in both)
    report.bound("not acknowledged in 3 s", *missed, COUNT, at_most=0)
    odd = (sum(not _answered_once(each) for each in interactions) for interactions in both)
    report.bound("not answered exactly once", *odd, COUNT, at_most=0)
    acknowledged = (max(each.latency or inf for each in interactions) for interactions in both)
    report.compare("the last acknowledgement", *acknowledged, SECONDS)
    answered = (
        max((each.replied_at or inf) - each.sent_at for each in interactions)
        for interactions in both
    )
    report.compare("the last answer", *answered, SECONDS)
    report.note(f"{sum(each.deferred for each in both[0]):,} of {len(both[0]):,} were deferred")


def _answered_once(interaction):
    return interaction.answer in (Answer.CHOICES, Answer.MODAL) or len(interaction.replies) == 1


async def _two_bursts(bot, bare):
    """The first meets cold caches and opens scenes. The second also has their clicks."""
    first = await bot.burst()
    if any(each.interaction.expired for each in first):
        played = [first]
    else:
        await bot.delivered()
        played = [first, await bot.burst()]
        await bot.delivered()
    await bot.bot.kill()  # or its courier would compete with the baseline
    echoed = [await bare.echo(each) for each in played]
    return ([each.interaction for burst in bursts for each in burst] for bursts in (played, echoed))
