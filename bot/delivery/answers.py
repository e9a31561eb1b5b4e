"""Answers an interaction, as publicly or privately after a deferral as without one."""

import dataclasses
import logging
from collections.abc import Awaitable, Collection, Iterable

import aiohttp
import discord

from bot.delivery import acknowledging, failures, layout
from bot.delivery.acknowledging import Stage
from bot.delivery.message import Message
from bot.game.refusal import Refusal

log = logging.getLogger(__name__)

# Fills a private placeholder when the answer is public.
SEE_BELOW = "Thanks for waiting. My answer follows."
_MAYBE_LOST = "Discord may have lost my answer. If you don't see it, please try again."


def permissions(interaction: discord.Interaction) -> discord.Permissions:
    return interaction.app_permissions if interaction.guild_id else layout.EVERYTHING


async def defer(interaction: discord.Interaction) -> None:
    """Acknowledge now, before work that is known to be slow."""
    acknowledgement = acknowledging.of(interaction)
    acknowledgement.defer()
    await acknowledgement.claim()


async def whisper(interaction: discord.Interaction, message: Message | str) -> None:
    """Answer privately. A private answer may embed and attach whatever the channel allows."""
    if isinstance(message, str):
        message = Message(message)
    stage = await acknowledging.of(interaction).claim()
    if stage is Stage.THINKING:
        await attempt(_fill_placeholder(interaction, message))
        return
    send = interaction.response.send_message if stage is Stage.FRESH else interaction.followup.send
    await attempt(send(ephemeral=True, **layout.for_sending(message, layout.EVERYTHING)))


async def show(interaction: discord.Interaction, message: Message) -> None:
    """Answer for all to see."""
    await attempt(post(interaction, message))


async def replace(interaction: discord.Interaction, message: Message) -> None:
    """Answer a click on a private message by rewriting it."""
    await attempt(edit(interaction, message, layout.EVERYTHING))


async def post(
    interaction: discord.Interaction, message: Message, pings: Iterable[int] = ()
) -> int | None:
    """Send a public message and return its id. A failure is raised."""
    stage = await acknowledging.of(interaction).claim()
    arguments = layout.for_sending(message, permissions(interaction), pings)
    if stage is Stage.FRESH:
        return (await interaction.response.send_message(**arguments)).message_id
    if stage is Stage.THINKING:
        # Otherwise the follow-up would take the placeholder's place, and be private.
        await _fill_placeholder(interaction, Message(SEE_BELOW))
    return int((await interaction.followup.send(wait=True, **arguments)).id)


async def edit(
    interaction: discord.Interaction,
    message: Message,
    may: discord.Permissions,
    pings: Iterable[int] = (),
) -> None:
    """Rewrite the message that was clicked. A failure is raised."""
    stage = await acknowledging.of(interaction).claim()
    arguments = layout.for_editing(message, may, pings)
    if stage is Stage.FRESH:
        await interaction.response.edit_message(**arguments)
    else:
        await interaction.edit_original_response(**arguments)


async def post_or_explain(
    interaction: discord.Interaction, message: Message, pings: Collection[int] = ()
) -> None:
    """Answer for all to see, where no courier could make up for a failure."""
    if await _arrives(post(interaction, message, pings)):
        return
    if await acknowledging.of(interaction).claim() is Stage.FRESH:
        # Discord takes only one first answer, so this cannot double it.
        await attempt(post(interaction, _lighter(message), pings))
    else:
        await whisper(interaction, _MAYBE_LOST)  # a follow-up could arrive twice


async def redraw(interaction: discord.Interaction, message: Message) -> bool:
    """Rewrite the message that was clicked, in two tries. True if it is known to be rewritten."""
    if await _arrives(edit(interaction, message, permissions(interaction))):
        return True
    await acknowledging.of(interaction).recover()
    return await _arrives(edit(interaction, _lighter(message), permissions(interaction)))


def _lighter(message: Message) -> Message:
    """For a second try: a server may refuse uploads, and a picture says nothing new."""
    return dataclasses.replace(message, picture=None)


async def attempt(answer: Awaitable[object]) -> None:
    """A lost answer is not retried: its token allows one, and the player can ask again."""
    await _arrives(answer)


async def _arrives(answer: Awaitable[object]) -> bool:
    try:
        await answer
    except failures.MISHAPS as error:
        if isinstance(error, discord.HTTPException) and error.status == 413:
            raise Refusal("That file is over Discord's upload limit, so I can't send it.") from None
        if failures.sort(error) is failures.Failure.MALFORMED:
            raise
        log.warning("An answer was lost (%s)", failures.describe(error))
        return False
    return True


def single_follow_ups() -> aiohttp.TraceConfig:
    """An `http_trace` that makes a follow-up fail on a server error.

    discord.py would send it again, and a follow-up has no nonce to keep it from arriving twice.
    """

    async def fail(_: object, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        if (
            request.response.status >= 500
            and request.method == "POST"
            and "webhooks" in request.url.parts
        ):
            request.response.raise_for_status()

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(fail)
    return trace


async def _fill_placeholder(interaction: discord.Interaction, message: Message) -> None:
    await interaction.edit_original_response(**layout.for_editing(message, layout.EVERYTHING))
    acknowledging.of(interaction).fill()
