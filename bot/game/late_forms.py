"""A form that was ready too late to open, kept as a draft until its button is tapped."""

import json
from collections.abc import Sequence
from typing import Any

from bot.game import drafts
from bot.game.drafts import Part
from bot.game.refusal import Refusal
from bot.game.turn import Person, Turn

# Someone whom the form has ticked: which of its menus, and their id.
Tick = tuple[int, int]


async def keep(turn: Turn, person: Person, form: object, ticks: Sequence[Tick]) -> int:
    """The ticks are stored apart from the form, so that `/game forget` can remove them."""
    parts = [
        Part(at, user_id, user_id, [menu, user_id]) for at, (menu, user_id) in enumerate(ticks)
    ]
    return await drafts.keep(turn, person, form, parts)


async def read(turn: Turn, user_id: int, draft_id: int) -> tuple[Any, list[Tick]]:
    row = await turn.db.one(
        "SELECT options FROM drafts WHERE id = ? AND user_id = ?", draft_id, user_id
    )
    if row is None:
        raise Refusal("That form has expired. Run the command again.")
    parts = await drafts.parts_of(turn, draft_id)
    return json.loads(row["options"]), [(menu, user_id) for menu, user_id in parts.values()]
