"""Rolling one test. The dice, the roller's strain and the helper's are one transaction."""

from dataclasses import replace
from typing import Any

from bot import ledger
from bot.characters import roster
from bot.characters.sheet import Character
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.games import members, servers
from bot.games.games import Game
from bot.ledger import Cause, Move, Operation
from bot.rounds import driver, posts
from bot.rounds.model import Round
from bot.rules import wid
from bot.wid import assists, gear, gear_buttons, tests
from bot.wid.tests import Test, TestOptions


async def roll(
    tx: Transaction,
    place: Actor | Round,
    character: Character,
    ask: TestOptions,
    call: Round | None,
    **fields: Any,
) -> Test:
    """Roll a test of `ask.attribute`. Any `fields` are those of `Test`, such as its gear."""
    assert ask.attribute is not None
    game = await roster.game_at(tx, place)
    offer = await assists.use(tx, character.player_id, place.channel_id, call)
    helper = await roster.by_id(tx, offer.character_id) if offer else None
    if call and (participant := call.participant_of(character.player_id)):
        post_id = posts.called_on(call, character.player_id)
        post_id = post_id or fields.get("post_id", participant.post_id)
        # A post through which they passed or assisted may have had a roll of its own since.
        taken = post_id and await posts.roll_for(tx, character.player_id, post_id, or_called=False)
        fields["post_id"] = None if taken else post_id
    result = Test(
        guild_id=place.guild_id,
        game_id=game.id,
        number=await servers.take_number(tx, place.guild_id),
        channel_id=place.channel_id,
        parent_id=place.parent_id,
        private=place.private,
        created_at=tx.now,
        player_id=character.player_id,
        character_id=character.id,
        name=character.name,
        rank=character.rank(ask.attribute),
        dice=tuple(tx.roll(wid.SIDES) for _ in range(wid.pool_size(assisted=bool(helper)))),
        expertise=character.expertise,
        item=character.item,
        second_item=character.second_item,
        strain_alert=game.settings.strain_alert,
        helper_id=helper.player_id if helper else None,
        helper_character_id=helper.id if helper else None,
        helper_name=helper.name if helper else "",
        helper_total=helper.strain + wid.HELPER_STRAIN if helper else 0,
        call_id=call.id if call else None,
        call_number=call.number if call else None,
        caller_id=call.caller_id if call else None,
        **vars(ask) | fields,
    )
    result, warned = await _record(tx, game, result, character, helper)
    pings = [*([] if result.is_own else [character.player_id]), *([] if call else warned)]
    pings = [*await members.reachable(tx, place, pings), *filter(None, [result.helper_id])]
    driver.publish(tx, call, MessageKind.RESULT, result, pings=pings, state=result)
    return result


async def _record(
    tx: Transaction, game: Game, result: Test, character: Character, helper: Character | None
) -> tuple[Test, list[int]]:
    """Store a test and its strain. Returns it, with the GMs whom a strain alert should reach."""
    strain = result.score.strain
    result = gear.with_buttons(replace(result, strain_total=character.strain + strain))
    if await tests.store(tx, result) and result.is_own:
        await gear_buttons.end(tx, "character_id = ? AND id <> ?", character.id, result.id)
    costs = [(character, strain, Cause.TEST)]
    warned = game.to_warn(character.strain, result.strain_total)
    if helper:
        costs.append((helper, wid.HELPER_STRAIN, Cause.ASSIST))
        warned += game.to_warn(helper.strain, result.helper_total)
    moves = (
        Move(sheet.account("strain"), Operation.ADD, cost, cause, result.number, result.call_id)
        for sheet, cost, cause in costs
    )
    await ledger.record(tx, *moves)
    return result, warned
