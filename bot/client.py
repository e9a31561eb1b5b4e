"""The Discord client: builds the bot's parts, starts them, and shuts them down in order."""

import asyncio
import logging
import secrets
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import discord
from discord import app_commands
from discord.abc import GuildChannel
from discord.ext import commands

from bot import registration
from bot.core.errors import UserError
from bot.core.transaction import Roll
from bot.db import schema
from bot.db.database import Database
from bot.delivery import answers
from bot.delivery.acknowledging import Acknowledger
from bot.delivery.api import Connector
from bot.delivery.responder import Responder
from bot.delivery.scheduler import Scheduler, catch_up_on_upkeep
from bot.delivery.sender import Sender
from bot.delivery.transactions import Transactions, now
from bot.delivery.uptime import Uptime
from cogs import characters, counters, digits, manage, quick, results, waiting, wid
from cogs.manage.guild_events import GuildEvents
from cogs.ui import forms, guard, places
from cogs.ui.base import Interaction, TableBot

log = logging.getLogger(__name__)

FEATURES = (
    digits.FEATURE,
    wid.FEATURE,
    characters.FEATURE,
    counters.FEATURE,
    waiting.FEATURE,
    results.FEATURE,
    manage.FEATURE,
    quick.FEATURE,
)
CARDS = {kind: card for feature in FEATURES for kind, card in feature.cards.items()}
CLICKS = {route: click for each in FEATURES for route, click in each.clicks.items()} | forms.CLICKS
_OUT_OF_DATE = (app_commands.CommandNotFound, app_commands.CommandSignatureMismatch)

# Seconds. With the database's own wait, they keep a shutdown under five.
_WAIT_FOR_HANDLERS = 1.5
_WAIT_FOR_SENDER = 1.0
_WAIT_FOR_GATEWAY = 0.75


def fair_roll(sides: int) -> int:
    return secrets.randbelow(sides) + 1


def create_bot(database: Path, *, roll: Roll = fair_roll) -> "Bot":
    """Build the bot without logging it in. Every die and random throw is a call of `roll`."""
    # At DEBUG these two log each click and each statement, and so the secret throws.
    for library in map(logging.getLogger, ("discord", "aiosqlite")):
        library.setLevel(max(logging.INFO, library.getEffectiveLevel()))
    return Bot(database, roll)


class _Tree(app_commands.CommandTree[TableBot]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """The only hook before discord.py reads a command's options."""
        places.complete_threads(interaction)
        return True

    async def on_error(self, interaction: Interaction, error: Exception, /) -> None:
        """Only what fails before a command's own guard comes here."""

        async def explain() -> None:
            if isinstance(error, _OUT_OF_DATE):
                raise UserError("My commands have changed. Reload Discord and try again.")
            raise error

        if interaction.type is discord.InteractionType.autocomplete:
            await answers.attempt(interaction.response.autocomplete([]))
        else:
            await guard.handle(interaction, explain)


class Bot(TableBot):
    def __init__(self, database: Path, roll: Roll) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            http_trace=answers.single_follow_ups(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._path = Path(database)
        self._roll = roll
        self._parts = AsyncExitStack()
        self._closing = asyncio.Lock()
        self.command_ids = {}
        self.handlers = set()
        self.acknowledger = Acknowledger()
        self.stopping = False
        self.questions = [feature.questions for feature in FEATURES]

    async def login(self, token: str) -> None:
        self.http.connector = Connector(limit=0)  # which can be made only inside the event loop
        await super().login(token)

    async def setup_hook(self) -> None:
        await schema.prepare(self._path, int(now()))
        database = await Database.open(self._path)
        self._parts.push_async_callback(database.close)
        self._parts.callback(self._cancel_handlers)
        try:
            await self._start(Transactions(database, self._roll))
        except BaseException:
            await self._parts.aclose()
            raise
        if self.application_id:
            log.info("Invite the bot to a server with %s", places.invite_link(self.application_id))
            if registration.has_user_install(self):
                url = discord.utils.oauth_url(self.application_id, scopes=["applications.commands"])
                log.info("Add /quick to your own account with %s&integration_type=1", url)

    async def _start(self, transactions: Transactions) -> None:
        """Make and start the parts. The gateway connects later, so no event can come first."""
        sender = self._sender = Sender(self, transactions, CARDS)
        self._parts.push_async_callback(sender.close, _WAIT_FOR_SENDER)
        uptime = self._uptime = Uptime(transactions, self._path, self._is_connected)
        self._parts.push_async_callback(uptime.close)
        self.responder = Responder(transactions, sender, uptime)
        self.languages = transactions.languages
        await transactions.play(self.languages.load)
        for feature in FEATURES:
            for cog in feature.cogs:
                await self.add_cog(cog(self))
        guard.guard_all(self.tree)
        self.command_ids = await registration.register(self)
        await catch_up_on_upkeep(transactions, self._path)
        await sender.start()
        await uptime.start()  # only now: the sender must know its backlog before a card changes
        self._scheduler = Scheduler(self, transactions, uptime, self._path)
        self._parts.push_async_callback(self._scheduler.close)
        self._scheduler.wake()

    def _is_connected(self) -> bool:
        guild_events = self.get_cog(GuildEvents.__name__)
        return isinstance(guild_events, GuildEvents) and guild_events.is_up_to_date()

    def _cancel_handlers(self) -> None:
        """No handler may outlive the database. What one committed is sent at the next start."""
        for handler in self.handlers:
            handler.cancel()

    async def on_interaction(self, interaction: Interaction) -> None:
        await guard.route(interaction, CLICKS)

    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        """A thread that refused a card may have been unlocked. An archived one is in no cache."""
        self._sender.retries.try_again(update.thread_id)

    async def on_guild_channel_update(self, before: GuildChannel, after: GuildChannel) -> None:
        self._sender.retries.try_again(after.id)
        me = after.guild.me
        if me and not after.permissions_for(me) <= before.permissions_for(me):
            # The whole server's, since the cache does not know an archived thread's channel.
            self._sender.retries.try_again_in(after.guild.id)

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        me = after.guild.me
        if me and after in me.roles and not after.permissions <= before.permissions:
            self._sender.retries.try_again_in(after.guild.id)

    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        """The bot's roles or timeout may have changed. Discord reports no other member's."""
        self._sender.retries.try_again_in(after.guild.id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._uptime.begin_outage()

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._scheduler.wake()

    on_shard_reconciled = on_shard_resumed

    async def close(self) -> None:
        """Let running handlers finish first, since discord.py does not wait for them."""
        async with self._closing:
            if self.stopping:
                return
            self.stopping = True
            if self.handlers:
                await asyncio.wait(self.handlers, timeout=_WAIT_FOR_HANDLERS)
            await self._parts.aclose()
            with suppress(TimeoutError):
                await asyncio.wait_for(super().close(), _WAIT_FOR_GATEWAY)
            await self.http.close()
