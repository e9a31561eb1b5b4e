"""Putting right the strain that a test cost, once its result has changed."""

from dataclasses import dataclass

from bot.game.characters import ledger, roster
from bot.game.characters.ledger import Cause, Shift
from bot.game.characters.sheet import Character
from bot.game.turn import FORGOTTEN_NAME, Actor, Turn
from bot.game.wid.results import Result


@dataclass(frozen=True)
class Moved:
    """What a correction did to the roller's and the helper's strain. The keys are sheets' ids."""

    sheets: dict[int | None, Character]  # as they were before it
    shifts: dict[int | None, Shift]
    sheetless: list[str]  # the names of those with no sheet that bears the test's strain

    @property
    def totals(self) -> dict[int | None, int]:
        before = {id_: each.strain for id_, each in self.sheets.items()}
        return before | {id_: shift["after"] for id_, shift in self.shifts.items()}


async def correct(turn: Turn, actor: Actor, test: Result, cause: Cause) -> Moved:
    """Make each sheet's strain what it would be, had the test always been as it now is."""
    sheets = await roster.by_ids(turn, [test.character_id, test.helper_character_id])
    costs = [(test.character_id, test.name, 0 if test.void else test.score.strain)]
    if test.void and test.assisted:
        costs.append((test.helper_character_id, test.helper_name or FORGOTTEN_NAME, 0))
    shifts, sheetless = {}, []
    for character_id, name, amount in costs:
        shift = None
        if character := sheets.get(character_id):
            shift = await ledger.correct(
                turn, character, number=test.number, amount=amount, cause=cause, by_id=actor.id
            )
        if shift:
            shifts[character_id] = shift
        else:
            sheetless.append(name)
    return Moved(sheets, shifts, sheetless)


async def restate_totals(turn: Turn, corrected: Result, moved: Moved) -> list[int]:
    """Put right "Strain now" on the last test that each sheet took part in. Returns those tests."""
    restated = []
    for character_id, shift in moved.shifts.items():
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
