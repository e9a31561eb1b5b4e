"""Servers and channels come and go."""

from collections.abc import Awaitable

import discord
from discord.ext import commands

from bot.delivery.turns import Action
from bot.game.table import chasing, forgetting
from bot.game.turn import Turn
from cogs.ui.base import TableBot, TableCog


class Comings(TableCog):
    def __init__(self, bot: TableBot) -> None:
        super().__init__(bot)
        # discord.py's own list keeps a server that was lost while its shard was disconnected.
        self._announced: set[int] = set()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self._announced -= {guild.id for guild in self.bot.guilds if guild.shard_id == shard_id}

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._announced.add(guild.id)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        def on_shard(guild_id: int) -> bool:
            return (guild_id >> 22) % (self.bot.shard_count or 1) == shard_id

        def reconcile(turn: Turn) -> Awaitable[None]:
            # A server that is down in an outage is still listed, as unavailable.
            down = {guild.id for guild in self.bot.guilds if guild.unavailable}
            return forgetting.reconcile(turn, self._announced | down, among=on_shard)

        await self._note(reconcile)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._announced.discard(guild.id)
        await self._note(lambda turn: forgetting.note_removal(turn, guild.id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._announced.add(guild.id)
        await self._note(lambda turn: forgetting.note_return(turn, guild.id))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._note(lambda turn: chasing.lose_home(turn, channel.guild.id, channel.id))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._note(lambda turn: chasing.lose_channel(turn, deleted.thread_id))

    @commands.Cog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py leaves it set, and `require_reach` believes it

    async def _note(self, action: Action[None]) -> None:
        # What a shutdown misses is found later: by `on_shard_ready`, or by a send that fails.
        if not self.bot.stopping:
            await self.dealer.play(action)
