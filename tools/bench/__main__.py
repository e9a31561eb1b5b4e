"""Measure the bot against its limits. docs/performance.md gives the method."""

import argparse
import asyncio
import gc
import os
import tempfile
from pathlib import Path

from tools.bench import budget, burst, games, heavy, machine, scale, speed

PARTS = {
    "speed": speed,
    "scale": scale,
    "games": games,
    "burst": burst,
    "requests": budget,
    "heavy": heavy,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one part")
    only = parser.parse_args().only
    print(machine.described())
    # This process holds the stopwatch, so it tidies up only between parts.
    gc.disable()
    for part in [PARTS[only]] if only else PARTS.values():
        with tempfile.TemporaryDirectory(prefix="digits-bench-") as scratch:
            asyncio.run(part.measure(Path(scratch)))
        gc.collect()
        os.sync()


if __name__ == "__main__":
    main()
