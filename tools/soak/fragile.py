"""An entry point for the launcher: the real bot, which can be told to die straight after a commit.

No request comes between a commit and its hand-over, so the stand-in cannot aim a kill there.
"""

import os
import signal
from pathlib import Path

from bot.delivery.sender import Sender
from tools.soak import outages

ENTRY = f"{__name__}:main"
# The bot takes this file from its folder as it dies.
ORDER = "die-after-a-commit"


def main():
    take_over = Sender._take_over

    def die_first(sender, tx):
        if (tx.posts or tx.edits) and Path(ORDER).exists():
            Path(ORDER).unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        take_over(sender, tx)

    Sender._take_over = die_first
    outages.main()
