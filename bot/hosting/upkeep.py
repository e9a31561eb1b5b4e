"""Backing up and restoring by hand."""

import asyncio
from pathlib import Path

from bot.db import backups, restoring, schema
from bot.delivery.turns import now
from bot.hosting.lock import exclusive
from bot.settings import SetupProblem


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
