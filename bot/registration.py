"""Registers the slash commands with Discord, again only when they have changed."""

import hashlib
import json
import logging

import discord

from bot.delivery import failures
from bot.game.turn import Turn
from cogs.ui.base import TableBot

log = logging.getLogger(__name__)


def has_user_install(bot: TableBot) -> bool:
    """Whether the application can be added to an account, as the Developer Portal sets it."""
    return bot.application is not None and bot.application.user_integration_config is not None


async def register(bot: TableBot) -> dict[str, int]:
    """Returns each command's id, by name."""
    if not has_user_install(bot):
        # Discord refuses every command if one asks for an install that the application lacks.
        for command in bot.tree.get_commands():
            command.allowed_installs = command.allowed_contexts = None  # the tree's own
    payload = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    described = json.dumps([bot.application_id, payload], sort_keys=True)
    digest = hashlib.sha256(described.encode()).hexdigest()
    if await bot.dealer.play(_last_digest) == digest:
        try:
            known = {command.name: command.id for command in await bot.tree.fetch_commands()}
        except discord.HTTPException as error:
            log.warning("Could not list the slash commands (%s)", failures.describe(error))
            return {}
        # Another program that used the same application may have replaced them.
        if known.keys() == {command["name"] for command in payload}:
            return known
    synced = await bot.tree.sync()
    await bot.dealer.play(lambda turn: _keep_digest(turn, digest))
    log.info("Registered the slash commands")
    return {command.name: command.id for command in synced}


async def _last_digest(turn: Turn) -> str | None:
    row = await turn.db.one("SELECT value FROM notes WHERE name = 'commands'")
    return row["value"] if row else None


async def _keep_digest(turn: Turn, digest: str) -> None:
    await turn.db.write("INSERT OR REPLACE INTO notes VALUES ('commands', ?)", digest)
