"""Delete, Import, choosing a character, and turning the list's pages."""

from bot.delivery import answers
from bot.delivery.message import Message
from bot.game.characters import editing, importing, roster
from bot.game.characters.sheet_files import BadFile
from bot.language import tr
from cogs.characters import cards, import_cards, listing
from cogs.ui.acting import (
    play,
    rewrite,
)
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route

# Both answer by replacing their question, so that its other button cannot be tapped afterwards.


async def delete(interaction: Interaction, character_id: int) -> None:
    await rewrite(interaction, cards.handed_back, editing.delete, character_id)


async def confirm_import(interaction: Interaction, draft_id: int) -> None:
    try:
        await play(interaction, importing.confirm, draft_id)
    except BadFile as bad:
        await answers.replace(interaction, import_cards.problems(bad))
    else:
        await answers.replace(interaction, Message(tr("Imported.")))


async def turn_page(interaction: Interaction, player_id: int, page: int) -> None:
    await answers.replace(interaction, await listing.page(interaction, player_id, page))


async def use(interaction: Interaction, _menu: int, character_id: int) -> None:
    card = cards.switched_back if _menu == cards.SWITCH_BACK else cards.chosen_here
    await rewrite(interaction, card, roster.answer, character_id)


CLICKS: dict[Route, Click] = {
    Route.USE: use,
    Route.DELETE: delete,
    Route.IMPORT: confirm_import,
    Route.LIST: turn_page,
}
