"""/game log: a page of results, or all of them as a file."""

import asyncio
from collections import Counter, defaultdict
from functools import partial
from itertools import chain
from weakref import WeakValueDictionary

from bot.core.errors import UserError
from bot.core.text import shortened
from bot.delivery import answers
from bot.delivery.cards import link
from bot.delivery.message import Document, Message
from bot.digits.exchanges import Exchange
from bot.games import contexts, permissions
from bot.games.contexts import Context
from bot.games.games import Visibility, Where
from bot.i18n import N_, tr, tr_count
from bot.results import log, log_file
from bot.results.log import Line, Result
from bot.rounds.model import Side, State
from bot.wid.tests import Test
from cogs.digits.cards import verdict, with_damage
from cogs.ui import controls, figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.places import can_view, visibility_of
from cogs.ui.routes import Route
from cogs.ui.words import attribute, escape, known_as, labelled, lines, tag

_PAGE_ROOM = 5500
_NAME_ROOM = 24
_NICKNAME_ROOM = 16
_REASON_ROOM = 60

_BY_PLACE = N_("`/game log file:True` in a thread or channel still gives its own.")

# A lock for each person whose file is being written, which bounds the time and memory they take.
_writing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def log_page(
    interaction: Interaction, character_id: int, number: int, *, whole_game: bool
) -> Message:
    """A page of the log. `character_id` is 0 for everyone's results."""
    selection, _ = await _select(interaction, character_id, whole_game)
    entries, more = await interaction.client.responder.snapshot(
        lambda tx: log.page(tx, selection, number)
    )
    if not entries and not number:
        return Message(_empty(character_id, whole_game))
    if whole_game:
        title = tr("**Results** in this game's places that I can show you here, newest first")
    else:
        title = tr("**Results** in this channel, newest first")
    shown = (words.fitted(_entry(each), _PAGE_ROOM // len(entries)) for each in entries)
    turn = controls.page_buttons(Route.LOG, character_id, page=number, more=more, then=[whole_game])
    heading = controls.page_heading(title, number, more=more)
    return Message(heading, [*chain(*shown)], words.OPEN, rows=[turn])


async def whole(interaction: Interaction, character_id: int, *, whole_game: bool) -> Message:
    """The log as a file."""
    selection, context = await _select(interaction, character_id, whole_game)
    if (lock := _writing.get(interaction.user.id)) and lock.locked():
        raise UserError("I'm still writing your last log. Ask again once you have it.")
    count, file = await _write(interaction, selection, partial(permissions.is_gm_of, context))
    if not count:
        return Message(_empty(character_id, whole_game))
    return Message(_file_heading(count, whole_game), document=file)


async def _select(
    interaction: Interaction, character_id: int, whole_game: bool
) -> tuple[log.Selection, Context]:
    here = readable_channel(interaction)
    context = await act(interaction, contexts.of).run()
    visibility = visibility_of(interaction) if whole_game else Visibility(here)
    selection = log.Selection(context.game.id, visibility, here, whole_game, character_id or None)
    return selection, context


async def _write(
    interaction: Interaction, selection: log.Selection, is_gm: log_file.IsGm
) -> tuple[int, Document]:
    """A log's count of results and its file, once the person's last one is done."""
    async with _writing.setdefault(interaction.user.id, asyncio.Lock()):
        count, name, data = await interaction.client.responder.snapshot(
            lambda tx: log_file.write(tx, selection, link, is_gm, interaction.filesize_limit)
        )
    return count, Document(name, data)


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


def _entry(entry: log.Entry) -> list[str]:
    """One line for a single result. For a round, a heading and then a line for each player."""
    line, round_ = entry.lines[-1], entry.round
    result, count = line.result, len(entry.lines) + len(entry.sealed)
    if round_ is None or count == 1:
        if isinstance(result, Test):
            said, note = f"{_name(result.name)}, {_test(line, result)}", result.reason
        else:
            said, note = _exchange(line, result), result.note
        said = f"{tag(result.number)} {_corrected(line, said)}"
        heading = _heading(said, note, result, line.message_id)
        return [" · ".join([heading, *round_cards.post_link(result, result.post_id)])]
    by_player = defaultdict(list)
    for each in entry.lines:
        by_player[_player(each)].append(_in_round(each))
    for fighter in entry.sealed:
        by_player[fighter.character_id, _who(line, fighter)].append(tr("sealed"))
    said = f"{tag(round_.number)} " + tr("A round of {count} results", count=count)
    return [
        _heading(said, round_.note, result, line.round_message_id),
        *(f"• {labelled(who, ' · '.join(parts))}" for (_, who), parts in by_player.items()),
    ]


def _heading(said: str, note: str, result: Result, message_id: int | None) -> str:
    quoted = [tr("“{text}”", text=escape(shortened(note, _REASON_ROOM)))] if note else []
    view = tr("[view]({link})", link=link(result, message_id))
    return " · ".join([said, *quoted, words.timestamp(result.created_at, "d"), view])


def _player(line: Line) -> tuple[int | None, str]:
    """Whose a result in a round is: a character's id, since long names can be shortened alike."""
    if isinstance(line.result, Test):
        return line.result.character_id, _name(line.result.name)
    return line.result.player.character_id, _who(line, line.result.player)


def _in_round(line: Line) -> str:
    result = line.result
    said = _test(line, result) if isinstance(result, Test) else _hit_or_miss(result)
    said = f"{_corrected(line, said)} (#{result.number})"
    return " ".join([said, *round_cards.post_link(result, result.post_id)])


def _hit_or_miss(exchange: Exchange) -> str:
    if exchange.is_check:
        return f"**{verdict(exchange)}**"
    foe = _name(exchange.foe.name) if exchange.foe.name else words.mention(None)
    if not exchange.throws.attacker_wins:
        return tr("missed by {foe}" if exchange.is_defence else "misses {foe}", foe=foe)
    said = tr("hit by {foe}" if exchange.is_defence else "hits {foe}", foe=foe)
    return with_damage(said, exchange)


def _test(line: Line, test: Test) -> str:
    said = labelled(
        attribute(test.attribute), figures.outcome(test.score.success, test.score.strain)
    )
    if test.absent or test.proxy_id is not None:
        said += " " + tr("(rolled for them by {person})", person=_person(line, test.proxy_id))
    return said


def _exchange(line: Line, exchange: Exchange) -> str:
    attacker, defender = (_side(line, each) for each in exchange.sides)
    facts = {"attacker": attacker, "defender": defender, "verdict": verdict(exchange)}
    return with_damage(tr("{attacker} against {defender}: **{verdict}**", **facts), exchange)


def _side(line: Line, side: Side) -> str:
    who = _who(line, side)
    if side.state is State.ABSENT:
        return tr("{who} ({throw}, thrown for them)", who=who, throw=side.throw)
    return f"{who} ({side.throw})"


def _corrected(line: Line, said: str) -> str:
    if line.result.corrected_by is None:
        return said
    person = _person(line, line.result.corrected_by)
    if line.result.void:
        return f"~~{said}~~ " + tr("(voided by {person})", person=person)
    return f"{said} " + tr("(amended by {person})", person=person)


def _who(line: Line, side: Side) -> str:
    return _name(side.name) if side.name else _person(line, side.player_id, side.nickname)


def _name(name: str) -> str:
    return words.name_of(shortened(name, _NAME_ROOM))


def _person(line: Line, user_id: int | None, nickname: str = "") -> str:
    return known_as(shortened(line.names.get(user_id or 0, nickname), _NICKNAME_ROOM), user_id)


async def hand_over(interaction: Interaction, game_id: int) -> None:
    """Privately send an ended game's log. It cannot be asked for again, so it waits its turn."""
    selection = log.Selection(game_id, _visibility(interaction))
    left_out = tr("I left out what was played in places that I can't show you here.")
    gaps = [f"{left_out} {tr(_BY_PLACE)}"] if await _withheld(interaction, game_id) else []
    try:
        count, file = await _write(interaction, selection, lambda _: True)  # only a GM ends a game
        held = tr_count(
            "Its log has {count} result, oldest first.",
            "Its log has {count} results, oldest first.",
            count,
        )
        content = lines(held if count else tr("It has no results that I can hand you."), *gaps)
        await answers.ephemeral(interaction, Message(content, document=file if count else None))
    except UserError:  # the file's own limit, or Discord's
        too_large = tr("Its log is too large for one file.")
        await answers.ephemeral(interaction, f"{too_large} {tr(_BY_PLACE)}")


async def _withheld(interaction: Interaction, game_id: int) -> Counter[Where]:
    seen = _visibility(interaction)
    return await interaction.client.responder.snapshot(lambda tx: log.withheld(tx, game_id, seen))


async def gaps(interaction: Interaction, game_id: int) -> list[str]:
    """Lines that say what `hand_over` would leave out, and why."""
    reasons = Counter[str]()
    for where, count in (await _withheld(interaction, game_id)).items():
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


def _why_withheld(interaction: Interaction, where: Where) -> str:
    guild = interaction.guild
    assert guild is not None
    parent = guild.get_channel(where.parent_id)
    if where.private:
        return tr("Played in a thread that is or may be private")
    if parent is None and not guild.unavailable:
        return tr("Played in a channel that was deleted")
    if parent is None or not can_view(parent):
        return tr("Played where I lack View Channel, so I can't tell whether you may read it")
    return tr("Played in a channel whose history you can't read")


def _visibility(interaction: Interaction) -> Visibility:
    """Whose past the ender may read. They can end a game where they may not read its past."""
    visibility = visibility_of(interaction)
    if interaction.permissions.read_message_history:
        return visibility
    return Visibility(0, visibility.parent_ids - {actor_of(interaction).parent_id})


async def turn_log(
    interaction: Interaction, character_id: int, page: int, whole_game: int | None = None
) -> None:
    if whole_game is None:  # such a button counts in pages of ten
        page = page * controls.PAGE // log.PAGE
    shown = await log_page(interaction, character_id, page, whole_game=bool(whole_game))
    await answers.replace(interaction, shown)
