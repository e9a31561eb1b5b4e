"""Importing and exporting sheets. An import is previewed first, and then is all or nothing."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypedDict

from bot.game import drafts, outbox, permissions, scopes, text
from bot.game.characters import editing, ledger, roster, sheet_files, strain
from bot.game.characters.editing import SheetChange
from bot.game.characters.ledger import Cause, Operation
from bot.game.characters.sheet import MOST_PER_PLAYER, MOST_PER_SERVER, Character, Sheet
from bot.game.characters.sheet_files import BadFile, SheetRow, problem
from bot.game.owed import Kind
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn

# The most players that an import alerts, so that one file cannot wake a whole server.
_MOST_TOLD = 20


class NothingToDo(Refusal):
    """A file refused because it would change no sheet."""

    def __init__(self) -> None:
        super().__init__(
            "Every sheet in that file is already as it says, so there is nothing to do."
        )


@dataclass(frozen=True)
class _Step:
    row: int
    before: Character | None
    after: Sheet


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
    """Every sheet that the actor may change."""
    return await roster.within_rights(turn, actor, await roster.listed(turn, actor.guild_id))


async def preview(
    turn: Turn, actor: Actor, rows: list[SheetRow], *, bots: Collection[int] = ()
) -> Preview:
    """Work out what the rows would change, and keep that as a draft. `bots` get no character."""
    steps = await _plan(turn, actor, rows)
    if not steps:
        raise NothingToDo
    sheet_files.require_small_sheets(step.before for step in steps if step.before)
    if problems := _given_to_bots(steps, bots):
        raise BadFile(problems)
    changes = [editing.sheet_change(actor, step.before, step.after) for step in steps]
    parts = (
        drafts.Part(step.row, step.after.player_id, (step.before or step.after).player_id, change)
        for step, change in zip(steps, changes, strict=True)
    )
    return Preview(await drafts.keep(turn, actor, {}, parts), changes, len(rows) - len(changes))


async def confirm(turn: Turn, actor: Actor, draft_id: int) -> None:
    """Make the changes that a preview showed, unless any of its sheets has changed since."""
    shown = await drafts.parts_of(turn, draft_id)
    await drafts.take(turn, actor, draft_id)
    # The first release's previews have no `ranked`, which reading them as sheets fills in.
    rows = [SheetRow(row, Sheet.from_facts(each["after"]).facts()) for row, each in shown.items()]
    steps = await _plan(turn, actor, rows)
    changes: list[SheetChange] = list(shown.values())
    if not steps or len(steps) != len(changes) or not all(map(_is_as_shown, steps, changes)):
        raise Refusal("Some of those sheets have changed since the preview. Import the file again.")
    await _carry_out(turn, actor, steps)
    players = {sheet.player_id for step in steps for sheet in (step.before, step.after) if sheet}
    others = sorted(players - {actor.id})
    told = others if len(others) <= _MOST_TOLD else []
    outbox.announce(
        turn, Kind.IMPORT, actor, Import(by_id=actor.id, changes=changes, told=told), pings=told
    )


def _is_as_shown(step: _Step, shown: SheetChange) -> bool:
    """Whether the sheet that a step changes is still as the preview found it."""
    if step.before is None:
        return shown["before"] is None
    was = shown["before"]
    return was is not None and Sheet.from_facts(was).facts() == step.before.facts()


async def _plan(turn: Turn, actor: Actor, rows: list[SheetRow]) -> list[_Step]:
    """The sheets that the rows change. What a row leaves unsaid stays, the player too."""
    existing = {text.key(each.name): each for each in await roster.listed(turn, actor.guild_id)}
    steps = []
    for row in rows:
        before = existing.get(text.key(row.lines["name"]))
        after = row.applied_to(before or Sheet.blank(actor.id))
        if before is None or before.facts() != after.facts():
            steps.append(_Step(row.number, before, after))
    held = Counter(each.player_id for each in existing.values())
    beyond_limits = _beyond_limit(held, steps) + _beyond_server_limit(len(existing), steps)
    if problems := await _beyond_rights(turn, actor, steps) + _over_total(steps) + beyond_limits:
        raise BadFile(problems)
    return steps


async def _beyond_rights(turn: Turn, actor: Actor, steps: list[_Step]) -> list[str]:
    changed = [step.before for step in steps if step.before]
    theirs = {each.id for each in await roster.within_rights(turn, actor, changed)}
    shared = await roster.beyond_disposal(turn, actor, changed)
    is_gm = permissions.is_gm(await scopes.of(turn, actor))
    problems = []
    for step in steps:
        before, player_id = step.before, step.after.player_id
        if before and before.id not in theirs:
            why = "This is another player's character, which only their GM can change."
            problems.append(problem(step.row, "name", why))
        elif before and before.id in shared and player_id != before.player_id:
            why = "This character is also played outside your game, so you can't hand it over."
            problems.append(problem(step.row, "player", why))
        elif not before and player_id != actor.id and not is_gm:
            why = "Only a GM can make a character for someone else. Leave this cell empty."
            problems.append(problem(step.row, "player", why))
    return problems


def _over_total(steps: list[_Step]) -> list[str]:
    why = "{0.points} is more than the total of {0.total_points}. Lower it, or raise the total."
    return [
        problem(step.row, "points", why.format(step.after))
        for step in steps
        if step.after.points > step.after.total_points
    ]


def _beyond_limit(held: Counter[int], steps: list[_Step]) -> list[str]:
    held.subtract(step.before.player_id for step in steps if step.before)
    problems = []
    for step in steps:
        held[step.after.player_id] += 1
        if held[step.after.player_id] == MOST_PER_PLAYER + 1:
            why = f"This takes its player past the limit of {MOST_PER_PLAYER} characters."
            problems.append(problem(step.row, "player", why))
    return problems


def _beyond_server_limit(held: int, steps: list[_Step]) -> list[str]:
    new, room = [step for step in steps if not step.before], max(0, MOST_PER_SERVER - held)
    why = f"This takes the server past the limit of {MOST_PER_SERVER:,} characters."
    return [problem(new[room].row, "name", why)] if len(new) > room else []


def _given_to_bots(steps: list[_Step], bots: Collection[int]) -> list[str]:
    return [
        problem(step.row, "player", "This is a bot, which can't play. Choose a person.")
        for step in steps
        if step.after.player_id in bots
    ]


async def _carry_out(turn: Turn, actor: Actor, steps: list[_Step]) -> None:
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
