"""Answer times and memory under steady mixed play, in rounds that alternate with the baseline's."""

from collections import defaultdict
from statistics import median

from tools.bench import machine, report, rig
from tools.bench.report import MIB, MS, p99, shown
from tools.bench.rig import latencies

ROUNDS, ACTS = 10, 250
FLAT = 1.02


async def measure(scratch):
    played, echoed, memory, fsyncs = [], [], [], []
    spent = []
    async with rig.real(scratch / "bot") as bot, rig.baseline(scratch / "bare") as bare:
        await rig.start_both(bot, bare)
        await bare.echo(await bot.play(rig.TABLES))  # a round to warm up, which is not counted
        for _ in range(ROUNDS):
            before = bot.processor_time(), bare.processor_time()
            played += await bot.play(ACTS)
            echoed += await bare.echo(played[-ACTS:])
            spent.append((bot.processor_time() - before[0], bare.processor_time() - before[1]))
            memory.append((bot.bot.rss(), bare.bot.rss()))
            fsyncs += machine.fsync_times(scratch)
    _report_times(played, echoed, fsyncs)
    _report_work(*(sum(each) / len(played) for each in zip(*spent, strict=True)))
    _report_acts(played, echoed)
    _report_memory(*zip(*memory, strict=True))


def _has_picture(each):
    return bool(each.interaction.data.get("attachments"))


def _report_times(played, echoed, fsyncs):
    ours, bare = latencies(played), latencies(echoed)
    pictures = latencies(filter(_has_picture, played))
    plain = latencies(each for each in played if not _has_picture(each))
    report.heading(f"Answer time at {rig.RATE} a second: {ROUNDS} rounds of {ACTS} interactions")
    report.compare("median, all answers", median(ours), median(bare), MS)
    report.compare("99th percentile, all answers", p99(ours), p99(bare), MS)
    report.compare("median, with a picture", median(pictures), median(bare), MS)
    report.compare("median, without a picture", median(plain), median(bare), MS)
    report.note(f"'all answers' includes the {len(pictures) / len(ours):.0%} that carry a picture")
    report.note(f"fsync: median {shown(median(fsyncs), MS)}, 99th {shown(p99(fsyncs), MS)}")


def _report_work(ours, bare):
    if bare:
        report.compare("processor time for one, with its delivery", ours, bare, MS)
    else:
        report.note("processor time is measured only on Linux")


def _report_acts(played, echoed):
    by_name = defaultdict(list)
    for each, ours, bare in zip(played, latencies(played), latencies(echoed), strict=True):
        by_name[each.act.name].append((ours, bare))
    report.heading("Median answer time of each act in that mix")
    for name, pairs in sorted(by_name.items(), key=lambda item: -len(item[1])):
        ours, bare = map(median, zip(*pairs, strict=True))
        report.compare(f"{name} ({len(pairs) / len(played):.0%})", ours, bare, MS)


def _report_memory(ours, bare):
    report.heading("Resident memory")
    report.compare("highest after any round", max(ours), max(bare), MIB)
    report.heading("Flatness of that memory", "at the end", "half-way")
    report.compare("bot", ours[-1], ours[ROUNDS // 2 - 1], MIB, at_most=FLAT)
    report.compare("baseline", bare[-1], bare[ROUNDS // 2 - 1], MIB)
    report.note(f"the bot's MiB after each round: {' '.join(f'{at / 2**20:.1f}' for at in ours)}")
