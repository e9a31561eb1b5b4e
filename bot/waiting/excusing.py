"""Taking one player out of the calls that wait on them, at no cost."""

from typing import TypedDict

from bot.core import outbox
from bot.core.errors import Mention, UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, games, permissions
from bot.i18n import N_
from bot.rounds import away, driver, rounds
from bot.rounds.model import Round, State

ONLY_A_GM = N_("Only a GM can do that. Ask one of this game's.")


class Excusal(TypedDict):
    number: int
    by_id: int
    player_id: int


async def excuse(tx: Transaction, actor: Actor, player_id: int, number: int | None) -> int:
    """Excuse a player from one call, or all within the actor's reach here. Returns how many."""
    context = await contexts.of(tx, actor)
    if number is None:
        waiting = await rounds.awaiting_in(tx, player_id, context.game.id)
    else:
        where = "+guild_id = ? AND +number = ?"
        waiting = await rounds.awaiting(tx, player_id, where, actor.guild_id, number)
    theirs = [each for each in waiting if permissions.may_steer(context, each)]
    if theirs:
        await excuse_from(tx, actor, player_id, theirs)
        return len(theirs)
    player = Mention(player_id)
    if not permissions.is_gm(context):
        raise permissions.only_a_gm(
            context,
            "No such call of yours waits on {player}, "
            "and only a GM can excuse them from anyone else's.",
            player=player,
        )
    raise UserError(
        "No call that you run waits on {player}. `/game status` shows what is open."
        if number is None
        else "No call #{number} that you run waits on {player}. `/game status` shows what is open.",
        number=number or 0,
        player=player,
    )


async def excuse_from(tx: Transaction, actor: Actor, player_id: int, waiting: list[Round]) -> None:
    """Each call is told in its own place. Those here go first, since the answer carries one."""
    for round_ in sorted(waiting, key=lambda each: each.channel_id != actor.channel_id):
        await let_off(tx, round_, player_id, by_id=actor.id)


async def let_off(tx: Transaction, round_: Round, player_id: int, *, by_id: int | None) -> None:
    """Go on without a player, and say so if they were awaited. A quiet round's card says it."""
    is_awaited = any(each.player_id == player_id for each in round_.awaited)
    if by_id and is_awaited and not round_.quiet and round_.rules.summary:
        facts = Excusal(number=round_.number, by_id=by_id, player_id=player_id)
        outbox.reply(tx, MessageKind.EXCUSAL, round_, facts)
    await driver.go_on_without(tx, round_, player_id, State.EXCUSED, by_id=by_id)


async def mark_away(
    tx: Transaction, actor: Actor, call_id: int, player_id: int | None = None
) -> None:
    """Excuse a player, or all whom a call awaits, and leave them out of later rounds."""
    call, context = await rounds.clicked(tx, call_id, actor.guild_id), await contexts.of(tx, actor)
    if not permissions.is_gm_of(context, call):
        raise permissions.only_a_gm(context, ONLY_A_GM)
    call.require_live_game()
    game = await games.by_id(tx, call.game_id)
    awaited = outbox.people(each.player_id for each in call.awaited)
    if player_id is None:
        call.require_open()
    elif player_id not in awaited and (not player_id or not game.is_present(player_id)):
        raise UserError("That player is already away, or has left the game.")
    for each in [player_id] if player_id else awaited:
        call = await rounds.current(tx, call)
        if each in game.away:  # they keep the time that they gave for their return
            await let_off(tx, call, each, by_id=actor.id)
            continue
        if each in awaited:
            await driver.go_on_without(tx, call, each, State.EXCUSED, by_id=actor.id)
        await away.go(tx, call.acted_on_by(actor), None, each)
