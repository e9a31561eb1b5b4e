"""Putting messages and edits in the outbox, in the transaction that makes them true."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from bot.core.messages import (
    DM_CHANNEL,
    NOT_LOST,
    SELECTED,
    MessageKind,
    OutboxMessage,
    readable,
    to_row,
)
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


def announce(
    tx: Transaction,
    kind: MessageKind,
    place: Place,
    facts: object,
    *,
    pings: Iterable[int | None] = (),
) -> OutboxMessage:
    """Queue a message that is sent once, and never edited."""
    told = tuple(people(pings, but=[tx.by_id]))
    outgoing = OutboxMessage(
        place.guild_id, place.channel_id, kind, None, facts, told, False, new_nonce(), tx.now
    )
    outgoing.game_id = getattr(place, "game_id", None) or tx.acting_in
    tx.posts.append(outgoing)
    return outgoing


def post_card(
    tx: Transaction,
    kind: MessageKind,
    subject: Subject,
    *,
    pings: Iterable[int | None] = (),
    dm: int | None = None,
    state: object = None,
    silent: bool = False,
    facts: object = None,
    is_linked: bool = False,
) -> None:
    """Queue a message that follows its subject. Later cards of one subject reply to the first.

    A `silent` card makes no notification. One that `is_linked` has its subject's first card redrawn
    once it is posted, to link to it. This runs no statement: `store` writes every post.
    """
    card = announce(tx, kind, subject, facts, pings=pings)
    card.subject_id, card.is_card, card.user_id = subject.id, True, dm
    card.state, card.silent, card.is_linked = state, silent, is_linked


def reply(
    tx: Transaction,
    kind: MessageKind,
    subject: Subject,
    facts: object,
    *,
    pings: Iterable[int | None] = (),
) -> None:
    """Queue an announcement that replies to its subject's card."""
    announce(tx, kind, subject, facts, pings=pings).subject_id = subject.id


def reroute(
    tx: Transaction, outgoing: OutboxMessage, kind: MessageKind, *, dm: int | None, pings: list[int]
) -> None:
    """Queue by DM what a channel refused, or the other way round. A fallback has no fallback."""
    copy = announce(tx, kind, outgoing, outgoing.facts, pings=pings)
    copy.subject_id, copy.user_id, copy.is_fallback = outgoing.subject_id, dm, True


async def first_card(
    tx: Transaction, subject_id: int | None, kind: MessageKind | None = None
) -> OutboxMessage | None:
    """The card in the channel that a subject's other messages reply or link to.

    That is its latest card of `kind` if it has one, and otherwise the one that it began with.
    """
    cards = await tx.once(channel_cards, subject_id)
    if of_kind := [card for card in cards if card.kind is kind]:
        return max(of_kind, key=lambda card: card.id)
    return min(
        cards,
        key=lambda card: (card.kind is MessageKind.STALL, card.is_linked, card.id),
        default=None,
    )


async def channel_cards(tx: Transaction, subject_id: int | None) -> list[OutboxMessage]:
    rows = await tx.db.all(
        f"""SELECT {SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND {NOT_LOST}""",
        subject_id,
    )
    return [*readable(rows)]


async def last_card(
    tx: Transaction, subject_id: int, *, but: Sequence[MessageKind]
) -> OutboxMessage | None:
    """A subject's latest card for its channel, even if Discord refused it."""
    rows = await tx.db.all(
        f"""SELECT {SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND kind NOT IN ?
            ORDER BY id DESC LIMIT 1""",
        subject_id,
        but,
    )
    return next(readable(rows), None)


async def card_id(
    tx: Transaction, subject_id: int | None, kind: MessageKind | None = None
) -> int | None:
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
    tx: Transaction,
    kind: MessageKind,
    subject: Subject,
    *,
    dm: int | None = None,
    silent: bool = False,
) -> None:
    """Redraw a card that play needs, or post it afresh if it is lost.

    Discord may have deleted or refused it. Its replacement mentions nobody again.
    """
    tx.mark_stale(subject.id, dm=dm)
    post_card(tx, kind, subject, silent=silent)
    tx.needed.append(tx.posts[-1])


async def queue_edits(tx: Transaction) -> None:
    """Queue an edit of every card that the action has made stale, in one statement."""
    await tx.report_changes()
    all_stale, needed, tx.outdated, tx.needed = tx.outdated, tx.needed, [], []
    if not all_stale:
        return
    rows = await tx.db.write(
        f"""UPDATE messages SET version = version + 1, owed = 1 WHERE id IN (
                SELECT card.id FROM json_each(?) CROSS JOIN messages AS card
                WHERE subject_id = json_extract(value, '$[0]') AND is_card AND {NOT_LOST}
                  AND (+user_id IS NULL OR json_extract(value, '$[1]')
                       OR +user_id = json_extract(value, '$[2]'))
                  AND kind = coalesce(json_extract(value, '$[3]'), kind))
            RETURNING {SELECTED}""",
        all_stale,
    )
    edited = note_edits(tx, rows)
    for subject_id in {stale.subject_id for stale in all_stale if stale.kind is None}:
        its_own = [card for card in edited if card.subject_id == subject_id and not card.user_id]
        tx.cache(channel_cards, subject_id, its_own)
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


def note_edits(tx: Transaction, rows: Iterable[Row]) -> list[OutboxMessage]:
    edited = [*readable(rows)]
    tx.edits = list({outgoing.id: outgoing for outgoing in (*tx.edits, *edited)}.values())
    return edited


async def close_dms(tx: Transaction, user_id: int, kind: MessageKind) -> None:
    """Queue a last edit of a person's pads for open rounds, from rows that no longer name them.

    Each becomes an announcement of `kind`, whose facts are `{"number": the round's}`.
    """
    rows = await tx.db.write(
        f"""UPDATE messages
            SET (queue_id, channel_id) = (SELECT dm_channel_id, dm_channel_id
                                          FROM users WHERE id = ?1),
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
    await queue_edits(tx)
    rows = await tx.db.insert(
        "messages", *map(to_row, tx.posts), then=f"RETURNING id, nonce, {DM_CHANNEL}"
    )
    by_nonce = {row["nonce"]: row for row in rows}
    for outgoing in tx.posts:
        row = by_nonce[outgoing.nonce]
        outgoing.id, outgoing.dm_channel_id = row["id"], row["dm_channel_id"]
        cards = tx.cached(channel_cards, outgoing.subject_id)
        if cards is not None and outgoing.is_card and not outgoing.user_id:
            cards.append(outgoing)
