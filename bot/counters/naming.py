"""Which names are free at a table, and which group a name belongs to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.characters import roster
from bot.core import text
from bot.core.errors import UserError
from bot.core.transaction import Transaction
from bot.counters.counters import Counter, called, numbered
from bot.games.contexts import Context


@dataclass(frozen=True)
class Naming:
    """What an addition's counters are called, and what that means for those already there."""

    names: list[str]
    group: str
    kin: list[Counter]  # their group's members and their namesakes, fallen ones too
    replaced: list[Counter]


def tidy(name: str, last_number: int = 0) -> str:
    """A name as it is kept, with room for a member's number after it."""
    room = text.NAME_LIMIT - (len(f" {last_number}") if last_number else 0)
    return text.required(room, "A counter's name", name)


def holds_name(counter: Counter) -> bool:
    """A fallen counter gives way to a namesake, as does one whose place was deleted."""
    return counter.stands and bool(counter.parent_id)


def at_table(context: Context, parent_id: int, held: Iterable[Counter]) -> list[Counter]:
    """Those whose names must differ. In the server's own game, each channel is a table."""
    return [each for each in held if context.game.is_named or each.parent_id == parent_id]


def for_adding(name: str, count: int, table: Sequence[Counter]) -> Naming:
    """Number on from a group that still stands, and otherwise start afresh."""
    members = _members(name, table, strays=count > 1)
    kept = members if any(map(holds_name, members)) else []
    if kept or count > 1:
        last = max((numbered(each.name)[1] for each in kept), default=0)
        group = tidy(next(filter(None, (each.group_name for each in kept)), name), last + count)
        names = [f"{group} {last + 1 + at}" for at in range(count)]
    else:
        group, names = _group_of(name, table), [name]
    alike = {*members, *(each for one in (name, *names) for each in called(one, table))}
    replaced = [each for each in table if each in alike and each not in kept]
    _refuse_taken(filter(holds_name, replaced))
    return Naming(names, group, _members(group, table, strays=True) or replaced, replaced)


def renamed(
    named: Sequence[Counter], name: str, table: Sequence[Counter], *, as_group: bool
) -> list[Counter]:
    """The counters under a new name. A group's members keep their numbers."""
    others = [each for each in table if each not in named]
    if as_group:
        numbers = [numbered(each.name)[1] for each in named]
        group = name = tidy(name, max(numbers))
        names = [f"{group} {each}" for each in numbers]
        _refuse_taken(_members(group, others, strays=True))
    else:
        name = tidy(name)
        group, names = _group_of(name, table), [name]
    _refuse_taken(each for one in (name, *names) for each in called(one, others))
    return [
        replace(each, name=new, group_name=group) for each, new in zip(named, names, strict=True)
    ]


async def refuse_characters(tx: Transaction, context: Context, names: Iterable[str]) -> None:
    for name in dict.fromkeys(names):
        character = await roster.find(tx, context.actor.guild_id, name)
        if character and character.is_in(context.game.id):
            raise UserError(
                "{name} is a character in this game. Choose another name.", name=character.name
            )


def _members(group: str, table: Iterable[Counter], *, strays: bool = False) -> list[Counter]:
    """A group's members. `strays` adds those that are named like one and are in no group."""
    groups = {it: it.group_name or (numbered(it.name)[0] if strays else "") for it in table}
    return [each for each, its in groups.items() if group and text.key(its) == text.key(group)]


def _group_of(name: str, table: Iterable[Counter]) -> str:
    """The group whose members are named like this, if there is one."""
    return next((each.group_name for each in _members(numbered(name)[0], table)), "")


def _refuse_taken(holders: Iterable[Counter]) -> None:
    for each in holders:
        raise UserError(
            "This game already has a counter called {name}. Choose another name, "
            "or `/counter remove` it first.",
            name=each.name,
        )
