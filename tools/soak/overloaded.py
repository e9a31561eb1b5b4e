"""An entry point for the launcher: the real bot, which takes every queue for a long one."""

from bot.delivery import acknowledging
from tools.soak import outages

ENTRY = f"{__name__}:main"


def main():
    acknowledging.LONG_QUEUE = 0
    outages.main()
