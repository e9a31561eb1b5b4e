"""Roll for this, across both games: whose a post is, a GM's call on it, and the cards for it."""

import re
from dataclasses import replace

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core.errors import UserError
from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Actor, Person, Transaction
from bot.digits import calls as digits_calls
from bot.digits import sealed
from bot.digits.exchanges import Exchange
from bot.games import contexts, permissions
from bot.rounds import posts, rounds
from bot.rules.wid import Attribute
from bot.wid import calls
from bot.wid.assists import Assist
from bot.wid.tests import Test, TestOptions

# What a bot that posts in character adds to a name: anything in brackets, or after a divider.
_TAG = re.compile(r"[\[({<【「][^\])}>】」]*[\])}>】」]|([|·•]| [-–—/] ).*")
_SYMBOLS_AROUND = re.compile(r"^\W+|\W+$")


async def character_named(tx: Transaction, actor: Actor, name: str) -> Character | None:
    """The character of this game that a webhook's name stands for, if that is clear."""
    game, untagged = await roster.game_at(tx, actor), _TAG.sub("", name).strip()
    for each in dict.fromkeys([name, untagged, _SYMBOLS_AROUND.sub("", untagged)]):
        if found := await roster.find(tx, actor.guild_id, each):
            return found if roster.may_act_in(game, found) else None
    return None


async def require_callable(
    tx: Transaction, actor: Actor, author_id: int, post_id: int, character: Character | None
) -> None:
    permissions.require_gm(
        await contexts.of(tx, actor),
        "That is someone else's post, and only a GM can call for a roll on it. "
        "Use this on a post of your own.",
    )
    if character and character.companion:
        raise UserError(
            "{name} is a companion, and can't be called on. Their player can roll for the post.",
            name=character.name,
        )
    await posts.require_unrolled(tx, author_id, post_id)


async def call(tx: Transaction, actor: Actor, author: Person, asked: Attribute | int) -> None:
    """Call for a test of an attribute, or for a throw at a rating."""
    character = (await roster.called(tx, actor, [author])).get(author.id)
    await require_callable(tx, actor, author.id, author.post_id or 0, character)
    if author.character_id not in (None, character.id if character else None):
        raise UserError("That player no longer has that character here. Nobody was called.")
    if author.nickname:  # which then goes on record
        actor = replace(actor, seen=(*actor.seen, author))
    if isinstance(asked, Attribute):
        await calls.call(tx, actor, [author], TestOptions(asked, 1, False, ""), "default")
    else:
        order = digits_calls.CallRequest(digits_calls.CallOptions(asked), "", "default")
        await digits_calls.call(tx, actor, [author], order)


async def post_of(tx: Transaction, outgoing: OutboxMessage, state: object) -> int | None:
    """The post that a card is for: a result's, an assist's, a sealed throw's or an open call's."""
    if isinstance(state, Test | Exchange):
        return state.post_id
    if isinstance(state, sealed.Sealed):
        return next((each.post_id for each in state.throw.participants if each.post_id), None)
    if isinstance(state, Assist):
        round_ = await rounds.by_id(tx, state.call_id) if state.call_id else None
        helper = round_.participant_of(state.helper_id) if round_ else None
        return helper.post_id if helper and helper.may_answer else None
    if outgoing.kind in (MessageKind.CALL, MessageKind.DIGITS_CALL):
        round_ = await rounds.by_id(tx, outgoing.subject_id)
        return posts.called_on(round_) if round_ and round_.is_open else None
    return None
