"""A pause holds a game's clocks. Afterwards each has the time that it had left."""

from collections.abc import Sequence
from typing import TypedDict, assert_never

from bot.core import events, outbox, timers
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.outbox import About
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.games import contexts, games, permissions, servers
from bot.games.contexts import Context
from bot.games.games import Game
from bot.rounds import rounds, stalls
from bot.rounds.model import Round


class Resumption(TypedDict):
    by_id: int | None  # None when the pause ran out
    game: str


async def pause(tx: Transaction, actor: Actor, duration: int | None) -> None:
    """Pause for `duration` seconds, or until further notice. A second pause replaces the first."""
    context = await contexts.of(tx, actor)
    permissions.require_gm(
        context, "Only a GM can pause a game. `/game away` is for a player's break."
    )
    # A channel's moderator shares the server's own game with other tables.
    parent_id = None if permissions.runs(context, context.game.id) else actor.parent_id
    if context.game.pause_id and not await _may_resume(tx, context, context.game):
        raise permissions.only_a_gm(
            context,
            "This server's game already has a pause, which holds other channels. "
            "`/game start` gives this channel a game of its own, which you can pause.",
        )
    await servers.ensure_row(tx, actor.guild_id)
    pause_id = new_id()
    card = About(pause_id, actor.guild_id, actor.channel_id)
    outbox.post_card(tx, MessageKind.PAUSE, card, facts=context.game.id)
    await _set(tx, context.game, pause_id, tx.now + duration if duration else None, parent_id)


async def resume(tx: Transaction, actor: Actor, pause_id: int | None = None) -> None:
    """End this game's pause, or the one whose button was tapped."""
    context = await contexts.of(tx, actor)
    game = await _by_pause(tx, pause_id) if pause_id else context.game
    if game is None or game.guild_id != actor.guild_id:
        raise UserError("That pause is over. `/game status` shows how things stand.")
    if game.pause_id is None:
        raise UserError("This game isn't paused. `/game status` shows how things stand.")
    if not await _may_resume(tx, context, game):
        raise permissions.only_a_gm(context, "Only a GM of this game can resume it. Ask one.")
    outbox.announce(tx, MessageKind.RESUMPTION, actor, Resumption(by_id=actor.id, game=game.name))
    await lift(tx, game)


async def _may_resume(tx: Transaction, context: Context, game: Game) -> bool:
    """A channel's moderator may end that channel's pause, or one that holds only their calls."""
    if permissions.runs(context, game.id):
        return True
    if context.game.id != game.id or not permissions.is_gm(context):
        return False
    if game.paused_parent_id:
        return game.paused_parent_id == context.actor.parent_id
    return all(permissions.is_gm_of(context, each) for each in await rounds.open_in(tx, game.id))


async def run_out(tx: Transaction, pause_id: int) -> None:
    if game := await _by_pause(tx, pause_id):
        if card := await outbox.first_card(tx, pause_id):
            outbox.announce(
                tx, MessageKind.RESUMPTION, card, Resumption(by_id=None, game=game.name)
            )
        await lift(tx, game)


async def _by_pause(tx: Transaction, pause_id: int) -> Game | None:
    """The game that this pause still holds."""
    return await games.find(tx, "pause_id = ?", pause_id)


async def lift(tx: Transaction, game: Game) -> None:
    await _set(tx, game, None, None)


async def _set(
    tx: Transaction,
    game: Game,
    pause_id: int | None,
    resume_at: int | None,
    parent_id: int | None = None,
) -> None:
    if game.pause_id:
        await timers.stop(tx, game.pause_id)
        tx.mark_stale(game.pause_id)
    if pause_id and resume_at:
        await timers.start(tx, Timer(pause_id, TimerKind.RESUME, resume_at))
    await tx.db.update(
        "games", game.id, pause_id=pause_id, resume_at=resume_at, paused_parent_id=parent_id
    )
    tx.clear_cache()
    await tx.emit(events.PauseChanged(game.id))


async def follow(tx: Transaction, game: Game, waiting: Sequence[Round]) -> None:
    """Mark the open rounds that their game's pause reaches, and move the others' times on."""
    for round_ in waiting:
        if bool(round_.held_at) == game.is_paused_in(round_.parent_id):
            continue
        tx.mark_stale(round_.id, dms=True)
        if round_.held_at is None:
            await rounds.change(tx, round_, held_at=tx.now)
            continue
        times = {name: getattr(round_, name) for name in ("opened_at", "remind_at", "deadline_at")}
        later = {name: at + tx.now - round_.held_at for name, at in times.items() if at}
        await stalls.check(tx, await rounds.change(tx, round_, held_at=None, **later))


async def on(tx: Transaction, event: events.Event) -> None:
    """The life cycle of a game's clocks."""
    match event:
        case events.GameEnded(game_id):
            await tx.db.write("DELETE FROM timers WHERE game_id = ?", game_id)
        case events.PauseChanged(game_id):
            await _hold_clocks(tx, game_id)
        case events.PlaceMoved(_, game_id, ids):
            await tx.db.write("UPDATE timers SET game_id = ? WHERE subject_id IN ?", game_id, ids)
            await _hold_clocks(tx, game_id)
        case (
            events.PlayerLeft()
            | events.PlayerExcused()
            | events.PlayerForgotten()
            | events.SheetsDeleted()
            | events.SheetsHandedOver()
            | events.SheetsReturned()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
            | events.PlaceLost()
        ):
            pass  # whatever these end stops its own clocks
        case _:
            assert_never(event)


async def _hold_clocks(tx: Transaction, game_id: int) -> None:
    game = await games.by_id(tx, game_id)
    await timers.hold(tx, game_id, paused=bool(game.pause_id), parent_id=game.paused_parent_id)
