"""The choices that a roller still has after seeing the dice."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import assert_never

from bot.core import events
from bot.core.errors import Mention, UserError
from bot.core.transaction import Actor, Transaction
from bot.games import contexts
from bot.i18n import N_
from bot.ledger import Cause
from bot.rounds import driver, rounds
from bot.rules.wid import Score
from bot.wid import gear_buttons, rescoring, tests
from bot.wid.tests import Gear, Test

# A run of rolls made for an absent player all keep their buttons.
_MAX_REVIVED = 10
_MAX_SHEETS_REVIVED = 20  # of those that one import brings back


@dataclass(frozen=True)
class Choice:
    gear: Gear  # all that would then be in use
    added: Gear
    score: Score


def improvements(result: Test) -> list[Choice]:
    """Unused gear that would help. Pieces come together only where one by one would hide a gain."""
    in_use = result.gear & ~Gear.CAUTION
    unused = [piece for piece in result.carried if piece in result.all_gear & ~in_use]
    now = result.score_with(in_use)
    if now.success and not now.strain:
        return []
    choices: list[Choice] = []
    for size in range(1, len(unused) + 1):
        for added in (Gear(sum(pieces)) for pieces in combinations(unused, size)):
            parts = [choice.score for choice in choices if choice.added in added]
            if any(part.success for part in parts):
                continue
            score = result.score_with(in_use | added)
            if score.merit > now.merit and (score.success or not parts):
                choices.append(Choice(in_use | added, added, score))
    return choices


def safer_failure(result: Test) -> Choice | None:
    """The way to fail for less strain. It takes the unused item too, if that saves more."""
    if not result.gear.items or Gear.CAUTION in result.gear | result.ruled:
        return None
    unused = result.all_gear & ~result.gear & ~Gear.EXPERTISE
    choices = [
        Choice(result.gear | added, added, result.score_with(result.gear | added))
        for added in (Gear.CAUTION, Gear.CAUTION | unused)
    ]
    safer = [each for each in choices if not each.score.success and result.score.success]
    return min(safer, key=lambda each: each.score.strain, default=None)


def with_buttons(result: Test) -> Test:
    """The result, marked with whether its card will have any gear button."""
    now = result.score  # listing the `improvements` can wait until the roll is being committed
    gains = (now.strain or not now.success) and result.score_with(result.all_gear).merit > now.merit
    has_any = result.gear != result.declared or gains or safer_failure(result)
    may = (result.has_buttons or result.is_latest) and not (result.settled or result.void)
    return replace(result, has_buttons=bool(may and has_any))


async def choose(tx: Transaction, actor: Actor, test_id: int, gear: Gear) -> Test:
    """A button names all the gear it wants in use, so a second click changes nothing."""
    result = await _own_and_open(tx, actor, test_id)
    if (gear ^ result.gear) & result.ruled:
        raise UserError(
            "A GM has ruled on that gear in #{number}. Its card shows what is left to choose.",
            number=result.number,
        )
    if gear == result.gear:
        raise UserError(
            "That's already how #{number} stands. There's nothing more to do.", number=result.number
        )
    after = with_buttons(replace(result, gear=gear))
    return await rescoring.rescore(tx, actor, result, after, Cause.GEAR)


async def keep(tx: Transaction, actor: Actor, test_id: int) -> Test:
    """Keep it: the result is final as it stands, so its round need not wait for it."""
    result = await _own_and_open(tx, actor, test_id)
    await tx.db.update("tests", result.id, settled=True)
    await gear_buttons.mark(tx, [result], False)
    if (call := await rounds.by_id(tx, result.call_id)) and call.is_open:
        await driver.advance(tx, call)
    return replace(result, settled=True, has_buttons=False)


async def revive(tx: Transaction, character_id: int | None) -> None:
    """Give back buttons that work again, because a later test is void or the sheet is back."""
    where = "character_id = ? ORDER BY number DESC LIMIT ?"
    latest = await tests.select(tx, where, character_id, _MAX_REVIVED)
    revived = [each for each in latest if not each.has_buttons and with_buttons(each).has_buttons]
    await gear_buttons.mark(tx, revived, True)


async def _own_and_open(tx: Transaction, actor: Actor, test_id: int) -> Test:
    result = await tests.by_id(tx, test_id)
    if result is None or result.guild_id != actor.guild_id:
        raise UserError("I no longer have that test. `/game log` shows this channel's results.")
    if result.void:
        raise UserError("#{number} was voided, so it no longer counts.", number=result.number)
    if actor.id not in (result.player_id, result.proxy_id):
        raise UserError(
            "Those buttons are {player}'s. A GM can use `/wid amend {number}`.",
            number=result.number,
            player=Mention(result.player_id),
        )
    if not result.has_buttons:
        raise UserError(_why_settled(result), number=result.number)
    await contexts.note_names(tx, actor)
    return result


def _why_settled(result: Test) -> str:
    if result.corrected_by is not None:
        return N_("#{number} is settled: a GM has corrected it. A GM can still use `/wid amend`.")
    if result.settled:
        return N_(
            "#{number} is settled: it was kept, or its round has moved on. "
            "A GM can still use `/wid amend`."
        )
    return N_(
        "#{number} is settled: its character has rolled again or changed hands, "
        "or you are no longer in its game. A GM can still use `/wid amend`."
    )


async def on(tx: Transaction, event: events.Event) -> None:
    """The life cycle of gear buttons, and of the wait for them."""
    theirs = "character_id IN (SELECT id FROM characters WHERE player_id = ?)"
    match event:
        case events.GameEnded(game_id):
            await gear_buttons.end(tx, "game_id = ?", game_id)
        case events.PlayerLeft(game_id, player_id):
            await gear_buttons.end(tx, f"{theirs} AND +game_id = ?", player_id, game_id)
        case events.PlayerForgotten(player_id):
            await gear_buttons.end(tx, theirs, player_id)
        case events.SheetsDeleted(ids) | events.SheetsHandedOver(ids):
            await gear_buttons.end(tx, "character_id IN ?", ids)
        case events.SheetsReturned(ids):
            for character_id in ids[:_MAX_SHEETS_REVIVED]:
                await revive(tx, character_id)
        case (
            events.PauseChanged()
            | events.PlayerExcused()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
            | events.PlaceLost()
            | events.PlaceMoved()
        ):
            pass  # the wait is one of the game's clocks, and buttons go where their message goes
        case _:
            assert_never(event)
