"""Entry points for the launcher: the real bot, whose commits wait while a file exists."""

import sqlite3
import time
from functools import partial
from pathlib import Path

import bot.__main__
from bot.delivery import acknowledging

ENTRY, ENTRY_WITHOUT_CLOCK = f"{__name__}:main", f"{__name__}:main_without_clock"
# Both are in the bot's directory. The test makes the first, and a waiting commit the second.
GATE, STUCK = Path("gate"), Path("stuck")


class StuckConnection(sqlite3.Connection):
    def commit(self):
        while GATE.exists():
            STUCK.touch()
            time.sleep(0.01)
        STUCK.unlink(missing_ok=True)
        super().commit()


def main():
    sqlite3.connect = partial(sqlite3.connect, factory=StuckConnection)
    bot.__main__.main()


def main_without_clock():
    """Only a long queue makes this one acknowledge."""
    acknowledging.PATIENCE = 3600
    main()
