"""Results in the order that they came. An open challenge is not a result, so no secret is here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.db.sql import Read
from bot.digits import exchanges
from bot.digits.exchanges import Exchange
from bot.games import contexts
from bot.games.games import Visibility
from bot.wid import tests
from bot.wid.tests import Test

Entry = Test | Exchange
# Where a result stands in a log: when it came and, to break a tie, its number.
Position = tuple[int, int]

START: Position = (0, 0)
_HIGHEST = 2**62

# How many results one query loads, and how many it looks through for those that are wanted.
_MAX_LOADED = 100
_MAX_SEARCHED = 500


@dataclass(frozen=True)
class WholeGame:
    """A game's results, as far as one reader may see them."""

    game_id: int
    visibility: Visibility


@dataclass(frozen=True)
class Selection:
    """Which results a log holds: a channel's, a game's or both, and perhaps one character's."""

    channel_id: int | None = None
    game: WholeGame | None = None
    character_id: int | None = None


@dataclass(frozen=True)
class Line:
    """A result, with the message that shows it and the display names of those in it."""

    entry: Entry
    message_id: int | None = None
    names: Mapping[int, str] = field(default_factory=dict)

    def name_of(self, user_id: int | None) -> str:
        return self.names.get(user_id, "") if user_id else ""


@dataclass(frozen=True)
class Piece:
    """Part of a log, oldest first."""

    lines: list[Line]
    end: Position  # where the next piece begins
    withheld: bool  # whether it passed over a result that the reader may not see


class _Found(NamedTuple):
    """As much of a result as says whether a log holds it."""

    id: int
    at: int
    number: int
    channel_id: int
    parent_id: int
    private: bool
    wanted: bool  # False if the log is another character's, or a later game's

    @property
    def position(self) -> Position:
        return self.at, self.number

    def is_visible(self, selection: Selection) -> bool:
        return selection.game is None or selection.game.visibility.reaches(self)

    def is_in(self, selection: Selection) -> bool:
        return self.wanted and self.is_visible(selection)


async def entries(
    tx: Transaction,
    channel_id: int,
    character_id: int | None,
    *,
    most: int,
    skip: int = 0,
    below: int = _HIGHEST,
    game: WholeGame | None = None,
) -> list[Entry]:
    """A page of a channel's results, and of `game`'s, with numbers under `below`. Newest first."""
    selection, count = Selection(channel_id, game, character_id), skip + most

    def kept(rows: list[_Found]) -> list[_Found]:
        return [row for row in rows if row.number < below and row.is_in(selection)]

    async def search(read: Read) -> list[_Found]:
        found: list[_Found] = []
        edge = (_HIGHEST, 0)
        while len(found) < count and (
            rows := await _beyond(read, selection, edge, "DESC", _MAX_SEARCHED)
        ):
            found += kept(rows)
            edge = rows[-1].position
        return found

    glance = min(count, _MAX_SEARCHED)
    newest = await _beyond(tx.db.all, selection, (_HIGHEST, 0), "DESC", glance)
    found = kept(newest)
    if len(found) < count and len(newest) == glance:  # the rest may lie far back in a long log
        found = await tx.db.read_ahead((selection, count, below), search)
    return await _load(tx, found[skip:count])


async def piece_after(tx: Transaction, selection: Selection, position: Position) -> Piece | None:
    """The next piece of a log, or None at its end. A piece may be empty."""
    rows = await _beyond(tx.db.all, selection, position, "ASC", _MAX_LOADED)
    if not rows:
        return None
    found = await _load(tx, [row for row in rows if row.is_in(selection)])
    withheld = not all(row.is_visible(selection) for row in rows)
    return Piece(await lines(tx, found), rows[-1].position, withheld)


async def lines(tx: Transaction, found: Sequence[Entry]) -> list[Line]:
    """Add their messages and display names to results of one server."""
    if not found:
        return []
    # A result that has no card of its own, as in a quiet round, is on its call's latest.
    cards = await tx.db.all(
        """SELECT subject_id, message_id FROM messages
           WHERE subject_id IN ? AND kind NOT IN ? AND is_card AND +user_id IS NULL ORDER BY +id""",
        [id_ for entry in found for id_ in (entry.id, entry.call_id) if id_],
        [MessageKind.CHALLENGE, MessageKind.STALL],
    )
    posted = {card["subject_id"]: card["message_id"] for card in cards}
    people = {person for entry in found for person in entry.people}
    known = await contexts.names_of(tx, found[0].guild_id, people)
    return [Line(entry, posted.get(entry.id, posted.get(entry.call_id)), known) for entry in found]


async def _beyond(
    read: Read, selection: Selection, edge: Position, order: Literal["ASC", "DESC"], most: int
) -> list[_Found]:
    """The results past `edge`. Each SELECT walks an index in order, and SQLite merges them."""
    past = f"{'>' if order == 'ASC' else '<'} (?3, ?4)"
    owners = ["channel_id = ?1", "game_id = ?2"] if selection.game else ["channel_id = ?1"]
    # What an ended game played in this channel is no part of the named game that followed it.
    current = (
        "coalesce(?2 IN (game_id, guild_id) OR NOT (SELECT ended FROM games WHERE id = game_id), 1)"
    )
    selects = (
        f"""SELECT id, created_at AS at, number, channel_id, parent_id, private,
                   {current} AND (?5 IS NULL OR ?5 IN (character_id, helper_character_id)) AS wanted
            FROM tests WHERE {owner} AND (created_at, number) {past}
            UNION
            SELECT id, created_at, number, channel_id, parent_id, private, {current}
                   AND (?5 IS NULL OR ?5 IN (attacker_character_id, defender_character_id))
            FROM exchanges WHERE {owner} AND (created_at, number) {past}"""
        for owner in owners
    )
    rows = await read(
        f"{' UNION '.join(selects)} ORDER BY at {order}, number {order} LIMIT ?6",
        selection.channel_id,
        selection.game.game_id if selection.game else None,
        *edge,
        selection.character_id,
        most,
    )
    return [_Found(**row) for row in rows]


async def _load(tx: Transaction, rows: Sequence[_Found]) -> list[Entry]:
    """The results that the rows name, in the same order, less any that is gone by now."""
    ids = [row.id for row in rows]
    found: list[Entry] = [
        *await tests.select(tx, "id IN ?", ids),
        *await exchanges.select(tx, "id IN ?", ids),
    ]
    by_id = {entry.id: entry for entry in found}
    return [by_id[row.id] for row in rows if row.id in by_id]
