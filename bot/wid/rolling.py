"""The ways that a test comes to be rolled: typed, tapped on a call, or made for a post."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.characters import rights, roster
from bot.characters.sheet import Character
from bot.core import outbox, pending_forms, text
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, permissions
from bot.i18n import tr
from bot.rounds import away, driver, posts, rounds
from bot.rounds.model import Participant, Round, State
from bot.rules.wid import Attribute
from bot.wid import attempts, calls, tests
from bot.wid.assisting import NeedsSheet, WhichCall
from bot.wid.tests import Gear, Test, TestOptions

_MAX_LINKED = 3


async def take_test(
    tx: Transaction,
    actor: Actor,
    /,
    name: str | None,
    ask: TestOptions,
    expertise: bool = False,
    items: Sequence[str] = (),
    call_id: int = 0,
    **fields: Any,
) -> Test:
    """Roll now. If a call here wants this test of this character, this is its answer."""
    character = await rights.changeable(tx, actor, name)
    actor, waiting = await _waiting_on(tx, actor, character, ask)
    await roster.require_in_game(tx, actor, character, named=name is not None)
    character.require_ranks()
    fields["gear"] = fields["declared"] = _declare(character, expertise, items)
    if character.player_id != actor.id:
        fields["proxy_id"] = actor.id
    if call := _answered(actor, character, ask, waiting, call_id):
        called = TestOptions.of(call)
        fields["overruled"] = not called.has_terms_of(ask)
        ask = replace(called, attribute=ask.attribute, reason=ask.reason or call.note)
    links = await _links(tx, actor, character, [each for each in waiting if each is not call])
    return await _roll(tx, actor, character, ask, call, also_called=links, **fields)


async def take_test_as_answered(
    tx: Transaction,
    actor: Actor,
    question_id: int,
    ask: TestOptions,
    expertise: bool,
    form_id: int,
    call_id: int,
    character_id: int,
) -> Test:
    """Go on with a `take_test` that asked which call or character. Each is 0 if it was not asked.

    The form holds the options that are text. The test takes the question's id, to be rolled once.
    """
    if rolled := await tests.by_id(tx, question_id):
        raise UserError("You've already rolled that, as #{number}.", number=rolled.number)
    typed = await pending_forms.take(tx, actor, form_id) if form_id else {}
    if character_id:
        await roster.answer(tx, actor, character_id)
    name, items = typed.get("character"), typed.get("items", ())
    ask = replace(ask, reason=typed.get("reason", ""))
    return await take_test(tx, actor, name, ask, expertise, items, call_id, id=question_id)


async def for_post(
    tx: Transaction, actor: Actor, post_id: int, attribute: Attribute, character_id: int | None
) -> Test:
    """Roll a plain test for a post. `character_id` is the answer to "Which character?"."""
    await posts.require_unrolled(tx, actor.id, post_id)
    chosen = await roster.answer(tx, actor, character_id) if character_id else None
    if not (character := chosen or await _called(tx, actor, None)).ranked:
        raise NeedsSheet(character)
    ask = TestOptions(attribute, 1, harmless=False, reason="")
    return await take_test(tx, actor, chosen.name if chosen else None, ask, post_id=post_id)


async def _waiting_on(
    tx: Transaction, actor: Actor, character: Character, ask: TestOptions
) -> tuple[Actor, list[Round]]:
    """The actor in a typed test's game, and the rounds there that its player may answer.

    That is this place's game, unless a GM's call here that wants the test is an earlier game's.
    """
    game_id = (await roster.game_at(tx, actor)).id
    where = "(+game_id = ? OR +channel_id = ?)"
    found = await rounds.answerable(tx, [character.player_id], where, game_id, actor.channel_id)
    for each in found:
        if each.game_id != game_id and each.by_gm and _wants(each, actor, character, ask):
            actor, game_id = each.acted_on_by(actor), each.game_id
            break
    return actor, [each for each in found if each.game_id == game_id]


def _answered(
    actor: Actor, character: Character, ask: TestOptions, waiting: list[Round], call_id: int
) -> Round | None:
    """The call that a typed test answers. Another player's call cannot set its terms."""
    fitting = [it for it in waiting if _wants(it, actor, character, ask) and call_id in (0, it.id)]
    if call_id and not fitting:
        raise UserError("That call no longer waits on this character. Use `/wid test` again.")
    # Once they have passed or assisted, a test on other terms is about something else.
    awaiting = [each for each in fitting if _awaits(each, character)]
    binding = [each for each in awaiting if each.by_gm or each.caller_id == actor.id]
    found = binding or [each for each in fitting if TestOptions.of(each).has_terms_of(ask)]
    # A call that is still waiting comes before one that was passed or assisted in.
    found = [each for each in found if each in awaiting] or found
    if len(found) > 1:
        raise WhichCall(found)
    return next(iter(found), None)


def _wants(call: Round, actor: Actor, character: Character, ask: TestOptions) -> bool:
    participant = call.participant_of(character.player_id)
    return (
        call.rules is calls.RULES
        and call.channel_id == actor.channel_id
        and TestOptions.of(call).attribute in (None, ask.attribute)
        and not character.companion
        and participant is not None
        and participant.character_id in (None, character.id)
    )


def _awaits(round_: Round, character: Character) -> bool:
    return any(each.player_id == character.player_id for each in round_.awaited)


async def _links(
    tx: Transaction, actor: Actor, character: Character, others: list[Round]
) -> list[list[int]]:
    """Where the calls that still await a roller are, but for any in another, private, thread."""
    shown = [
        each
        for each in others
        if each.rules.summary
        and _awaits(each, character)
        and (each.channel_id == actor.channel_id or not each.private)
    ]
    return [
        [each.number, each.channel_id, await outbox.card_id(tx, each.id) or 0]
        for each in shown[:_MAX_LINKED]
    ]


async def answer_call(
    tx: Transaction,
    actor: Actor,
    call_id: int,
    character_id: int | None,
    attribute: Attribute | None = None,
) -> Test:
    """Roll, or an attribute's button. `character_id` is the answer to "Which character?"."""
    call, participant = await _own_participant(tx, actor, call_id)
    actor, ask = call.acted_on_by(actor), TestOptions.of(call)
    if not (attribute := ask.attribute or attribute):
        raise UserError(
            "#{number} lets you choose. Tap an attribute on its card.", number=call.number
        )
    if character_id:
        character = await roster.answer(tx, actor, character_id)
    else:
        character = await _called(tx, actor, participant.character_id)
    await roster.require_in_game(tx, actor, character)
    if not character.ranked:
        raise NeedsSheet(character)
    return await _roll(tx, actor, character, replace(ask, attribute=attribute), call)


async def _called(tx: Transaction, actor: Actor, named_id: int | None) -> Character:
    """The character that a call's card names or, if it names none, the one who plays here."""
    playing = (await contexts.of(tx, actor)).playing
    if named_id and not (playing and playing.id == named_id):
        named = await roster.by_id(tx, named_id)
        if named and named.player_id == actor.id:
            return named
    if not playing and not await roster.playable(tx, actor.guild_id, actor.id):
        raise NeedsSheet
    return await roster.own(tx, actor, None)


async def pass_call(tx: Transaction, actor: Actor, call_id: int) -> None:
    """Answer a call by doing nothing."""
    call, participant = await _own_participant(tx, actor, call_id)
    if participant.state is not State.AWAITED:
        raise UserError(
            "You've already answered #{number}. You can still roll until its summary.",
            number=call.number,
        )
    await contexts.note_names(tx, actor)
    await driver.advance(tx, call, [replace(participant, state=State.PASSED)])


async def _own_participant(
    tx: Transaction, actor: Actor, call_id: int
) -> tuple[Round, Participant]:
    call = await driver.rejoin(tx, await rounds.clicked(tx, call_id, actor.guild_id), actor.id)
    participant = call.participant_of(actor.id)
    if participant is None:
        raise UserError(
            "You weren't called in #{number}. You can Assist, or use `/wid test`.",
            number=call.number,
        )
    call.require_open()
    if participant.state in (State.SKIPPED, State.EXCUSED):
        raise UserError(
            "You were excused in #{number}. You can still use `/wid test`.", number=call.number
        )
    if not participant.may_answer:
        raise UserError(
            "You've already rolled for #{number}. Details has your result and its gear.",
            number=call.number,
        )
    return call, participant


async def _roll(
    tx: Transaction,
    actor: Actor,
    character: Character,
    ask: TestOptions,
    call: Round | None,
    **fields: Any,
) -> Test:
    """Roll because someone typed or tapped, and answer any `call` with it."""
    context = await contexts.of(tx, actor)
    result = await attempts.roll(tx, actor, character, ask, call, **fields)
    await contexts.note_names(tx, actor)
    if result.is_own:
        # A GM rolls for a sheet in their keeping without playing it.
        if character.given and not permissions.is_gm(context):
            await tx.db.update("characters", character.id, given=0)
        await away.come_back(tx, context.game, actor.id)
    if call and (participant := call.participant_of(character.player_id)):
        answered = replace(participant, state=State.ANSWERED, post_id=result.post_id)
        await driver.advance(tx, call, [answered.playing(character)])
    return result


def _declare(character: Character, expertise: bool, items: Sequence[str]) -> Gear:
    if expertise and not character.expertise:
        raise UserError(
            "{name} has no expertise on their sheet. Add one with `/character edit`.",
            name=character.name,
        )
    gear = Gear.EXPERTISE if expertise else Gear.NONE
    carried = {Gear.ITEM: character.item, Gear.SECOND_ITEM: character.second_item}
    for typed in items:
        matches = [piece for piece, it in carried.items() if it and text.key(it) == text.key(typed)]
        if not matches:
            raise _not_carried(character, typed)
        unused = [piece for piece in matches if piece not in gear]
        if not unused:
            raise UserError("Each item works once a test. Name it once, or name the other item.")
        gear |= unused[0]
    return gear


def _not_carried(character: Character, typed: str) -> UserError:
    both = tr("{item} and {other}", item=character.item, other=character.second_item)
    return UserError(
        "{name} has no item called “{item}”. They carry {items}; `/character edit` changes that."
        if character.items
        else "{name} has no item called “{item}”. They carry nothing; "
        "`/character edit` changes that.",
        name=character.name,
        item=text.shortened(text.one_line(typed)),
        items=both if len(character.items) == 2 else "".join(character.items),
    )
