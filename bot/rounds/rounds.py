"""Reading and storing rounds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from bot.core import outbox, timers
from bot.core.errors import UserError
from bot.core.messages import Kind
from bot.core.transaction import Person, Transaction
from bot.db.sql import Columns, Row
from bot.games import contexts
from bot.rounds.model import Absentee, Prompt, Seat, SeatState, Status

# SQL for the open prompts in which player ?1 may yet answer, or has a throw still to be met.
UNFINISHED = """SELECT id FROM seats JOIN prompts ON id = prompt_id
    WHERE player_id = ?1 AND +status = 'open'
      AND (+state IN ('awaited', 'passed', 'assisted', 'no_foe')
           OR +kind IN ('sealed_throw', 'fight_call') AND +state = 'answered')"""
# SQL for whether the counter of the seat {seat} is hidden, or was when its round ended.
HIDDEN_COUNTER = """({seat}.counter_id NOT NULL AND (
    EXISTS (SELECT 1 FROM counters WHERE id = {seat}.counter_id AND hidden)
    OR EXISTS (SELECT 1 FROM prompts AS its_round WHERE its_round.id = prompts.call_id
               AND json_extract(its_round.record, '$."' || {seat}.counter_id || '".hidden'))))"""


PROMPTS = Columns(
    "prompts",
    Prompt,
    as_json=["terms", "toll", "sitting_out", "record"],
    types={"status": Status, "sitting_out": lambda rows: tuple(map(Absentee._make, rows))},
    derived={
        "caller_name": """coalesce((SELECT name FROM names
            WHERE guild_id = prompts.guild_id AND user_id = caller_id), '')""",
        "game_name": "(SELECT name FROM games WHERE id = prompts.game_id)",
        "danger_name": "coalesce((SELECT name FROM counters WHERE id = danger_id), '')",
        "game_ended": "(SELECT ended FROM games WHERE id = prompts.game_id)",
        "sitting_out": """(SELECT json_group_array(json_array(player_id, nickname, why))
            FROM sitting_out WHERE prompt_id = prompts.id)""",
    },
    apart=["seats"],
)
SEATS = Columns(
    "seats",
    Seat,
    types={"state": SeatState, "hidden": bool},
    derived={
        "hidden": HIDDEN_COUNTER.format(seat="seats"),
        "away": """EXISTS (SELECT 1 FROM members
            WHERE game_id = prompts.game_id AND player_id = seats.player_id AND away)""",
        "has_points": "EXISTS (SELECT 1 FROM characters WHERE id = character_id AND total_points)",
        "own_damage": "coalesce((SELECT damage FROM characters WHERE id = character_id), 0)",
    },
)

_CHANGEABLE = (
    *("state", "name", "character_id", "counter_id", "foe", "damage"),
    *("throw", "at_random", "has_attacked", "post_id"),
)


async def select(tx: Transaction, where: str, *values: object) -> list[Prompt]:
    """Prompts with their seats, oldest first."""
    rows = await tx.db.all(
        f"""SELECT {PROMPTS.selected()}, {SEATS.selected()}
            FROM prompts JOIN seats ON prompt_id = id WHERE {where}
            ORDER BY +guild_id, +number, position""",
        *values,
    )
    found = [_from_rows(list(group)) for _, group in groupby(rows, key=lambda row: row["id"])]
    tx.known |= {(read_afresh, each.id): each for each in found}
    return found


def _from_rows(rows: list[Row]) -> Prompt:
    return PROMPTS.read(rows[0], seats=tuple(map(SEATS.read, rows)))


async def by_id(tx: Transaction, prompt_id: int | None) -> Prompt | None:
    """A prompt as it now stands. One that the action has in hand costs no statement."""
    return await tx.once(read_afresh, prompt_id) if prompt_id else None


async def read_afresh(tx: Transaction, prompt_id: int) -> Prompt | None:
    return next(iter(await select(tx, "id = ?", prompt_id)), None)


async def current(tx: Transaction, prompt: Prompt) -> Prompt:
    """The prompt after whatever else this action has done to it."""
    return await by_id(tx, prompt.id) or prompt


async def numbered(tx: Transaction, guild_id: int, number: int) -> Prompt | None:
    return next(iter(await select(tx, "guild_id = ? AND number = ?", guild_id, number)), None)


async def clicked(tx: Transaction, prompt_id: int, guild_id: int | None) -> Prompt:
    """The prompt that a button names. `guild_id` is None for a click in a DM."""
    prompt = await by_id(tx, prompt_id)
    if prompt is None or guild_id not in (None, prompt.guild_id):
        raise UserError("I no longer have that game. `/waiting` shows what still needs you.")
    return prompt


async def awaiting(
    tx: Transaction, player_id: int, where: str = "1", *values: object
) -> list[Prompt]:
    waits = "id IN (SELECT prompt_id FROM seats WHERE player_id = ? AND state = 'awaited')"
    return await select(tx, f"{waits} AND {where}", player_id, *values)


async def awaiting_in(tx: Transaction, player_id: int, game_id: int) -> list[Prompt]:
    """The prompts that await a player in one game."""
    return await awaiting(tx, player_id, "+game_id = ?", game_id)


async def answerable(
    tx: Transaction, player_id: int, game_id: int, channel_id: int
) -> list[Prompt]:
    """A game's and a place's open prompts that a player may answer, as after a pass they may."""
    theirs = """id IN (SELECT prompt_id FROM seats
                       WHERE player_id = ? AND state IN ('awaited', 'passed', 'assisted'))"""
    where = f"{theirs} AND +status = 'open' AND (+game_id = ? OR +channel_id = ?)"
    return await select(tx, where, player_id, game_id, channel_id)


async def needing(tx: Transaction, character_ids: Sequence[int]) -> list[Prompt]:
    """The open prompts that await these sheets, or that may yet strike them."""
    theirs = "id IN (SELECT prompt_id FROM seats WHERE character_id IN ?) AND +status = 'open'"
    return [
        prompt
        for prompt in await select(tx, theirs, character_ids)
        if any(seat.character_id in character_ids for seat in prompt.at_stake)
    ]


async def open_in(tx: Transaction, game_id: int) -> list[Prompt]:
    return await select(tx, "game_id = ? AND status = 'open'", game_id)


async def calls_on(tx: Transaction, player_id: int, channel_id: int) -> list[Prompt]:
    """The WiD calls that await a player here: GMs' first, then the oldest."""
    found = await awaiting(tx, player_id, "+kind = 'call' AND +channel_id = ?", channel_id)
    return sorted(found, key=lambda call: not call.by_gm)


def _seat_rows(prompt: Prompt, seats: Sequence[Seat]) -> list[Row]:
    return [SEATS.row(seat) | {"prompt_id": prompt.id} for seat in seats]


async def store(tx: Transaction, prompt: Prompt) -> None:
    await tx.db.insert("prompts", PROMPTS.row(prompt))
    await tx.db.insert("seats", *_seat_rows(prompt, prompt.seats))
    absent = (each._asdict() | {"prompt_id": prompt.id} for each in prompt.sitting_out)
    await tx.db.insert("sitting_out", *absent)
    tx.known[read_afresh, prompt.id] = prompt


async def change(tx: Transaction, prompt: Prompt, **fields: Any) -> Prompt:
    """Store new values for some of a prompt's fields, other than its seats."""
    if columns := PROMPTS.changes(prompt, replace(prompt, **fields)):
        await tx.db.update("prompts", prompt.id, **columns)
    return _changed(tx, prompt, lambda held: replace(held, **fields))


def _changed(tx: Transaction, prompt: Prompt, how: Callable[[Prompt], Prompt]) -> Prompt:
    """Keep the action's own copy in step with the row, since the caller's may be older."""
    held: Prompt | None = tx.known.get((read_afresh, prompt.id))
    changed = how(held or prompt)
    if held:
        tx.known[read_afresh, prompt.id] = changed
    return changed


async def reseat(tx: Transaction, prompt: Prompt, changed: Sequence[Seat]) -> Prompt:
    """Store what has become of some seats."""
    anew = ", ".join(f"{column} = excluded.{column}" for column in _CHANGEABLE)
    await tx.db.insert(
        "seats",
        *_seat_rows(prompt, changed),
        then=f"ON CONFLICT DO UPDATE SET {anew}",
    )

    def seated(held: Prompt) -> Prompt:
        seats = {seat.position: seat for seat in (*held.seats, *changed)}
        return replace(held, seats=tuple(seats.values()))

    return _changed(tx, prompt, seated)


async def redraw(tx: Transaction, prompt: Prompt, *, dm: int | None = None) -> None:
    """Owe an edit of an open prompt's card, or a new one if Discord lost or refused the last."""
    await outbox.redraw(tx, Kind(prompt.kind), prompt, dm=dm)


async def end(
    tx: Transaction, prompt: Prompt, status: Status, *, dms: bool = True, **fields: Any
) -> Prompt:
    """Stop a prompt's timers and redraw its cards, but with `dms` off not its pads."""
    ended = await change(
        tx, prompt, status=status, ended_at=tx.now, endings=prompt.endings + 1, **fields
    )
    await timers.stop(tx, prompt.id)
    tx.touched(prompt.id, dms=dms)
    return ended


async def note_seated(tx: Transaction, prompt: Prompt, seat: Seat) -> None:
    """For a tap that reads no context: the name in its seat tells whether theirs has changed."""
    if seat.player_id and tx.by_name not in ("", seat.nickname):
        await contexts.rename(tx, prompt.guild_id, Person(seat.player_id, tx.by_name))
