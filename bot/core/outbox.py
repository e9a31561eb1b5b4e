"""Putting messages and edits in the outbox, in the transaction that makes them true."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from bot.core.messages import DM_CHANNEL, NOT_LOST, SELECTED, Kind, Owed, readable, to_row
from bot.core.transaction import FORGOTTEN, Transaction
from bot.db.sql import Row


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


def new_nonce() -> str:
    return secrets.token_hex(12)


def people(ids: Iterable[int | None], *, but: Collection[int | None] = ()) -> list[int]:
    """Those who can be mentioned, once each and in order: not the bot, nor anyone forgotten."""
    return [
        each for each in dict.fromkeys(ids) if each is not None and each not in (FORGOTTEN, *but)
    ]


def _post(
    tx: Transaction, kind: Kind, place: Place, facts: object, pings: Iterable[int | None]
) -> Owed:
    told = tuple(people(pings, but=[tx.by_id]))
    owed = Owed(
        place.guild_id, place.channel_id, kind, None, facts, told, False, new_nonce(), tx.now
    )
    owed.game_id = getattr(place, "game_id", None) or tx.acting_in
    tx.posts.append(owed)
    return owed


def post_card(
    tx: Transaction,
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
    owed = _post(tx, kind, subject, facts, pings)
    owed.subject_id, owed.is_card, owed.user_id, owed.state = subject.id, True, dm, state
    owed.silent, owed.is_linked = silent, is_linked


def reply(
    tx: Transaction,
    kind: Kind,
    subject: Subject,
    facts: object,
    *,
    pings: Iterable[int | None] = (),
) -> None:
    """Owe an announcement that replies to its subject's card."""
    _post(tx, kind, subject, facts, pings).subject_id = subject.id


def announce(
    tx: Transaction, kind: Kind, place: Place, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    _post(tx, kind, place, facts, pings)


def reroute(
    tx: Transaction, owed: Owed, kind: Kind, *, dm: int | None, pings: Iterable[int]
) -> None:
    """Owe by DM what a channel refused, or the other way round. A fallback has no fallback."""
    copy = _post(tx, kind, owed, owed.facts, pings)
    copy.subject_id, copy.user_id, copy.is_fallback = owed.subject_id, dm, True


async def first_card(
    tx: Transaction, subject_id: int | None, kind: Kind | None = None
) -> Owed | None:
    """The card in the channel that a subject's other messages reply or link to.

    That is its latest card of `kind` if it has one, and otherwise the one that it began with.
    """
    cards = await tx.once(channel_cards, subject_id)
    if of_kind := [card for card in cards if card.kind is kind]:
        return max(of_kind, key=lambda card: card.id)
    return min(
        cards, key=lambda card: (card.kind is Kind.STALL, card.is_linked, card.id), default=None
    )


async def channel_cards(tx: Transaction, subject_id: int | None) -> list[Owed]:
    rows = await tx.db.all(
        f"""SELECT {SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND {NOT_LOST}""",
        subject_id,
    )
    return [*readable(rows)]


async def last_card(tx: Transaction, subject_id: int, *, but: Sequence[Kind]) -> Owed | None:
    """A subject's latest card for its channel, even if Discord refused it."""
    rows = await tx.db.all(
        f"""SELECT {SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND kind NOT IN ?
            ORDER BY id DESC LIMIT 1""",
        subject_id,
        but,
    )
    return next(readable(rows), None)


async def card_id(tx: Transaction, subject_id: int | None, kind: Kind | None = None) -> int | None:
    """The Discord message that `first_card` is, once it has been posted."""
    card = await first_card(tx, subject_id, kind)
    return card.message_id if card else None


async def dm_cards(tx: Transaction, subject_id: int) -> set[int]:
    """Who has, or is about to have, a card of this subject in their DMs."""
    rows = await tx.db.all(
        "SELECT user_id FROM messages WHERE subject_id = ? AND is_card AND +user_id", subject_id
    )
    return {row["user_id"] for row in rows}


async def redraw(
    tx: Transaction, kind: Kind, subject: Subject, *, dm: int | None = None, silent: bool = False
) -> None:
    """Touch a card that play needs, so that it is posted afresh if it is lost.

    Discord may have deleted or refused it. Its replacement mentions nobody again.
    """
    tx.touched(subject.id, dm=dm)
    post_card(tx, kind, subject, silent=silent)
    tx.needed.append(tx.posts[-1])


async def owe_edits(tx: Transaction) -> None:
    """Mark every card that the action has touched as owed, in one statement."""
    touches, needed, tx.outdated, tx.needed = tx.outdated, tx.needed, [], []
    if not touches:
        return
    rows = await tx.db.write(
        f"""UPDATE messages SET version = version + 1, owed = 1 WHERE id IN (
                SELECT card.id FROM json_each(?) CROSS JOIN messages AS card
                WHERE subject_id = json_extract(value, '$[0]') AND is_card AND {NOT_LOST}
                  AND (+user_id IS NULL OR json_extract(value, '$[1]')
                       OR +user_id = json_extract(value, '$[2]'))
                  AND kind = coalesce(json_extract(value, '$[3]'), kind))
            RETURNING {SELECTED}""",
        touches,
    )
    edited = note_edits(tx, rows)
    for subject_id in {touch.subject_id for touch in touches if touch.kind is None}:
        tx.known[channel_cards, subject_id] = [
            card for card in edited if card.subject_id == subject_id and not card.user_id
        ]
    for wanted in needed:
        others = (each for each in (*tx.edits, *tx.posts) if each is not wanted)
        cards = ((each.subject_id, each.kind) for each in others if not each.user_id)
        if (wanted.subject_id, wanted.kind) in cards:
            tx.posts.remove(wanted)
            continue
        for lost in await tx.db.write(
            f"""DELETE FROM messages WHERE subject_id = ? AND kind = ? AND NOT {NOT_LOST}
                RETURNING refusals""",
            wanted.subject_id,
            wanted.kind,
        ):
            wanted.refusals = lost["refusals"]


def note_edits(tx: Transaction, rows: Iterable[Row]) -> list[Owed]:
    edited = [*readable(rows)]
    tx.edits = list({owed.id: owed for owed in (*tx.edits, *edited)}.values())
    return edited


async def close_dms(tx: Transaction, user_id: int, kind: Kind) -> None:
    """Owe a last edit of a person's pads for open rounds, from rows that no longer name them.

    Each becomes an announcement of `kind`, whose facts are `{"number": the round's}`.
    """
    rows = await tx.db.write(
        f"""UPDATE messages
            SET (lane, channel_id) = (SELECT dm_channel_id, dm_channel_id FROM users WHERE id = ?1),
                facts = (SELECT json_object('number', number) FROM rounds WHERE id = subject_id),
                kind = ?2, subject_id = NULL, user_id = NULL, pings = '[]', is_card = 0,
                caused_by = NULL, version = version + 1, owed = 1
            WHERE user_id = ?1 AND is_card AND message_id
              AND (SELECT dm_channel_id FROM users WHERE id = ?1)
              AND (SELECT status FROM rounds WHERE id = subject_id) = 'open'
            RETURNING {SELECTED}""",
        user_id,
        kind,
    )
    note_edits(tx, rows)


async def store(tx: Transaction) -> None:
    """Write the action's edits, and its new messages, each in one statement."""
    await owe_edits(tx)
    rows = await tx.db.insert(
        "messages", *map(to_row, tx.posts), then=f"RETURNING id, nonce, {DM_CHANNEL}"
    )
    by_nonce = {row["nonce"]: row for row in rows}
    for owed in tx.posts:
        row = by_nonce[owed.nonce]
        owed.id, owed.dm_channel_id = row["id"], row["dm_channel_id"]
        if owed.is_card and not owed.user_id:
            tx.known.get((channel_cards, owed.subject_id), []).append(owed)
