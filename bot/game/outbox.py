"""The messages owed to Discord, as rows written in the transaction that made them true."""

import json
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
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
    "game_id",
    "created_at",
    "message_id",
    "version",
    "refusals",
)
_DM_CHANNEL = "(SELECT dm_channel_id FROM users WHERE users.id = user_id) AS dm_channel_id"
_SELECTED = ", ".join(("id", *_COLUMNS, _DM_CHANNEL))
# Sends go before edits, because a send reopens an archived thread and an edit cannot. The newest
# card is edited first, since players are looking at it.
_NEXT_IN_LANE = """FROM messages
    WHERE owed AND lane = ? AND id NOT IN ?
    ORDER BY message_id IS NOT NULL, iif(message_id, -id, id) LIMIT 1"""
# A card that was refused before it was ever posted keeps its row, but is nowhere to be seen.
_NOT_LOST = "(owed OR message_id IS NOT NULL)"
# After this many refusals in a row, a card is tried only if its subject changes, or by /waiting.
_MOST_REFUSALS = 12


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


class Receipt(NamedTuple):
    """Discord has a row's message, though perhaps not its `current` drawing."""

    owed: Owed
    message_id: int
    current: bool = True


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
    owed.game_id = getattr(place, "game_id", None) or turn.acting_in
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

    Discord may have deleted or refused it. Its replacement mentions nobody again.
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
                WHERE subject_id = json_extract(value, '$[0]') AND is_card AND {_NOT_LOST}
                  AND (+user_id IS NULL OR json_extract(value, '$[1]')
                       OR +user_id = json_extract(value, '$[2]'))
                  AND kind = coalesce(json_extract(value, '$[3]'), kind))
            RETURNING {_SELECTED}""",
        touches,
    )
    edited = _note_edits(turn, rows)
    for subject_id in {touch.subject_id for touch in touches if touch.kind is None}:
        turn.known[_channel_cards, subject_id] = [
            card for card in edited if card.subject_id == subject_id and not card.user_id
        ]
    for wanted in needed:
        others = (each for each in (*turn.edits, *turn.posts) if each is not wanted)
        cards = ((each.subject_id, each.kind) for each in others if not each.user_id)
        if (wanted.subject_id, wanted.kind) in cards:
            turn.posts.remove(wanted)
            continue
        for lost in await turn.db.write(
            f"""DELETE FROM messages WHERE subject_id = ? AND kind = ? AND NOT {_NOT_LOST}
                RETURNING refusals""",
            wanted.subject_id,
            wanted.kind,
        ):
            wanted.refusals = lost["refusals"]


def _note_edits(turn: Turn, rows: Iterable[Row]) -> list[Owed]:
    edited = [*_readable(rows)]
    turn.edits = list({owed.id: owed for owed in (*turn.edits, *edited)}.values())
    return edited


async def close_dms(turn: Turn, user_id: int, kind: Kind) -> None:
    """Owe a last edit of a person's pads for open prompts, from rows that no longer name them.

    Each becomes an announcement of `kind`, whose facts are `{"number": the prompt's}`.
    """
    rows = await turn.db.write(
        f"""UPDATE messages
            SET (lane, channel_id) = (SELECT dm_channel_id, dm_channel_id FROM users WHERE id = ?1),
                facts = (SELECT json_object('number', number) FROM prompts WHERE id = subject_id),
                kind = ?2, subject_id = NULL, user_id = NULL, pings = '[]', is_card = 0,
                caused_by = NULL, version = version + 1, owed = 1
            WHERE user_id = ?1 AND is_card AND message_id
              AND (SELECT dm_channel_id FROM users WHERE id = ?1)
              AND (SELECT status FROM prompts WHERE id = subject_id) = 'open'
            RETURNING {_SELECTED}""",
        user_id,
        kind,
    )
    _note_edits(turn, rows)


async def store(turn: Turn) -> None:
    """Write the action's edits, and its new messages, each in one statement."""
    await owe_edits(turn)
    rows = await turn.db.insert(
        "messages", *map(_to_row, turn.posts), then=f"RETURNING id, nonce, {_DM_CHANNEL}"
    )
    by_nonce = {row["nonce"]: row for row in rows}
    for owed in turn.posts:
        row = by_nonce[owed.nonce]
        owed.id, owed.dm_channel_id = row["id"], row["dm_channel_id"]
        if owed.is_card and not owed.user_id:
            turn.known.get((_channel_cards, owed.subject_id), []).append(owed)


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
    cards = await turn.once(_channel_cards, subject_id)
    if of_kind := [card for card in cards if card.kind is kind]:
        return max(of_kind, key=lambda card: card.id)
    return min(
        cards, key=lambda card: (card.kind is Kind.STALL, card.is_linked, card.id), default=None
    )


async def _channel_cards(turn: Turn, subject_id: int | None) -> list[Owed]:
    rows = await turn.db.all(
        f"""SELECT {_SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND {_NOT_LOST}""",
        subject_id,
    )
    return [*_readable(rows)]


async def last_card(turn: Turn, subject_id: int, *, but: Sequence[Kind]) -> Owed | None:
    """A subject's latest card for its channel, even if Discord refused it."""
    rows = await turn.db.all(
        f"""SELECT {_SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND kind NOT IN ?
            ORDER BY id DESC LIMIT 1""",
        subject_id,
        but,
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


async def record(turn: Turn, receipts: Sequence[Receipt]) -> None:
    """Record what the courier has sent and edited."""
    if sends := [each for each in receipts if not each.owed.message_id]:
        await _note_sends(turn, sends)
    await _mark_paid(turn, receipts)


async def paid(turn: Turn, owed: Owed, message_id: int, *, current: bool = True) -> None:
    """Record a message that went as an answer, and so is not its lane's latest."""
    await _mark_paid(turn, [Receipt(owed, message_id, current)])


async def _mark_paid(turn: Turn, receipts: Sequence[Receipt]) -> None:
    """An announcement's row goes. A card is owed again if it has changed meanwhile."""
    if told := [each.owed.id for each in receipts if not each.owed.is_card]:
        await turn.db.write("DELETE FROM messages WHERE id IN ?", told)
    if cards := [each for each in receipts if each.owed.is_card]:
        await turn.db.write(
            """UPDATE messages SET message_id = json_extract(value, '$[1]'), refusals = 0,
                                   owed = version IS NOT json_extract(value, '$[2]')
               FROM json_each(?) WHERE messages.id = json_extract(value, '$[0]')""",
            [(owed.id, sent, owed.version if current else None) for owed, sent, current in cards],
        )
    for owed, _, _ in cards:
        if owed.is_linked and not owed.message_id:
            first = await first_card(turn, owed.subject_id)
            if first and not first.is_linked:
                turn.touched(owed.subject_id, kind=first.kind)


async def drop(turn: Turn, owed: Owed) -> None:
    await turn.db.write("DELETE FROM messages WHERE id = ?", owed.id)


async def shelve(turn: Turn, owed: Owed, *, for_now: bool = False) -> None:
    """Stop trying, for good or until `try_again`. A posted card is tried at its next change."""
    if for_now or (owed.message_id and owed.is_card):
        refusals = owed.refusals + 1 if for_now else 0
        await turn.db.update("messages", owed.id, owed=False, refusals=refusals)
    else:
        await drop(turn, owed)


async def refusing_lanes(turn: Turn) -> dict[int, int]:
    """The lanes that have cards to try again, each with the fewest refusals of any."""
    rows = await turn.db.all(
        """SELECT lane, min(refusals) AS fewest FROM messages
           WHERE refusals AND refusals < ? AND NOT owed GROUP BY lane""",
        _MOST_REFUSALS,
    )
    return {row["lane"]: row["fewest"] for row in rows}


async def try_again(turn: Turn, lane: int, *, subject_id: int | None = None) -> None:
    """Owe the cards that a lane refused, or one subject's however often they were refused."""
    rows = await turn.db.write(
        f"""UPDATE messages SET version = version + 1, owed = 1
            WHERE refusals AND lane = ?1 AND NOT owed AND iif(?2, +subject_id = ?2, refusals < ?3)
            RETURNING {_SELECTED}""",
        lane,
        subject_id,
        _MOST_REFUSALS,
    )
    _note_edits(turn, (row for row in rows if row["message_id"]))
    for lost in _readable(row for row in rows if not row["message_id"]):
        await post_again(turn, lost)


async def post_again(turn: Turn, owed: Owed) -> None:
    """Replace a card that was deleted or refused. A new row keeps the lane's sends in order."""
    await drop(turn, owed)
    again = replace(owed, message_id=None, interaction_id=None, caused_by=None, pings=())
    again.nonce, again.created_at = _nonce(), turn.now
    again.refusals = 0 if owed.message_id else owed.refusals
    turn.posts.append(again)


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
    await _note_sends(turn, [Receipt(owed, message_id)])


async def _note_sends(turn: Turn, sends: Sequence[Receipt]) -> None:
    await turn.db.write(
        """INSERT INTO lanes SELECT lane, guild_id, json_extract(value, '$[1]')
           FROM json_each(?) CROSS JOIN messages WHERE messages.id = json_extract(value, '$[0]')
           ON CONFLICT DO UPDATE
           SET last_message_id = max(last_message_id, excluded.last_message_id)""",
        [(each.owed.id, each.message_id) for each in sends],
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
