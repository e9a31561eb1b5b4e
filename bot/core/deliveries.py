"""The sender's queries: which message goes next, what became of it, and how to DM a person."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.core.messages import SELECTED, OutboxMessage, from_row, readable
from bot.core.outbox import first_card, new_nonce, note_edits
from bot.core.transaction import Transaction

# Sends go before edits, because a send reopens an archived thread and an edit cannot. The newest
# card is edited first, since players are looking at it.
_NEXT_IN_QUEUE = """FROM messages
    WHERE owed AND queue_id = ? AND id NOT IN ?
    ORDER BY message_id IS NOT NULL, iif(message_id, -id, id) LIMIT 1"""
# After this many refusals in a row, a card is tried only if its subject changes, or by /waiting.
_MAX_REFUSALS = 12


class Receipt(NamedTuple):
    """Says that a message has arrived. Unless it is `current`, it may show an older state."""

    outgoing: OutboxMessage
    message_id: int
    current: bool = True


async def backlog(tx: Transaction) -> list[tuple[int, int]]:
    """The id and the queue of every message that is waiting to be sent or edited."""
    rows = await tx.db.all("SELECT id, queue_id FROM messages WHERE owed")
    return [(row["id"], row["queue_id"]) for row in rows]


async def next_in(tx: Transaction, queue_id: int, skipping: Iterable[int]) -> OutboxMessage | None:
    """The row that a queue should deliver next. Raises if that row cannot be read."""
    row = await tx.db.one(f"SELECT {SELECTED} {_NEXT_IN_QUEUE}", queue_id, [*skipping])
    return from_row(row) if row else None


async def next_id_in(tx: Transaction, queue_id: int, skipping: Iterable[int]) -> int:
    """The id of the row that `next_in` chose, however damaged the rest of it is."""
    return await tx.db.count(f"SELECT id {_NEXT_IN_QUEUE}", queue_id, [*skipping])


async def record(tx: Transaction, receipts: Sequence[Receipt]) -> None:
    """Record what the sender has sent and edited."""
    if sends := [each for each in receipts if not each.outgoing.message_id]:
        await record_sends(tx, sends)
    await mark_delivered(tx, receipts)


async def record_sends(tx: Transaction, sends: Sequence[Receipt]) -> None:
    """Record each queue's latest message, unless its row was deleted while it was being sent."""
    await tx.db.write(
        """INSERT INTO queues SELECT queue_id, guild_id, json_extract(value, '$[1]')
           FROM json_each(?) CROSS JOIN messages WHERE messages.id = json_extract(value, '$[0]')
           ON CONFLICT DO UPDATE
           SET last_message_id = max(last_message_id, excluded.last_message_id)""",
        [(each.outgoing.id, each.message_id) for each in sends],
    )


async def mark_delivered(tx: Transaction, receipts: Sequence[Receipt]) -> None:
    """Delete an announcement's row. Keep a card's, to be edited if it has changed meanwhile."""
    if told := [each.outgoing.id for each in receipts if not each.outgoing.is_card]:
        await tx.db.write("DELETE FROM messages WHERE id IN ?", told)
    if cards := [each for each in receipts if each.outgoing.is_card]:
        await tx.db.write(
            """UPDATE messages SET message_id = json_extract(value, '$[1]'), refusals = 0,
                                   owed = version IS NOT json_extract(value, '$[2]')
               FROM json_each(?) WHERE messages.id = json_extract(value, '$[0]')""",
            [(card.id, sent, card.version if current else None) for card, sent, current in cards],
        )
    for outgoing, _, _ in cards:
        if outgoing.is_linked and not outgoing.message_id:
            first = await first_card(tx, outgoing.subject_id)
            if first and not first.is_linked:
                tx.mark_stale(outgoing.subject_id, kind=first.kind)


async def drop(tx: Transaction, outgoing: OutboxMessage) -> None:
    await tx.db.write("DELETE FROM messages WHERE id = ?", outgoing.id)


async def stop_trying(tx: Transaction, outgoing: OutboxMessage, *, for_now: bool) -> None:
    """Stop trying, for good or until `try_again`. A posted card is tried at its next change."""
    if for_now or (outgoing.message_id and outgoing.is_card):
        refusals = outgoing.refusals + 1 if for_now else 0
        await tx.db.update("messages", outgoing.id, owed=False, refusals=refusals)
    else:
        await drop(tx, outgoing)


async def refusing_queues(tx: Transaction) -> list[tuple[int, int, int]]:
    """Each queue that has cards to try again, its server, and the fewest refusals of any card."""
    rows = await tx.db.all(
        """SELECT queue_id, guild_id, min(refusals) AS fewest FROM messages
           WHERE refusals AND refusals < ? AND NOT owed GROUP BY queue_id""",
        _MAX_REFUSALS,
    )
    return [(row["queue_id"], row["guild_id"], row["fewest"]) for row in rows]


async def try_again(tx: Transaction, queue_id: int, *, subject_id: int | None = None) -> None:
    """Queue the cards that a queue refused, or one subject's however often they were refused."""
    rows = await tx.db.write(
        f"""UPDATE messages SET version = version + 1, owed = 1
            WHERE refusals AND queue_id = ?1 AND NOT owed
              AND iif(?2, +subject_id = ?2, refusals < ?3)
            RETURNING {SELECTED}""",
        queue_id,
        subject_id,
        _MAX_REFUSALS,
    )
    note_edits(tx, (row for row in rows if row["message_id"]))
    for lost in readable(row for row in rows if not row["message_id"]):
        await post_again(tx, lost)


async def post_again(tx: Transaction, outgoing: OutboxMessage) -> None:
    """Replace a card that was deleted or refused. A new row keeps the queue's sends in order."""
    await drop(tx, outgoing)
    again = replace(outgoing, message_id=None, interaction_id=None, caused_by=None, pings=())
    again.nonce, again.created_at = new_nonce(), tx.now
    again.refusals = 0 if outgoing.message_id else outgoing.refusals
    tx.posts.append(again)


async def last_sent(tx: Transaction, queue_id: int) -> int:
    sql = "SELECT coalesce((SELECT last_message_id FROM queues WHERE id = ?), 0)"
    return await tx.db.count(sql, queue_id)


async def set_dms(tx: Transaction, user_id: int, *, wanted: bool) -> None:
    await _set_for_user(tx, user_id, "wants_dms", wanted)


async def refusing_dms(tx: Transaction, user_ids: Iterable[int]) -> set[int]:
    rows = await tx.db.all("SELECT id FROM users WHERE id IN ? AND NOT wants_dms", [*user_ids])
    return {row["id"] for row in rows}


async def dm_channel(tx: Transaction, user_id: int) -> int | None:
    row = await tx.db.one("SELECT dm_channel_id FROM users WHERE id = ?", user_id)
    return row["dm_channel_id"] if row else None


async def keep_dm_channel(tx: Transaction, user_id: int, channel_id: int | None) -> None:
    """discord.py remembers only 128 DM channels, and opening one costs a request."""
    await _set_for_user(tx, user_id, "dm_channel_id", channel_id)


async def _set_for_user(tx: Transaction, user_id: int, column: str, value: int | None) -> None:
    anew = f"ON CONFLICT DO UPDATE SET {column} = excluded.{column}"
    await tx.db.insert("users", {"id": user_id, column: value}, then=anew)
