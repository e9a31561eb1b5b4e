"""Announcing what befell counters, which is public unless they are hidden."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from bot.game import outbox
from bot.game.counters.counter import Counter, State
from bot.game.owed import Kind
from bot.game.turn import Actor, Turn

_What = Literal["added", "changed", "removed"]
Change = tuple[Counter, Counter]  # before and after


class CounterChange(TypedDict):
    what: _What
    by_id: int
    names: list[str]
    points: int
    total: int
    damage: int | None
    hidden: bool
    before: NotRequired[int]  # in an announcement of format 2, which has no `states`
    states: NotRequired[list[tuple[State, State]]]  # each one's, before and after


def tell(turn: Turn, actor: Actor, what: _What, changes: Sequence[Change]) -> CounterChange:
    """Announce what befell the visible counters, and return what befell them all."""
    # A counter that comes out of hiding shows what it is, and not what it was.
    told = [(now if was.hidden and not now.hidden else was, now) for was, now in changes]
    if visible := [(was, now) for was, now in told if not now.hidden]:
        outbox.announce(turn, Kind.COUNTER, actor, _facts(what, actor, visible))
    if len(visible) < len(told):
        turn.discreet = True
    return _facts(what, actor, told)


def _facts(what: _What, actor: Actor, changes: Sequence[Change]) -> CounterChange:
    first = changes[0][1]
    return CounterChange(
        what=what,
        by_id=actor.id,
        names=[now.name for _, now in changes],
        points=first.points,
        total=first.total_points,
        damage=first.damage,
        hidden=any(now.hidden for _, now in changes),
        states=[(was.state, now.state) for was, now in changes],
    )
