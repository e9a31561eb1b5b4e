"""Reading a file for its import's preview. What grows with the file runs in a thread."""

import asyncio

import discord
from discord.app_commands import Cooldown

from bot.characters import importing, sheet_files
from bot.delivery.failures import TRANSIENT_ERRORS
from bot.delivery.message import Message
from bot.delivery.transactions import now
from cogs.characters import import_cards
from cogs.characters.import_cards import Lookup
from cogs.ui.acting import act, read_snapshot
from cogs.ui.base import Interaction

_BATCH = 100  # the most ids that Discord takes in one request
_WAIT = 10  # seconds for all of them


async def look_up(guild: discord.Guild | None, user_ids: list[int], extra: Cooldown) -> Lookup:
    """Which ids are bots', and which are no member's. Asking by id needs no privileged intent.

    `guild` is None where the bot is not itself a member, and so cannot ask. Any file may make one
    request, and `extra` allows more.
    """
    if guild is None:
        return Lookup(unchecked=len(user_ids))
    asked = user_ids[: _BATCH * (1 + extra.get_tokens(now()))]
    batches = list(discord.utils.as_chunks(iter(asked), _BATCH))
    extra.update_rate_limit(now(), tokens=len(batches[1:]))
    found: list[discord.Member] = []
    try:
        async with asyncio.timeout(_WAIT):
            for batch in batches:
                found += await guild.query_members(user_ids=batch, limit=_BATCH, cache=False)
    except TRANSIENT_ERRORS:
        return Lookup(unchecked=len(user_ids))
    bots = {member.id for member in found if member.bot}
    absent = set(asked) - {member.id for member in found}
    return Lookup(bots, absent, unchecked=len(user_ids) - len(asked))


async def preview(interaction: Interaction, data: bytes, lookups: Cooldown) -> Message:
    read = await asyncio.to_thread(sheet_files.read, data)
    named = dict.fromkeys(row.lines.get("player_id", interaction.user.id) for row in read.rows)
    others = [each for each in named if each != interaction.user.id]
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    players = await look_up(guild, others, lookups)
    plan = await read_snapshot(interaction, importing.plan_file, read.rows)
    if not plan.steps:
        return import_cards.nothing_to_do(read)
    form_id = await act(interaction, importing.keep_preview, plan, players.bots).run()
    return await asyncio.to_thread(import_cards.preview, form_id, plan, read, players)
