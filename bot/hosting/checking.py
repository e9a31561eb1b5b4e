"""`digits-and-danger check`: is everything ready, and if not, what should be done?"""

import asyncio
import os
from pathlib import Path

import discord

from bot.db import backups, schema
from bot.db.schema import UnusableDatabase
from bot.hosting.serving import Unreachable, explained
from bot.hosting.settings import Settings, SetupProblem
from cogs.ui.places import invite_link


def check(settings: Settings) -> bool:
    """Print a line for each check, changing nothing. True if all passed."""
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
    sound = f"The database {path.absolute()} is sound (format {version}). {_newest_backup(path)}"
    if version < len(schema.migrations()):
        return f"{sound} It will be backed up and upgraded at the next start."
    return sound


def _newest_backup(path: Path) -> str:
    made = backups.listed(path)
    return f"Its newest backup is {made[-1].name}." if made else "It has no backup yet."


def _check_token(settings: Settings) -> str:
    with explained():
        application = asyncio.run(_log_in(settings.require_token()))
    _check_application(application)
    return f"The token is {application.name}'s. Invite it with {invite_link(application.id)}"


def _check_application(application: discord.AppInfo) -> None:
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


async def _log_in(token: str) -> discord.AppInfo:
    """Without the gateway, so it is safe beside a running bot and spends none of its logins."""
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(token)
        return await client.application_info()
