"""What is said when a counter is added, changed or removed."""

from collections.abc import Iterator, Sequence

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Message
from bot.game.counters.counter import State, numbered
from bot.game.counters.telling import CounterChange
from bot.game.owed import Kind
from bot.language import tr, tr_count
from cogs.ui import points, words
from cogs.ui.words import bold, escape, labelled, lines, mention


def counter_change(facts: CounterChange) -> Message:
    """The table's announcement or, for a hidden counter, the GM's private answer."""
    names, states = facts["names"], facts.get("states") or _states_of_format_2(facts)
    by = tr("By {person}", person=mention(facts["by_id"]))
    if facts["what"] == "removed":
        said = [
            tr_count("{name} is removed.", "{name} are removed.", len(names), name=_label(names))
        ]
    elif facts["what"] == "added":
        said, by = [_added(names, states[0][1])], ""
    else:
        said = words.fitted(list(_changed(states)), words.STORY_LIMIT)
    footer = tr("Hidden: only GMs see this") if facts["hidden"] else by
    return Message(lines(f"🎯 {lines(*said)}", footer and f"-# {footer}"))


def _states_of_format_2(facts: CounterChange) -> list[tuple[State, State]]:
    now = State(
        name=facts["names"][0],
        points=facts["points"],
        total=facts["total"],
        damage=facts["damage"],
        rating=None,
        attack_rating=None,
        note="",
    )
    return [(now | {"points": facts.get("before", now["points"])}, now)]


def _label(names: Sequence[str]) -> str:
    """Such as "Goblin 1 to Goblin 3" or, with gaps, "Goblin 1, 3, 4"."""
    first, *rest = names
    numbers = [numbered(each)[1] for each in names]
    if rest and numbers == list(range(numbers[0], numbers[0] + len(names))):
        return tr("{first} to {last}", first=bold(first), last=bold(rest[-1]))
    return bold(", ".join([first, *map(str, numbers[1:])]))


def _added(names: Sequence[str], state: State) -> str:
    figures = f"{state['points']}/{state['total']}"
    figures = tr("{figures} each", figures=figures) if len(names) > 1 else figures
    described = ", ".join([figures, *points.traits(state)])
    return points.noted(labelled(_label(names), described), state["note"])


def _changed(states: Sequence[tuple[State, State]]) -> Iterator[str]:
    """A line for a new name, and one for each different thing that happened."""
    if renamed := [(was["name"], now["name"]) for was, now in states if was["name"] != now["name"]]:
        old, new = map(_label, zip(*renamed, strict=True))
        yield tr_count(
            "{old} is now {new}.", "{old} are now {new}.", len(renamed), old=old, new=new
        )
    alike: dict[str, list[str]] = {}
    for was, now in states:
        if was == now or was | {"name": now["name"]} != now:
            alike.setdefault(_difference(was, now), []).append(now["name"])
    yield from (labelled(_label(names), said) for said, names in alike.items())


def _difference(was: State, now: State) -> str:
    """Such as "4/4 → 2/4, damage 2 → 3". If it was only hidden or shown, all that it is."""
    figures = points.moved((was["points"], was["total"]), (now["points"], now["total"]))
    said = ", ".join([figures, *(points.traits(now) if was == now else points.traits(now, was))])
    if was["note"] == now["note"]:
        return points.noted(said, now["note"])
    before, after = (escape(each["note"]) or tr("no note") for each in (was, now))
    return f"{said} ({before} → {after})"


CARDS: Cards = {Kind.COUNTER: Card(counter_change)}
