"""Which language an interaction is answered in: its game's, or else its user's own."""

import re
from typing import Any, cast

from bot.game import languages
from bot.language import ENGLISH, nearest
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of

# The command, and the first word of the routes, that belong to no game wherever they are used.
_GAMELESS = "quick"
_LINK_TO_A_SERVER = re.compile(r"https://discord\.com/channels/(\d+)/")


def of_user(interaction: Interaction) -> str:
    return nearest(interaction.locale.value)


async def of(interaction: Interaction, subject_id: int | None = None) -> str:
    """`subject_id` is what a tapped control may name, whose game comes before the place's."""
    bot, data = interaction.client, cast(dict[str, Any], interaction.data)
    if data.get("name", data.get("custom_id", "")).partition(":")[0] == _GAMELESS:
        return of_user(interaction)
    guild_id = interaction.guild_id or _server_of_dm(interaction)
    if guild_id and bot.languages.is_all_english(guild_id):
        return ENGLISH
    if interaction.guild_id and not bot.stopping:
        actor = actor_of(interaction)
        return await bot.dealer.play(lambda turn: languages.of_action(turn, actor, subject_id))
    if subject_id and not bot.stopping:
        found = await bot.dealer.play(lambda turn: languages.of_subject(turn, subject_id))
        return found or of_user(interaction)
    return of_user(interaction)


def _server_of_dm(interaction: Interaction) -> int | None:
    """A card in a DM links to its game, which saves a query. A private list may link to many."""
    card = interaction.message
    link = _LINK_TO_A_SERVER.search(card.content) if card and not card.flags.ephemeral else None
    return int(link[1]) if link else None
