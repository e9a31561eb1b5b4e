"""/game log: a page of results, or all of them as a file."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from bot.core.errors import UserError
from bot.core.text import shortened
from bot.core.transaction import Transaction
from bot.delivery import answers
from bot.delivery.cards import link
from bot.delivery.message import Document, Message
from bot.digits.exchanges import Exchange
from bot.games import contexts, permissions
from bot.games.games import Visibility
from bot.i18n import N_, tr, tr_count
from bot.manage import places
from bot.results import log, log_file
from bot.results.log import Line
from bot.rounds.model import Side, State
from bot.wid.tests import Test
from cogs.digits.cards import verdict
from cogs.ui import controls, figures, words
from cogs.ui import places as ui_places
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.places import visibility_of
from cogs.ui.routes import Route
from cogs.ui.words import attribute, escape, known_as, lines, tag

# Fewer than in other lists, since one result can take six rows of a phone's screen.
PAGE = 5

_NAME_ROOM = 24
_NICKNAME_ROOM = 16
_REASON_ROOM = 60

_BY_PLACE = N_("`/game log file:True` in a thread or channel still gives its own.")

# A lock for each person whose file is being written, which bounds the time and memory they take.
_writing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def log_page(
    interaction: Interaction, character_id: int, number: int, *, whole_game: bool = False
) -> Message:
    """A page of the log. `character_id` is 0 for everyone's results."""
    channel_id = readable_channel(interaction)
    game = await _game_here(interaction) if whole_game else None

    async def read(tx: Transaction) -> list[log.Line]:
        found = await log.entries(
            tx, channel_id, character_id or None, most=PAGE + 1, skip=number * PAGE, game=game
        )
        return await log.lines(tx, found)

    found = await interaction.client.responder.play(read)
    if not found and not number:
        return Message(_empty(character_id, whole_game))
    more = len(found) > PAGE
    return Message(
        controls.page_heading(_title(whole_game), number, more=more),
        [_log_line(each) for each in found[:PAGE]],
        words.OPEN,
        rows=[
            controls.page_buttons(
                Route.LOG, character_id, page=number, more=more, then=[whole_game]
            )
        ],
    )


async def whole(
    interaction: Interaction, character_id: int, *, whole_game: bool = False
) -> Message:
    """The log as a file."""
    channel_id = readable_channel(interaction)
    game = await _game_here(interaction) if whole_game else None
    context = await act(interaction, contexts.of).run()
    if is_writing(interaction.user.id):
        raise UserError("I'm still writing your last log. Ask again once you have it.")
    selection = log.Selection(channel_id, game, character_id or None)
    written = await write_file(interaction, selection, partial(permissions.is_gm_of, context))
    if not written.count:
        return Message(_empty(character_id, whole_game))
    return Message(_file_heading(written.count, whole_game), document=written.document)


def _title(whole_game: bool) -> str:
    if whole_game:
        return tr("**Results** in this game's places that I can show you here, newest first")
    return tr("**Results** in this channel, newest first")


def _file_heading(count: int, whole_game: bool) -> str:
    if whole_game:
        return tr_count(
            "{count} result from this game's places that I can show you here, oldest first.",
            "{count} results from this game's places that I can show you here, oldest first.",
            count,
        )
    return tr_count(
        "{count} result from this channel, oldest first.",
        "{count} results from this channel, oldest first.",
        count,
    )


def _empty(character_id: int, whole_game: bool) -> str:
    if character_id and whole_game:
        return tr(
            "That character has no results in this game's places that I can show you here yet."
        )
    if character_id:
        return tr("That character has no results in this channel yet.")
    if whole_game:
        return tr(
            "No results in this game's places that I can show you here yet. "
            "`/wid test` or `/digits challenge` makes one."
        )
    return tr("No results in this channel yet. `/wid test` or `/digits challenge` makes one.")


def readable_channel(interaction: Interaction) -> int:
    """This channel's id, if the user may read its past."""
    channel_id = actor_of(interaction).channel_id
    if not interaction.permissions.read_message_history:
        raise UserError(
            "The log is this channel's past, so it needs Read Message History. Ask an admin."
        )
    return channel_id


async def _game_here(interaction: Interaction) -> log.WholeGame:
    return log.WholeGame(
        (await act(interaction, contexts.of).run()).game.id, visibility_of(interaction)
    )


def _log_line(line: Line) -> str:
    entry = line.entry
    if isinstance(entry, Test):
        said, reason = _test(line, entry), entry.reason
    else:
        said, reason = _exchange(line, entry), entry.note
    parts = [
        f"{tag(entry.number)} {said}",
        tr("“{text}”", text=escape(shortened(reason, _REASON_ROOM))) if reason else "",
        f"<t:{entry.created_at}:d>",
        tr("[view]({link})", link=link(entry, line.message_id)),
        *round_cards.post_link(entry, entry.post_id),
    ]
    return " · ".join(filter(None, parts))


def _test(line: Line, result: Test) -> str:
    said = tr(
        "{name}, {attribute}: {outcome}",
        name=_name(result.name),
        attribute=attribute(result.attribute),
        outcome=figures.outcome(result.score.success, result.score.strain),
    )
    if result.absent or result.proxy_id is not None:
        said += " " + tr("(rolled for them by {person})", person=_person(line, result.proxy_id))
    if result.void:
        return _struck(line, said, result.corrected_by)
    if result.corrected_by is not None:
        said += " " + tr("(amended by {person})", person=_person(line, result.corrected_by))
    return said


def _exchange(line: Line, exchange: Exchange) -> str:
    damage = exchange.dealt
    attacker, defender = (_side(line, each) for each in exchange.sides)
    facts = {"attacker": attacker, "defender": defender, "verdict": verdict(exchange)}
    if damage:
        said = tr_count(
            "{attacker} against {defender}: **{verdict}**, {count} damage",
            "{attacker} against {defender}: **{verdict}**, {count} damage",
            damage,
            **facts,
        )
    else:
        said = tr("{attacker} against {defender}: **{verdict}**", **facts)
    return _struck(line, said, exchange.corrected_by) if exchange.void else said


def _side(line: Line, side: Side) -> str:
    who = _name(side.name) or _person(line, side.player_id, side.nickname)
    if side.state is State.ABSENT:
        return tr("{who} ({throw}, thrown for them)", who=who, throw=side.throw)
    return f"{who} ({side.throw})"


def _struck(line: Line, said: str, by_id: int | None) -> str:
    return f"~~{said}~~ " + tr("(voided by {person})", person=_person(line, by_id))


def _name(name: str) -> str:
    return escape(shortened(name, _NAME_ROOM))


def _person(line: Line, user_id: int | None, nickname: str = "") -> str:
    return known_as(shortened(line.name_of(user_id) or nickname, _NICKNAME_ROOM), user_id)


@dataclass(frozen=True)
class Written:
    """A finished log."""

    count: int
    document: Document | None  # None if it would hold no result
    withheld: bool  # whether it leaves out results that the reader may not see


def is_writing(user_id: int) -> bool:
    lock = _writing.get(user_id)
    return lock is not None and lock.locked()


async def write_file(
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
    while piece := await interaction.client.responder.play_piece(
        partial(log.piece_after, selection=selection, position=position)
    ):
        yield piece
        position = piece.end


async def hand_over(interaction: Interaction, game_id: int) -> None:
    """Privately send an ended game's log. It cannot be asked for again, so it waits its turn."""
    selection = log.Selection(game=log.WholeGame(game_id, _visibility(interaction)))
    try:
        written = await write_file(
            interaction, selection, lambda _: True
        )  # only its GM ends a game
        await answers.ephemeral(interaction, _handed_over(written))
    except UserError:  # the file's own limit, or Discord's
        too_large = tr("Its log is too large for one file.")
        await answers.ephemeral(interaction, f"{too_large} {tr(_BY_PLACE)}")


async def gaps(interaction: Interaction, game_id: int) -> list[str]:
    """Lines that say what `hand_over` would leave out, and why."""
    played = await interaction.client.responder.play(
        partial(places.results_by_place, game_id=game_id)
    )
    visibility, reasons = _visibility(interaction), Counter[str]()
    for where, count in played.items():
        if not visibility.reaches(where):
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
    parent = guild.get_channel(where.parent_id)
    if where.private:
        return tr("Played in a thread that is or may be private")
    if parent is None and not guild.unavailable:
        return tr("Played in a channel that was deleted")
    if parent is None or not ui_places.can_view(parent):
        return tr("Played where I lack View Channel, so I can't tell whether you may read it")
    return tr("Played in a channel whose history you can't read")


def _visibility(interaction: Interaction) -> Visibility:
    """Whose past the ender may read. They can end a game where they may not read its past."""
    visibility = visibility_of(interaction)
    if interaction.permissions.read_message_history:
        return visibility
    return Visibility(0, visibility.parent_ids - {actor_of(interaction).parent_id})


def _handed_over(written: Written) -> Message:
    held = tr_count(
        "Its log has {count} result, oldest first.",
        "Its log has {count} results, oldest first.",
        written.count,
    )
    left_out = tr("I left out what was played in places that I can't show you here.")
    content = lines(
        held if written.count else tr("It has no results that I can hand you."),
        f"{left_out} {tr(_BY_PLACE)}" if written.withheld else "",
    )
    return Message(content, document=written.document)


async def turn_log(
    interaction: Interaction, character_id: int, page: int, whole_game: int | None = None
) -> None:
    if whole_game is None:  # such a button counts in pages of ten
        page = page * controls.PAGE // PAGE
    shown = await log_page(interaction, character_id, page, whole_game=bool(whole_game))
    await answers.replace(interaction, shown)
