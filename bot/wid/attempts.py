"""Rolling one test. The dice, the roller's strain and the helper's are one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot import ledger
from bot.characters import roster
from bot.characters.sheet import Character
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.games import members, servers
from bot.games.games import Game
from bot.ledger import Cause, Move, Operation
from bot.rounds import driver
from bot.rounds.model import Round
from bot.rules import wid
from bot.rules.wid import Attribute
from bot.wid import assists, gear, gear_buttons, tests
from bot.wid.tests import Gear, Test, TestOptions


@dataclass(frozen=True)
class Attempt:
    """A test that is about to be rolled. The last fields are as in `Test`."""

    character: Character
    attribute: Attribute
    ask: TestOptions
    call: Round | None
    gear: Gear = Gear.NONE
    id: int = field(default_factory=new_id)
    proxy_id: int | None = None
    absent: bool = False
    overruled: bool = False
    also_called: Sequence[Sequence[int]] = ()
    post_id: int | None = None

    @property
    def is_own(self) -> bool:
        """Whether the character's player is the one who rolls."""
        return not self.absent and self.proxy_id is None


async def roll(tx: Transaction, place: Actor | Round, attempt: Attempt) -> Test:
    character, game = attempt.character, await roster.game_at(tx, place)
    offer = await assists.use(tx, character.player_id, place.channel_id, attempt.call)
    helper = await roster.by_id(tx, offer.character_id) if offer else None
    result = await _throw_dice(tx, place, game, attempt, helper)
    strain = result.score.strain
    result = gear.with_buttons(replace(result, strain_total=character.strain + strain))
    if await tests.store(tx, result) and attempt.is_own:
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
    pings = [*([] if attempt.is_own else [character.player_id]), *([] if attempt.call else warned)]
    pings = [*await members.reachable(tx, place, pings), *filter(None, [result.helper_id])]
    driver.publish(tx, attempt.call, MessageKind.RESULT, result, pings=pings, state=result)
    return result


async def _throw_dice(
    tx: Transaction, place: Actor | Round, game: Game, attempt: Attempt, helper: Character | None
) -> Test:
    character, call = attempt.character, attempt.call
    participant = call.participant_of(character.player_id) if call else None
    return Test(
        id=attempt.id,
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
        attribute=attempt.attribute,
        rank=character.rank(attempt.attribute),
        hits_needed=attempt.ask.hits_needed,
        harmless=attempt.ask.harmless,
        reason=attempt.ask.reason,
        dice=tuple(tx.roll(wid.SIDES) for _ in range(wid.pool_size(assisted=bool(helper)))),
        expertise=character.expertise,
        item=character.item,
        second_item=character.second_item,
        declared=attempt.gear,
        gear=attempt.gear,
        strain_alert=game.settings.strain_alert,
        helper_id=helper.player_id if helper else None,
        helper_character_id=helper.id if helper else None,
        helper_name=helper.name if helper else "",
        helper_total=helper.strain + wid.HELPER_STRAIN if helper else 0,
        call_id=call.id if call else None,
        call_number=call.number if call else None,
        caller_id=call.caller_id if call else None,
        proxy_id=attempt.proxy_id,
        absent=attempt.absent,
        overruled=attempt.overruled,
        also_called=attempt.also_called,
        post_id=attempt.post_id or (participant.post_id if participant else None),
    )
