"""The courier's errands on Discord: send, edit, and look for what may already be there."""

from datetime import UTC, datetime

import discord

from bot.delivery import failures, layout
from bot.delivery.cards import Parcel
from bot.delivery.failures import Failure
from bot.delivery.turns import Turns
from bot.game import outbox, users
from bot.game.owed import Owed
from bot.game.spans import HOUR

# How wrong the host's clock may be before a search of the history stops too soon.
_CLOCK_SLACK = HOUR


class Post:
    def __init__(self, client: discord.Client, turns: Turns) -> None:
        self._client = client
        self._turns = turns

    async def address(self, owed: Owed) -> discord.PartialMessageable:
        """Never the cached channel: an archived thread is not in the cache."""
        user_id = owed.user_id
        if user_id is None:
            return self._client.get_partial_messageable(owed.channel_id, guild_id=owed.guild_id)
        channel_id = await self._turns.play(lambda turn: users.dm_channel(turn, user_id))
        if channel_id is None:
            channel_id = (await self._client.create_dm(discord.Object(user_id))).id
            await self._turns.play(lambda turn: users.keep_dm_channel(turn, user_id, channel_id))
        return self._client.get_partial_messageable(channel_id, type=discord.ChannelType.private)

    async def send(self, channel: discord.PartialMessageable, parcel: Parcel) -> int:
        owed, message = parcel.owed, parcel.message()
        arguments = layout.for_sending(message, self._permissions(owed), owed.pings)
        if parcel.replies_to and not owed.user_id:
            arguments["reference"] = discord.MessageReference(
                message_id=parcel.replies_to, channel_id=channel.id, fail_if_not_exists=False
            )
        try:
            return int((await channel.send(nonce=owed.nonce, **arguments)).id)
        except discord.HTTPException as error:
            has_frills = arguments["files"] or "reference" in arguments
            if failures.sort(error) is not Failure.FORBIDDEN or not has_frills:
                raise
        bare = layout.for_sending(message, layout.TEXT_ONLY, owed.pings)
        del bare["files"]
        return int((await channel.send(nonce=owed.nonce, **bare)).id)

    async def edit(
        self, channel: discord.PartialMessageable, parcel: Parcel, message_id: int
    ) -> None:
        owed = parcel.owed
        arguments = layout.for_editing(parcel.message(), self._permissions(owed), owed.pings)
        await channel.get_partial_message(message_id).edit(**arguments)

    async def find(self, channel: discord.PartialMessageable, parcel: Parcel) -> int | None:
        """Look for an attempt whose fate is unknown. Fetched messages do not carry their nonce.

        An answer is known by its interaction. A lane sends one message at a time, so a send is
        the first that the bot posted after the last one on record, if it begins with the same
        word. There can be several only after a restore.
        """
        owed = parcel.owed
        written = datetime.fromtimestamp(owed.created_at - _CLOCK_SLACK, UTC)
        last_sent = await self._turns.play(lambda turn: outbox.last_sent(turn, owed.lane))
        sent_after = max(last_sent, discord.utils.time_snowflake(written))
        floor = min(sent_after, owed.interaction_id or sent_after)
        # A row with nothing left to say cannot be drawn, so any opening will do.
        opening = [] if parcel.state is None else parcel.message().story.split()[:1]
        earliest = None
        async for seen in channel.history(limit=None):
            if seen.id <= floor:
                break
            if seen.interaction_metadata:
                if seen.interaction_metadata.id == owed.interaction_id:
                    return seen.id
            elif (
                seen.id > sent_after
                and seen.author == self._client.user
                and seen.content.split()[: len(opening)] == opening
            ):
                earliest = seen.id
        return earliest

    def _permissions(self, owed: Owed) -> discord.Permissions:
        """As far as the cache knows. If it is too hopeful, `send` tries again with text alone."""
        guild = None if owed.user_id else self._client.get_guild(owed.guild_id)
        channel = guild.get_channel_or_thread(owed.channel_id) if guild and guild.me else None
        if guild is None or channel is None:
            return layout.EVERYTHING
        return channel.permissions_for(guild.me)
