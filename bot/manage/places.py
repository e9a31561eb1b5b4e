"""The threads, channels and categories that a game holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, permissions
from bot.games.contexts import Context
from bot.games.games import Game
from bot.i18n import N_
from bot.manage import moving

MAX_PER_GAME = 250


@dataclass(frozen=True)
class Place:
    """A thread, channel or category, with one person's rights in it."""

    actor: Actor  # as if they were acting there
    moderated: Mapping[int, bool]  # its parent channels, and whether they moderate each
    unseen: frozenset[int] = frozenset()  # a category's channels that they may be unable to see


class Held(TypedDict):
    """A place, as a card needs it."""

    id: int
    private: bool


async def of_game(tx: Transaction, game_id: int) -> list[Held]:
    rows = await tx.db.all("SELECT id, private FROM places WHERE game_id = ?", game_id)
    return [Held(id=row["id"], private=bool(row["private"])) for row in rows]


async def require_claim(tx: Transaction, place: Place) -> Context:
    """The context in a place that its actor may give to a game."""
    context = await contexts.of(tx, place.actor)
    if await tx.db.one("SELECT 1 FROM places WHERE id = ?", place.actor.channel_id):
        raise UserError(
            "That place already belongs to {game}. One of its GMs can free it with "
            "`/game edit remove_place` or `/game end`.",
            game=context.game.name,
        )
    if permissions.may_claim_place(context):
        await _require_visibility(tx, context, place)
        return context
    if context.game.is_named:
        why = N_("That place is inside {game}, so only its GMs can do that.")
    elif context.settings.gm_role_id:
        why = N_("Only a GM, or someone with Manage Messages there, can put a game in that place.")
    else:
        why = N_(
            "Only a GM, or someone with Manage Messages there, can put a game in that place. "
            "You can in a thread or forum post of your own."
        )
    raise permissions.only_a_gm(context, why, game=context.game.name)


async def _require_visibility(tx: Transaction, context: Context, place: Place) -> None:
    """A category would give its game every channel in it that no other game holds."""
    if not place.unseen or permissions.is_server_gm(context):
        return
    taken = await tx.db.count("SELECT count(*) FROM places WHERE id IN ?", list(place.unseen))
    if taken < len(place.unseen):
        raise UserError(
            "That category has a channel that you or I can't view, so I can't give you all of it. "
            "Add its channels one at a time, or ask someone with Manage Server."
        )


async def add(tx: Transaction, game: Game, place: Place) -> Held:
    """Give a place to a game, with its past if the actor was already a GM there."""
    there, holding = place.actor, await of_game(tx, game.id)
    if any(each["id"] == there.channel_id for each in holding):
        raise UserError(
            "That place is already part of {game}. To add another, name it or use this there.",
            game=game.name,
        )
    context = await require_claim(tx, place)
    if len(holding) >= MAX_PER_GAME:
        raise UserError(
            "A game can have at most {most} places. Add a whole channel or category, "
            "or make room with `/game edit remove_place`.",
            most=MAX_PER_GAME,
        )
    row = {"id": there.channel_id, "game_id": game.id, "parent_id": there.parent_id}
    await tx.db.insert("places", row | {"private": there.private})
    runs_it = permissions.runs(context, context.game.id)
    if parents := [parent for parent, moderated in place.moderated.items() if runs_it or moderated]:
        thread_id = there.channel_id if there.channel_id != there.parent_id else None
        await moving.begin(tx, context.game, game, parents, thread_id)
    tx.clear_cache()
    return Held(id=there.channel_id, private=there.private)


async def remove(tx: Transaction, game: Game, place_id: int) -> Held:
    """Free a place. What was played there stays the game's."""
    places = await of_game(tx, game.id)
    removed = next((each for each in places if each["id"] == place_id), None)
    if removed is None:
        raise UserError(
            "That is not one of this game's own places. If it is inside one, remove that one."
        )
    if len(places) == 1:
        raise UserError("That is this game's only place. Add another first, or use `/game end`.")
    await tx.db.write("DELETE FROM places WHERE id = ?", place_id)
    tx.clear_cache()
    return removed


async def lose(tx: Transaction, place_id: int) -> None:
    """Let go of a place that was deleted, and of its threads. Their games go on."""
    sql = "DELETE FROM places WHERE id = ?1 OR parent_id = ?1 RETURNING game_id"
    if rows := await tx.db.write(sql, place_id):
        tx.mark_stale(*(row["game_id"] for row in rows))
