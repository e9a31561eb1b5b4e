"""Carries out the command line, and ends any problem with one sentence."""

import argparse
import asyncio
import sqlite3
import sys
from pathlib import Path
from typing import NoReturn

import discord

from bot.db import backups, restoring, schema
from bot.db.schema import UnusableDatabase
from bot.delivery.transactions import now
from bot.hosting import checking, serving, settings
from bot.hosting.serving import exclusive
from bot.hosting.settings import SetupProblem

# Told apart so that a supervisor restarts only what may pass: Discord rations logins.
MAY_PASS = 1
NEEDS_THE_HOST = 2


def carry_out(options: argparse.Namespace) -> None:
    # The bot has no use for voice, and a warning that it is missing would only worry the host.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    try:
        _run(options)
    except (SetupProblem, UnusableDatabase) as problem:
        _stop(str(problem), NEEDS_THE_HOST)
    except serving.Unreachable as problem:
        _stop(str(problem), MAY_PASS)
    except (OSError, sqlite3.Error) as error:
        _stop(
            f"A file could not be used ({error}): check the disk's space and permissions.", MAY_PASS
        )


def _run(options: argparse.Namespace) -> None:
    match options.command:
        case "demo":
            _demo(options)
        case "check":
            if not checking.check(settings.load()):
                sys.exit(NEEDS_THE_HOST)
        case "backup":
            print(back_up(settings.load().database))
        case "restore":
            print(restore(settings.load().database, options.file))
        case _:
            serving.run(settings.load())


def _demo(options: argparse.Namespace) -> None:
    try:
        from bot.demo import page, transcript
    except ModuleNotFoundError as missing:
        if missing.name != "simcord":
            raise
        raise SetupProblem(
            "The demo needs its extra: in the project's folder, "
            'run `make demo` or `pip install ".[demo]"`.'
        ) from None
    if options.transcript:
        transcript.run()
    else:
        page.run(options.port)


def _stop(sentence: str, status: int) -> NoReturn:
    print(sentence, file=sys.stderr)
    sys.exit(status)


def back_up(database: Path) -> str:
    """Safe while the bot runs."""
    if not schema.inspect(database):
        raise SetupProblem(f"There is no database at {database} to back up: check DATABASE_PATH.")
    return f"Backed up to {asyncio.run(backups.make(database, int(now()), label=backups.MANUAL))}"


def restore(database: Path, backup: Path) -> str:
    if backup.is_dir() or not schema.inspect(backup, thorough=True):
        raise SetupProblem(f"{backup} is not a backup: look in {backups.folder(database)}.")
    with exclusive(database):
        aside = asyncio.run(restoring.restore(database, backup, int(now())))
    if aside.exists():
        return f"Restored {backup}. What it replaced is now {aside}."
    return f"Restored {backup}."
