"""Servers and channels come and go."""

import discord
from discord.ext import commands

from bot.delivery.turns import Action
from bot.game.table import chasing, forgetting
from cogs.ui.base import TableCog


class Comings(TableCog):
    @commands.Cog.listener()
    async def on_ready(self) -> None:
        # A server that is down in an outage is still listed, as unavailable.
        await self._note(
            lambda turn: forgetting.reconcile(turn, {guild.id for guild in self.bot.guilds})
        )

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._note(lambda turn: forgetting.note_removal(turn, guild.id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._note(lambda turn: forgetting.note_return(turn, guild.id))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._note(lambda turn: chasing.lose_home(turn, channel.guild.id, channel.id))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._note(lambda turn: chasing.lose_channel(turn, deleted.thread_id))

    async def _note(self, action: Action[None]) -> None:
        # What a shutdown misses is found later: by `on_ready`, or by a send that fails.
        if not self.bot.stopping:
            await self.dealer.play(action)
