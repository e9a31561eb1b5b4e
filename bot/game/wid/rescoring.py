"""Any change to a result: the same dice scored again, strain put right, and the table told."""

from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from bot.game import outbox, prompts
from bot.game.characters import ledger, roster
from bot.game.characters.ledger import Cause, Shift
from bot.game.characters.sheet import Character
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.turn import FORGOTTEN_NAME, Actor, Turn
from bot.game.wid import calls, results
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
    call_card: NotRequired[list[int]]  # the server, channel and message of the reopened call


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
    """Store a changed result, correct the sheets that it cost strain, and announce both.

    Gear that is used before its round's summary is not announced: the summary will tell it.
    """
    call = await prompts.by_id(turn, before.call_id) if before.call_id else None
    in_round = call is not None and call.is_open
    sheets = await roster.by_ids(turn, [before.character_id, before.helper_character_id])
    shifts, sheetless = await _correct_strain(turn, actor, after, sheets, cause)
    is_news = after.void or (not in_round and _turns_the_story(before, after, cause))
    totals = {id_: each.strain for id_, each in sheets.items()}
    totals |= {id_: shift["after"] for id_, shift in shifts.items()}
    after = replace(
        after,
        strain_total=totals.get(after.character_id, after.strain_total),
        helper_total=totals.get(after.helper_character_id, after.helper_total),
        flipped=after.flipped or (is_news and cause is Cause.GEAR),
        has_buttons=after.has_buttons and after.gear_is_open,
    )
    await turn.db.update("tests", before.id, **results.COLUMNS.changes(before, after))
    later = await _restate_totals(turn, before, shifts)
    await outbox.refresh(turn, before.id, *later, *([call.id] if call else []))
    if not (in_round and cause is Cause.GEAR):
        game = await games.by_id(turn, before.game_id)
        told = [before.player_id, *(sheets[id_].player_id for id_ in shifts)]
        if call is None:
            told += [gm for at in shifts.values() for gm in game.to_warn(at["before"], at["after"])]
        elif is_news:
            told += game.on_behalf_of(call.caller_id)
        facts = Correction(
            cause=cause,
            by_id=actor.id,
            number=before.number,
            name=before.name,
            before=_outcome(before),
            after=None if after.void else _outcome(after),
            shifts=list(shifts.values()),
            strain_alert=before.strain_alert,
            told=outbox.people(told, but=[actor.id]),
            reopened=before.call_number if reopened else None,
            sheetless=sheetless,
        )
        await _announce(turn, before, facts)
    if call and in_round:
        await calls.review(turn, call)


def _turns_the_story(before: Result, after: Result, cause: Cause) -> bool:
    """Whether success and failure change places. By gear, only the first time counts."""
    flips = before.score.success != after.score.success
    return flips and not (cause is Cause.GEAR and before.flipped)


async def _correct_strain(
    turn: Turn, actor: Actor, after: Result, sheets: dict[int | None, Character], cause: Cause
) -> tuple[dict[int | None, Shift], list[str]]:
    """How each sheet's strain moved, by its id, and the names of those who no longer have one."""
    costs = [(after.character_id, after.name, 0 if after.void else after.score.strain)]
    if after.void and after.assisted:
        costs.append((after.helper_character_id, after.helper_name or FORGOTTEN_NAME, 0))
    shifts, sheetless = {}, []
    for character_id, name, amount in costs:
        shift = None
        if character := sheets.get(character_id):
            shift = await ledger.correct(
                turn, character, number=after.number, amount=amount, cause=cause, by_id=actor.id
            )
        if shift:
            shifts[character_id] = shift
        else:
            sheetless.append(name)
    return shifts, sheetless


async def _restate_totals(
    turn: Turn, corrected: Result, shifts: dict[int | None, Shift]
) -> list[int]:
    """Put right "Strain now" on the last test that each sheet took part in. Returns those tests."""
    restated = []
    for character_id, shift in shifts.items():
        if shift["before"] != shift["after"]:
            rows = await turn.db.write(
                """UPDATE tests SET strain_total = iif(character_id = ?1, ?2, strain_total),
                                    helper_total = iif(character_id = ?1, helper_total, ?2)
                   WHERE guild_id = ?3 AND number > ?4 AND number = (
                       SELECT number FROM ledger WHERE character_id = ?1
                         AND cause IN ('test', 'assist') ORDER BY id DESC LIMIT 1)
                   RETURNING id""",
                *(character_id, shift["after"], corrected.guild_id, corrected.number),
            )
            restated += [row["id"] for row in rows]
    return restated


async def _announce(turn: Turn, test: Result, facts: Correction) -> None:
    if facts["reopened"]:
        card_id = await outbox.card_id(turn, test.call_id, Kind.CALL)
        facts["call_card"] = [test.guild_id, test.channel_id, card_id or 0]
    outbox.reply(turn, Kind.CORRECTION, test, facts, pings=facts["told"])
