"""Any change to a result: the same dice scored again, strain put right, and the table told."""

from dataclasses import fields, replace
from typing import Literal, NotRequired, TypedDict

from bot.game import outbox
from bot.game.characters import ledger, roster
from bot.game.characters.ledger import Cause, Shift
from bot.game.owed import Kind
from bot.game.turn import FORGOTTEN_NAME, Actor, Turn
from bot.game.wid.results import Gear, Result


class Outcome(TypedDict):
    """A test's terms and score, as an announcement stores them."""

    success: bool
    strain: int
    attribute: str
    rank: int
    hits_needed: int
    harmless: bool
    gear: list[str]
    cautious: bool


class Correction(TypedDict):
    """The announcement of a change. A voided challenge has no outcomes."""

    cause: Literal[Cause.GEAR, Cause.AMENDMENT, Cause.VOID]
    by_id: int
    number: int
    name: str
    before: Outcome | None
    after: Outcome | None
    shifts: list[Shift]
    strain_alert: int | None
    told: list[int]
    reopened: int | None  # the number of the call that wants the roll again
    sheetless: NotRequired[list[str]]  # characters with no sheet that bears the test's strain


def _outcome(result: Result) -> Outcome:
    return Outcome(
        success=result.score.success,
        strain=result.score.strain,
        attribute=result.attribute,
        rank=result.rank,
        hits_needed=result.hits_needed,
        harmless=bool(result.harmless),
        gear=result.names(result.gear),
        cautious=result.score != result.score_with(result.gear & ~Gear.CAUTION),
    )


async def rescore(
    turn: Turn,
    actor: Actor,
    before: Result,
    after: Result,
    cause: Literal[Cause.GEAR, Cause.AMENDMENT, Cause.VOID],
    *,
    reopened: bool = False,
) -> None:
    """Store a changed result, correct the sheets that it cost strain, and announce both."""
    costs = [(before.character_id, before.name, 0 if after.void else after.score.strain)]
    if after.void and before.assisted:
        costs.append((before.helper_character_id, before.helper_name or FORGOTTEN_NAME, 0))
    shifts, sheetless = {}, []
    involved = [before.caller_id, before.player_id]
    for character_id, name, amount in costs:
        shift = None
        if character := await roster.by_id(turn, character_id):
            involved.append(character.player_id)
            shift = await ledger.correct(
                turn, character, number=before.number, amount=amount, cause=cause, by_id=actor.id
            )
        if shift:
            shifts[character_id] = shift
        else:
            sheetless.append(name)
    if shift := shifts.get(before.character_id):
        after = replace(after, strain_total=shift["after"])
    await _save(turn, before, after)
    told = outbox.people(involved, but=[actor.id])
    facts = Correction(
        cause=cause,
        by_id=actor.id,
        number=before.number,
        name=before.name,
        before=_outcome(before),
        after=None if after.void else _outcome(after),
        shifts=list(shifts.values()),
        strain_alert=before.strain_alert,
        told=told,
        reopened=before.call_number if reopened else None,
        sheetless=sheetless,
    )
    outbox.reply(turn, Kind.CORRECTION, before, facts, pings=told)


async def _save(turn: Turn, before: Result, after: Result) -> None:
    names = [each.name for each in fields(Result)]
    changes = {
        name: getattr(after, name)
        for name in names
        if getattr(after, name) != getattr(before, name)
    }
    await turn.db.update("tests", before.id, **changes)
    await outbox.refresh(turn, before.id)
    if before.call_id:
        await outbox.refresh(turn, before.call_id)
