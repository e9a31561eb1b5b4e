"""Joining and leaving a game's party."""

from dataclasses import dataclass, replace

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core import outbox, timers
from bot.core.errors import UserError
from bot.core.events import PlayerLeft
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, members, parties, permissions
from bot.games.contexts import Context
from bot.games.games import Game
from bot.rounds import rounds
from bot.rounds.away import Movement, PartyChange


@dataclass(frozen=True)
class Joined:
    game: Game
    to_choose_from: list[Character]  # their sheets, if it is not clear which to bring


async def join(
    tx: Transaction, actor: Actor, game_id: int, character_id: int | None = None
) -> Joined:
    """Join, with the sheet chosen or else the one they play, unless that is another game's."""
    context = await _context_in(tx, actor, game_id)
    game, theirs = context.game, await roster.playable(tx, actor.guild_id, actor.id)
    playable = [each for each in theirs if not permissions.merely_keeps(context, each)]
    inside = [each for each in playable if roster.may_act_in(game, each)]
    bringing = _to_bring(context, theirs, character_id, has_one=bool(inside))
    unsure = [] if bringing or inside else theirs
    is_in = actor.id in await parties.of_game(tx, context)
    if is_in and (bringing is None or bringing in inside):
        if unsure:
            return Joined(game, unsure)
        raise UserError("You're already in this game. `/game status` shows it, and has Leave.")
    sheets = [bringing] if bringing else inside if game.is_named else []
    _announce(tx, actor, game, "brought" if is_in else "joined", sheets)
    await members.mark(tx, game, actor.id, joined=True, gone=False)
    await contexts.note_names(tx, actor)
    if bringing:
        await _bring(tx, actor, game, bringing)
    else:  # a sheet that they had left in the game can play again
        await roster.choice_changed(tx, actor.guild_id, [actor.id])
    return Joined(game, unsure)


def _to_bring(
    context: Context, theirs: list[Character], chosen_id: int | None, *, has_one: bool
) -> Character | None:
    if chosen_id:
        if chosen := next((each for each in theirs if each.id == chosen_id), None):
            return chosen
        raise UserError("That character is no longer yours. Tap Join again.")
    usual = context.playing
    if has_one or usual is None or usual.named_game_ids or permissions.merely_keeps(context, usual):
        return None
    return usual


def _announce(
    tx: Transaction, actor: Actor, game: Game, what: Movement, sheets: list[Character]
) -> None:
    named = [each.name for each in sheets]
    facts = PartyChange(what=what, game=game.name, player_id=actor.id, sheets=named)
    outbox.announce(tx, MessageKind.PARTY_CHANGE, actor, facts)


async def _bring(tx: Transaction, actor: Actor, game: Game, character: Character) -> None:
    """A game's card may be outside its places, and there joining does not change who plays."""
    if (await roster.game_at(tx, actor)).id == game.id:
        await roster.choose(tx, actor, character)
    else:
        await members.bring_in(tx, game, actor.parent_id, [character])
        await roster.choice_changed(tx, actor.guild_id, [actor.id])


async def leave(tx: Transaction, actor: Actor, game_id: int) -> None:
    context = await _context_in(tx, actor, game_id)
    game = context.game
    if actor.id not in await parties.of_game(tx, context):
        raise UserError("You aren't in this game's party, so there is nothing to leave.")
    if await rounds.awaiting_in(tx, actor.id, game.id):
        raise UserError(
            "A call in this game still waits on you, and `/waiting` shows it. Answer it, "
            "or have a GM excuse you, and then leave."
        )
    theirs = await roster.listed(tx, actor.guild_id, actor.id)
    ids = [each.id for each in theirs]
    for duel in await rounds.needing(tx, ids):
        if duel.game_id == game.id:  # or they could dodge its damage, and then join again
            raise UserError(
                "#{number} has yet to be revealed. See it through, or have it cancelled, "
                "and then leave.",
                number=duel.number,
            )
    _announce(tx, actor, game, "left", [each for each in theirs if game.id in each.named_game_ids])
    await members.take_out(tx, "character_id IN ? AND +game_id = ?", ids, game.id)
    await remove(tx, game, actor.id)


async def remove(tx: Transaction, game: Game, player_id: int) -> None:
    """Take a player out of the party. A sheet that they leave in the game can be handed over."""
    marks = {"joined": False, "gone": True, "away": False, "back_at": None}
    await timers.stop(tx, await members.mark(tx, game, player_id, **marks))
    await tx.emit(PlayerLeft(game.id, player_id))


async def _context_in(tx: Transaction, actor: Actor, game_id: int) -> Context:
    context = await contexts.of(tx, replace(actor, game_id=game_id))
    game = context.game
    if game.id != game_id or game.guild_id != actor.guild_id or game.ended:
        raise UserError("That game has ended. `/game status` shows the one that is here now.")
    return context
