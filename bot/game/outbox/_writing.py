"""Owing edits, and writing all that an action owes as it ends."""

from collections.abc import Iterable

from bot.db.transaction import Row
from bot.game.outbox._finding import channel_cards
from bot.game.outbox._posting import Subject, post_card
from bot.game.outbox._rows import DM_CHANNEL, NOT_LOST, SELECTED, readable, to_row
from bot.game.owed import Kind, Owed
from bot.game.turn import Turn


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
                WHERE subject_id = json_extract(value, '$[0]') AND is_card AND {NOT_LOST}
                  AND (+user_id IS NULL OR json_extract(value, '$[1]')
                       OR +user_id = json_extract(value, '$[2]'))
                  AND kind = coalesce(json_extract(value, '$[3]'), kind))
            RETURNING {SELECTED}""",
        touches,
    )
    edited = note_edits(turn, rows)
    for subject_id in {touch.subject_id for touch in touches if touch.kind is None}:
        turn.known[channel_cards, subject_id] = [
            card for card in edited if card.subject_id == subject_id and not card.user_id
        ]
    for wanted in needed:
        others = (each for each in (*turn.edits, *turn.posts) if each is not wanted)
        cards = ((each.subject_id, each.kind) for each in others if not each.user_id)
        if (wanted.subject_id, wanted.kind) in cards:
            turn.posts.remove(wanted)
            continue
        for lost in await turn.db.write(
            f"""DELETE FROM messages WHERE subject_id = ? AND kind = ? AND NOT {NOT_LOST}
                RETURNING refusals""",
            wanted.subject_id,
            wanted.kind,
        ):
            wanted.refusals = lost["refusals"]


def note_edits(turn: Turn, rows: Iterable[Row]) -> list[Owed]:
    edited = [*readable(rows)]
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
            RETURNING {SELECTED}""",
        user_id,
        kind,
    )
    note_edits(turn, rows)


async def store(turn: Turn) -> None:
    """Write the action's edits, and its new messages, each in one statement."""
    await owe_edits(turn)
    rows = await turn.db.insert(
        "messages", *map(to_row, turn.posts), then=f"RETURNING id, nonce, {DM_CHANNEL}"
    )
    by_nonce = {row["nonce"]: row for row in rows}
    for owed in turn.posts:
        row = by_nonce[owed.nonce]
        owed.id, owed.dm_channel_id = row["id"], row["dm_channel_id"]
        if owed.is_card and not owed.user_id:
            turn.known.get((channel_cards, owed.subject_id), []).append(owed)
