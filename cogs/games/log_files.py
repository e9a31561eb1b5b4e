"""Writes a log's file for one person, and hands over that of a game that has ended."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from bot.delivery import answers
from bot.delivery.cards import link
from bot.delivery.message import Document, Message
from bot.game.games.sight import Sight
from bot.game.refusal import Refusal
from bot.game.running import places
from bot.game.table import log, log_file
from bot.language import marked, tr, tr_count
from cogs.ui import reach
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.places import sight_of
from cogs.ui.words import lines

_BY_PLACE = marked("`/game log file:True` in a thread or channel still gives its own.")

# A lock for each person whose file is being written, which bounds the time and memory they take.
_writing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Written:
    """A finished log."""

    count: int
    document: Document | None  # None if it would hold no result
    withheld: bool  # whether it leaves out results that the reader may not see


def is_writing(user_id: int) -> bool:
    lock = _writing.get(user_id)
    return lock is not None and lock.locked()


async def write(
    interaction: Interaction, selection: log.Selection, is_gm: log_file.IsGm
) -> Written:
    """Write a log's file, once the person's last one is done."""
    async with _writing.setdefault(interaction.user.id, asyncio.Lock()):
        withheld = False
        with log_file.LogFile(interaction.filesize_limit, link, is_gm) as file:
            async for piece in _pieces(interaction, selection):
                await asyncio.to_thread(file.add, piece.lines)
                withheld |= piece.withheld
            document = Document(*await asyncio.to_thread(file.finish)) if file.count else None
            return Written(file.count, document, withheld)


async def _pieces(interaction: Interaction, selection: log.Selection) -> AsyncIterator[log.Piece]:
    """Reads the log in short transactions, so that other tables play on in between."""
    position = log.START
    while piece := await interaction.client.dealer.play_piece(
        partial(log.piece_after, selection=selection, position=position)
    ):
        yield piece
        position = piece.end


async def hand_over(interaction: Interaction, game_id: int) -> None:
    """Privately send an ended game's log. It cannot be asked for again, so it waits its turn."""
    selection = log.Selection(game=log.WholeGame(game_id, _sight(interaction)))
    try:
        written = await write(interaction, selection, lambda _: True)  # only its GM ends a game
        await answers.whisper(interaction, _handed_over(written))
    except Refusal:  # the file's own limit, or Discord's
        too_large = tr("Its log is too large for one file.")
        await answers.whisper(interaction, f"{too_large} {tr(_BY_PLACE)}")


async def gaps(interaction: Interaction, game_id: int) -> list[str]:
    """Lines that say what `hand_over` would leave out, and why."""
    played = await interaction.client.dealer.play(partial(places.results_by_place, game_id=game_id))
    sight, reasons = _sight(interaction), Counter[str]()
    for where, count in played.items():
        if not sight.reaches(where):
            reasons[_why_withheld(interaction, where)] += count
    if not reasons:
        return []
    heading = tr_count(
        "Its log will lack {count} result:", "Its log will lack {count} results:", reasons.total()
    )
    return [
        f"⚠️ {heading}",
        *(f"• {why} ({count})" for why, count in reasons.items()),
        tr(_BY_PLACE),
    ]


def _why_withheld(interaction: Interaction, where: places.Where) -> str:
    guild = interaction.guild
    assert guild is not None
    home = guild.get_channel(where.home_id)
    if where.private:
        return tr("Played in a thread that is or may be private")
    if home is None and not guild.unavailable:
        return tr("Played in a channel that was deleted")
    if home is None or not reach.can_view(home):
        return tr("Played where I lack View Channel, so I can't tell whether you may read it")
    return tr("Played in a channel whose history you can't read")


def _sight(interaction: Interaction) -> Sight:
    """Whose past the ender may read. They can end a game where they may not read its past."""
    sight = sight_of(interaction)
    if interaction.permissions.read_message_history:
        return sight
    return Sight(0, sight.home_ids - {actor_of(interaction).home_id})


def _handed_over(written: Written) -> Message:
    held = tr_count(
        "Its log has {count} result, oldest first.",
        "Its log has {count} results, oldest first.",
        written.count,
    )
    left_out = tr("I left out what was played in places that I can't show you here.")
    story = lines(
        held if written.count else tr("It has no results that I can hand you."),
        f"{left_out} {tr(_BY_PLACE)}" if written.withheld else "",
    )
    return Message(story, document=written.document)
