"""Being away from a game: no reminders, and a mark on each card that waits on you."""

from typing import Literal, NotRequired, TypedDict

from bot.core import outbox, timers
from bot.core.durations import DAY
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, games, members
from bot.games.games import Game
from bot.rounds import rounds, stalls
from bot.rounds.model import Round

# Of a pause too.
LONGEST = 90 * DAY

Movement = Literal["joined", "brought", "left", "away", "back"]


class PartyChange(TypedDict):
    """The announcement that someone has come, gone, gone away or come back."""

    what: Movement
    game: str
    player_id: int
    sheets: NotRequired[list[str]]
    until: NotRequired[int | None]


async def go(
    tx: Transaction, actor: Actor, duration: int | None, player_id: int | None = None
) -> None:
    """Be away for `duration` seconds, or until further notice. A GM can name another player."""
    game, player_id = (await contexts.of(tx, actor)).game, player_id or actor.id
    back_at = tx.now + duration if duration else None
    member_id = await members.mark(tx, game, player_id, away=True, back_at=back_at)
    await timers.stop(tx, member_id)
    if back_at:
        await timers.start(tx, Timer(member_id, TimerKind.COME_BACK, back_at))
    facts = PartyChange(what="away", game=game.name, player_id=player_id, until=back_at)
    outbox.announce(tx, MessageKind.PARTY_CHANGE, actor, facts)
    for round_ in await _redraw_waiting(tx, game, player_id):
        await stalls.check(tx, round_)


async def end(tx: Transaction, actor: Actor) -> None:
    game = (await contexts.of(tx, actor)).game
    if actor.id not in game.away:
        raise UserError("You aren't away from this game, so there is nothing to end.")
    await come_back(tx, game, actor.id)
    facts = PartyChange(what="back", game=game.name, player_id=actor.id)
    outbox.announce(tx, MessageKind.PARTY_CHANGE, actor, facts)


async def come_back(tx: Transaction, game: Game, player_id: int) -> None:
    """End a player's absence, if they are away."""
    if player_id in game.away:
        await timers.stop(tx, await members.mark(tx, game, player_id, away=False, back_at=None))
        await _redraw_waiting(tx, game, player_id)


async def run_out(tx: Transaction, member_id: int) -> None:
    for row in await tx.db.all("SELECT game_id, player_id FROM members WHERE id = ?", member_id):
        await come_back(tx, await games.by_id(tx, row["game_id"]), row["player_id"])


async def _redraw_waiting(tx: Transaction, game: Game, player_id: int) -> list[Round]:
    waiting = await rounds.awaiting_in(tx, player_id, game.id)
    if waiting:
        tx.mark_stale(*(each.id for each in waiting))
    return waiting
