"""What waits on a person, and what they are waiting for."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.core import deliveries, outbox
from bot.core.durations import DAY
from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, permissions
from bot.games.games import Visibility
from bot.rounds import rounds
from bot.rounds.model import KINDS, Round, call_kinds
from bot.wid import assists
from bot.wid.assists import Assist

_HERE = "+guild_id = coalesce(?2, guild_id)"
_ROUNDS_KEPT = 30 * DAY
_MAX_FINISHED = 5


class Reader(NamedTuple):
    """Someone who asks in a server, and what they may be shown of it."""

    actor: Actor
    visibility: Visibility


@dataclass(frozen=True)
class Wait:
    round_: Round
    on_you: bool
    card_id: int | None


@dataclass(frozen=True)
class FinishedRound:
    """A call that is over, and that nobody has carried on."""

    call: Round
    summary: OutboxMessage


async def waits(
    tx: Transaction, user_id: int, reader: Reader | None, *, skip: int, most: int
) -> list[Wait]:
    """In the reader's server or, from a DM, in all. What waits on the person comes first."""
    theirs = f"""id IN (SELECT round_id FROM participants WHERE player_id = ?1
                          AND state IN ('awaited', 'answered', 'passed', 'assisted')
                        UNION ALL SELECT id FROM rounds WHERE caller_id = ?1 AND status = 'open')
                 AND +status = 'open' AND {_HERE}"""
    found = await rounds.select(tx, theirs, user_id, reader.actor.guild_id if reader else None)
    to_rate = await _to_rate(tx, reader) if reader else []

    def on_you(round_: Round) -> bool:
        return round_ in to_rate or any(each.player_id == user_id for each in round_.awaited)

    if reader:  # a GM from another channel may have been asked for a rating
        found = [each for each in found if not _is_out_of_sight(each, reader)]
    found += [each for each in to_rate if each not in found]
    found.sort(key=lambda each: (not on_you(each), each.guild_id, each.number))
    return [
        Wait(each, on_you(each), await outbox.card_id(tx, each.id))
        for each in found[skip : skip + most]
    ]


async def _to_rate(tx: Transaction, reader: Reader) -> list[Round]:
    """Other people's sealed throws, where the reader is a GM and can see them."""
    actor, visibility = reader
    kinds = [name for name, rules in KINDS.items() if rules.waits_for_gm]
    where = """game_id IN (SELECT id FROM games WHERE guild_id = ?) AND status = 'open'
               AND +kind IN ? AND +caller_id <> ?"""
    return [
        each
        for each in await rounds.select(tx, where, actor.guild_id, kinds, actor.id)
        if visibility.reaches(each) and permissions.is_gm_of(await contexts.of(tx, actor), each)
    ]


def _is_out_of_sight(round_: Round, reader: Reader) -> bool:
    is_anothers = round_.rules.waits_for_gm and round_.caller_id != reader.actor.id
    return is_anothers and round_.parent_id not in reader.visibility.parent_ids


async def open_assists(
    tx: Transaction, user_id: int, guild_id: int | None, *, most: int
) -> dict[Assist, int | None]:
    """The offers of help to and from a person, each with its card."""
    where = f"(player_id = ?1 OR helper_id = ?1) AND +status = 'open' AND {_HERE} LIMIT ?3"
    found = await assists.select(tx, where, user_id, guild_id, most)
    return {each: await outbox.card_id(tx, each.id) for each in found}


async def last_rounds(tx: Transaction, user_id: int, guild_id: int | None) -> list[FinishedRound]:
    """A caller's latest round in each place, unless it is open or has gone on. The newest first."""
    rows = await tx.db.all(
        # SQLite takes a group's other columns from the row that has its `max`.
        f"""SELECT id, max(number) FROM rounds AS latest
            WHERE caller_id = ?1 AND {_HERE} AND opened_at > ?3
              AND +kind IN ?5 AND +status <> 'cancelled'
            GROUP BY +channel_id
            HAVING status = 'done' AND NOT is_last
               AND NOT (SELECT ended FROM games WHERE id = game_id)
              AND NOT EXISTS (SELECT 1 FROM rounds
                              WHERE id = latest.next_id AND status <> 'cancelled')
            ORDER BY opened_at DESC LIMIT ?4""",
        *(user_id, guild_id, tx.now - _ROUNDS_KEPT, _MAX_FINISHED, call_kinds()),
    )
    found = []
    for call in await rounds.select(tx, "id IN ?", [row["id"] for row in rows]):
        if summary := await outbox.last_card(tx, call.id, but=[call.rules.card, MessageKind.STALL]):
            found.append(FinishedRound(call, summary))
    return sorted(found, key=lambda each: -each.call.opened_at)


async def bring_back(
    tx: Transaction, user_id: int, round_id: int, summary: MessageKind | None = None
) -> None:
    """Draw a round's open card or its `summary` again, and so post it if it is lost."""
    round_ = await rounds.by_id(tx, round_id)
    if round_ and summary:
        await deliveries.try_again(tx, round_.channel_id, subject_id=round_.id)
        tx.mark_stale(round_.id, kind=summary)
    elif round_ and round_.is_open:
        await rounds.redraw(tx, round_)
