"""What a game's counters were added as, kept so that a GM need not type it again."""

from dataclasses import dataclass, fields, replace
from typing import Self

from bot.core import text
from bot.core.transaction import Actor, Transaction
from bot.counters.counters import Counter
from bot.db.sql import Columns
from bot.games import contexts, permissions
from bot.games.contexts import Context

MAX_KEPT = 50


@dataclass(frozen=True, kw_only=True)
class CounterKind:
    game_id: int
    parent_id: int
    thread_id: int | None = None  # set if it was added in a private thread
    name: str
    total_points: int
    damage: int | None = None
    rating: int | None = None
    attack_rating: int | None = None
    note: str = ""
    hidden: bool = False

    @classmethod
    def of(cls, counter: Counter) -> Self:
        alike = cls(**{each.name: getattr(counter, each.name) for each in fields(cls)})
        return replace(alike, name=counter.group_name or counter.name)

    def is_known_to(self, context: Context) -> bool:
        """Whether it was added where those who read the context's place could see it."""
        return self.thread_id in (None, context.actor.channel_id) and (
            context.game.is_named or self.parent_id == context.actor.parent_id
        )


_COLUMNS = Columns("counter_kinds", CounterKind, types={"hidden": bool})


async def _of_game(tx: Transaction, game_id: int) -> dict[int, CounterKind]:
    """By id, the newest first."""
    sql = f"SELECT id, {_COLUMNS.selected()} FROM counter_kinds WHERE game_id = ? ORDER BY id DESC"
    return {row["id"]: _COLUMNS.read(row) for row in await tx.db.all(sql, game_id)}


async def _usable(tx: Transaction, context: Context) -> list[CounterKind]:
    """Those that someone runs, with this place's first."""
    kept = (await _of_game(tx, context.game.id)).values()
    theirs = [each for each in kept if permissions.is_gm_of(context, each)]
    return sorted(theirs, key=lambda each: not each.is_known_to(context))


async def suggest(tx: Transaction, actor: Actor, typed: str) -> list[str]:
    usable = await _usable(tx, await contexts.of(tx, actor))
    return text.suggestions(typed, (each.name for each in usable))


async def find(tx: Transaction, context: Context, name: str) -> CounterKind | None:
    usable = await _usable(tx, context)
    return next((each for each in usable if text.key(each.name) == text.key(name)), None)


async def remember(tx: Transaction, context: Context, kind: CounterKind, *, was: str = "") -> None:
    """Keep a kind in place of its table's namesake, and of the one that it `was` called."""
    kept, names = await _of_game(tx, kind.game_id), {text.key(kind.name), text.key(was)}
    others = [
        kind_id
        for kind_id, each in kept.items()
        if text.key(each.name) not in names
        or not (context.game.is_named or each.parent_id == kind.parent_id)
    ]
    if dropped := list(kept.keys() - others[: MAX_KEPT - 1]):
        await tx.db.write("DELETE FROM counter_kinds WHERE id IN ?", dropped)
    await tx.db.insert("counter_kinds", _COLUMNS.row(kind))
