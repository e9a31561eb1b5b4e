"""The messages owed to Discord, as rows written in the transaction that made them true."""

import json
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from bot.db.transaction import Row
from bot.game.owed import Kind, Owed
from bot.game.turn import FORGOTTEN, Turn

# The columns of `messages` that are fields of `Owed`. SQLite gives the id.
_COLUMNS = (
    "guild_id",
    "channel_id",
    "user_id",
    "kind",
    "subject_id",
    "facts",
    "pings",
    "is_card",
    "is_fallback",
    "silent",
    "is_linked",
    "nonce",
    "interaction_id",
    "caused_by",
    "created_at",
    "message_id",
    "version",
)
_SELECTED = ", ".join(("id", *_COLUMNS))
# Sends go before edits, because a send reopens an archived thread and an edit cannot.
_NEXT_IN_LANE = """FROM messages
    WHERE owed AND lane = ? AND id NOT IN ?
    ORDER BY message_id IS NOT NULL, id LIMIT 1"""


class Place(Protocol):
    @property
    def guild_id(self) -> int: ...
    @property
    def channel_id(self) -> int: ...


class Subject(Place, Protocol):
    @property
    def id(self) -> int: ...


class About(NamedTuple):
    """A subject that has no place of its own, and where its card goes."""

    id: int
    guild_id: int
    channel_id: int


def _nonce() -> str:
    return secrets.token_hex(12)


def people(ids: Iterable[int | None], *, but: Collection[int | None] = ()) -> list[int]:
    """Those who can be mentioned, once each and in order: not the bot, nor anyone forgotten."""
    return [
        each for each in dict.fromkeys(ids) if each is not None and each not in (FORGOTTEN, *but)
    ]


def _post(turn: Turn, kind: Kind, place: Place, facts: object, pings: Iterable[int | None]) -> Owed:
    told = tuple(people(pings, but=[turn.by_id]))
    owed = Owed(
        place.guild_id, place.channel_id, kind, None, facts, told, False, _nonce(), turn.now
    )
    turn.posts.append(owed)
    return owed


def post_card(
    turn: Turn,
    kind: Kind,
    subject: Subject,
    *,
    pings: Iterable[int | None] = (),
    dm: int | None = None,
    state: object = None,
    silent: bool = False,
    facts: object = None,
    is_linked: bool = False,
) -> None:
    """Owe a message that follows its subject. Later cards of one subject reply to the first.

    A `silent` card makes no notification. One that `is_linked` has its subject's first card redrawn
    once it is posted, to link to it. This runs no statement: `store` writes every post.
    """
    owed = _post(turn, kind, subject, facts, pings)
    owed.subject_id, owed.is_card, owed.user_id, owed.state = subject.id, True, dm, state
    owed.silent, owed.is_linked = silent, is_linked


def reply(
    turn: Turn, kind: Kind, subject: Subject, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    """Owe an announcement that replies to its subject's card."""
    _post(turn, kind, subject, facts, pings).subject_id = subject.id


def announce(
    turn: Turn, kind: Kind, place: Place, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    _post(turn, kind, place, facts, pings)


async def refresh(
    turn: Turn, subject_id: int, *others: int, dms: bool = True, dm: int | None = None
) -> None:
    """As `Turn.touched`, but the cards are in `turn.edits` at once."""
    turn.touched(subject_id, *others, dms=dms, dm=dm)
    await owe_edits(turn)


def refresh_later(turn: Turn, subject_id: int) -> None:
    turn.touched(subject_id, dms=True)


async def refresh_kind(turn: Turn, subject_id: int, kind: Kind) -> None:
    turn.touched(subject_id, kind=kind)


async def redraw(
    turn: Turn, kind: Kind, subject: Subject, *, dm: int | None = None, silent: bool = False
) -> None:
    """Touch a card that play needs, so that it is posted afresh if it is lost.

    A card that Discord deleted or refused has no row. Its replacement mentions nobody again.
    """
    turn.touched(subject.id, dm=dm)
    post_card(turn, kind, subject, silent=silent)
    turn.needed.append(turn.posts[-1])


async def owe_edits(turn: Turn) -> None:
    """Mark every card that the action has touched as owed, in one statement."""
    touches, needed, turn.outdated, turn.needed = turn.outdated, turn.needed, [], []
    if not touches:
        return
    rows = await turn.db.write(
        f"""UPDATE messages SET version = version + 1, owed = 1 WHERE id IN (
                SELECT card.id FROM json_each(?) CROSS JOIN messages AS card
                WHERE subject_id = json_extract(value, '$[0]') AND is_card
                  AND (+user_id IS NULL OR json_extract(value, '$[1]')
                       OR +user_id = json_extract(value, '$[2]'))
                  AND kind = coalesce(json_extract(value, '$[3]'), kind))
            RETURNING {_SELECTED}""",
        touches,
    )
    turn.edits = list({owed.id: owed for owed in (*turn.edits, *_readable(rows))}.values())
    for wanted in needed:
        others = (each for each in (*turn.edits, *turn.posts) if each is not wanted)
        cards = ((each.subject_id, each.kind) for each in others if not each.user_id)
        if (wanted.subject_id, wanted.kind) in cards:
            turn.posts.remove(wanted)


async def store(turn: Turn) -> None:
    """Write the action's edits, and its new messages, each in one statement."""
    await owe_edits(turn)
    rows = await turn.db.insert("messages", *map(_to_row, turn.posts), then="RETURNING id, nonce")
    ids = {row["nonce"]: row["id"] for row in rows}
    for owed in turn.posts:
        owed.id = ids[owed.nonce]


async def backlog(turn: Turn) -> list[tuple[int, int]]:
    """The id and lane of everything owed."""
    rows = await turn.db.all("SELECT id, lane FROM messages WHERE owed")
    return [(row["id"], row["lane"]) for row in rows]


async def next_in(turn: Turn, lane: int, *, skipping: Iterable[int]) -> Owed | None:
    """The row that a lane should deliver next. Raises if that row cannot be read."""
    row = await turn.db.one(f"SELECT {_SELECTED} {_NEXT_IN_LANE}", lane, [*skipping])
    return _from_row(row) if row else None


async def next_id_in(turn: Turn, lane: int, *, skipping: Iterable[int]) -> int:
    """The id of the row that `next_in` chose, however damaged the rest of it is."""
    return await turn.db.count(f"SELECT id {_NEXT_IN_LANE}", lane, [*skipping])


async def first_card(turn: Turn, subject_id: int | None, kind: Kind | None = None) -> Owed | None:
    """The card in the channel that a subject's other messages reply or link to.

    That is its latest card of `kind` if it has one, and otherwise the one that it began with.
    """
    rows = await turn.db.all(
        f"""SELECT {_SELECTED} FROM messages WHERE subject_id = ?1 AND is_card AND user_id IS NULL
            ORDER BY iif(kind = ?2, id, 0) DESC, kind = '{Kind.STALL}', is_linked, id LIMIT 1""",
        subject_id,
        kind,
    )
    return next(_readable(rows), None)


async def card_id(turn: Turn, subject_id: int | None, kind: Kind | None = None) -> int | None:
    """The Discord message that `first_card` is, once it has been posted."""
    card = await first_card(turn, subject_id, kind)
    return card.message_id if card else None


async def dm_cards(turn: Turn, subject_id: int) -> set[int]:
    """Who has, or is about to have, a card of this subject in their DMs."""
    rows = await turn.db.all(
        "SELECT user_id FROM messages WHERE subject_id = ? AND is_card AND +user_id", subject_id
    )
    return {row["user_id"] for row in rows}


async def paid(turn: Turn, owed: Owed, message_id: int, *, current: bool = True) -> None:
    """Record that Discord has a message. A card is owed again if it has changed meanwhile."""
    if not owed.is_card:
        await drop(turn, owed)
        return
    await turn.db.write(
        "UPDATE messages SET message_id = ?, owed = version IS NOT ? WHERE id = ?",
        message_id,
        owed.version if current else None,
        owed.id,
    )
    if owed.is_linked and not owed.message_id:
        first = await first_card(turn, owed.subject_id)
        if first and not first.is_linked:
            turn.touched(owed.subject_id, kind=first.kind)


async def drop(turn: Turn, owed: Owed) -> None:
    await turn.db.write("DELETE FROM messages WHERE id = ?", owed.id)


async def shelve(turn: Turn, owed: Owed) -> None:
    """Stop trying. A card that was posted gets another try when its subject next changes."""
    if owed.message_id and owed.is_card:
        await turn.db.update("messages", owed.id, owed=False)
    else:
        await drop(turn, owed)


async def post_again(turn: Turn, owed: Owed) -> None:
    """Replace a card that someone deleted from its channel."""
    await drop(turn, owed)
    again = replace(owed, message_id=None, interaction_id=None, caused_by=None, pings=())
    turn.posts.append(replace(again, nonce=_nonce(), created_at=turn.now))


def reroute(turn: Turn, owed: Owed, kind: Kind, *, dm: int | None, pings: Iterable[int]) -> None:
    """Owe by DM what a channel refused, or the other way round. A fallback has no fallback."""
    copy = _post(turn, kind, owed, owed.facts, pings)
    copy.subject_id, copy.user_id, copy.is_fallback = owed.subject_id, dm, True


async def last_sent(turn: Turn, lane: int) -> int:
    return await turn.db.count(
        "SELECT coalesce((SELECT last_message_id FROM lanes WHERE id = ?), 0)", lane
    )


async def note_sent(turn: Turn, owed: Owed, message_id: int) -> None:
    """Record a lane's latest message, unless its reader was forgotten while it was on its way."""
    await turn.db.write(
        """INSERT INTO lanes SELECT lane, guild_id, ?1 FROM messages WHERE id = ?2
           ON CONFLICT DO UPDATE SET last_message_id = max(last_message_id, ?1)""",
        message_id,
        owed.id,
    )


def _to_row(owed: Owed) -> Row:
    encoded = {"facts": json.dumps(owed.facts), "pings": json.dumps(owed.pings), "lane": owed.lane}
    return {column: getattr(owed, column) for column in _COLUMNS} | encoded


def _from_row(row: Row) -> Owed:
    decoded = {
        "kind": Kind(row["kind"]),
        "facts": json.loads(row["facts"]),
        "pings": tuple(json.loads(row["pings"])),
        "silent": bool(row["silent"]),
    }
    return Owed(**row | decoded)


def _readable(rows: Iterable[Row]) -> Iterator[Owed]:
    """The rows that can be read, so that a damaged one stops no game. The courier reports it."""
    for row in rows:
        with suppress(ValueError, TypeError):
            yield _from_row(row)
