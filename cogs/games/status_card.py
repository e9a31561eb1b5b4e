"""/game status: a game on one screen."""

from itertools import accumulate

from bot.delivery.message import Button, Message
from bot.game.running.status import GameStatus, Player
from bot.game.text import shortened
from cogs.games.cards import join_button, title
from cogs.ui import points, words
from cogs.ui.routes import Route
from cogs.ui.waits import open_line
from cogs.ui.words import bold, escape, known_as, lines, mentions, sentence

# In characters. The three parts together stay within what one message can hold.
_WOUNDS_SHOWN = 80
_PARTY_ROOM, _COUNTERS_ROOM, _OPEN_ROOM = 2600, 1300, 1900


def status_card(status: GameStatus) -> Message:
    game = status.game
    gms = f"GMs: {mentions(game.gm_ids)}" if game.gm_ids else ""
    if not (game.is_named and gms):
        gms = f"{gms}, and the server's." if gms else "Its GMs are the server's."
    until = f" until <t:{game.resume_at}:f>" if game.resume_at else ""
    story = lines(
        f"🎭 {sentence(title(game.name))}", gms, f"⏸️ Paused{until}." if status.paused else ""
    )
    detail = [*_party(status), *_counters(status), *_open(status)]
    return Message(story, detail, words.OPEN, rows=[_buttons(status)])


def _party(status: GameStatus) -> list[str]:
    if not status.party:
        return ["**Party**", "Nobody yet. Tap Join, or make a character here."]
    players = [_player(status, each) for each in status.party]
    return ["**Party**", *_fitted(players, status.party_size, _PARTY_ROOM)]


def _player(status: GameStatus, player: Player) -> str:
    sheet, person = player.character, known_as(status.names.get(player.id, ""), player.id)
    line = f"{bold(sheet.name)} · {person}" if sheet else f"{person}: no character in play"
    if player.id in status.game.away:
        line += f" · 🌙 away{f' until <t:{player.back_at}:d>' if player.back_at else ''}"
    if sheet is None:
        return line
    wounds = escape(shortened(", ".join(sheet.wounds), _WOUNDS_SHOWN))
    notes = [*points.totals(sheet), *([f"Wounds: {wounds}"] if wounds else [])]
    return lines(line, f"-# {' · '.join(notes)}" if notes else "")


def _counters(status: GameStatus) -> list[str]:
    shown = [points.of_counter(each) for each in status.counters]
    shown += [f"{points.with_figures(each)} (hidden)" for each in status.secrets]
    return (
        ["", "**Counters**", " · ".join(_fitted(shown, len(shown), _COUNTERS_ROOM))]
        if shown
        else []
    )


def _open(status: GameStatus) -> list[str]:
    if not status.waits:
        return []
    waits = [f"• {open_line(each)}" for each in status.waits]
    # What everyone may read leaves out the game's other channels.
    heading = "**Open here**" if status.reader_is_in is None else "**Open**"
    return ["", heading, *_fitted(waits, status.open_count, _OPEN_ROOM)]


def _fitted(parts: list[str], in_all: int, room: int) -> list[str]:
    """As many parts as there is room for, and how many of `in_all` that leaves out."""
    count = sum(used <= room for used in accumulate(len(each) + len(" · ") for each in parts))
    return [*parts[:count], *([f"… and {in_all - count} more"] if in_all > count else [])]


def _buttons(status: GameStatus) -> list[Button]:
    join, leave = join_button(status.game), Button("Leave", Route.LEAVE.id(status.game.id))
    if status.reader_is_in is None:
        return [join, leave]
    return [leave if status.reader_is_in else join]
