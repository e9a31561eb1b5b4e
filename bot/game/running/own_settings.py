"""Reading and changing the settings in force here: a named game's own, or else the server's."""

import json
from dataclasses import asdict, replace
from typing import Any

from bot.game import outbox, permissions, scopes, servers
from bot.game.games.game import Game
from bot.game.owed import Kind
from bot.game.refusal import Refusal
from bot.game.servers import SettingsChange
from bot.game.turn import Actor, Turn


async def shown(turn: Turn, actor: Actor) -> Game:
    return (await scopes.of(turn, actor)).game


async def change(turn: Turn, actor: Actor, changes: dict[str, Any], *, reset: bool = False) -> None:
    """`reset` first makes every one of a game's settings follow the server's again."""
    scope = await scopes.of(turn, actor)
    game, own = scope.game, dict(changes)
    if not game.is_named:
        if reset:
            raise Refusal("`reset` is for a named game, whose settings can follow the server's.")
        await servers.change(turn, actor, changes)
        return
    if "gm_role_id" in own:
        if not permissions.may_set_up_server(actor):
            raise Refusal(
                "`gm_role` is the whole server's, and needs the Manage Server permission. Leave it "
                "out. `/game edit add_gm` adds a GM to this game."
            )
        await servers.change(turn, actor, {"gm_role_id": own.pop("gm_role_id")})
    if own or reset:
        permissions.require_gm(scope, "Only a GM can change this game's settings.")
        after = replace(game, own_settings=own if reset else game.own_settings | own)
        await turn.db.update("games", game.id, own_settings=json.dumps(after.own_settings))
        facts = SettingsChange(
            by_id=actor.id,
            before=asdict(game.settings),
            after=asdict(after.settings),
            game=game.name,
        )
        outbox.announce(turn, Kind.SETTINGS, actor, facts)
