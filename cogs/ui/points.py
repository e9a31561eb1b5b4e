"""How points and counters are worded, wherever they appear."""

from bot.game.characters.sheet import Sheet
from bot.game.counters.counter import Counter, State
from bot.game.points import Toll
from bot.language import marked, tr
from cogs.ui.words import bold, escape, labelled


def of_sheet(sheet: Sheet) -> str:
    """Such as "Points: 7/10", or nothing for a sheet that keeps none."""
    if not sheet.total_points:
        return ""
    figures = _or_down(f"{sheet.points}/{sheet.total_points}", sheet.is_down)
    return tr("Points: {figures}", figures=figures)


def totals(sheet: Sheet) -> list[str]:
    """A sheet's strain and its points, where it keeps them."""
    strain = tr("Strain: {strain}", strain=sheet.strain) if sheet.ranked or sheet.strain else ""
    return [each for each in (strain, of_sheet(sheet)) if each]


def of_counter(counter: Counter) -> str:
    """Such as "Ogre: 14/20 (prone)". A hidden counter only stands or is down."""
    if not counter.hidden:
        return with_figures(counter)
    name = escape(counter.name)
    return tr("{name}: standing", name=name) if counter.stands else tr("{name}: down", name=name)


def with_figures(counter: Counter) -> str:
    """A counter with its figures and note, even if they are hidden."""
    figures = _or_down(f"{counter.points}/{counter.total_points}", not counter.stands)
    return noted(labelled(escape(counter.name), figures), counter.note)


def noted(said: str, note: str) -> str:
    return f"{said} ({escape(note)})" if note else said


def traits(now: State, was: State | None = None) -> list[str]:
    """A counter's damage and ratings, such as "damage 3". With `was`, only those that differ."""
    old = was or now
    said = []
    for template, before, after in (
        (marked("damage {figure}"), old["damage"], now["damage"]),
        (marked("rating {figure}"), old["rating"], now["rating"]),
        (marked("attack rating {figure}"), old["attack_rating"], now["attack_rating"]),
    ):
        if before != after:
            said.append(tr(template, figure=f"{before or tr('none')} → {after or tr('none')}"))
        elif after and not was:
            said.append(tr(template, figure=after))
    return said


def shift(name: str, toll: Toll) -> str:
    """Such as "Ogre: 20/20 → 14/20". Of a hidden counter it says only that it is down."""
    if toll["figures"] is None:
        return tr("{name} is down.", name=bold(name)) if toll["down"] else ""
    before, after, total = toll["figures"]
    figures = moved((before, total), (after, total))
    if toll["on_sheet"]:
        return f"{bold(name)} · {tr('Points: {figures}', figures=figures)}"
    return labelled(bold(name), figures)


def moved(before: tuple[int, int], after: tuple[int, int]) -> str:
    """Such as "20/20 → 14/20", from the points and total before and after."""
    shown = dict.fromkeys(f"{left}/{total}" for left, total in (before, after))
    return _or_down(" → ".join(shown), not after[0])


def _or_down(figures: str, is_down: bool) -> str:
    return tr("{figures}, down", figures=figures) if is_down else figures
