"""The record of each change of strain. A trigger moves the sheet with each entry."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import TypedDict

from bot.game import replay
from bot.game.characters.sheet import Character
from bot.game.replay import Operation as Operation  # released here
from bot.game.turn import Turn


class Cause(StrEnum):
    """Why strain changed. These values are stored."""

    TEST = "test"
    ASSIST = "assist"
    BY_HAND = "by hand"
    IMPORT = "import"
    GEAR = "gear"
    AMENDMENT = "amendment"
    VOID = "void"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One change: `amount` is what was asked for, and `delta` what that did to the sheet."""

    character_id: int
    operation: Operation
    amount: int
    delta: int
    cause: Cause
    created_at: int
    number: int | None = None
    reason: str = ""
    channel_id: int | None = None
    by_id: int | None = None


class Shift(TypedDict):
    """A sheet's strain before and after, as an announcement stores it."""

    name: str
    before: int
    after: int


def shift(character: Character, delta: int) -> Shift:
    return Shift(name=character.name, before=character.strain, after=character.strain + delta)


def cost(turn: Turn, character: Character, amount: int, cause: Cause, number: int) -> Entry:
    """A test's entry. One of 0 is kept too: it marks the place for a later correction."""
    return Entry(
        character_id=character.id,
        operation=Operation.ADD,
        amount=amount,
        delta=amount,
        cause=cause,
        number=number,
        created_at=turn.now,
    )


async def record(turn: Turn, *entries: Entry) -> None:
    await turn.db.insert("ledger", *map(vars, entries))


async def correct(
    turn: Turn, character: Character, *, number: int, amount: int, cause: Cause, by_id: int
) -> Shift | None:
    """Make strain what it would have been, had test `number` cost `amount` all along.

    Returns None if the sheet's ledger does not have that test.
    """
    account = replay.Account("ledger", "character_id", character.id, character.strain)
    strain = await replay.corrected(turn, account, number=number, amount=amount)
    if strain is None:
        return None
    delta = strain - character.strain
    correction = Entry(
        character_id=character.id,
        operation=Operation.CORRECT,
        amount=amount,
        delta=delta,
        cause=cause,
        number=number,
        by_id=by_id,
        created_at=turn.now,
    )
    await record(turn, correction)
    return shift(character, delta)


async def latest(turn: Turn, character: Character, most: int) -> list[Entry]:
    """The last entries that moved the sheet, newest first."""
    rows = await turn.db.all(
        f"""SELECT {", ".join(each.name for each in fields(Entry))} FROM ledger
            WHERE character_id = ? AND delta <> 0 ORDER BY id DESC LIMIT ?""",
        character.id,
        most,
    )
    return [
        Entry(operation=Operation(row.pop("operation")), cause=Cause(row.pop("cause")), **row)
        for row in rows
    ]
