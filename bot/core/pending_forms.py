"""A command's options, stored while its form or preview is open, so that they survive a restart."""

import json
from collections.abc import Iterable
from typing import Any, assert_never

from bot.core import events, timers
from bot.core.durations import DAY, MINUTE
from bot.core.errors import Moment, UserError
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Actor, Person, Transaction, new_id

LIFETIME = DAY
MAX_PER_PERSON = 10
# Discord does not say when a form is closed, so at the limit one this old may be deleted.
_ABANDONED_AFTER = 5 * MINUTE


class Part:
    """A piece of a pending form that is about someone, and is dropped if they ask to be forgotten.

    `former_id` differs from `user_id` if the form hands something over. The content is encoded
    at once, so that a long pending form can be made ready outside its transaction.
    """

    def __init__(self, position: int, user_id: int, former_id: int, content: Any) -> None:
        self.row = {
            "position": position,
            "user_id": user_id,
            "former_id": former_id,
            "content": json.dumps(content),
        }


async def keep(
    tx: Transaction,
    actor: Actor | Person,
    options: object,
    parts: Iterable[Part] = (),
    *,
    game_id: int | None = None,
) -> int:
    """Store a form for a day, and return its id. `options` must be about nobody but the actor."""
    await _make_room(tx, actor)
    form_id = new_id()
    row = {"id": form_id, "user_id": actor.id, "options": json.dumps(options)}
    await tx.db.insert("pending_forms", row | {"game_id": game_id})
    await tx.db.insert("pending_form_parts", *(part.row | {"form_id": form_id} for part in parts))
    await timers.start(tx, Timer(form_id, TimerKind.EXPIRE_FORM, tx.now + LIFETIME))
    return form_id


async def _make_room(tx: Transaction, actor: Actor | Person) -> None:
    """At the limit, drop the person's oldest form, or refuse if they may still be using it."""
    held = await tx.db.all(
        """SELECT id, due_at - ? AS made_at FROM pending_forms JOIN timers ON subject_id = id
           WHERE user_id = ? ORDER BY +due_at""",
        LIFETIME,
        actor.id,
    )
    if len(held) < MAX_PER_PERSON:
        return
    oldest = held[0]
    if (free_at := oldest["made_at"] + _ABANDONED_AFTER) > tx.now:
        raise UserError(
            "You can have at most {most} previews and forms unfinished. "
            "Finish one, or try again {when}.",
            most=MAX_PER_PERSON,
            when=Moment(free_at),
        )
    await _delete(tx, "id = ?", oldest["id"])


async def positions_in(tx: Transaction, form_id: int) -> list[int]:
    sql = "SELECT position FROM pending_form_parts WHERE form_id = ? ORDER BY position"
    return [row["position"] for row in await tx.db.all(sql, form_id)]


async def read(tx: Transaction, user_id: int, form_id: int) -> tuple[Any, list[Any]]:
    """A pending form's options, and the content of its parts. The form is kept."""
    row = await tx.db.one(
        "SELECT options FROM pending_forms WHERE id = ? AND user_id = ?", form_id, user_id
    )
    if row is None:
        raise UserError("That form has expired. Run the command again.")
    sql = "SELECT content FROM pending_form_parts WHERE form_id = ? ORDER BY position"
    parts = [json.loads(part["content"]) for part in await tx.db.all(sql, form_id)]
    return json.loads(row["options"]), parts


async def take(tx: Transaction, actor: Actor, form_id: int) -> Any:
    """Delete a pending form and return its options, so that a form that is sent twice acts once."""
    rows = await tx.db.write(
        "DELETE FROM pending_forms WHERE id = ? AND user_id = ? RETURNING options",
        form_id,
        actor.id,
    )
    if not rows:
        raise UserError(
            "That was already done, or has expired. Run the command again if you need to."
        )
    await timers.stop(tx, form_id)
    return json.loads(rows[0]["options"])


async def expire(tx: Transaction, form_id: int) -> None:
    """Delete a pending form that nobody finished."""
    await tx.db.write("DELETE FROM pending_forms WHERE id = ?", form_id)


async def discard(tx: Transaction, user_id: int, form_id: int) -> None:
    """Delete a pending form that its maker has cancelled."""
    await _delete(tx, "id = ? AND user_id = ?", form_id, user_id)


async def _delete(tx: Transaction, where: str, *values: object) -> None:
    if rows := await tx.db.write(f"DELETE FROM pending_forms WHERE {where} RETURNING id", *values):
        await tx.db.write("DELETE FROM timers WHERE subject_id IN ?", [row["id"] for row in rows])


async def on(tx: Transaction, event: events.Event) -> None:
    """Delete the pending forms of a game that has ended, or of a player who has gone."""
    match event:
        case events.GameEnded(game_id):
            await _delete(tx, "game_id = ?", game_id)
        case events.PlayerLeft(game_id, player_id):
            await _delete(tx, "user_id = ? AND +game_id = ?", player_id, game_id)
        case events.PlayerForgotten(player_id):
            await _delete(tx, "user_id = ?", player_id)
            await tx.db.write(
                "DELETE FROM pending_form_parts WHERE user_id = ?1 OR former_id = ?1", player_id
            )
        case (
            events.PauseChanged()
            | events.PlayerExcused()
            | events.SheetsDeleted()
            | events.SheetsHandedOver()
            | events.SheetsReturned()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
            | events.PlaceLost()
            | events.PlaceMoved()
        ):
            pass  # a pending form is checked afresh when it is used, and is never kept past its day
        case _:
            assert_never(event)
