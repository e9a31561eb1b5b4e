"""Strain is a ledger. A trigger moves the sheet with each entry, and nothing else does."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict

from bot.game.characters.sheet import Character
from bot.game.turn import Turn


class Operation(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    SET = "set"
    CORRECT = "correct"  # its amount is what an earlier test costs now

    def applied(self, strain: int, amount: int) -> int:
        if self is Operation.SET:
            return amount
        return max(0, strain - amount) if self is Operation.REMOVE else strain + amount


class Cause(StrEnum):
    TEST = "test"
    ASSIST = "assist"
    BY_HAND = "by hand"
    IMPORT = "import"
    GEAR = "gear"
    AMENDMENT = "amendment"
    VOID = "void"


@dataclass(frozen=True, kw_only=True)
class Entry:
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
) -> Shift:
    """Make strain what it would have been, had test `number` cost `amount` all along."""
    entries = await _select(turn, "character_id = ? ORDER BY id", character.id)
    delta = _replay(entries, {number: amount}) - character.strain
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


def _replay(entries: list[Entry], changed: dict[int | None, int]) -> int:
    costs = {each.number: each.amount for each in entries if each.operation is Operation.CORRECT}
    costs |= changed
    strain = 0
    for entry in entries:
        if entry.operation is not Operation.CORRECT:
            strain = entry.operation.applied(strain, costs.get(entry.number, entry.amount))
    return strain


async def latest(turn: Turn, character: Character, most: int) -> list[Entry]:
    where = "character_id = ? AND delta <> 0 ORDER BY id DESC LIMIT ?"
    return await _select(turn, where, character.id, most)


async def _select(turn: Turn, where: str, *values: object) -> list[Entry]:
    entries = []
    for row in await turn.db.all(f"SELECT * FROM ledger WHERE {where}", *values):
        del row["id"]
        row |= {"operation": Operation(row["operation"]), "cause": Cause(row["cause"])}
        entries.append(Entry(**row))
    return entries
