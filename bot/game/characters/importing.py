"""Importing and exporting sheets. An import is previewed first, and then is all or nothing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypedDict, TypeVar

from bot.db.transaction import Read
from bot.game import drafts, outbox
from bot.game.characters import editing, import_plans, ledger, roster, sheet_files, strain
from bot.game.characters.editing import SheetChange
from bot.game.characters.import_plans import Plan, Step
from bot.game.characters.ledger import Cause, Operation
from bot.game.characters.sheet import Character, Sheet
from bot.game.characters.sheet_files import SheetRow
from bot.game.drafts import Part
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn

T = TypeVar("T")

# Sheets that are read and compared at a time. Other actions run between the pieces.
_PIECE_SIZE = 50
# The most players that an import alerts, so that one file cannot wake a whole server.
_MOST_TOLD = 20


class NothingToDo(Refusal):
    """A file refused because it would change no sheet."""

    def __init__(self) -> None:
        super().__init__(
            "Every sheet in that file is already as it says, so there is nothing to do."
        )


@dataclass(frozen=True)
class Preview:
    draft_id: int
    changes: list[SheetChange]
    unchanged: int


class Import(TypedDict):
    by_id: int
    changes: list[SheetChange]
    told: list[int]


async def exportable(turn: Turn, actor: Actor) -> list[Character]:
    """Every sheet that the actor may change, by name."""
    sheets = await roster.all_of(turn, await games.by_id(turn, actor.guild_id))
    return await roster.within_rights(turn, actor, sheets)


async def preview(
    turn: Turn, actor: Actor, rows: list[SheetRow], *, bots: Collection[int] = ()
) -> Preview:
    """Work out what the rows would change, and keep that as a draft. `bots` get no character."""
    plan, parts = await turn.db.read_ahead("preview", partial(_plan_file, actor, rows))
    if not plan.steps:
        raise NothingToDo
    if not await plan.is_current(turn):
        raise Refusal("Some of those sheets changed while I read the file. Import it again.")
    await import_plans.require_allowed(turn, plan, bots=bots)
    game = await roster.game_at(turn, actor)
    draft_id = await drafts.keep(turn, actor, {}, parts, game_id=game.id)
    return Preview(draft_id, [part.content for part in parts], len(rows) - len(parts))


async def _plan_file(actor: Actor, rows: list[SheetRow], read: Read) -> tuple[Plan, list[Part]]:
    plan, parts, rewritten = Plan(actor), [], 0
    for piece in _pieces(rows):
        for step in await plan.extend(read, piece):
            rewritten += step.before.text_size if step.before else 0
            sheet_files.require_small_rewrite(rewritten)
            former_id = (step.before or step.after).player_id
            change = editing.sheet_change(actor, step.before, step.after)
            parts.append(Part(step.row, step.after.player_id, former_id, change))
    return plan, parts


async def confirm(turn: Turn, actor: Actor, draft_id: int) -> None:
    """Make the changes that a preview showed, unless any of its sheets has changed since."""
    # A draft loses parts when someone in it is forgotten.
    positions = await drafts.positions_in(turn, draft_id)
    reading = partial(_plan_draft, actor, draft_id, positions)
    plan, changes = await turn.db.read_ahead((draft_id, len(positions)), reading)
    await drafts.take(turn, actor, draft_id)
    if not changes or not await plan.is_current(turn):
        raise Refusal("Some of those sheets have changed since the preview. Import the file again.")
    await import_plans.require_allowed(turn, plan)
    await _carry_out(turn, actor, plan.steps)
    sheets = (sheet for step in plan.steps for sheet in (step.before, step.after) if sheet)
    others = sorted({sheet.player_id for sheet in sheets} - {actor.id})
    told = others if len(others) <= _MOST_TOLD else []
    outbox.announce(
        turn, Kind.IMPORT, actor, Import(by_id=actor.id, changes=changes, told=told), pings=told
    )


async def _plan_draft(
    actor: Actor, draft_id: int, positions: list[int], read: Read
) -> tuple[Plan, list[SheetChange]]:
    """A preview's plan and its changes. There are none, unless every sheet is as it was shown."""
    plan = Plan(actor)
    changes: list[SheetChange] = []
    for piece in _pieces(positions):
        shown = await drafts.parts_between(read, draft_id, piece[0], piece[-1])
        rows = [SheetRow(row, _in_full(each["after"])) for row, each in shown.items()]
        steps = await plan.extend(read, rows)
        if len(steps) != len(shown) or not all(map(_is_as_shown, steps, shown.values())):
            return plan, []
        changes += (editing.sheet_change(actor, step.before, step.after) for step in steps)
    return plan, changes


def _is_as_shown(step: Step, shown: SheetChange) -> bool:
    """Whether the sheet that a step changes is still as the preview found it."""
    was = shown["before"]
    return (was and _in_full(was)) == (step.before and step.before.facts())


def _in_full(facts: dict[str, Any]) -> dict[str, Any]:
    """A stored sheet's lines, with those that the first release's previews lack."""
    return Sheet.from_facts(facts).facts()


def _pieces(whole: Sequence[T]) -> Iterator[Sequence[T]]:
    return (whole[at : at + _PIECE_SIZE] for at in range(0, len(whole), _PIECE_SIZE))


async def _carry_out(turn: Turn, actor: Actor, steps: list[Step]) -> None:
    new = [step.after for step in steps if not step.before]
    added = list(zip(await editing.add(turn, actor, *new), new, strict=True))
    changed = [(step.before, step.after) for step in steps if step.before]
    await editing.save_all(turn, changed)
    entries = (
        strain.entry(
            turn, actor, stored, strain.Adjustment(Operation.SET, sheet.strain, ""), Cause.IMPORT
        )
        for stored, sheet in added + changed
        if stored.strain != sheet.strain
    )
    await ledger.record(turn, *entries)
