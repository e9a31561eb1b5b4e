"""An entry point for the launcher: the real bot, which takes every queue for a long one."""

import bot.__main__
from bot.delivery import acknowledging

ENTRY = f"{__name__}:main"


def main():
    acknowledging.LONG_QUEUE = 0
    bot.__main__.main()
