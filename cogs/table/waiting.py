"""/waiting, a page at a time."""

from bot.delivery.cards import link
from bot.delivery.message import Button, Menu, Message
from bot.game.table import waiting
from bot.game.wid.offers import Offer
from cogs.ui import paging, words
from cogs.ui.acting import (
    anywhere,
)
from cogs.ui.base import Interaction
from cogs.ui.paging import PAGE
from cogs.ui.routes import Route
from cogs.ui.waits import open_line, title_of
from cogs.ui.words import escape


async def page(interaction: Interaction, number: int) -> Message:
    user_id, guild_id = interaction.user.id, interaction.guild_id
    found = await anywhere.play(
        interaction, waiting.waits, guild_id, skip=number * PAGE, most=PAGE + 1
    )
    where = "in this server" if guild_id else "in any server"
    offers = (
        {} if number else await anywhere.play(interaction, waiting.open_offers, guild_id, most=PAGE)
    )
    if not found and not offers and not number:
        return Message(f"Nothing {where} waits on you, and you aren't waiting on anyone.")
    more, shown = len(found) > PAGE, found[:PAGE]
    detail = []
    for title, on_you in (("**Waiting on you**", True), ("**You're waiting on**", False)):
        if section := [
            f"• {open_line(wait, but=user_id)}" for wait in shown if wait.on_you is on_you
        ]:
            detail += [title, *section]
    if offers:
        detail += ["**Offers to assist**", *(_offer(*each, user_id) for each in offers.items())]
    rows: list[list[Button] | list[Menu]] = [paging.turners(Route.WAITING, page=number, more=more)]
    # The way out when a card cannot be reached: its thread is locked, say.
    own = [wait.prompt for wait in shown if wait.prompt.caller_id == user_id]
    if own and guild_id:
        labels = {str(each.id): title_of(each) for each in own}
        rows.append([Menu("Cancel one of yours", Route.CANCEL.id(), labels)])
    title = f"⏳ Open {where}" if guild_id else "⏳ Open in all your servers"
    return Message(paging.heading(title, number, more=more), detail, words.OPEN, rows=rows)


def _offer(offer: Offer, card_id: int | None, reader_id: int) -> str:
    name = escape(offer.helper_name)
    title = f"{name} is to help {'you' if offer.player_id == reader_id else 'another player'}"
    return f"• {title}: [the offer]({link(offer, card_id)}) in <#{offer.channel_id}>"
