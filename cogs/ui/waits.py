"""An open prompt as one line of a list."""

from bot.delivery.cards import link
from bot.game.prompts import Prompt, Seat
from bot.game.table.waiting import Wait
from bot.game.text import shortened
from bot.language import tr, tr_count
from cogs.ui import chase
from cogs.ui.words import known_as, listed

_MOST_NAMED = 4


def title_of(prompt: Prompt) -> str:
    return f"#{prompt.number} {chase.wording(prompt).awaited}"


def open_line(wait: Wait, *, but: int | None = None) -> str:
    """Its link, whom it waits on `but` for the reader, and when it is due."""
    prompt = wait.prompt
    parts = [
        tr(
            "[{title}]({link}) in {place}",
            title=title_of(prompt),
            link=link(prompt, wait.card_id),
            place=f"<#{prompt.channel_id}>",
        )
    ]
    if others := [_awaited(seat) for seat in prompt.awaited if seat.player_id != but]:
        if len(others) > _MOST_NAMED:
            rest = len(others) - _MOST_NAMED + 1
            others[_MOST_NAMED - 1 :] = [tr_count("{count} more", "{count} more", rest)]
        if wait.on_you:
            parts.append(tr("also waits on {people}", people=listed(others)))
        else:
            parts.append(tr("waits on {people}", people=listed(others)))
    elif prompt.kind == "sealed_throw":
        parts.append(tr("waits for a rating"))
    elif not prompt.awaited:
        parts.append(tr("waits a few minutes for gear"))
    if prompt.held_at:
        parts.append(tr("paused"))
    elif prompt.deadline_at:
        parts.append(tr("due {when}", when=f"<t:{prompt.deadline_at}:R>"))
    return " · ".join(parts)


def _awaited(seat: Seat) -> str:
    name = known_as(shortened(seat.nickname, 20), seat.player_id)
    return tr("{name} 🌙 away", name=name) if seat.away else name
