"""Reading and storing rounds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from bot.characters.sheet import current_name
from bot.core import outbox, timers
from bot.core.errors import UserError
from bot.core.messages import OutboxMessage
from bot.core.transaction import Person, Transaction
from bot.db.sql import Columns, Row
from bot.games import contexts
from bot.games.contexts import current_nickname
from bot.rounds.model import KINDS, Absentee, Participant, Round, State, Status

ROUNDS = Columns(
    "rounds",
    Round,
    as_json=["options", "sitting_out", "record"],
    types={"status": Status, "sitting_out": lambda rows: tuple(map(Absentee._make, rows))},
    derived={
        "caller_name": current_nickname("''", "rounds.guild_id", "caller_id"),
        "game_name": "(SELECT name FROM games WHERE id = rounds.game_id)",
        "game_ended": "(SELECT ended FROM games WHERE id = rounds.game_id)",
        "sitting_out": f"""(SELECT json_group_array(json_array(player_id,
            {current_nickname("sitting_out.nickname", "rounds.guild_id", "player_id")}, why))
            FROM sitting_out WHERE round_id = rounds.id)""",
    },
    apart=["participants"],
)
_SHEET = "FROM characters WHERE id = character_id"
PARTICIPANTS = Columns(
    "participants",
    Participant,
    types={"state": State, "hidden": bool},
    read_as={
        "nickname": current_nickname("nickname", "rounds.guild_id", "participants.player_id"),
        "name": current_name("participants.name", "character_id", "counter_id"),
        "foe": "coalesce((SELECT name FROM counters WHERE id = foe_id), foe)",
    },
    derived={
        "away": """EXISTS (SELECT 1 FROM members
            WHERE game_id = rounds.game_id AND player_id = participants.player_id AND away)""",
        "hidden": "(SELECT hidden FROM counters WHERE id = coalesce(counter_id, foe_id))",
        "has_points": f"EXISTS (SELECT 1 {_SHEET} AND total_points)",
        "is_down": f"EXISTS (SELECT 1 {_SHEET} AND total_points AND NOT points)",
        "own_damage": f"coalesce((SELECT damage {_SHEET}), 0)",
    },
)


async def select(tx: Transaction, where: str, *values: object) -> list[Round]:
    """Rounds with their participants, oldest first."""
    rows = await tx.db.all(
        f"""SELECT {ROUNDS.selected()}, {PARTICIPANTS.selected()}
            FROM rounds JOIN participants ON round_id = id WHERE {where}
            ORDER BY +guild_id, +number, position""",
        *values,
    )
    found = [_from_rows(list(group)) for _, group in groupby(rows, key=lambda row: row["id"])]
    for each in found:
        tx.cache(read_afresh, each.id, each)
    return found


def _from_rows(rows: list[Row]) -> Round:
    values = ROUNDS.values(rows[0])
    values["options"] = KINDS[values["kind"]].options(**values["options"])
    return Round(**values, participants=tuple(map(PARTICIPANTS.read, rows)))


async def by_id(tx: Transaction, round_id: int | None) -> Round | None:
    """A round as it now stands. One that the action has in hand costs no statement."""
    return await tx.once(read_afresh, round_id) if round_id else None


async def read_afresh(tx: Transaction, round_id: int) -> Round | None:
    return next(iter(await select(tx, "id = ?", round_id)), None)


async def current(tx: Transaction, round_: Round) -> Round:
    """The round after whatever else this action has done to it."""
    return await by_id(tx, round_.id) or round_


async def numbered(tx: Transaction, guild_id: int, number: int) -> Round | None:
    return next(iter(await select(tx, "guild_id = ? AND number = ?", guild_id, number)), None)


async def clicked(tx: Transaction, round_id: int, guild_id: int | None) -> Round:
    """The round that a button names. `guild_id` is None for a click in a DM."""
    round_ = await by_id(tx, round_id)
    if round_ is None or guild_id not in (None, round_.guild_id):
        raise UserError("I no longer have that game. `/waiting` shows what still needs you.")
    return round_


async def awaiting(
    tx: Transaction, player_id: int, where: str = "1", *values: object
) -> list[Round]:
    waits = "id IN (SELECT round_id FROM participants WHERE player_id = ? AND state = 'awaited')"
    return await select(tx, f"{waits} AND {where}", player_id, *values)


async def awaiting_in(tx: Transaction, player_id: int, game_id: int) -> list[Round]:
    """The rounds that await a player in one game."""
    return await awaiting(tx, player_id, "+game_id = ?", game_id)


async def answerable(
    tx: Transaction, player_ids: Sequence[int], where: str, *values: object
) -> list[Round]:
    """The open rounds that any of these players may answer, as after a pass they may."""
    theirs = """id IN (SELECT round_id FROM participants
                       WHERE player_id IN ? AND state IN ('awaited', 'passed', 'assisted'))"""
    return await select(tx, f"{theirs} AND +status = 'open' AND {where}", player_ids, *values)


async def involving(tx: Transaction, ids: Sequence[int]) -> list[Round]:
    """The open rounds that these sheets or counters are in."""
    return await select(tx, "id IN (SELECT round_id FROM involved WHERE owner_id IN ?)", ids)


async def needing(tx: Transaction, character_ids: Sequence[int]) -> list[Round]:
    """The open rounds that await these sheets, or that may yet strike them."""
    found = await involving(tx, character_ids)
    return [it for it in found if any(each.character_id in character_ids for each in it.at_stake)]


async def open_in(tx: Transaction, game_id: int) -> list[Round]:
    return await select(tx, "game_id = ? AND status = 'open'", game_id)


def _participant_rows(round_: Round, participants: Sequence[Participant]) -> list[Row]:
    return [PARTICIPANTS.row(each) | {"round_id": round_.id} for each in participants]


async def store(tx: Transaction, round_: Round) -> None:
    await tx.db.insert("rounds", ROUNDS.row(round_))
    await tx.db.insert("participants", *_participant_rows(round_, round_.participants))
    absent = (each._asdict() | {"round_id": round_.id} for each in round_.sitting_out)
    await tx.db.insert("sitting_out", *absent)
    tx.cache(read_afresh, round_.id, round_)


async def change(tx: Transaction, round_: Round, **fields: Any) -> Round:
    """Store new values for some of a round's fields, other than its participants."""
    if columns := ROUNDS.changes(round_, replace(round_, **fields)):
        await tx.db.update("rounds", round_.id, **columns)
    return _changed(tx, round_, lambda held: replace(held, **fields))


def _changed(tx: Transaction, round_: Round, how: Callable[[Round], Round]) -> Round:
    """Keep the action's own copy in step with the row, since the caller's may be older."""
    held = tx.cached(read_afresh, round_.id)
    changed = how(held or round_)
    if held:
        tx.cache(read_afresh, round_.id, changed)
    return changed


async def save_participants(
    tx: Transaction, round_: Round, changed: Sequence[Participant]
) -> Round:
    """Store participants who are new, or have changed."""
    await tx.db.insert("participants", *_participant_rows(round_, changed), verb="REPLACE")

    def with_changes(held: Round) -> Round:
        by_position = {each.position: each for each in (*held.participants, *changed)}
        return replace(held, participants=tuple(by_position.values()))

    return _changed(tx, round_, with_changes)


async def redraw(tx: Transaction, round_: Round, *, dm: int | None = None) -> None:
    """Queue an edit of an open round's card, or a new one if Discord lost or refused the last."""
    await outbox.redraw(tx, round_.rules.card, round_, dm=dm)


async def pad_of(tx: Transaction, player_id: int, round_id: int) -> OutboxMessage | None:
    """A player's pad, to be drawn without being sent. None if this kind of round has no pads."""
    round_ = await by_id(tx, round_id)
    if round_ is None or round_.rules.pad is None:
        return None
    about = round_.guild_id, round_.channel_id, round_.rules.pad, round_id
    return OutboxMessage(*about, None, (), True, "", tx.now, player_id, game_id=round_.game_id)


async def end(
    tx: Transaction, round_: Round, status: Status, *, dms: bool = True, **fields: Any
) -> Round:
    """Stop a round's timers and redraw its cards, but with `dms` off not its pads."""
    fields |= {"status": status, "ended_at": tx.now, "endings": round_.endings + 1}
    ended = await change(tx, round_, **fields)
    await timers.stop(tx, round_.id)
    tx.mark_stale(round_.id, dms=dms)
    return ended


async def note_nickname(tx: Transaction, round_: Round, participant: Participant) -> None:
    """Bring a player's display name up to date, for a tap that reads no context."""
    if participant.player_id and tx.by_name not in ("", participant.nickname):
        await contexts.rename(tx, round_.guild_id, Person(participant.player_id, tx.by_name))
