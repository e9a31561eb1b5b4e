"""Answers that are not rows: nothing has changed, or only one person needs to know."""

import logging
from collections.abc import Awaitable

import discord

from bot.delivery import failures, layout
from bot.delivery.message import Message
from bot.game.refusal import Refusal

log = logging.getLogger(__name__)


def permissions(interaction: discord.Interaction) -> discord.Permissions:
    return interaction.app_permissions if interaction.guild_id else layout.EVERYTHING


async def defer(interaction: discord.Interaction) -> None:
    """Acknowledge now, before work that is known to be slow."""
    await interaction.response.defer(ephemeral=True)


async def whisper(interaction: discord.Interaction, message: Message | str) -> None:
    """Answer privately. A private answer may embed and attach whatever the channel allows."""
    if isinstance(message, str):
        message = Message(message)
    if interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
        edit = layout.for_editing(message, layout.EVERYTHING)
        await attempt(interaction.edit_original_response(**edit))
        return
    send = (
        interaction.followup.send
        if interaction.response.is_done()
        else interaction.response.send_message
    )
    await attempt(send(ephemeral=True, **layout.for_sending(message, layout.EVERYTHING)))


async def show(interaction: discord.Interaction, message: Message) -> None:
    """Answer for all to see."""
    arguments = layout.for_sending(message, permissions(interaction))
    await attempt(interaction.response.send_message(**arguments))


async def replace(interaction: discord.Interaction, message: Message) -> None:
    """Answer a click on a private message by rewriting it."""
    await attempt(
        interaction.response.edit_message(**layout.for_editing(message, layout.EVERYTHING))
    )


async def attempt(answer: Awaitable[object]) -> None:
    """A lost answer is not retried: its token allows one, and the player can ask again."""
    try:
        await answer
    except failures.MISHAPS as error:
        if isinstance(error, discord.HTTPException) and error.status == 413:
            raise Refusal("That file is over Discord's upload limit, so I can't send it.") from None
        if failures.sort(error) is failures.Failure.MALFORMED:
            raise
        log.warning("An answer was lost (%s)", failures.describe(error))
