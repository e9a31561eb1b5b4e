"""How points and counters are worded, wherever they appear."""

from bot.game.characters.sheet import Sheet
from bot.game.counters.counter import Counter
from bot.game.points import Toll
from cogs.ui.words import bold, escape


def of_sheet(sheet: Sheet) -> str:
    """Such as "Points: 7/10", or nothing for a sheet that keeps none."""
    if not sheet.total_points:
        return ""
    return f"Points: {sheet.points}/{sheet.total_points}{_down(sheet.is_down)}"


def totals(sheet: Sheet) -> list[str]:
    """A sheet's strain and its points, where it keeps them."""
    strain = f"Strain: {sheet.strain}" if sheet.ranked or sheet.strain else ""
    return [each for each in (strain, of_sheet(sheet)) if each]


def of_counter(counter: Counter) -> str:
    """Such as "Ogre: 14/20". A hidden counter only stands or is down."""
    if counter.hidden:
        return f"{escape(counter.name)}: {'standing' if counter.stands else 'down'}"
    return with_figures(counter)


def with_figures(counter: Counter) -> str:
    figures = f"{counter.points}/{counter.total_points}"
    return f"{escape(counter.name)}: {figures}{_down(not counter.stands)}"


def shift(name: str, toll: Toll) -> str:
    """Such as "Ogre: 20/20 → 14/20". Of a hidden counter it says only that it is down."""
    if toll["figures"] is None:
        return f"{bold(name)} is down." if toll["down"] else ""
    before, after, total = toll["figures"]
    moved = f"{after}/{total}" if before == after else f"{before}/{total} → {after}/{total}"
    whose = f"{bold(name)} · Points" if toll["on_sheet"] else bold(name)
    return f"{whose}: {moved}{_down(toll['down'])}"


def _down(is_down: bool) -> str:
    return ", down" if is_down else ""
