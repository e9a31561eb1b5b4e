"""/waiting, a page at a time."""

from bot.delivery.cards import link
from bot.delivery.message import Button, Menu, Message
from bot.game.prompts import Prompt
from bot.game.table import waiting
from bot.game.table.waiting import Wait
from cogs.ui import chase, paging, words
from cogs.ui.acting import (
    anywhere,
)
from cogs.ui.base import Interaction
from cogs.ui.paging import PAGE
from cogs.ui.routes import Route
from cogs.ui.words import mentions


async def page(interaction: Interaction, number: int) -> Message:
    user_id, guild_id = interaction.user.id, interaction.guild_id
    found = await anywhere.play(
        interaction, waiting.waits, guild_id, skip=number * PAGE, most=PAGE + 1
    )
    where = "in this server" if guild_id else "in any server"
    if not found and not number:
        return Message(f"Nothing {where} waits on you, and you aren't waiting on anyone.")
    more, shown = len(found) > PAGE, found[:PAGE]
    detail = []
    for title, on_you in (("**Waiting on you**", True), ("**You're waiting on**", False)):
        if section := [_line(wait, user_id) for wait in shown if wait.on_you is on_you]:
            detail += [title, *section]
    rows: list[list[Button] | list[Menu]] = [paging.turners(Route.WAITING, page=number, more=more)]
    # The way out when a card cannot be reached: its thread is locked, say.
    own = [wait.prompt for wait in shown if wait.prompt.caller_id == user_id]
    if own and guild_id:
        labels = {str(each.id): _title(each) for each in own}
        rows.append([Menu("Cancel one of yours", Route.CANCEL.id(), labels)])
    title = f"⏳ Open {where}" if guild_id else "⏳ Open in all your servers"
    return Message(paging.heading(title, number, more=more), detail, words.OPEN, rows=rows)


def _title(prompt: Prompt) -> str:
    return f"#{prompt.number} {chase.wording(prompt).awaited}"


def _line(wait: Wait, reader_id: int) -> str:
    prompt = wait.prompt
    title = f"[{_title(prompt)}]({link(prompt, wait.card_id)})"
    parts = [f"{title} in <#{prompt.channel_id}>"]
    others = [seat.player_id for seat in prompt.awaited if seat.player_id != reader_id]
    if others and prompt.caller_id == reader_id:
        parts.append(f"also waits on {mentions(others)}" if wait.on_you else mentions(others))
    if prompt.deadline_at:
        parts.append(f"due <t:{prompt.deadline_at}:R>")
    return f"• {' · '.join(parts)}"
