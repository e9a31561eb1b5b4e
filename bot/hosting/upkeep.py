"""Backing up and restoring by hand."""

import asyncio
import shutil
from pathlib import Path

from bot.db import backups, restoring, schema
from bot.delivery.turns import now
from bot.hosting.lock import exclusive
from bot.settings import SetupProblem


def back_up(database: Path) -> str:
    """Safe while the bot runs."""
    if not schema.inspect(database):
        raise SetupProblem(f"There is no database at {database} to back up: check DATABASE_PATH.")
    return f"Backed up to {asyncio.run(backups.make(database, int(now()), label='manual'))}"


def restore(database: Path, backup: Path) -> str:
    """What the backup replaces is moved aside whole, since it may be too damaged to back up."""
    if not schema.inspect(backup, thorough=True):
        raise SetupProblem(f"{backup} is not a backup: look in {backups.folder(database)}.")
    with exclusive(database):
        incoming = database.with_name(f"{database.name}.incoming")
        asyncio.run(backups.copy(backup, incoming))
        restoring.catch_up(incoming, database)
        aside = database.with_name(f"{database.name}.replaced-{backups.stamp(int(now()))}")
        # A write-ahead log left beside the restored file would be played into it.
        for end in ("-shm", "-wal", ""):
            if Path(f"{database}{end}").exists():
                shutil.move(f"{database}{end}", f"{aside}{end}")
        incoming.replace(database)
    if aside.exists():
        return f"Restored {backup}. What it replaced is now {aside}."
    return f"Restored {backup}."
