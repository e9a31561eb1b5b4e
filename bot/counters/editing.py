"""A GM's adding, changing and removing of counters. All is announced, unless they are hidden."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict

from bot import ledger
from bot.characters.adjusting import Adjustment
from bot.core import outbox, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.counters import counters, remembered
from bot.counters.counters import MAX_PER_GAME, Counter, State
from bot.counters.naming import (
    Naming,
    at_table,
    for_adding,
    holds_name,
    refuse_characters,
    renamed,
    tidy,
)
from bot.counters.remembered import CounterKind
from bot.games import contexts, permissions, servers
from bot.games.contexts import Context
from bot.i18n import N_
from bot.ledger import Cause, Move, Operation

NOTE_LIMIT = 60

_What = Literal["added", "changed", "removed"]
BeforeAndAfter = tuple[Counter, Counter]


class CounterChange(TypedDict):
    what: _What
    by_id: int
    names: list[str]
    hidden: bool
    states: list[tuple[State, State]]  # each one's, before and after


@dataclass(frozen=True)
class Plan:
    """What `/counter add` was given. None leaves a thing as its kind had it."""

    name: str
    total: int | None = None
    damage: int | None = None
    count: int = 1
    hidden: bool | None = None
    rating: int | None = None
    attack_rating: int | None = None
    note: str | None = None


@dataclass(frozen=True)
class Edit:
    """What else `/counter change` was given. None leaves a thing as it is."""

    total: int | None = None
    damage: int | None = None
    rating: int | None = None
    attack_rating: int | None = None
    note: str | None = None
    rename: str | None = None


async def add(tx: Transaction, actor: Actor, plan: Plan) -> CounterChange:
    context = await _gm_context(tx, actor)
    name = tidy(plan.name, plan.count if plan.count > 1 else 0)
    held = await counters.of_game(tx, context.game.id)
    naming = for_adding(name, plan.count, at_table(context, actor.parent_id, held))
    await refuse_characters(tx, context, [name, *naming.names])
    _require_room(context, [it for it in held if it not in naming.replaced], len(naming.names))
    kind = await _kind(tx, context, plan, naming)
    added = [
        Counter(
            **vars(replace(kind, name=each)),
            id=new_id(),
            position=position,
            group_name=naming.group,
            points=kind.total_points,
            known=not kind.hidden,
        )
        for position, each in enumerate(naming.names, start=held[-1].position + 1 if held else 0)
    ]
    await servers.ensure_row(tx, actor.guild_id)
    await counters.remove(tx, naming.replaced)
    for each in naming.kin:
        if not each.group_name and each not in naming.replaced:
            await tx.db.update("counters", each.id, group_name=naming.group)
    await tx.db.insert("counters", *map(counters.COLUMNS.row, added))
    await remembered.remember(tx, context, kind)
    tx.note_changed(context.game.id, (each.id for each in added))
    return tell(tx, actor, "added", [(each, each) for each in added])


def _require_room(context: Context, kept: Sequence[Counter], more: int) -> None:
    if len(kept) + more <= MAX_PER_GAME:
        return
    if all(permissions.is_gm_of(context, each) for each in kept):
        raise UserError(
            "A game can have at most {most} counters. Make room with `/counter remove`.",
            most=MAX_PER_GAME,
        )
    raise UserError(
        "A game can have at most {most} counters, and other channels share this one. "
        "`/game start` gives this channel a game of its own.",
        most=MAX_PER_GAME,
    )


async def _kind(tx: Transaction, context: Context, plan: Plan, naming: Naming) -> CounterKind:
    """What the new counters are: as the plan says, and otherwise as the last of their name."""
    actor, name = context.actor, naming.group or naming.names[0]
    last = await _last_kind(tx, context, name, naming.kin)
    # What this place has not been told comes out only for a GM who asks, by leaving out `total`.
    if last and plan.total:
        is_secret = not last.is_known_to(context) or (last.hidden and plan.hidden is False)
        last = None if is_secret else last
    if not (last or plan.total):
        raise UserError("I don't remember a counter called “{name}”. Give its `total`.", name=name)
    return replace(
        last or CounterKind(game_id=context.game.id, parent_id=0, name=name, total_points=0),
        name=name,
        parent_id=actor.parent_id,
        thread_id=actor.channel_id if actor.private else None,
        **_given(plan, plan.hidden),
    )


async def _last_kind(
    tx: Transaction, context: Context, name: str, kin: Sequence[Counter]
) -> CounterKind | None:
    """The remembered kind, unless there is none or its group has since been hidden or shown."""
    kind = await remembered.find(tx, context, name)
    if not kin:
        return kind
    model = max(reversed(kin), key=lambda each: each.hidden)
    stands = any(map(holds_name, kin))
    if kind and kind.is_known_to(context) and not (stands and kind.hidden != model.hidden):
        return kind
    return replace(CounterKind.of(model), note="")


def _given(options: Plan | Edit, hidden: bool | None) -> dict[str, Any]:
    """The fields that a command's options set. 0 clears a figure, and "-" a note."""
    note = options.note and text.within(NOTE_LIMIT, "A note", options.note)
    figures = {name: getattr(options, name) for name in ("damage", "rating", "attack_rating")}
    rest = {"total_points": options.total, "hidden": hidden, "note": "" if note == "-" else note}
    given = {name: value or None for name, value in figures.items() if value is not None}
    return given | {name: value for name, value in rest.items() if value is not None}


async def change(
    tx: Transaction,
    actor: Actor,
    name: str,
    adjustment: Adjustment | None,
    hidden: bool | None,
    edit: Edit | None = None,
) -> CounterChange:
    """Change a counter, or each member of a group."""
    context, edit = await _gm_context(tx, actor), edit or Edit()
    named = await _named(tx, context, name)
    as_group = text.key(named[0].group_name) == text.key(name)
    given = _given(edit, hidden)
    edited = [
        replace(each, **given, points=_points_out_of(each, edit.total))
        for each in await _renamed(tx, context, named, edit.rename, as_group=as_group)
    ]
    if adjustment is None and edited == named:
        raise UserError(
            "That would change nothing. Give `add`, `remove`, `set` or another of the options."
        )
    changes = [
        (before, await _store(tx, actor, before, after, adjustment))
        for before, after in zip(named, edited, strict=True)
    ]
    if as_group or not (named[0].group_name or edited[0].group_name):
        await _revise_kind(tx, context, changes, given)
    tx.note_changed(context.game.id, (each.id for each in named))
    return tell(tx, actor, "changed", changes)


async def _renamed(
    tx: Transaction, context: Context, named: list[Counter], name: str | None, *, as_group: bool
) -> list[Counter]:
    if name is None:
        return named
    table = at_table(context, named[0].parent_id, await counters.of_game(tx, context.game.id))
    after = renamed(named, name, table, as_group=as_group)
    await refuse_characters(tx, context, [name, *(each.name for each in after)])
    return after


def _points_out_of(counter: Counter, total: int | None) -> int:
    """Its points once its total is changed. One that is unhurt stays so."""
    if total is None:
        return counter.points
    return total if counter.points == counter.total_points else min(counter.points, total)


async def _store(
    tx: Transaction, actor: Actor, before: Counter, after: Counter, adjustment: Adjustment | None
) -> Counter:
    after = after if after.hidden else after.named_by(actor)
    if differing := counters.COLUMNS.changes(before, after):
        await tx.db.update("counters", after.id, **differing)
    if after.total_points != before.total_points:
        account = replace(after, points=before.points).account
        await ledger.record(tx, Move(account, Operation.SET, after.points, Cause.BY_HAND))
    if adjustment is None:
        return after
    move = Move(after.account, adjustment.operation, adjustment.amount, Cause.BY_HAND)
    await ledger.record(tx, move)
    return replace(after, points=move.after)


async def _revise_kind(
    tx: Transaction, context: Context, changes: Sequence[BeforeAndAfter], given: dict[str, Any]
) -> None:
    """Have the next of a kind follow a change to all of it. A note passes, and a secret is kept."""
    was, now = map(CounterKind.of, changes[0])
    kind = await remembered.find(tx, context, was.name)
    if kind is None or not (context.game.is_named or kind.parent_id == was.parent_id):
        return
    hidden = kind.hidden or any(after.hidden for _, after in changes)
    revised = replace(replace(kind, **given), name=now.name, note=kind.note, hidden=hidden)
    if revised != kind:
        revised = replace(revised, thread_id=kind.thread_id or now.thread_id)
        await remembered.remember(tx, context, revised, was=was.name)


async def remove(tx: Transaction, actor: Actor, name: str) -> CounterChange:
    removed = await _named(tx, await _gm_context(tx, actor), name)
    await counters.remove(tx, removed)
    return tell(tx, actor, "removed", [(each, each) for each in removed])


async def _gm_context(tx: Transaction, actor: Actor) -> Context:
    context = await contexts.of(tx, actor)
    permissions.require_gm(context, N_("Only a GM can keep counters. `/game status` shows them."))
    await servers.note_gm(tx, context)
    return context


async def _named(tx: Transaction, context: Context, name: str) -> list[Counter]:
    name = tidy(name)
    if found := counters.called(name, await counters.usable(tx, context.actor)):
        return found
    namesakes = counters.called(name, await counters.of_game(tx, context.game.id))
    if any(permissions.is_gm_of(context, each) for each in namesakes):
        raise UserError(
            "More than one channel has a counter called “{name}”. "
            "Use this command in the channel whose counter you mean.",
            name=name,
        )
    raise UserError(
        "This game has no counter called “{name}”. `/game status` lists them, "
        "and `/counter add` makes one.",
        name=name,
    )


def tell(
    tx: Transaction, actor: Actor, what: _What, changes: Sequence[BeforeAndAfter]
) -> CounterChange:
    """Announce what happened to the visible counters, and return what happened to them all."""
    # A counter that comes out of hiding shows what it is, and not what it was.
    told = [(now if was.hidden and not now.hidden else was, now) for was, now in changes]
    if visible := [(was, now) for was, now in told if not now.hidden]:
        outbox.announce(tx, MessageKind.COUNTER, actor, _facts(what, actor, visible))
    if len(visible) < len(told):
        tx.private = True
    return _facts(what, actor, told)


def _facts(what: _What, actor: Actor, changes: Sequence[BeforeAndAfter]) -> CounterChange:
    return CounterChange(
        what=what,
        by_id=actor.id,
        names=[now.name for _, now in changes],
        hidden=any(now.hidden for _, now in changes),
        states=[(was.state, now.state) for was, now in changes],
    )
