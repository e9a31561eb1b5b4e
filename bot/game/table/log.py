"""One channel's results. An open challenge is not a result, so no secret is here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.db.transaction import Read, Row
from bot.game import prompts
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid import results
from bot.game.wid.results import Result

Entry = Result | Prompt

# How many results one query loads, and how many it looks through for one character's.
_MOST_LOADED = 100
_MOST_SEARCHED = 1000


@dataclass(frozen=True)
class Piece:
    """Part of a log, oldest first."""

    entries: list[Entry]
    last_number: int  # where the next piece begins


async def entries(
    turn: Turn,
    channel_id: int,
    character_id: int | None,
    *,
    most: int,
    skip: int = 0,
    below: int = 2**62,
) -> list[Entry]:
    """A page of results with numbers under `below`, newest first."""

    async def search(read: Read) -> list[Row]:
        found: list[Row] = []
        edge = below
        while len(found) < skip + most and (
            rows := await _beyond(read, channel_id, character_id, edge, "DESC", _MOST_SEARCHED)
        ):
            found += (row for row in rows if row["wanted"])
            edge = rows[-1]["number"]
        return found

    if character_id is None:
        rows = await _beyond(turn.db.all, channel_id, None, below, "DESC", skip + most)
    else:  # the character's results may lie far back in a long log
        rows = await turn.db.read_ahead((channel_id, character_id, skip + most, below), search)
    return (await _load(turn, rows[skip : skip + most]))[::-1]


async def piece_after(
    turn: Turn, channel_id: int, character_id: int | None, number: int
) -> Piece | None:
    """The next piece of a log, or None at its end. A piece may hold none of one character's."""
    rows = await _beyond(turn.db.all, channel_id, character_id, number, "ASC", _MOST_LOADED)
    if not rows:
        return None
    return Piece(await _load(turn, [row for row in rows if row["wanted"]]), rows[-1]["number"])


async def _beyond(
    read: Read,
    channel_id: int,
    character_id: int | None,
    number: int,
    order: Literal["ASC", "DESC"],
    most: int,
) -> list[Row]:
    """The id and number of the results past `number`, and whether each is `wanted`."""
    here = f"channel_id = ?1 AND number {'>' if order == 'ASC' else '<'} ?2"
    return await read(
        f"""SELECT id, number, ?3 IS NULL OR ?3 IN (character_id, helper_character_id) AS wanted
            FROM tests WHERE {here}
            UNION ALL
            SELECT id, number,
                   ?3 IS NULL OR ?3 IN (SELECT character_id FROM seats WHERE prompt_id = id)
            FROM prompts WHERE {here} AND kind = 'challenge' AND status IN ('done', 'void')
            ORDER BY number {order} LIMIT ?4""",
        channel_id,
        number,
        character_id,
        most,
    )


async def _load(turn: Turn, rows: Sequence[Row]) -> list[Entry]:
    """The results that the rows name, oldest first."""
    among = "id IN (SELECT value FROM json_each(?))"
    ids = json.dumps([row["id"] for row in rows])
    found: list[Entry] = [
        *await results.select(turn, among, ids),
        *await prompts.select(turn, among, ids),
    ]
    return sorted(found, key=lambda entry: entry.number)
