"""The post that a roll is for: linking to it, and finding that it is still there."""

from contextlib import suppress

import discord

from bot.delivery import failures
from bot.delivery.cards import link
from bot.game.outbox import Place
from bot.game.refusal import Refusal
from bot.language import tr
from cogs.ui.base import Interaction


def linked(place: Place, post_id: int | None) -> list[str]:
    """A part for a result's line, if it is for a post."""
    return [tr("[the post](<{link}>)", link=link(place, post_id))] if post_id else []


def under(place: Place, post_id: int | None) -> str:
    """A line for a result's own card, if it is for a post."""
    return "-# " + tr("For [this post](<{link}>)", link=link(place, post_id)) if post_id else ""


async def require_present(interaction: Interaction, post_id: int) -> None:
    """Refuse a post that has been deleted. If Discord will not say, the roll goes on."""
    channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
    with suppress(*failures.MISHAPS):
        try:
            await channel.fetch_message(post_id)
        except discord.NotFound as error:
            if failures.sort(error) is failures.Failure.MESSAGE_GONE:
                raise Refusal(
                    "That post has been deleted, so nothing was rolled. If a bot posted it again "
                    "in character, use **Roll for this** on that one."
                ) from None
