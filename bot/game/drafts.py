"""A command's options, kept while its form or preview is open, so that both survive a restart."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.game import timers
from bot.game.refusal import Refusal
from bot.game.spans import DAY
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn, new_id

LIFETIME = DAY


@dataclass(frozen=True)
class Part:
    """A piece of a draft that is about someone, and is dropped if they ask to be forgotten."""

    position: int
    user_id: int
    former_id: int  # differs from user_id if the draft hands something over
    content: Any


async def keep(turn: Turn, actor: Actor, options: object, parts: Iterable[Part] = ()) -> int:
    """Store a draft for a day, and return its id. `options` must be about nobody but the actor."""
    draft_id = new_id()
    row = {"id": draft_id, "user_id": actor.id, "options": json.dumps(options)}
    await turn.db.insert("drafts", row)
    rows = (
        vars(part) | {"draft_id": draft_id, "content": json.dumps(part.content)} for part in parts
    )
    await turn.db.insert("draft_parts", *rows)
    await timers.start(turn, Timer(draft_id, Chore.EXPIRE_DRAFT, turn.now + LIFETIME))
    return draft_id


async def parts_of(turn: Turn, draft_id: int) -> dict[int, Any]:
    """The content of each of a draft's parts, by position."""
    rows = await turn.db.all(
        "SELECT position, content FROM draft_parts WHERE draft_id = ? ORDER BY position", draft_id
    )
    return {row["position"]: json.loads(row["content"]) for row in rows}


async def take(turn: Turn, actor: Actor, draft_id: int) -> Any:
    """Delete a draft and return its options, so that a form that is sent twice acts once."""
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


async def forget(turn: Turn, user_id: int) -> None:
    """Delete a person's own drafts, and the parts of other people's that are about them."""
    await turn.db.write(
        "DELETE FROM timers WHERE subject_id IN (SELECT id FROM drafts WHERE user_id = ?)", user_id
    )
    await turn.db.write("DELETE FROM drafts WHERE user_id = ?", user_id)
    await turn.db.write("DELETE FROM draft_parts WHERE user_id = ?1 OR former_id = ?1", user_id)
