"""Delete, Import, and turning the list's pages."""

from bot.delivery import answers
from bot.game.characters import editing, importing
from bot.game.characters.sheet_files import BadFile
from cogs.characters import import_cards, listing
from cogs.ui.base import Click, Interaction
from cogs.ui.people import actor_of
from cogs.ui.routes import Route


async def delete(interaction: Interaction, character_id: int) -> None:
    actor = actor_of(interaction)
    await interaction.client.dealer.announce(
        interaction, lambda turn: editing.delete(turn, actor, character_id)
    )


async def confirm_import(interaction: Interaction, draft_id: int) -> None:
    actor = actor_of(interaction)
    try:
        await interaction.client.dealer.announce(
            interaction, lambda turn: importing.confirm(turn, actor, draft_id)
        )
    except BadFile as bad:
        await answers.whisper(interaction, import_cards.problems(bad))


async def turn_page(interaction: Interaction, player_id: int, page: int) -> None:
    await answers.replace(interaction, await listing.page(interaction, player_id, page))


CLICKS: dict[Route, Click] = {
    Route.DELETE: delete,
    Route.IMPORT: confirm_import,
    Route.LIST: turn_page,
}
