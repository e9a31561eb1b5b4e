"""The commands of `digits-and-danger`. Each problem is reported to the host in one sentence."""

import argparse
import asyncio
import os
import sqlite3
import sys
from pathlib import Path
from typing import NoReturn

import discord

from bot.db import backups, restoring, schema
from bot.db.schema import UnusableDatabase
from bot.delivery.transactions import now
from bot.hosting import serving, settings
from bot.hosting.serving import Unreachable, exclusive, explained
from bot.hosting.settings import Settings, SetupProblem
from cogs.ui.places import invite_link

# Exit statuses. A supervisor should restart the bot only after the first: Discord limits logins.
TEMPORARY_PROBLEM = 1
SETUP_PROBLEM = 2


def carry_out(options: argparse.Namespace) -> None:
    # The bot has no use for voice, and a warning that it is missing would only worry the host.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    try:
        match options.command:
            case "demo":
                _demo(options)
            case "check":
                if not check(settings.load()):
                    sys.exit(SETUP_PROBLEM)
            case "backup":
                print(back_up(settings.load().database))
            case "restore":
                print(restore(settings.load().database, options.file))
            case _:
                serving.run(settings.load())
    except (SetupProblem, UnusableDatabase) as problem:
        _stop(str(problem), SETUP_PROBLEM)
    except Unreachable as problem:
        _stop(str(problem), TEMPORARY_PROBLEM)
    except (OSError, sqlite3.Error) as error:
        sentence = f"A file could not be used ({error}): check the disk's space and permissions."
        _stop(sentence, TEMPORARY_PROBLEM)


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
        asyncio.run(page.serve(options.port))


def _stop(sentence: str, status: int) -> NoReturn:
    print(sentence, file=sys.stderr)
    sys.exit(status)


def back_up(database: Path) -> str:
    """Make a backup, which is safe while the bot runs."""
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


def check(settings: Settings) -> bool:
    """Print a line for each check of the set-up, and change nothing. True if all passed."""
    print("ok   Settings can be read.")
    passed = True
    for step in (_check_database, _check_token):
        try:
            print(f"ok   {step(settings)}")
        except (SetupProblem, UnusableDatabase, Unreachable) as problem:
            print(f"FIX  {problem}")
            passed = False
    return passed


def _check_database(settings: Settings) -> str:
    path = settings.database
    folder = next(each for each in path.resolve().parents if each.exists())
    if not folder.is_dir() or not all(
        os.access(each, os.W_OK) for each in (folder, path) if each.exists()
    ):
        raise SetupProblem(f"Can't write to {path}: set DATABASE_PATH to somewhere writable.")
    version = schema.inspect_for_play(path, thorough=True)
    if not version:
        return f"The database will be created at {path.absolute()}."
    made = backups.listed(path)
    newest = f"Its newest backup is {made[-1].name}." if made else "It has no backup yet."
    sound = f"The database {path.absolute()} is sound (format {version}). {newest}"
    if version < len(schema.migrations()):
        return f"{sound} It will be backed up and upgraded at the next start."
    return sound


def _check_token(settings: Settings) -> str:
    with explained():
        application = asyncio.run(_log_in(settings.require_token()))
    if application.interactions_endpoint_url:
        raise SetupProblem(
            "Commands would never reach the bot: in the Developer Portal, under General "
            "Information, clear the Interactions Endpoint URL."
        )
    if application.bot_require_code_grant:
        raise SetupProblem(
            "The invite link would add no bot: in the Developer Portal, under Bot, "
            "turn off Requires OAuth2 Code Grant."
        )
    # An application that lists no installs at all has the default, which is the server's.
    if application.user_integration_config and not application.guild_integration_config:
        raise SetupProblem(
            "The invite link would add no bot: in the Developer Portal, under Installation, "
            "turn on Guild Install."
        )
    return f"The token is {application.name}'s. Invite it with {invite_link(application.id)}"


async def _log_in(token: str) -> discord.AppInfo:
    """Without the gateway, so it is safe beside a running bot and spends none of its logins."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(token)
        return await client.application_info()
