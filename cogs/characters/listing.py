"""/character list, a page at a time."""

from bot.delivery.message import Message
from bot.game.characters import roster
from bot.game.characters.sheet import Character
from cogs.ui import paging, points, words
from cogs.ui.acting import (
    for_server,
    play,
)
from cogs.ui.base import Interaction
from cogs.ui.paging import PAGE
from cogs.ui.routes import Route
from cogs.ui.words import counted, mention, who


async def page(interaction: Interaction, player_id: int, number: int) -> Message:
    """`player_id` is 0 for everyone's characters."""
    found = await for_server.play(
        interaction, roster.listed, player_id or None, skip=number * PAGE, most=PAGE + 1
    )
    if not found and not number:
        whose = f"{mention(player_id)} has" if player_id else "This server has"
        return Message(f"{whose} no characters yet. `/character create` makes one.")
    more = len(found) > PAGE
    here = await play(interaction, roster.cast, {each.player_id for each in found})
    title = (
        f"**Characters** of {mention(player_id)}" if player_id else "**Characters** in this server"
    )
    return Message(
        paging.heading(title, number, more=more),
        [_line(each, in_use=each in here.values()) for each in found[:PAGE]],
        words.OPEN,
        rows=[paging.turners(Route.LIST, player_id, page=number, more=more)],
    )


def _line(character: Character, *, in_use: bool) -> str:
    notes = [each.lower().replace(":", "") for each in points.totals(character)]
    if character.wounds:
        notes.append(counted(len(character.wounds), "wound"))
    named = who(character.name, character.player_id)
    return f"{named}{': ' * bool(notes)}{', '.join(notes)}{' · ▶️ in use here' * in_use}"
