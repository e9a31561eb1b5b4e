"""The command line."""

import argparse
import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if options.command is None:
        # Importing the bot takes a second, in which there is no work to finish yet.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # Imports make no garbage, so collecting it while they run only delays the start.
    gc.disable()
    from bot.hosting.commands import carry_out

    gc.freeze()
    gc.enable()
    carry_out(options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="digits-and-danger",
        description="A Discord bot for DIGITS and We're in Danger. With no command, it runs.",
        epilog="DISCORD_TOKEN, DATABASE_PATH and LOG_LEVEL come from the environment or .env.",
    )
    commands = parser.add_subparsers(dest="command", metavar="command")
    demo = commands.add_parser("demo", help="play both games in a browser, with no token")
    where = demo.add_mutually_exclusive_group()
    where.add_argument("--transcript", action="store_true", help="play in the terminal, and exit")
    where.add_argument("--port", type=int, help="serve the page on this port of 127.0.0.1")
    commands.add_parser("check", help="verify the settings, token and database")
    commands.add_parser("backup", help="back up the database now, even while the bot runs")
    restore = commands.add_parser("restore", help="put a backup in the database's place")
    restore.add_argument("file", type=Path, help="the backup")
    return parser


if __name__ == "__main__":
    main()
