"""What an import would do. It is worked out in pieces, and then checked in the action's turn."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from bot.db.transaction import Read, Row
from bot.game import permissions, scopes, text
from bot.game.characters import roster
from bot.game.characters.sheet import (
    MOST_PER_PLAYER,
    MOST_PER_SERVER,
    MOST_STRAIN,
    Character,
    Sheet,
)
from bot.game.characters.sheet_files import BadFile, SheetRow, problem
from bot.game.characters.stored import COLUMNS
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn
from bot.language import tr

# An import is one transaction, which every other server waits for.
MOST_CHANGED = 1000


@dataclass(frozen=True)
class Step:
    """One sheet that a row makes or changes."""

    row: int
    before: Character | None
    after: Sheet


@dataclass
class Plan:
    """The steps of one import, in the order of its file."""

    actor: Actor
    steps: list[Step] = field(default_factory=list)
    # A digest of each step's sheet as it was stored, by the key of its name.
    _found: dict[str, int | None] = field(default_factory=dict)

    async def extend(self, read: Read, rows: Sequence[SheetRow]) -> list[Step]:
        """Add the steps for a piece of a file, and return them. What a row leaves unsaid stays."""
        keys = [text.key(row.lines["name"]) for row in rows]
        stored = await self._stored(read, keys)
        steps = []
        for row, key in zip(rows, keys, strict=True):
            before = COLUMNS.read(stored[key]) if key in stored else None
            after = row.applied_to(before or Sheet.blank(self.actor.id))
            if before is None or before.facts() != after.facts():
                steps.append(Step(row.number, before, after))
                self._found[key] = _digest(stored.get(key))
        self.steps += steps
        return steps

    async def is_current(self, turn: Turn) -> bool:
        """Whether the sheets are still as the plan found them, and its new names still free."""
        stored = await self._stored(turn.db.all, list(self._found))
        return all(_digest(stored.get(key)) == was for key, was in self._found.items())

    async def _stored(self, read: Read, keys: list[str]) -> dict[str, Row]:
        rows = await read(
            f"""SELECT name_key, {COLUMNS.selected()} FROM characters
                WHERE guild_id = ? AND name_key IN ?""",
            self.actor.guild_id,
            keys,
        )
        return {row["name_key"]: row for row in rows}


def _digest(row: Row | None) -> int | None:
    return hash(tuple(row.values())) if row else None


async def require_allowed(turn: Turn, plan: Plan, *, bots: Collection[int] = ()) -> None:
    """Refuse a plan that is beyond its actor's rights or a limit, naming every row at fault."""
    actor, steps = plan.actor, plan.steps
    if (changed := sum(step.before is not None for step in steps)) > MOST_CHANGED:
        raise Refusal(
            "One import can change at most {limit:,} sheets, and this would change {changed:,}. "
            "Split the file, and import each part.",
            limit=MOST_CHANGED,
            changed=changed,
        )
    rows = await turn.db.all("SELECT player_id FROM characters WHERE guild_id = ?", actor.guild_id)
    held = Counter(row["player_id"] for row in rows)
    problems = [
        *await _beyond_rights(turn, actor, steps),
        *_over_total(steps),
        *await _over_strain_limit(turn, actor, steps),
        *_beyond_limit(held, steps),
        *_beyond_server_limit(len(rows), steps),
        *_given_to_bots(steps, bots),
    ]
    if problems:
        raise BadFile(problems)


async def _beyond_rights(turn: Turn, actor: Actor, steps: list[Step]) -> list[str]:
    changed = [step.before for step in steps if step.before]
    theirs = {each.id for each in await roster.within_rights(turn, actor, changed)}
    shared = await roster.beyond_disposal(turn, actor, changed)
    is_gm = permissions.is_gm(await scopes.of(turn, actor))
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


def _over_total(steps: list[Step]) -> list[str]:
    return [
        problem(
            step.row,
            "points",
            tr(
                "{points} is more than the total of {total}. Lower it, or raise the total.",
                points=step.after.points,
                total=step.after.total_points,
            ),
        )
        for step in steps
        if step.after.points > step.after.total_points
    ]


async def _over_strain_limit(turn: Turn, actor: Actor, steps: list[Step]) -> list[str]:
    """A sheet that play took past the limit may keep its strain, even through being deleted."""
    over = [
        step
        for step in steps
        if step.after.strain > MOST_STRAIN
        and not (step.before and step.before.strain == step.after.strain)
    ]
    if not over:
        return []
    rows = await turn.db.all(
        """SELECT player_id, name, strain FROM deleted_characters
           WHERE player_id IN ? AND +guild_id = ?""",
        [step.after.player_id for step in over],
        actor.guild_id,
    )
    had = {(row["player_id"], text.key(row["name"]), row["strain"]) for row in rows}
    why = tr(
        "Strain can be set to at most {limit}. Lower it, or leave this cell empty.",
        limit=MOST_STRAIN,
    )
    return [
        problem(step.row, "strain", why)
        for step in over
        if (step.after.player_id, text.key(step.after.name), step.after.strain) not in had
    ]


def _beyond_limit(held: Counter[int], steps: list[Step]) -> list[str]:
    held.subtract(step.before.player_id for step in steps if step.before)
    problems = []
    for step in steps:
        held[step.after.player_id] += 1
        if held[step.after.player_id] == MOST_PER_PLAYER + 1:
            why = tr(
                "This takes its player past the limit of {limit} characters.", limit=MOST_PER_PLAYER
            )
            problems.append(problem(step.row, "player", why))
    return problems


def _beyond_server_limit(held: int, steps: list[Step]) -> list[str]:
    new, room = [step for step in steps if not step.before], max(0, MOST_PER_SERVER - held)
    why = tr("This takes the server past the limit of {limit:,} characters.", limit=MOST_PER_SERVER)
    return [problem(new[room].row, "name", why)] if len(new) > room else []


def _given_to_bots(steps: list[Step], bots: Collection[int]) -> list[str]:
    return [
        problem(step.row, "player", tr("This is a bot, which can't play. Choose a person."))
        for step in steps
        if step.after.player_id in bots
    ]
