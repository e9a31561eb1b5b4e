"""The requests that the sender makes to Discord, and the limits that they keep to."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord
from aiohttp.connector import Connection

from bot.core import deliveries
from bot.core.durations import DAY, MINUTE
from bot.core.messages import OutboxMessage
from bot.delivery import failures
from bot.delivery.cards import LoadedMessage
from bot.delivery.failures import Failure
from bot.delivery.message import EVERYTHING, TEXT_ONLY, for_editing, for_sending
from bot.delivery.transactions import Transactions, now

SILENCE = 15.0  # seconds that a request may take, besides its upload
_SLOWEST_UPLOAD = 32_000  # bytes a second

log = logging.getLogger(__name__)

# Discord bans an address that makes too many invalid requests. These allow 4,200 in ten minutes.
ALLOWED = 1200
FORGOTTEN_PER_SECOND = 5

_INVALID_STATUSES = (401, 403, 429)

T = TypeVar("T")

# The host's clock may be wrong, so a search of the history stops only past both of these.
_CLOCK_SLACK = DAY
_ALWAYS_SEARCHED = 1000  # messages
_PAGE = 100


class Connector(aiohttp.TCPConnector):
    """Cuts the connection of a request that takes too long, so that it fails like any dropped one.

    discord.py has no setting for aiohttp's five minutes. Nor can a request be cancelled from
    outside: one that is sleeping out the global rate limit would leave all others locked.
    """

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:
        connection, loop = await super().connect(req, *args, **kwargs), asyncio.get_running_loop()
        # The gateway's socket stays open, and has a heartbeat.
        if connection.transport and "Upgrade" not in req.headers:
            upload = int(req.headers.get("Content-Length", 0)) / _SLOWEST_UPLOAD
            cut = loop.call_later(SILENCE + upload, connection.transport.abort)
            connection.add_callback(cut.cancel)
        return connection


class TooManyInvalidRequests(Exception):
    """The request was not made. Its message stays in the outbox."""


class InvalidRequestLimiter:
    """Counts the requests that Discord has refused lately, and delays new ones near its limit."""

    def __init__(self) -> None:
        self._count = 0.0
        self._counted_at = 0.0
        self._warned = False

    @contextmanager
    def counting(self, outgoing: OutboxMessage) -> Iterator[None]:
        """Wrap one request for a message. Raises `TooManyInvalidRequests` if it must wait."""
        if self._recent() >= ALLOWED * _share_of_limit(outgoing):
            if not self._warned:
                log.warning("Discord has refused many requests, so some messages will be late")
            self._warned = True
            raise TooManyInvalidRequests
        try:
            yield
        except discord.HTTPException as error:
            if error.status in _INVALID_STATUSES:
                self._count = self._recent() + 1
            raise

    def _recent(self) -> float:
        moment = asyncio.get_running_loop().time()
        forgotten = (moment - self._counted_at) * FORGOTTEN_PER_SECOND
        self._count, self._counted_at = max(0.0, self._count - forgotten), moment
        self._warned &= self._count > 0
        return self._count


def _share_of_limit(outgoing: OutboxMessage) -> float:
    """The part of `ALLOWED` that a message may use, so that closed DMs cannot stop the channels."""
    is_new_dm = outgoing.user_id is not None and outgoing.message_id is None
    is_stale = now() - outgoing.created_at > MINUTE
    return (4 - 2 * is_new_dm - is_stale) / 4


class DiscordApi:
    """Sends, edits and finds messages. Each request first awaits `pace` and the limiter."""

    def __init__(
        self,
        client: discord.Client,
        transactions: Transactions,
        pace: Callable[[int], Awaitable[None]],
    ) -> None:
        self._client = client
        self._transactions = transactions
        self._pace = pace
        self._limiter = InvalidRequestLimiter()

    async def send(self, loaded: LoadedMessage) -> int:
        outgoing, channel = loaded.outgoing, await self._channel_of(loaded.outgoing)
        replies_to = loaded.post_id or loaded.replies_to

        async def attempt(may: discord.Permissions) -> int:
            arguments = for_sending(loaded.message(), may, outgoing.pings)
            if may == TEXT_ONLY:
                del arguments["files"]
            elif replies_to and may.read_message_history and not outgoing.user_id:
                arguments["reference"] = discord.MessageReference(
                    message_id=replies_to, channel_id=channel.id, fail_if_not_exists=False
                )
            sent = await channel.send(nonce=outgoing.nonce, silent=outgoing.silent, **arguments)
            return int(sent.id)

        return await self._with_text_only_retry(outgoing, attempt)

    async def edit(self, loaded: LoadedMessage, message_id: int) -> None:
        outgoing, channel = loaded.outgoing, await self._channel_of(loaded.outgoing)
        edit = channel.get_partial_message(message_id).edit
        await self._with_text_only_retry(
            outgoing, lambda may: edit(**for_editing(loaded.message(), may, outgoing.pings))
        )

    async def find(self, loaded: LoadedMessage) -> int | None:
        """Search the channel's history for a message that an earlier attempt may have sent.

        Fetched messages have no nonce. An answer is recognised by its interaction. Any other
        message is the bot's first with the same first word, after both the last recorded send and
        the interaction that caused it. That works because a queue sends one at a time.
        """
        outgoing, channel = loaded.outgoing, await self._channel_of(loaded.outgoing)
        queue_id = outgoing.queue_id
        last_sent = await self._transactions.read(lambda tx: deliveries.last_sent(tx, queue_id))
        sent_after = max(last_sent, outgoing.caused_by or outgoing.interaction_id or 0)
        floor = min(sent_after, outgoing.interaction_id or sent_after)
        # A message whose subject is gone cannot be drawn, so any first word matches.
        opening = [] if loaded.state is None else loaded.message().content.split()[:1]
        earliest = None
        async for seen in self._history(outgoing, channel, floor):
            if seen.interaction_metadata:
                if seen.interaction_metadata.id == outgoing.interaction_id:
                    return seen.id
            elif seen.id > sent_after and seen.author == self._client.user:
                earliest = seen.id if seen.content.split()[: len(opening)] == opening else earliest
        return earliest

    async def _history(
        self, outgoing: OutboxMessage, channel: discord.PartialMessageable, floor: int
    ) -> AsyncIterator[discord.Message]:
        """The channel's messages that could be this one, newest first, down to the id `floor`."""
        before, read = None, 0
        while True:
            async with self._request(outgoing):
                page = [each async for each in channel.history(limit=_PAGE, before=before)]
            for seen in page:
                if seen.id <= floor:
                    return
                yield seen
            if len(page) < _PAGE:
                return
            before, read = page[-1], read + _PAGE
            too_old = before.created_at.timestamp() < outgoing.created_at - _CLOCK_SLACK
            if too_old and read >= _ALWAYS_SEARCHED:
                return

    @asynccontextmanager
    async def _request(self, outgoing: OutboxMessage) -> AsyncIterator[None]:
        await self._pace(outgoing.queue_id)
        with self._limiter.counting(outgoing):
            yield

    async def _channel_of(self, outgoing: OutboxMessage) -> discord.PartialMessageable:
        """The message's channel or DM. It is not from the cache, which lacks archived threads."""
        client, user_id = self._client, outgoing.user_id
        if user_id is None:
            return client.get_partial_messageable(outgoing.channel_id, guild_id=outgoing.guild_id)
        stored = partial(deliveries.dm_channel, user_id=user_id)
        channel_id = outgoing.dm_channel_id or await self._transactions.read(stored)
        if channel_id is None:
            async with self._request(outgoing):
                channel_id = (await client.create_dm(discord.Object(user_id))).id
            keep = partial(deliveries.keep_dm_channel, user_id=user_id, channel_id=channel_id)
            await self._transactions.play(keep)
        return client.get_partial_messageable(channel_id, type=discord.ChannelType.private)

    async def _with_text_only_retry(
        self, outgoing: OutboxMessage, attempt: Callable[[discord.Permissions], Awaitable[T]]
    ) -> T:
        try:
            async with self._request(outgoing):
                return await attempt(self._permissions(outgoing))
        except discord.HTTPException as error:
            if failures.sort(error) is not Failure.FORBIDDEN:
                raise
        async with self._request(outgoing):
            return await attempt(TEXT_ONLY)

    def _permissions(self, outgoing: OutboxMessage) -> discord.Permissions:
        """What the bot may do there, as far as the cache knows. Otherwise it tries everything."""
        guild = None if outgoing.user_id else self._client.get_guild(outgoing.guild_id)
        channel = guild.get_channel_or_thread(outgoing.channel_id) if guild and guild.me else None
        return channel.permissions_for(guild.me) if guild and channel else EVERYTHING
