"""Ending a game. It deletes no sheet and no result."""

from typing import TypedDict

from bot.core import outbox
from bot.core.errors import UserError
from bot.core.events import GameEnded
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, members, permissions
from bot.games.games import Game
from bot.manage import moving, pausing


class Ending(TypedDict):
    by_id: int
    game: str


async def endable(tx: Transaction, actor: Actor) -> Game:
    context = await contexts.of(tx, actor)
    if not context.game.is_named:
        raise UserError(
            "This place is in the server's own game, which never ends. Use this in a named game."
        )
    permissions.require_gm(context, "Only a GM can end a game. To leave it, use `/game status`.")
    if await moving.is_under_way(tx, context.game):
        raise UserError(
            "I'm still moving earlier results into this game, so its log isn't whole yet. "
            "Try again in a minute."
        )
    return context.game


async def end(tx: Transaction, actor: Actor, game_id: int) -> Game:
    """Cancel what is open and free the places. Its sheets go back to the server's own game."""
    if (await contexts.of(tx, actor)).game.id != game_id:
        raise UserError("That game has already ended, or left this place.")
    game = await endable(tx, actor)
    outbox.announce(tx, MessageKind.GAME_END, actor, Ending(by_id=actor.id, game=game.name))
    await tx.emit(GameEnded(game.id))
    await pausing.lift(tx, game)
    await members.disband(tx, game)
    await tx.db.write("DELETE FROM places WHERE game_id = ?", game.id)
    await tx.db.update("games", game.id, ended=True, name_key=None, founder_id=None)
    tx.mark_stale(game.id)
    tx.clear_cache()
    return game
