"""Importing and exporting sheets. An import is previewed first, and then is all or nothing."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from bot import ledger
from bot.characters import deleted, editing, rights, roster, sheet_files
from bot.characters.editing import SheetChange
from bot.characters.sheet import (
    COLUMNS,
    MAX_PER_PLAYER,
    MAX_PER_SERVER,
    MAX_STRAIN,
    Character,
    Sheet,
)
from bot.characters.sheet_files import BadFile, SheetRow, problem
from bot.core import outbox, pending_forms, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.pending_forms import Part
from bot.core.transaction import Actor, Transaction
from bot.db.sql import Row
from bot.games import contexts, games, permissions
from bot.i18n import N_, tr
from bot.ledger import Cause, Move, Operation

# An import is one transaction, which every other server waits for.
MAX_CHANGED = 1000
# Sheets that are compared before the event loop turns to other work.
_PIECE_SIZE = 50
# The most players that an import alerts, so that one file cannot wake a whole server.
_MAX_TOLD = 20


@dataclass(frozen=True)
class Step:
    """One sheet that a row makes or changes."""

    row: int
    before: Character | None
    after: Sheet
    change: SheetChange


@dataclass
class Plan:
    """The steps of one import, in the order of its file."""

    actor: Actor
    corrections: list[deleted.Correction]  # of the server's deleted sheets
    missed: list[deleted.Correction] = field(default_factory=list)  # those that the file lacks
    steps: list[Step] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # for a preview, each step as it is stored
    # A digest of each step's sheet as it was stored, by the key of its name.
    _found: dict[str, int | None] = field(default_factory=dict)

    async def extend(self, tx: Transaction, rows: Sequence[SheetRow]) -> list[Step]:
        """Add the steps for a piece of a file, and return them. What a row leaves unsaid stays."""
        keys = [text.key(row.lines["name"]) for row in rows]
        stored = await self._stored(tx, keys)
        steps = []
        for row, key in zip(rows, keys, strict=True):
            before = COLUMNS.read(stored[key]) if key in stored else None
            after = row.applied_to(before or Sheet.blank(self.actor.id))
            if before is None and self.corrections:
                missed = deleted.missed_by(after, self.corrections).values()
                self.missed += missed
                after = Sheet.from_facts(after.facts() | {it.tally: it.now for it in missed})
            if before is None or before.facts() != after.facts():
                change = editing.sheet_change(self.actor, before, after)
                steps.append(Step(row.number, before, after, change))
                self._found[key] = _digest(stored.get(key))
        self.steps += steps
        return steps

    async def is_current(self, tx: Transaction) -> bool:
        """Whether the sheets are still as the plan found them, and its new names still free."""
        if self.corrections != await deleted.corrections(tx, self.actor.guild_id):
            return False
        stored = await self._stored(tx, list(self._found))
        return all(_digest(stored.get(key)) == was for key, was in self._found.items())

    async def _stored(self, tx: Transaction, keys: list[str]) -> dict[str, Row]:
        rows = await tx.db.all(
            f"""SELECT name_key, {COLUMNS.selected()} FROM characters
                WHERE guild_id = ? AND name_key IN ?""",
            self.actor.guild_id,
            keys,
        )
        return {row["name_key"]: row for row in rows}


def _digest(row: Row | None) -> int | None:
    return hash(tuple(row.values())) if row else None


async def _require_allowed(
    tx: Transaction, actor: Actor, steps: list[Step], bots: Collection[int] = ()
) -> None:
    """Refuse a plan that is beyond its actor's rights or a limit, naming every row at fault."""
    if (changed := sum(step.before is not None for step in steps)) > MAX_CHANGED:
        raise UserError(
            "One import can change at most {limit:,} sheets, and this would change {changed:,}. "
            "Split the file, and import each part.",
            limit=MAX_CHANGED,
            changed=changed,
        )
    rows = await tx.db.all("SELECT player_id FROM characters WHERE guild_id = ?", actor.guild_id)
    problems = [
        *await _beyond_rights(tx, actor, steps),
        *await _over_strain_limit(tx, actor, steps),
        *_other_problems(steps, Counter(row["player_id"] for row in rows), bots),
    ]
    if problems:
        raise BadFile(problems)


async def _beyond_rights(tx: Transaction, actor: Actor, steps: list[Step]) -> list[str]:
    changed = [step.before for step in steps if step.before]
    theirs = {each.id for each in await rights.within_rights(tx, actor, changed)}
    shared = await rights.beyond_disposal(tx, actor, changed)
    is_gm = permissions.is_gm(await contexts.of(tx, actor))
    problems = []
    for step in steps:
        before, player_id = step.before, step.after.player_id
        if before and before.id not in theirs:
            why = tr("This is another player's character, which only their GM can change.")
            problems.append(problem(step.row, "name", why))
        elif before and before.id in shared and player_id != before.player_id:
            why = tr("This character is also played outside your game, so you can't hand it over.")
            problems.append(problem(step.row, "player", why))
        elif not before and player_id != actor.id and not is_gm:
            why = tr("Only a GM can make a character for someone else. Leave this cell empty.")
            problems.append(problem(step.row, "player", why))
    return problems


async def _over_strain_limit(tx: Transaction, actor: Actor, steps: list[Step]) -> list[str]:
    """A sheet that play took past the limit may keep its strain, even through being deleted."""
    over = [
        step
        for step in steps
        if step.after.strain > MAX_STRAIN
        and not (step.before and step.before.strain == step.after.strain)
    ]
    if not over:
        return []
    rows = await tx.db.all(
        """SELECT player_id, name, strain FROM deleted_characters
           WHERE player_id IN ? AND +guild_id = ?""",
        [step.after.player_id for step in over],
        actor.guild_id,
    )
    had = {(row["player_id"], text.key(row["name"]), row["strain"]) for row in rows}
    why = tr(
        "Strain can be set to at most {limit}. Lower it, or leave this cell empty.",
        limit=MAX_STRAIN,
    )
    return [
        problem(step.row, "strain", why)
        for step in over
        if (step.after.player_id, text.key(step.after.name), step.after.strain) not in had
    ]


def _other_problems(steps: list[Step], held: Counter[int], bots: Collection[int]) -> Iterator[str]:
    """Too many points, too many characters, and bots. `held` counts each player's sheets."""
    over = N_("{points} is more than the total of {total}. Lower it, or raise the total.")
    too_many = tr(
        "This takes its player past the limit of {limit} characters.", limit=MAX_PER_PLAYER
    )
    new, room = [step for step in steps if not step.before], max(0, MAX_PER_SERVER - held.total())
    held.subtract(step.before.player_id for step in steps if step.before)
    for step in steps:
        held[step.after.player_id] += 1
        if (points := step.after.points) > (total := step.after.total_points):
            yield problem(step.row, "points", tr(over, points=points, total=total))
        if held[step.after.player_id] == MAX_PER_PLAYER + 1:
            yield problem(step.row, "player", too_many)
        if step.after.player_id in bots:
            yield problem(
                step.row, "player", tr("This is a bot, which can't play. Choose a person.")
            )
    if len(new) > room:
        why = N_("This takes the server past the limit of {limit:,} characters.")
        yield problem(new[room].row, "name", tr(why, limit=MAX_PER_SERVER))


class Import(TypedDict):
    by_id: int
    changes: list[SheetChange]
    told: list[int]


async def exportable(tx: Transaction, actor: Actor) -> list[Character]:
    """Every sheet that the actor may change, by name. Use a snapshot."""
    sheets = await roster.all_of(tx, await games.by_id(tx, actor.guild_id))
    return await rights.within_rights(tx, actor, sheets)


async def plan_file(tx: Transaction, actor: Actor, rows: list[SheetRow]) -> Plan:
    """Work out, in a snapshot, what a file's rows would change."""
    plan, rewritten = Plan(actor, await deleted.corrections(tx, actor.guild_id)), 0
    for at in range(0, len(rows), _PIECE_SIZE):
        for step in await plan.extend(tx, rows[at : at + _PIECE_SIZE]):
            rewritten += step.before.text_size if step.before else 0
            if rewritten > sheet_files.MAX_BYTES:  # since every old line is announced
                raise UserError(
                    "The sheets that this file would change hold more than the limit of 1 MB. "
                    "Split it, and import each part."
                )
            former_id = (step.before or step.after).player_id
            plan.parts.append(Part(step.row, step.after.player_id, former_id, step.change))
    return plan


async def keep_preview(tx: Transaction, actor: Actor, plan: Plan, bots: Collection[int]) -> int:
    """Store a plan for its Import button, and return the form's id. `bots` get no character."""
    if not await plan.is_current(tx):
        raise UserError("Some of those sheets changed while I read the file. Import it again.")
    await _require_allowed(tx, actor, plan.steps, bots)
    game = await roster.game_at(tx, actor)
    return await pending_forms.keep(tx, actor, {}, plan.parts, game_id=game.id)


async def plan_preview(tx: Transaction, actor: Actor, form_id: int) -> Plan:
    """Read a preview back, in a snapshot. It has no steps unless every sheet is as it was shown."""
    plan = Plan(actor, await deleted.corrections(tx, actor.guild_id))
    sql = "SELECT position, content FROM pending_form_parts WHERE form_id = ? ORDER BY position"
    async for parts in tx.db.batches(sql, form_id):
        shown = {part["position"]: json.loads(part["content"]) for part in parts}
        rows = [SheetRow(row, _in_full(each["after"])) for row, each in shown.items()]
        steps = await plan.extend(tx, rows)
        then = [each["before"] and _in_full(each["before"]) for each in shown.values()]
        if plan.missed or then != [step.before and step.before.facts() for step in steps]:
            return Plan(actor, [])
    return plan


async def confirm(tx: Transaction, actor: Actor, form_id: int, plan: Plan) -> None:
    """Make the changes that a preview showed, unless any of its sheets has changed since."""
    # A pending form loses parts when someone in it is forgotten.
    kept = set(await pending_forms.positions_in(tx, form_id))
    steps = [step for step in plan.steps if step.row in kept]
    await pending_forms.take(tx, actor, form_id)
    if not steps or not await plan.is_current(tx):
        raise UserError(
            "Some of those sheets have changed since the preview. Import the file again."
        )
    await _require_allowed(tx, actor, steps)
    await _carry_out(tx, actor, steps)
    sheets = (sheet for step in steps for sheet in (step.before, step.after) if sheet)
    others = sorted({sheet.player_id for sheet in sheets} - {actor.id})
    told = others if len(others) <= _MAX_TOLD else []
    facts = Import(by_id=actor.id, changes=[step.change for step in steps], told=told)
    outbox.announce(tx, MessageKind.IMPORT, actor, facts, pings=told)


def _in_full(facts: dict[str, Any]) -> dict[str, Any]:
    """A sheet's lines as they were stored, in their Python types and with any that are missing."""
    return Sheet.from_facts(facts).facts()


async def _carry_out(tx: Transaction, actor: Actor, steps: list[Step]) -> None:
    new = [step.after for step in steps if not step.before]
    added = list(zip(await editing.add(tx, actor, *new), new, strict=True))
    changed = [(step.before, step.after) for step in steps if step.before]
    await editing.save(tx, changed)
    moves = (
        Move(stored.account("strain"), Operation.SET, sheet.strain, Cause.IMPORT, by_id=actor.id)
        for stored, sheet in added + changed
        if stored.strain != sheet.strain
    )
    await ledger.record(tx, *moves)
