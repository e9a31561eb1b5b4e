"""Offering to assist, and asking whom or in which call where that is unclear."""

from dataclasses import replace

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core.errors import Mention, UserError
from bot.core.events import PlayerExcused
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.games import contexts
from bot.rounds import away, driver, posts, rounds, stalls
from bot.rounds.model import Participant, Round, State
from bot.wid.assists import Assist, may_ping, store, waiting_for
from bot.wid.calls import RULES
from bot.wid.tests import CallOptions


class NeedsSheet(UserError):
    """Whoever tapped has no character, or one that is `unranked`. They may mean to help someone."""

    def __init__(self, unranked: Character | None = None, helped_id: int = 0) -> None:
        super().__init__("To roll, you need a sheet with ranks. `/character create` makes one.")
        self.unranked, self.helped_id = unranked, helped_id


class AssistWhom(UserError):
    """Several of those called could use the help."""

    def __init__(self, participants: list[Participant]) -> None:
        super().__init__("Whom will you assist? You take 1 strain when they roll.")
        self.participants = participants


class WhichCall(UserError):
    """Asks which call a test or an offer is for. `character_id` is one that was named."""

    def __init__(self, calls: list[Round], character_id: int | None = None) -> None:
        super().__init__("More than one call is open here. Which is this for?")
        self.calls, self.character_id = calls, character_id


async def offer(tx: Transaction, actor: Actor, player_id: int, name: str | None) -> Assist:
    """Offer help with the call that awaits the player here, or else their next test here."""
    found = await rounds.awaiting(tx, player_id, "+channel_id = ?", actor.channel_id)
    calls = sorted(RULES.among(found), key=lambda call: not call.by_gm)
    if len(calls) > 1 and player_id != actor.id:
        raise WhichCall(calls, (await roster.own(tx, actor, name)).id if name else None)
    return await _make(tx, actor, player_id, name, next(iter(calls), None))


async def offer_as_answered(
    tx: Transaction, actor: Actor, player_id: int, named_id: int, call_id: int, chosen_id: int
) -> Assist:
    """Go on with `offer`, given the answers to its questions. Each is 0 if it was not asked."""
    named = await roster.by_id(tx, named_id) if named_id else None
    if named_id and named is None:
        raise UserError("That character has been deleted. Use `/wid assist` again.")
    name = named.name if named else None
    if call_id:
        return await offer_on_call(tx, actor, call_id, player_id, chosen_id, name)
    if chosen_id:
        await roster.answer(tx, actor, chosen_id)
    return await offer(tx, actor, player_id, name)


async def offer_on_call(
    tx: Transaction,
    actor: Actor,
    call_id: int,
    player_id: int,
    chosen_id: int,
    name: str | None = None,
) -> Assist:
    """Without a player, this helps the only one who can be helped, or asks whom."""
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    call.require_open()
    actor = call.acted_on_by(actor)
    others = [each for each in call.awaited if each.player_id != actor.id]
    if not player_id:
        others = await _whom(tx, actor, call, others)
    helped_id = next((it.player_id for it in others if player_id in (0, it.player_id)), None)
    if helped_id is None:
        raise UserError(
            "They have already answered in #{number}. `/wid assist` offers help with a later test."
            if player_id
            else "You can't assist yourself, and nobody else is left in #{number}. "
            "`/wid assist` offers help with a later test.",
            number=call.number,
        )
    if not name and (fixed := posts.fixed_in(call, actor.id)):
        name = fixed.name
    if chosen_id:
        await roster.answer(tx, actor, chosen_id)
    elif not (name or await roster.playable(tx, actor.guild_id, actor.id)):
        raise NeedsSheet(helped_id=helped_id)
    return await _make(tx, actor, helped_id, name, call)


async def _whom(
    tx: Transaction, actor: Actor, call: Round, others: list[Participant]
) -> list[Participant]:
    """Those whom a tap on Assist could mean. A second tap may be a slip, so it always asks."""
    made = [await waiting_for(tx, each.player_id, call.channel_id, call) for each in others]
    unhelped = [each for each, offered in zip(others, made, strict=True) if not offered]
    is_helping = any(each.helper_id == actor.id for each in made if each)
    if len(unhelped) > 1 or (unhelped and is_helping):
        raise AssistWhom(unhelped)
    return unhelped or others


async def _make(
    tx: Transaction, actor: Actor, player_id: int, name: str | None, call: Round | None
) -> Assist:
    if player_id == actor.id:
        raise UserError(
            "You can't assist yourself. Choose another player, or ask one to assist you."
        )
    if first := await waiting_for(tx, player_id, actor.channel_id, call):
        raise UserError(
            "{name} is already helping {player}, and a test has only one helper. "
            "Either of them can Withdraw that offer.",
            name=first.helper_name,
            player=Mention(player_id),
        )
    actor = call.acted_on_by(actor) if call else actor
    helper = await roster.own(tx, actor, name)
    await roster.require_in_game(tx, actor, helper, named=name is not None)
    pings = [player_id] if await may_ping(tx, actor, player_id) else []
    game = await roster.game_at(tx, actor)
    made = Assist(
        id=new_id(),
        guild_id=actor.guild_id,
        channel_id=actor.channel_id,
        player_id=player_id,
        helper_id=actor.id,
        character_id=helper.id,
        helper_name=helper.name,
        call_id=call.id if call else None,
        call_number=call.number if call else None,
        game_id=game.id,
        parent_id=actor.parent_id,
        private=actor.private,
        pinged_at=tx.now if pings else None,
        paused=game.is_paused_in(actor.parent_id),
    )
    await store(tx, made)
    await contexts.note_names(tx, actor)
    await away.come_back(tx, game, actor.id)
    driver.publish(tx, call, MessageKind.OFFER, made, pings=pings, state=made)
    # Where each chooses how to act, helping is a way to act. The one helped is still awaited.
    own = call.participant_of(actor.id) if call and not CallOptions.of(call).attribute else None
    if call and own and own.may_answer and not helper.companion:
        await rounds.save_participants(tx, call, [replace(own, state=State.ASSISTED)])
        await tx.emit(PlayerExcused(call.id, actor.id))  # so nobody waits to help them
        await stalls.wait_on(tx, await rounds.current(tx, call))
    return made
