"""What is said when a counter is added, changed or removed."""

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Message
from bot.game.counters.keeping import CounterChange
from bot.game.owed import Kind
from bot.game.points import Toll
from cogs.ui import points
from cogs.ui.words import bold, lines, mention


def counter_change(facts: CounterChange) -> Message:
    """The table's announcement or, for a hidden counter, the GM's private answer."""
    first, *rest = facts["names"]
    name = f"{bold(first)} to {bold(rest[-1])}" if rest else bold(first)
    if facts["what"] == "removed":
        said = f"{name} {'are' if rest else 'is'} removed."
    elif facts["what"] == "added":
        damage = f", damage {facts['damage']}" if facts["damage"] else ""
        said = f"{name}: {facts['points']}/{facts['total']}{' each' if rest else ''}{damage}"
    else:
        figures = [facts.get("before", facts["points"]), facts["points"], facts["total"]]
        said = points.shift(first, Toll(figures=figures, down=not facts["points"], on_sheet=False))
    by = "Hidden: only GMs see this" if facts["hidden"] else f"By {mention(facts['by_id'])}"
    return Message(lines(f"🎯 {said}", f"-# {by}"))


CARDS: Cards = {Kind.COUNTER: Card(counter_change)}
