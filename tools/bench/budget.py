"""Requests that count toward Discord's 50 a second, which is what limits one bot's tables."""

import asyncio

from tools.bench import report, rig, scenes
from tools.bench.report import COUNT

IDLE_SECONDS = 10
SCENES = (
    # First, since a later test may have an earlier one's gear buttons to take off.
    ("a plain /wid test", scenes.single_test, 0),
    ("a DIGITS challenge, thrown by DM", scenes.challenge_by_dm, 7),
    ("a DIGITS challenge, thrown on the card", scenes.challenge_on_the_card, 8),
    ("a DIGITS call to four players", scenes.digits_round, 4 * 4 + 1),
    ("a quiet WiD round of four players", scenes.quiet_round, 3),
    ("a fight's round of four players, thrown by DM", scenes.fight_round, 20),
)


async def measure(scratch):
    report.heading("Rate-limited requests")
    size = {"servers": 1, "playing": 1}
    async with (
        rig.real(scratch / "bot", **size) as bot,
        rig.baseline(scratch / "bare", **size) as bare,
    ):
        await rig.start_both(bot, bare)
        for name, scene, most in SCENES:
            counts = await _count(_play(scene, bot, bare), bot, bare)
            report.bound(name, *counts, COUNT, at_most=most)
        counts = await _count(asyncio.sleep(IDLE_SECONDS), bot, bare)
        report.bound(f"{IDLE_SECONDS} idle seconds", *counts, COUNT, at_most=0)


async def _count(work, *rigs):
    for each in rigs:
        each.standin.requests.clear()
    await work
    return [len(each.standin.limited_requests()) for each in rigs]


async def _play(scene, bot, bare):
    await bare.echo(await bot.play_out(scene))
