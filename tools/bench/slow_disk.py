"""An entry point for the stand-in's launcher: the real bot, with commits that take longer."""

import sqlite3
import time
from functools import partial

import bot.__main__

DELAY = 0.005
PROOF = "A commit was slowed"


class SlowConnection(sqlite3.Connection):
    def commit(self):
        super().commit()
        time.sleep(DELAY)
        print(PROOF)


def main():
    sqlite3.connect = partial(sqlite3.connect, factory=SlowConnection)
    bot.__main__.main()
