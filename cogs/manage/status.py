"""/game status: a game on one screen."""

import re
from itertools import accumulate

from bot.core.text import shortened
from bot.delivery.message import Button, Document, Message
from bot.games.games import Game
from bot.i18n import tr
from bot.manage.status import GameStatus, Player
from cogs.manage.cards import join_button, title
from cogs.ui import figures, words
from cogs.ui.rounds import open_line
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, known_as, lines, mentions, sentence, timestamp

# In characters. The counters have what the other two parts leave of the whole.
_WOUNDS_SHOWN = 80
_LINE_ROOM = 500
_ROOM, _PARTY_ROOM, _OPEN_ROOM = 5800, 2600, 1900


def status_card(status: GameStatus) -> Message:
    content = lines(f"🎭 {sentence(title(status.game.name))}", _gms(status.game), _pause(status))
    party, waits = _party(status), _open(status)
    counters, overflow = _counters(status, _ROOM - len("\n".join([*party, *waits])))
    embed = [*party, *counters, *waits]
    join, leave = join_button(status.game), Button(tr("Leave"), Route.LEAVE.id(status.game.id))
    buttons = {None: [join, leave], False: [join], True: [leave]}[status.reader_is_in]
    return Message(content, embed, words.OPEN, document=overflow, rows=[buttons])


def _gms(game: Game) -> str:
    if not game.gm_ids:
        return tr("Its GMs are the server's.")
    if game.is_named:
        return tr("GMs: {people}", people=mentions(game.gm_ids))
    return tr("GMs: {people}, and the server's.", people=mentions(game.gm_ids))


def _pause(status: GameStatus) -> str:
    if not status.paused:
        return ""
    if until := status.game.resume_at:
        return "⏸️ " + tr("Paused until {time}.", time=timestamp(until, "f"))
    return "⏸️ " + tr("Paused.")


def _party(status: GameStatus) -> list[str]:
    heading = f"**{tr('Party')}**"
    if not status.party:
        return [heading, tr("Nobody yet. Tap Join, or make a character here.")]
    players = [_player(status, each) for each in status.party]
    return [heading, *_fitted(players, status.party_size, _PARTY_ROOM)]


def _player(status: GameStatus, player: Player) -> str:
    sheet, person = player.character, known_as(status.names.get(player.id, ""), player.id)
    if sheet:
        line = f"{bold(sheet.name)} · {person}"
    else:
        line = tr("{person}: no character in play", person=person)
    if player.id in status.game.away:
        back_at = player.back_at
        line += " · 🌙 " + (
            tr("away until {date}", date=timestamp(back_at, "d")) if back_at else tr("away")
        )
    if sheet is None:
        return line
    wounds = escape(shortened(", ".join(sheet.wounds), _WOUNDS_SHOWN))
    notes = [*figures.totals(sheet), *([tr("Wounds: {wounds}", wounds=wounds)] if wounds else [])]
    return lines(line, f"-# {' · '.join(notes)}" if notes else "")


def _counters(status: GameStatus, room: int) -> tuple[list[str], Document | None]:
    """As many counters as there is room for and, if that is not all, a file that has them all."""
    shown = _counter_lines(status)
    if not shown:
        return [], None
    heading = ["", f"**{tr('Counters')}**"]
    if (count := _fitting(shown, room)) == len(shown):
        return [*heading, *shown], None
    plain = re.sub(r"\\(.)", r"\1", "\n".join(shown))  # a file has no markup to escape
    rest = tr("… and more. The file lists them all.")
    return [*heading, *shown[:count], rest], Document("counters.txt", plain.encode())


def _counter_lines(status: GameStatus) -> list[str]:
    """A line for each counter, which a group's members share if they are alike and it is short."""
    every = [*status.counters, *status.secrets]
    # Channels that share the server's own game can use the same names.
    by_channel = not status.game.is_named and len({each.parent_id for each in every}) > 1
    alike: dict[tuple[str, str], list[str]] = {}
    for each in every:
        is_secret = each in status.secrets
        traits = ", ".join(figures.traits(each.state)) if each.id in status.reader_runs else ""
        ending = " · ".join(filter(None, [traits, f"<#{each.parent_id}>" if by_channel else ""]))
        said = figures.with_figures(each) if is_secret else figures.of_counter(each)
        alike.setdefault((each.group_name or each.name, ending), []).append(
            tr("{counter} (hidden)", counter=said) if is_secret else said
        )
    shown = []
    for (_, ending), members in alike.items():
        parts = [*members, ending] if ending else members
        shown += [" · ".join(parts)] if _fitting(parts, _LINE_ROOM) == len(parts) else parts
    return shown


def _open(status: GameStatus) -> list[str]:
    if not status.waits:
        return []
    waits = [f"• {open_line(each)}" for each in status.waits]
    # What everyone may read leaves out the game's other channels.
    heading = tr("Open here") if status.reader_is_in is None else tr("Open")
    return ["", f"**{heading}**", *_fitted(waits, status.open_count, _OPEN_ROOM)]


def _fitting(parts: list[str], room: int) -> int:
    return sum(used <= room for used in accumulate(len(each) + len(" · ") for each in parts))


def _fitted(parts: list[str], in_all: int, room: int) -> list[str]:
    """As many parts as there is room for, and how many of `in_all` that leaves out."""
    count = _fitting(parts, room)
    more = [tr("… and {count} more", count=in_all - count)] if in_all > count else []
    return [*parts[:count], *more]
