"""Asks Discord about the players that an imported file names."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

import discord

from bot.delivery.failures import MISHAPS

_BATCH = 100  # the most ids that Discord takes in one request
_WAIT = 10  # seconds for all of them


@dataclass(frozen=True)
class Lookup:
    bots: Collection[int] = ()
    absent: Collection[int] = ()  # those who have left, and ids that are nobody's
    failed: bool = False


async def look_up(guild: discord.Guild | None, user_ids: Collection[int]) -> Lookup:
    """Which ids are bots', and which are no member's. Asking by id needs no privileged intent.

    `guild` is None where the bot is not itself a member, and so cannot ask.
    """
    if guild is None:
        return Lookup(failed=bool(user_ids))
    found: list[discord.Member] = []
    try:
        async with asyncio.timeout(_WAIT):
            for batch in discord.utils.as_chunks(iter(user_ids), _BATCH):
                found += await guild.query_members(user_ids=batch, limit=_BATCH, cache=False)
    except MISHAPS:
        return Lookup(failed=True)
    bots = {member.id for member in found if member.bot}
    return Lookup(bots, absent=set(user_ids) - {member.id for member in found})
