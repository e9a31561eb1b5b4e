"""/character list, a page at a time."""

from bot.delivery.message import Message
from bot.game.characters import roster
from bot.game.characters.sheet import Character
from bot.language import tr, tr_count
from cogs.ui import paging, words
from cogs.ui.acting import (
    for_server,
    play,
)
from cogs.ui.base import Interaction
from cogs.ui.paging import PAGE
from cogs.ui.routes import Route
from cogs.ui.words import labelled, mention, who


async def page(interaction: Interaction, player_id: int, number: int) -> Message:
    """`player_id` is 0 for everyone's characters."""
    found = await for_server.play(
        interaction, roster.listed, player_id or None, skip=number * PAGE, most=PAGE + 1
    )
    if not found and not number:
        return Message(_nobody(player_id))
    more = len(found) > PAGE
    here = await play(interaction, roster.cast, {each.player_id for each in found})
    title = (
        tr("**Characters** of {player}", player=mention(player_id))
        if player_id
        else tr("**Characters** in this server")
    )
    return Message(
        paging.heading(title, number, more=more),
        [_line(each, in_use=each in here.values()) for each in found[:PAGE]],
        words.OPEN,
        rows=[paging.turners(Route.LIST, player_id, page=number, more=more)],
    )


def _nobody(player_id: int) -> str:
    if player_id:
        return tr(
            "{player} has no characters yet. `/character create` makes one.",
            player=mention(player_id),
        )
    return tr("This server has no characters yet. `/character create` makes one.")


def _line(character: Character, *, in_use: bool) -> str:
    notes = []
    if character.ranked or character.strain:
        notes.append(tr("strain {strain}", strain=character.strain))
    figures = {"points": character.points, "total": character.total_points}
    if character.is_down:
        notes.append(tr("points {points}/{total}, down", **figures))
    elif character.total_points:
        notes.append(tr("points {points}/{total}", **figures))
    if character.wounds:
        notes.append(tr_count("{count} wound", "{count} wounds", len(character.wounds)))
    named = who(character.name, character.player_id)
    mark = " · ▶️ " + tr("in use here") if in_use else ""
    return (labelled(named, ", ".join(notes)) if notes else named) + mark
