"""An open prompt as one line of a list."""

from bot.delivery.cards import link
from bot.game.prompts import Prompt, Seat
from bot.game.table.waiting import Wait
from bot.game.text import shortened
from cogs.ui import chase
from cogs.ui.words import known_as, listed

_MOST_NAMED = 4


def title_of(prompt: Prompt) -> str:
    return f"#{prompt.number} {chase.wording(prompt).awaited}"


def open_line(wait: Wait, *, but: int | None = None) -> str:
    """Its link, whom it waits on `but` for the reader, and when it is due."""
    prompt = wait.prompt
    parts = [f"[{title_of(prompt)}]({link(prompt, wait.card_id)}) in <#{prompt.channel_id}>"]
    if others := [_awaited(seat) for seat in prompt.awaited if seat.player_id != but]:
        if len(others) > _MOST_NAMED:
            others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} more"]
        parts.append(f"{'also ' * wait.on_you}waits on {listed(others)}")
    elif not prompt.awaited:
        parts.append("waits a few minutes for gear")
    if prompt.held_at:
        parts.append("paused")
    elif prompt.deadline_at:
        parts.append(f"due <t:{prompt.deadline_at}:R>")
    return " · ".join(parts)


def _awaited(seat: Seat) -> str:
    return known_as(shortened(seat.nickname, 20), seat.player_id) + " 🌙 away" * seat.away
