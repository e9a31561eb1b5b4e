"""Any change to a result: the same dice scored again, strain put right, and the table told."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from bot import ledger
from bot.characters import deleted, roster
from bot.characters.sheet import Character
from bot.core import outbox
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.games import games, members
from bot.ledger import Cause, Change, Move, Operation
from bot.rounds import driver, rounds
from bot.rounds.model import State
from bot.wid import tests
from bot.wid.tests import Gear, Test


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
    hits: NotRequired[int]


class Correction(TypedDict):
    """The announcement of a change. A voided challenge has no outcomes."""

    cause: Literal[Cause.GEAR, Cause.AMENDMENT, Cause.VOID]
    by_id: int
    number: int
    name: str
    before: Outcome | None
    after: Outcome | None
    changes: list[Change]
    strain_alert: int | None
    told: list[int]
    reopened: int | None  # the number of the call that wants the roll again
    sheetless: NotRequired[list[str]]  # characters with no sheet that bears the test's strain
    disallowed: NotRequired[bool]  # whether it rules out all gear
    ruled_out: NotRequired[list[str]]  # gear that was not yet in use, and now cannot be
    helper_id: NotRequired[int]  # who had helped with a test that is now void
    helper_is_awaited: NotRequired[bool]  # whether that was their answer to its call


def _outcome(result: Test) -> Outcome:
    return Outcome(
        success=result.score.success,
        strain=result.score.strain,
        hits=result.score.hits,
        attribute=result.attribute,
        rank=result.rank,
        hits_needed=result.hits_needed,
        harmless=bool(result.harmless),
        gear=result.names(result.gear),
        cautious=result.score != result.score_with(result.gear & ~Gear.CAUTION),
    )


async def rescore(
    tx: Transaction,
    actor: Actor,
    before: Test,
    after: Test,
    cause: Literal[Cause.GEAR, Cause.AMENDMENT, Cause.VOID],
    *,
    reopened: bool = False,
) -> Test:
    """Store a changed result, correct the sheets that it cost strain, and announce both.

    Gear that is used before its round's summary is not announced: the summary will tell it.
    """
    call = await rounds.by_id(tx, before.call_id) if before.call_id else None
    in_round = call is not None and call.is_open
    # By gear, only the first change between success and failure is news.
    flips = before.score.success != after.score.success
    is_news = after.void or (
        flips and not in_round and not (cause is Cause.GEAR and before.flipped)
    )
    if is_news and cause is Cause.GEAR:
        after = replace(after, flipped=True)
    sheets = await roster.by_ids(tx, [after.character_id, after.helper_character_id])
    changes, sheetless = await _correct_strain(tx, actor, after, sheets, cause)
    totals = {
        id_: changes[id_]["after"] if id_ in changes else it.strain for id_, it in sheets.items()
    }
    after = replace(
        after,
        strain_total=totals.get(after.character_id, after.strain_total),
        helper_total=totals.get(after.helper_character_id, after.helper_total),
    )
    await tx.db.update("tests", before.id, **tests.COLUMNS.changes(before, after))
    tx.mark_stale(before.id)
    driver.mark_results_stale(tx, call)
    if not (in_round and cause is Cause.GEAR):
        readers = [before.player_id, *(sheets[id_].player_id for id_ in changes)]
        readers += await _others_to_tell(tx, before, changes.values(), cause, is_news)
        facts = Correction(
            cause=cause,
            by_id=actor.id,
            number=before.number,
            name=before.name,
            before=_outcome(before),
            after=None if after.void else _outcome(after),
            changes=list(changes.values()),
            strain_alert=before.strain_alert,
            told=outbox.people(await members.reachable(tx, before, readers), but=[actor.id]),
            reopened=before.call_number if reopened else None,
            sheetless=sheetless,
        )
        if after.ruled == ~Gear.NONE and not after.gear and cause is Cause.AMENDMENT:
            facts["disallowed"] = after.ruled != before.ruled or bool(before.gear)
        if before.has_buttons and (lost := before.all_gear & ~after.all_gear & ~before.gear):
            facts["ruled_out"] = before.names(lost)
        if after.void and before.helper_id:
            participant = call.participant_of(before.helper_id) if call and reopened else None
            facts["helper_id"] = before.helper_id
            facts["helper_is_awaited"] = bool(participant and participant.state is State.AWAITED)
        # A roll that is wanted again is made on its call's card, so that is where the notice leads.
        subject = call if call and (reopened or call.quiet) else before
        outbox.reply(tx, MessageKind.CORRECTION, subject, facts, pings=facts["told"])
    if call and in_round:
        await driver.advance(tx, call)
    return after


async def _others_to_tell(
    tx: Transaction, test: Test, changes: Iterable[Change], cause: Cause, is_news: bool
) -> list[int]:
    """Whom a change alerts besides the sheets' players: a helper, and whoever must narrate it."""
    game = await games.by_id(tx, test.game_id)
    told = [test.helper_id] if test.helper_id and cause is Cause.VOID else []
    if test.caller_id is not None:
        return told + (game.on_behalf_of(test.caller_id) if is_news else [])
    # A player can tap gear to and fro across the alert, of which the roll has already warned.
    changes = () if cause is Cause.GEAR else changes
    return told + [gm for each in changes for gm in game.to_warn(each["before"], each["after"])]


async def _correct_strain(
    tx: Transaction, actor: Actor, test: Test, sheets: dict[int | None, Character], cause: Cause
) -> tuple[dict[int | None, Change], list[str]]:
    """Make each sheet's strain what it would be, had the test always been as it now is.

    Returns the changes by sheet, and the names of those with no sheet that bears the test's strain.
    """
    costs = [(test.character_id, test.name, 0 if test.void else test.score.strain)]
    if test.void and test.assisted:
        costs.append((test.helper_character_id, test.helper_name, 0))
    changes, sheetless = {}, []
    for id_, name, amount in costs:
        sheet, change = sheets.get(id_), None
        account = sheet.account("strain") if sheet else await deleted.account(tx, id_, "strain")
        if account:
            move = Move(account, Operation.CORRECT, amount, cause, test.number, test.call_id)
            change = await ledger.correct(tx, replace(move, by_id=actor.id))
        if sheet and change:
            changes[id_] = change
            if change["before"] != change["after"]:
                await _restate_total(tx, test, sheet.id, change["after"])
        else:
            sheetless.append(name)
    return changes, sheetless


async def _restate_total(tx: Transaction, corrected: Test, character_id: int, total: int) -> None:
    """Put right "Strain now" on the last test that a sheet took part in, if that is a later one."""
    rows = await tx.db.write(
        """UPDATE tests SET strain_total = iif(character_id = ?1, ?2, strain_total),
                            helper_total = iif(character_id = ?1, helper_total, ?2)
           WHERE guild_id = ?3 AND number > ?4 AND number = (
               SELECT number FROM ledger WHERE owner_id = ?1 AND tally = 'strain'
                 AND cause IN ('test', 'assist') ORDER BY id DESC LIMIT 1)
           RETURNING id""",
        *(character_id, total, corrected.guild_id, corrected.number),
    )
    tx.mark_stale(*(row["id"] for row in rows))
