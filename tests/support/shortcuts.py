"""Work that a scene skips, because it is the same every time and costs more than the play.

A test marked `no_shortcuts` skips none of it, and neither does a bot in a process of its own.
"""

from contextlib import contextmanager
from unittest.mock import patch

from discord import app_commands

from bot import registration
from bot.db import database, schema


class NoTranslations:
    def all_of(self, texts):
        return {}


async def set_no_translator(tree, translator):
    """With any translator, discord.py would ask it about every text in every locale."""


@contextmanager
def taken(empty_database):
    """Commands are registered in English only, and a new database is a copy that is not synced."""
    prepare = schema.prepare

    async def copy_and_prepare(path, now):
        if path.parent.is_dir() and not path.exists():
            path.touch(mode=0o600)
            path.write_bytes(empty_database)
        await prepare(path, now)

    with (
        patch.object(schema, "prepare", copy_and_prepare),
        patch.object(database, "_PRAGMAS", f"{database._PRAGMAS} PRAGMA synchronous = OFF;"),
        patch.object(registration, "_Translator", NoTranslations),
        patch.object(app_commands.CommandTree, "set_translator", set_no_translator),
    ):
        yield
