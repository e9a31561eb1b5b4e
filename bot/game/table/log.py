"""One channel's results, newest first. An open challenge is not a result, so no secret is here."""

import json

from bot.game import prompts
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid import results
from bot.game.wid.results import Result

Entry = Result | Prompt


async def entries(
    turn: Turn,
    channel_id: int,
    character_id: int | None,
    *,
    most: int,
    skip: int = 0,
    below: int = 2**62,
) -> list[Entry]:
    """`below` is a number to start under, for reading a long log a piece at a time."""
    rows = await turn.db.all(
        """SELECT id, number FROM tests
           WHERE channel_id = ?1 AND number < ?2
             AND (?3 IS NULL OR ?3 IN (character_id, helper_character_id))
           UNION ALL
           SELECT id, number FROM prompts
           WHERE channel_id = ?1 AND kind = 'challenge' AND number < ?2
             AND status IN ('done', 'void')
             AND (?3 IS NULL OR ?3 IN (SELECT character_id FROM seats WHERE prompt_id = id))
           ORDER BY number DESC LIMIT ?4 OFFSET ?5""",
        channel_id,
        below,
        character_id,
        most,
        skip,
    )
    among = "id IN (SELECT value FROM json_each(?))"
    ids = json.dumps([row["id"] for row in rows])
    found: list[Entry] = [
        *await results.select(turn, among, ids),
        *await prompts.select(turn, among, ids),
    ]
    return sorted(found, key=lambda entry: -entry.number)
