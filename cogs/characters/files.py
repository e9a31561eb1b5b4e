"""Importing and exporting a file. What grows with the file runs in a thread."""

import asyncio

import discord
from discord.app_commands import Cooldown

from bot.delivery import answers
from bot.delivery.message import Message
from bot.game.characters import importing, sheet_files
from bot.game.characters.importing import NothingToDo
from cogs.characters import import_cards, members
from cogs.ui.acting import play
from cogs.ui.base import Interaction


async def export(interaction: Interaction) -> None:
    await answers.defer(interaction)
    sheets = await play(interaction, importing.exportable)
    await answers.whisper(interaction, await asyncio.to_thread(import_cards.export, sheets))


async def offer(interaction: Interaction, file: discord.Attachment, lookups: Cooldown) -> None:
    """Answer an uploaded file with its preview."""
    sheet_files.require_small(file.size)
    await answers.defer(interaction)
    await answers.whisper(interaction, await _preview(interaction, await file.read(), lookups))


async def _preview(interaction: Interaction, data: bytes, lookups: Cooldown) -> Message:
    read = await asyncio.to_thread(sheet_files.read, data)
    named = dict.fromkeys(row.lines.get("player_id", interaction.user.id) for row in read.rows)
    others = [each for each in named if each != interaction.user.id]
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    players = await members.look_up(guild, others, lookups)
    try:
        planned = await play(interaction, importing.preview, read.rows, bots=players.bots)
    except NothingToDo as refusal:
        return import_cards.nothing_to_do(refusal, read)
    return await asyncio.to_thread(
        import_cards.preview, planned, read.ignored, skipped=read.skipped, players=players
    )
