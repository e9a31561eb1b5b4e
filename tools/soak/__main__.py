"""The command line. It exits 1 if the audit finds anything, and then keeps the bot's files."""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tools.soak.ordeal import soak

FINDINGS_SHOWN = 30


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.soak")
    parser.add_argument("--kills", type=int, default=200, help="how often to SIGKILL the bot")
    parser.add_argument("--seed", type=int, default=1, help="fixes the draws, not the timing")
    options = parser.parse_args()
    directory, started = Path(tempfile.mkdtemp(prefix="soak-")), time.monotonic()
    report = asyncio.run(soak(directory, options.kills, options.seed, progress=print))
    print(f"\nSeed {options.seed}, {time.monotonic() - started:.0f} s")
    for name, count in report.counts.items():
        print(f"{count:7}  {name}")
    for flaw, what in report.findings[:FINDINGS_SHOWN]:
        print(f"{flaw}: {what}")
    if report.findings:
        print(f"The bot's database and log are in {directory}")
    else:
        shutil.rmtree(directory)
    print(report.verdict)
    sys.exit(1 if report.findings else 0)


if __name__ == "__main__":
    main()
