"""The least that a discord.py bot can do: the benchmarks' yardstick."""

import os

import discord
from discord import app_commands
from discord.ext import commands


def _is_private(interaction):
    return bool(interaction.message and interaction.message.flags.ephemeral)


class NoCommands(app_commands.CommandTree):
    async def interaction_check(self, interaction):
        # Otherwise each command would log a traceback as unknown, and slow the yardstick.
        return False


class Baseline(commands.AutoShardedBot):
    def __init__(self, tree_cls=NoCommands):
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=tree_cls,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
        )

    async def on_interaction(self, interaction):
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
        else:
            await interaction.response.send_message("Done.", ephemeral=_is_private(interaction))


def main():
    Baseline().run(os.environ["DISCORD_TOKEN"])
