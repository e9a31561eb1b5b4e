"""Keeps track of the servers and channels that come and go, and greets a new server."""

import discord
from discord.ext import commands

from bot.core.events import PlaceLost
from bot.core.transaction import Transaction
from bot.delivery import answers
from bot.delivery.message import for_sending
from bot.delivery.transactions import Action
from bot.i18n import speaking
from bot.manage import forgetting, places
from cogs.help import greeting
from cogs.ui.base import Interaction, TableBot, TableCog
from cogs.ui.places import lacks_bot


class GuildEvents(TableCog):
    def __init__(self, bot: TableBot) -> None:
        super().__init__(bot)
        # discord.py's own list keeps a server that was lost while its shard was disconnected.
        # So when a shard connects again, its servers count as gone until Discord names them.
        self._shards_seen: set[int] = set()
        self._unconfirmed: set[int] = set()
        self._reconciled: set[int] = set()  # shards whose removals are all on record
        self._disconnected: set[int] = set()

    def is_up_to_date(self) -> bool:
        """Whether every removal is known, so that no deadline fires where nobody could answer."""
        return len(self._reconciled - self._disconnected) >= (self.bot.shard_count or 1)

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._disconnected.add(shard_id)

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        self._disconnected.discard(shard_id)

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self._reconciled.discard(shard_id)
        self._disconnected.discard(shard_id)
        if shard_id in self._shards_seen:
            self._unconfirmed |= {each.id for each in self.bot.guilds if each.shard_id == shard_id}
        self._shards_seen.add(shard_id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._unconfirmed.discard(guild.id)
        if guild.shard_id in self._reconciled:  # otherwise `on_shard_ready` notes them all at once
            await self._note(lambda tx: forgetting.note_return(tx, guild.id))

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        def on_shard(guild_id: int) -> bool:
            return (guild_id >> 22) % (self.bot.shard_count or 1) == shard_id

        try:
            await self._note(lambda tx: forgetting.reconcile(tx, self._present(), among=on_shard))
        finally:  # a database that was locked just then must not stop the timers for good
            self._reconciled.add(shard_id)
            self.bot.dispatch("shard_reconciled", shard_id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._note(lambda tx: forgetting.note_removal(tx, guild.id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._unconfirmed.discard(guild.id)
        await self._note(lambda tx: forgetting.note_return(tx, guild.id))
        channel = guild.system_channel
        if self.bot.stopping or not (channel and channel.permissions_for(guild.me).send_messages):
            return
        # Discord may announce a server again after a reconnection, so the greeting is on record.
        if language := await self.responder.play(lambda tx: _note_greeting(tx, guild.id)):
            with speaking(language):
                await answers.attempt(channel.send(**for_sending(greeting(self.bot))))

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Note a server that has only the commands, or that plays before its shard is ready."""
        guild_id = interaction.guild_id or 0
        is_absent = lacks_bot(interaction) or guild_id in self._unconfirmed
        if is_absent and interaction.is_guild_integration():
            await self._note(lambda tx: forgetting.note_commands_only(tx, guild_id))
        elif interaction.guild and not is_absent and not self.is_up_to_date():
            await self._note(lambda tx: forgetting.note_return(tx, guild_id))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._lose(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._lose(deleted.guild_id, deleted.thread_id)

    async def _lose(self, guild_id: int, place_id: int) -> None:
        await self._note(lambda tx: tx.emit(PlaceLost(guild_id, place_id)))
        await self._note(lambda tx: places.lose(tx, place_id))

    @commands.Cog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py leaves it set, and `require_reach` believes it

    def _present(self) -> set[int]:
        """The servers that the bot is in, counting those that are down in an outage."""
        guilds = self.bot.guilds
        return {each.id for each in guilds if each.unavailable or each.id not in self._unconfirmed}

    async def _note(self, action: Action[None]) -> None:
        # What a shutdown misses is found later: by `on_shard_ready`, or by a send that fails.
        if not self.bot.stopping:
            await self.responder.play(action)


async def _note_greeting(tx: Transaction, guild_id: int) -> str | None:
    """The language to greet a server in, or None if it has been greeted."""
    sql = "UPDATE servers SET greeted = 1 WHERE id = ? AND NOT greeted RETURNING language"
    return next((row["language"] for row in await tx.db.write(sql, guild_id)), None)
