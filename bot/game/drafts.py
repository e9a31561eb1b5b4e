"""A command's options, kept while its form or preview is open, so that both survive a restart."""

import json
from typing import Any

from bot.game import timers
from bot.game.refusal import Refusal
from bot.game.spans import DAY
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn, new_id

LIFETIME = DAY


async def keep(turn: Turn, actor: Actor, options: object) -> int:
    draft_id = new_id()
    row = {"id": draft_id, "user_id": actor.id, "options": json.dumps(options)}
    await turn.db.insert("drafts", row)
    await timers.start(turn, Timer(draft_id, Chore.EXPIRE_DRAFT, turn.now + LIFETIME))
    return draft_id


async def take(turn: Turn, actor: Actor, draft_id: int) -> Any:
    """A draft can be taken once, so a form that is sent twice acts once."""
    rows = await turn.db.write(
        "DELETE FROM drafts WHERE id = ? AND user_id = ? RETURNING options", draft_id, actor.id
    )
    if not rows:
        raise Refusal(
            "That was already done, or has expired. Run the command again if you need to."
        )
    await timers.stop(turn, draft_id)
    return json.loads(rows[0]["options"])


async def expire(turn: Turn, draft_id: int) -> None:
    await turn.db.write("DELETE FROM drafts WHERE id = ?", draft_id)
