"""The number pad, Again and Swap sides."""

from bot.game.digits import challenges
from cogs.digits import cards
from cogs.ui.acting import (
    announce,
    anywhere,
)
from cogs.ui.base import Click, Interaction
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route


async def throw(interaction: Interaction, challenge_id: int, number: int) -> None:
    guild_id = interaction.guild_id
    # A DM is private already, so there the pad itself can show the throw.
    answer = anywhere.confirm if guild_id else anywhere.update_or
    await answer(
        interaction, cards.confirmation, challenges.throw, guild_id, challenge_id, number or None
    )


async def again(interaction: Interaction, challenge_id: int, swap: int) -> None:
    await require_reach(interaction)
    await announce(interaction, challenges.again, challenge_id, swap=bool(swap))


CLICKS: dict[Route, Click] = {Route.THROW: throw, Route.AGAIN: again}
