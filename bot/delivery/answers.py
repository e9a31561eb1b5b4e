"""Answers an interaction, publicly or privately, whether or not it has been deferred."""

import dataclasses
import logging
from collections.abc import AsyncIterator, Awaitable, Collection, Iterable
from contextlib import asynccontextmanager
from enum import Enum, auto

import aiohttp
import discord

from bot.core.errors import UserError
from bot.delivery import acknowledging, failures
from bot.delivery.acknowledging import Stage
from bot.delivery.message import EVERYTHING, Form, Message, for_editing, for_sending, modal
from bot.i18n import N_, tr

log = logging.getLogger(__name__)

# Fills a private placeholder when the answer is public.
SEE_BELOW = N_("Thanks for waiting. My answer follows.")
_MAYBE_LOST = N_("Discord may have lost my answer. If you don't see it, please try again.")

# These quote nothing, or AutoMod would block them too.
BLOCKED = N_(
    "This server's AutoMod blocked my answer, probably for a word in a name or in something typed. "
    "Anything that you rolled or changed still stands, so check before you repeat it."
)
_BLOCKED_AND_DROPPED = N_(
    "This server's AutoMod blocked the card, probably for a word in the stakes or reason. "
    "Nobody saw it, so it doesn't count. Start again in other words."
)


class Outcome(Enum):
    """What became of an answer."""

    ARRIVED = auto()
    IN_DOUBT = auto()
    REFUSED = auto()


def _permissions(interaction: discord.Interaction) -> discord.Permissions:
    return interaction.app_permissions if interaction.guild_id else EVERYTHING


def can_post(interaction: discord.Interaction) -> bool:
    """Whether the bot is known to be able to send a message here that is not an answer."""
    may, channel = interaction.app_permissions, interaction.channel
    if not (may.view_channel and interaction.client.get_guild(interaction.guild_id or 0)):
        return False
    if not isinstance(channel, discord.Thread):
        return may.send_messages
    is_closed = channel.locked or (channel.is_private() and not channel.me)
    return may.send_messages_in_threads and (may.manage_threads or not is_closed)


async def defer(interaction: discord.Interaction) -> None:
    """Acknowledge now, before work that is known to be slow."""
    acknowledgement = acknowledging.of(interaction)
    acknowledgement.defer()
    await acknowledgement.stop_deferring()


async def ephemeral(interaction: discord.Interaction, message: Message | str) -> None:
    """Answer privately. A private answer may embed and attach in any channel."""

    async def send(message: Message) -> None:
        async with _answering(interaction) as stage:
            if stage is Stage.THINKING:
                await _fill_placeholder(interaction, message)
            elif stage is Stage.FRESH:
                await interaction.response.send_message(ephemeral=True, **for_sending(message))
            else:
                await interaction.followup.send(ephemeral=True, **for_sending(message))

    await attempt(send(Message(message) if isinstance(message, str) else message))


async def show(interaction: discord.Interaction, message: Message) -> None:
    """Answer publicly. A failure is only logged."""
    await attempt(post(interaction, message))


async def replace(interaction: discord.Interaction, message: Message) -> None:
    """Answer a click on a private message by rewriting it."""
    await attempt(edit(interaction, message, ()))


def is_on_private_message(interaction: discord.Interaction) -> bool:
    """Whether the message that was tapped is one that only its reader sees."""
    return interaction.message is not None and interaction.message.flags.ephemeral


async def privately(interaction: discord.Interaction, message: Message) -> None:
    """Answer privately: in place of the message that was tapped, if that is private too."""
    await (replace if is_on_private_message(interaction) else ephemeral)(interaction, message)


async def open_form(interaction: discord.Interaction, form: Form) -> bool:
    """Answer with a form. False if it is too late, since a form must be the first response."""
    if await acknowledging.of(interaction).stop_deferring() is not Stage.FRESH:
        return False
    await attempt(interaction.response.send_modal(modal(form)))
    return True


async def post(
    interaction: discord.Interaction,
    message: Message,
    pings: Iterable[int] = (),
    if_blocked: str = BLOCKED,
) -> int | None:
    """Answer publicly, and return the new message's id. Raises if that fails."""
    async with _answering(interaction, if_blocked) as stage:
        arguments = for_sending(message, _permissions(interaction), pings)
        if stage is Stage.FRESH:
            return (await interaction.response.send_message(**arguments)).message_id
        if stage is Stage.THINKING:
            # Otherwise the follow-up would take the placeholder's place, and be private.
            await _fill_placeholder(interaction, Message(tr(SEE_BELOW)))
        return int((await interaction.followup.send(wait=True, **arguments)).id)


async def edit(interaction: discord.Interaction, message: Message, pings: Iterable[int]) -> None:
    """Rewrite the message that was clicked. Raises if that fails."""
    may = EVERYTHING if is_on_private_message(interaction) else _permissions(interaction)
    async with _answering(interaction) as stage:
        if stage is Stage.FRESH:
            await interaction.response.edit_message(**for_editing(message, may, pings))
        else:
            await interaction.edit_original_response(**for_editing(message, may, pings))


def was_blocked(interaction: discord.Interaction) -> bool:
    """Whether AutoMod has refused an answer. If so, the user has already been told."""
    return acknowledging.of(interaction).blocked


async def post_or_explain(
    interaction: discord.Interaction, message: Message, pings: Collection[int] = ()
) -> Outcome:
    """Answer publicly with a message that is not in the outbox, so cannot be sent later.

    If the outcome is REFUSED, the caller must undo the action that the message reports.
    """
    first = await attempt(post(interaction, message, pings, _BLOCKED_AND_DROPPED))
    if first is Outcome.ARRIVED or was_blocked(interaction):
        return first
    if await acknowledging.of(interaction).stop_deferring() is not Stage.FRESH:
        await ephemeral(interaction, tr(_MAYBE_LOST))  # a follow-up could arrive twice
        return first
    # Discord takes only one first answer, so this cannot double it.
    plain = _without_picture(message)
    second = await attempt(post(interaction, plain, pings, _BLOCKED_AND_DROPPED))
    return first if second is Outcome.REFUSED and not was_blocked(interaction) else second


async def redraw(interaction: discord.Interaction, message: Message) -> bool:
    """Rewrite the message that was clicked, in two tries. True if it is known to be rewritten."""
    if await attempt(edit(interaction, message, ())) is Outcome.ARRIVED:
        return True
    if was_blocked(interaction):
        return False
    await acknowledging.of(interaction).recover()
    return await attempt(edit(interaction, _without_picture(message), ())) is Outcome.ARRIVED


def _without_picture(message: Message) -> Message:
    """For a second try: a server may refuse uploads, and the text says all that a picture does."""
    return dataclasses.replace(message, picture=None)


async def attempt(answer: Awaitable[object]) -> Outcome:
    """Await an answer, and log a failure. It is not retried, since the player can ask again."""
    try:
        await answer
    except failures.TRANSIENT_ERRORS as error:
        if isinstance(error, discord.HTTPException) and error.status == 413:
            raise UserError(
                "That file is over Discord's upload limit, so I can't send it."
            ) from None
        if failures.sort(error) is failures.Failure.MALFORMED:
            raise
        log.warning("An answer was lost (%s)", failures.describe(error))
        return Outcome.IN_DOUBT if acknowledging.may_have_arrived(error) else Outcome.REFUSED
    return Outcome.ARRIVED


@asynccontextmanager
async def _answering(
    interaction: discord.Interaction, if_blocked: str = BLOCKED
) -> AsyncIterator[Stage]:
    """Wrap each answer. The first that AutoMod refuses is explained privately, and still raised."""
    acknowledgement = acknowledging.of(interaction)
    stage = await acknowledgement.stop_deferring()
    try:
        with acknowledgement.using_token():
            yield stage
    except discord.HTTPException as error:
        if failures.sort(error) is failures.Failure.BLOCKED and not acknowledgement.blocked:
            acknowledgement.blocked = True
            # As a click's first answer, the explanation would be what a later edit rewrites.
            await acknowledgement.recover()
            await ephemeral(interaction, tr(if_blocked))
        raise


async def _fill_placeholder(interaction: discord.Interaction, message: Message) -> None:
    await interaction.edit_original_response(**for_editing(message))
    acknowledging.of(interaction).stage = Stage.ACKNOWLEDGED


def single_follow_ups() -> aiohttp.TraceConfig:
    """An `http_trace` that makes a follow-up fail on a server error.

    discord.py would send it again, and a follow-up has no nonce to keep it from arriving twice.
    """

    async def fail(_: object, __: object, request: aiohttp.TraceRequestEndParams) -> None:
        is_follow_up = request.method == "POST" and "webhooks" in request.url.parts
        if is_follow_up and request.response.status >= 500:
            request.response.raise_for_status()

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(fail)
    return trace
