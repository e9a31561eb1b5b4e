"""Delete, Import, and turning the list's pages."""

from bot.delivery import answers
from bot.delivery.message import Message
from bot.game.characters import editing, importing
from bot.game.characters.sheet_files import BadFile
from cogs.characters import cards, import_cards, listing
from cogs.ui.base import Click, Interaction
from cogs.ui.people import actor_of
from cogs.ui.routes import Route

# Both answer by replacing their question, so that its other button cannot be tapped afterwards.


async def delete(interaction: Interaction, character_id: int) -> None:
    actor = actor_of(interaction)
    gone = await interaction.client.dealer.play(
        lambda turn: editing.delete(turn, actor, character_id)
    )
    await answers.replace(interaction, cards.handed_back(gone))


async def confirm_import(interaction: Interaction, draft_id: int) -> None:
    actor = actor_of(interaction)
    try:
        await interaction.client.dealer.play(lambda turn: importing.confirm(turn, actor, draft_id))
    except BadFile as bad:
        await answers.replace(interaction, import_cards.problems(bad))
    else:
        await answers.replace(interaction, Message("Imported."))


async def turn_page(interaction: Interaction, player_id: int, page: int) -> None:
    await answers.replace(interaction, await listing.page(interaction, player_id, page))


CLICKS: dict[Route, Click] = {
    Route.DELETE: delete,
    Route.IMPORT: confirm_import,
    Route.LIST: turn_page,
}
