"""The number pad, Again and Swap sides."""

from bot.game import challenges
from cogs.digits import cards
from cogs.ui.base import Click, Interaction
from cogs.ui.people import actor_of
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route


async def throw(interaction: Interaction, challenge_id: int, number: int) -> None:
    dealer, player_id, guild_id = (
        interaction.client.dealer,
        interaction.user.id,
        interaction.guild_id,
    )
    # A DM is private already, so there the pad itself can show the throw.
    answer = dealer.confirm if guild_id else dealer.update
    await answer(
        interaction,
        lambda turn: challenges.throw(turn, player_id, guild_id, challenge_id, number or None),
        cards.confirmation,
    )


async def again(interaction: Interaction, challenge_id: int, swap: int) -> None:
    actor = actor_of(interaction)
    await require_reach(interaction)
    await interaction.client.dealer.announce(
        interaction, lambda turn: challenges.again(turn, actor, challenge_id, swap=bool(swap))
    )


CLICKS: dict[Route, Click] = {Route.THROW: throw, Route.AGAIN: again}
