"""Many games in one server: answer time against that of the same games, each in its own."""

from tools.bench import report, rig, scale

GAMES = 1000


async def measure(scratch):
    async with (
        rig.real(scratch / "together", servers=1, games=GAMES) as together,
        rig.real(scratch / "apart", servers=GAMES, games=1) as apart,
    ):
        report.heading(f"With {GAMES:,} games in one server", "all that", "one game")
        await scale.compare_answers(together, apart)
