"""A GM's adding, changing and removing of counters. All is announced, unless they are hidden."""

from dataclasses import dataclass, replace
from typing import Literal, NotRequired, TypedDict

from bot.game import outbox, permissions, points, scopes, servers, text
from bot.game.characters import roster
from bot.game.characters.strain import Adjustment
from bot.game.counters import counter as counters
from bot.game.counters.counter import MOST_PER_GAME, Counter
from bot.game.digits import targets
from bot.game.owed import Kind
from bot.game.refusal import Refusal
from bot.game.scopes import Scope
from bot.game.turn import Actor, Turn, new_id


@dataclass(frozen=True)
class Plan:
    """What `/counter add` was given."""

    name: str
    total: int
    damage: int | None = None
    count: int = 1
    hidden: bool = False


class CounterChange(TypedDict):
    what: Literal["added", "changed", "removed"]
    by_id: int
    names: list[str]
    points: int
    total: int
    damage: int | None
    hidden: bool
    before: NotRequired[int]


async def add(turn: Turn, actor: Actor, plan: Plan) -> CounterChange:
    scope = await _gm_scope(turn, actor)
    room = text.NAME_LIMIT - (len(f" {plan.count}") if plan.count > 1 else 0)
    name = text.required(room, "A counter's name", plan.name)
    group = name if plan.count > 1 else ""
    names = [f"{name} {at + 1}" for at in range(plan.count)] if group else [name]
    held = await counters.of_game(turn, scope.game.id)
    replaced = {each for one in (name, *names) for each in counters.called(one, held)}
    await _require_free(turn, scope, [name, *names], replaced)
    if len(held) - len(replaced) + len(names) > MOST_PER_GAME:
        raise Refusal(
            f"A game can have at most {MOST_PER_GAME} counters. Make room with `/counter remove`."
        )
    added = [
        Counter(
            id=new_id(),
            game_id=scope.game.id,
            home_id=actor.home_id,
            position=position,
            name=each,
            group_name=group,
            points=plan.total,
            total_points=plan.total,
            damage=plan.damage,
            hidden=plan.hidden,
            known=not plan.hidden,
            thread_id=actor.channel_id if actor.private else None,
        )
        for position, each in enumerate(names, start=held[-1].position + 1 if held else 0)
    ]
    await servers.enrol(turn, actor.guild_id)
    await counters.delete(turn, [each.id for each in replaced])
    await turn.db.insert("counters", *map(counters.COLUMNS.row, added))
    return _told(turn, actor, _facts("added", actor, added))


async def _require_free(turn: Turn, scope: Scope, names: list[str], alike: set[Counter]) -> None:
    """A name may be a fallen counter's, which the new one replaces, and nothing else's."""
    for each in alike:
        if each.stands or not permissions.is_gm_of(scope, each):
            raise Refusal(
                "This game already has a counter called {name}. Choose another name, "
                "or `/counter remove` it first.",
                name=each.name,
            )
    for name in names:
        character = await roster.find(turn, scope.actor.guild_id, name)
        if character and character.is_in(scope.game.id):
            raise Refusal(
                "{name} is a character in this game. Choose another name.", name=character.name
            )


async def change(
    turn: Turn, actor: Actor, name: str, adjustment: Adjustment | None, hidden: bool | None
) -> CounterChange:
    before, *rest = await _named(turn, actor, name)
    if rest or text.key(before.name) != text.key(name):
        raise Refusal(
            "{name} is a group. Name one of it, such as {one}.",
            name=before.group_name,
            one=before.name,
        )
    after = before if hidden is None else replace(before, hidden=hidden)
    if adjustment is None and after == before:
        raise Refusal("That would change nothing. Give `add`, `remove`, `set` or `hidden`.")
    await turn.db.update("counters", after.id, hidden=after.hidden)
    await counters.make_known(turn, actor, [] if after.hidden else [after])
    if adjustment:
        left = await points.move(turn, "counters", after, adjustment.operation, adjustment.amount)
        after = replace(after, points=left)
    facts = _facts("changed", actor, [after])
    # A counter that comes out of hiding shows what it is, and not what it was.
    if adjustment and (after.hidden or not before.hidden):
        facts["before"] = before.points
    _told(turn, actor, facts)
    if before.stands != after.stands:
        await targets.review(turn, after.game_id, [after.id])
    return facts


async def remove(turn: Turn, actor: Actor, name: str) -> CounterChange:
    removed = await _named(turn, actor, name)
    ids = [each.id for each in removed]
    await counters.delete(turn, ids)
    facts = _facts("removed", actor, removed)
    if facts["hidden"] and (visible := [each for each in removed if not each.hidden]):
        _told(turn, actor, _facts("removed", actor, visible))
    _told(turn, actor, facts)
    await targets.review(turn, removed[0].game_id, ids)
    return facts


async def _gm_scope(turn: Turn, actor: Actor) -> Scope:
    scope = await scopes.of(turn, actor)
    permissions.require_gm(scope, "Only a GM can keep counters. `/game status` shows them.")
    return scope


async def _named(turn: Turn, actor: Actor, name: str) -> list[Counter]:
    await _gm_scope(turn, actor)
    name = text.required(text.NAME_LIMIT, "A counter's name", name)
    if found := counters.called(name, await counters.usable(turn, actor)):
        return found
    raise Refusal(
        "This game has no counter called “{name}”. `/game status` lists them, "
        "and `/counter add` makes one.",
        name=name,
    )


def _facts(
    what: Literal["added", "changed", "removed"], actor: Actor, alike: list[Counter]
) -> CounterChange:
    return CounterChange(
        what=what,
        by_id=actor.id,
        names=[each.name for each in alike],
        points=alike[0].points,
        total=alike[0].total_points,
        damage=alike[0].damage,
        hidden=any(each.hidden for each in alike),
    )


def _told(turn: Turn, actor: Actor, facts: CounterChange) -> CounterChange:
    if facts["hidden"]:
        turn.discreet = True
    else:
        outbox.announce(turn, Kind.COUNTER, actor, facts)
    return facts
