"""A pause holds a game's reminders and deadlines. Afterwards each has the time that it had left."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from bot.game import calling, outbox, permissions, prompts, scopes, servers, stalls, timers
from bot.game.games import game as games
from bot.game.games.game import Game
from bot.game.outbox import About
from bot.game.owed import Kind
from bot.game.prompts import Prompt
from bot.game.refusal import Refusal
from bot.game.scopes import Scope
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn, new_id

_AMONG = "id IN ?1"


class Resumption(TypedDict):
    by_id: int | None  # None when the pause ran out
    game: str


async def pause(turn: Turn, actor: Actor, span: int | None) -> None:
    """Pause for `span` seconds, or until further notice. A second pause replaces the first."""
    scope = await scopes.of(turn, actor)
    permissions.require_gm(
        scope, "Only a GM can pause a game. `/game away` is for a player's break."
    )
    # A channel's moderator shares the server's own game with other tables.
    home_id = None if permissions.runs(scope, scope.game.id) else actor.home_id
    if scope.game.pause_id and not await _may_resume(turn, scope, scope.game):
        raise permissions.only_a_gm(
            scope,
            "This server's game already has a pause, which holds other channels. "
            "`/game start` gives this channel a game of its own, which you can pause.",
        )
    await servers.enrol(turn, actor.guild_id)
    pause_id = new_id()
    game = await _set(turn, scope.game, pause_id, turn.now + span if span else None, home_id)
    if game.resume_at:
        await timers.start(turn, Timer(pause_id, Chore.RESUME, game.resume_at))
    card = About(pause_id, actor.guild_id, actor.channel_id)
    outbox.post_card(turn, Kind.PAUSE, card, facts=game.id)
    await follow(turn, game, await prompts.open_in(turn, game.id))


async def resume(turn: Turn, actor: Actor, pause_id: int | None = None) -> None:
    """End this game's pause, or the one whose button was tapped."""
    scope = await scopes.of(turn, actor)
    game = await _by_pause(turn, pause_id) if pause_id else scope.game
    if game is None or game.pause_id is None or game.guild_id != actor.guild_id:
        what = "That pause is over" if pause_id else "This game isn't paused"
        raise Refusal(f"{what}. `/game status` shows how things stand.")
    if not await _may_resume(turn, scope, game):
        raise permissions.only_a_gm(scope, "Only a GM of this game can resume it. Ask one.")
    outbox.announce(turn, Kind.RESUMPTION, actor, Resumption(by_id=actor.id, game=game.name))
    await lift(turn, game)


async def _may_resume(turn: Turn, scope: Scope, game: Game) -> bool:
    """A channel's moderator may end that channel's pause, or one that holds only their calls."""
    if permissions.runs(scope, game.id):
        return True
    if scope.game.id != game.id or not permissions.is_gm(scope):
        return False
    if game.paused_home_id:
        return game.paused_home_id == scope.actor.home_id
    return all(permissions.is_gm_of(scope, each) for each in await prompts.open_in(turn, game.id))


async def run_out(turn: Turn, pause_id: int) -> None:
    if game := await _by_pause(turn, pause_id):
        if card := await outbox.first_card(turn, pause_id):
            outbox.announce(turn, Kind.RESUMPTION, card, Resumption(by_id=None, game=game.name))
        await lift(turn, game)


async def _by_pause(turn: Turn, pause_id: int) -> Game | None:
    """The game that this pause still holds."""
    return await games.find(turn, "pause_id = ?", pause_id)


async def lift(turn: Turn, game: Game) -> None:
    await follow(turn, await _set(turn, game, None, None), await prompts.open_in(turn, game.id))


async def _set(
    turn: Turn, game: Game, pause_id: int | None, resume_at: int | None, home_id: int | None = None
) -> Game:
    if game.pause_id:
        await timers.stop(turn, game.pause_id)
        turn.touched(game.pause_id)
    await turn.db.update(
        "games", game.id, pause_id=pause_id, resume_at=resume_at, paused_home_id=home_id
    )
    games.changed(turn)
    return replace(game, pause_id=pause_id, resume_at=resume_at, paused_home_id=home_id)


async def follow(turn: Turn, game: Game, waiting: Sequence[Prompt]) -> None:
    """Hold those of these open prompts that their game's pause reaches, and let the rest run."""
    changed = [each for each in waiting if bool(each.held_at) != game.is_paused_in(each.home_id)]
    if dated := [each.id for each in changed if each.deadline_at]:
        turn.touched(*dated, dms=True)
    if to_hold := [each.id for each in changed if not each.held_at]:
        sql = f"UPDATE prompts SET held_at = ?2 WHERE {_AMONG}"
        await turn.db.write(sql, to_hold, turn.now)
    if held := [each.id for each in changed if each.held_at]:
        await _let_run(turn, held)


async def _let_run(turn: Turn, ids: list[int]) -> None:
    later = ", ".join(
        f"{at} = {at} + ?2 - held_at" for at in ("opened_at", "remind_at", "deadline_at")
    )
    await turn.db.write(f"UPDATE prompts SET {later}, held_at = NULL WHERE {_AMONG}", ids, turn.now)
    running = await prompts.select(turn, _AMONG, ids)
    await calling.start_timers(turn, *running)
    for prompt in running:
        await stalls.check(turn, prompt)
