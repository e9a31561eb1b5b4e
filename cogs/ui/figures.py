"""How points, strain, dice and odds are worded, wherever they appear."""

from collections.abc import Iterable
from itertools import pairwise
from os.path import commonprefix

from bot.characters.sheet import Sheet
from bot.core.text import shortened
from bot.counters.counters import Counter, State
from bot.i18n import N_, tr, tr_count
from bot.ledger import Change
from bot.rules import digits
from bot.rules.wid import Reading, Score
from cogs.ui.words import bold, escape, labelled, percent

_READINGS = {
    # Translators: How a die reads. Also under each die in a picture, so about 8 letters.
    Reading.HIT: N_("hit"),
    # Translators: How a die reads. Also under each die in a picture, so about 8 letters.
    Reading.MISS: N_("miss"),
    # Translators: How a die reads. Also under each die in a picture, so about 8 letters.
    Reading.FUMBLE: N_("fumble"),
}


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
        (N_("damage {figure}"), old["damage"], now["damage"]),
        (N_("rating {figure}"), old["rating"], now["rating"]),
        (N_("attack rating {figure}"), old["attack_rating"], now["attack_rating"]),
    ):
        if before != after:
            said.append(tr(template, figure=f"{before or tr('none')} → {after or tr('none')}"))
        elif after and not was:
            said.append(tr(template, figure=after))
    return said


def points_change(change: Change, name: str = "") -> str:
    """Such as "Ogre: 20/20 → 14/20". Of a hidden counter it says only that it is down."""
    name = bold(name or change["name"])
    if change["hidden"]:
        return "" if change["after"] else tr("{name} is down.", name=name)
    if change["on_sheet"]:
        return f"{name} · {tr('Points: {figures}', figures=before_and_after(change))}"
    return labelled(name, before_and_after(change))


def before_and_after(change: Change) -> str:
    total = change["total"] or 0
    return moved((change["before"], total), (change["after"], total))


def counter_over_round(counter: Counter, change: Change | None) -> str:
    """As `of_counter`, with what it had before a round's `change` if that is no secret."""
    if change is None or change["hidden"] or counter.hidden:
        return of_counter(counter)
    shown = moved((change["before"], change["total"] or 0), (counter.points, counter.total_points))
    return noted(labelled(escape(counter.name), shown), counter.note)


def moved(before: tuple[int, int], after: tuple[int, int]) -> str:
    """Such as "20/20 → 14/20", from the points and total before and after."""
    shown = dict.fromkeys(f"{left}/{total}" for left, total in (before, after))
    return _or_down(" → ".join(shown), not after[0])


def _or_down(figures: str, is_down: bool) -> str:
    return tr("{figures}, down", figures=figures) if is_down else figures


def outcome(success: bool, strain: int) -> str:
    return tr("**Success**, {cost}" if success else "**Failure**, {cost}", cost=strain_cost(strain))


def strain_cost(strain: int) -> str:
    return tr_count("{count} strain", "{count} strain", strain) if strain else tr("no strain")


def alert(name: str, strain: int, threshold: int | None) -> str:
    if not name or threshold is None or strain < threshold:
        return ""
    said = tr("{name} has reached the strain alert of {alert}.", name=bold(name), alert=threshold)
    return f"⚠️ {said}"


def strain_changes(changed: Iterable[Change], threshold: int | None) -> list[str]:
    return [_strain_change(each, threshold) for each in changed]


def _strain_change(change: Change, threshold: int | None) -> str:
    name, before, after = bold(change["name"]), change["before"], change["after"]
    if before == after:
        said = tr("{name}: strain stays {strain}", name=name, strain=after)
    else:
        said = tr("{name}: strain {before} → {after}", name=name, before=before, after=after)
    if threshold and after >= threshold:
        return f"{said} ⚠️ " + tr("(the alert is at {alert})", alert=threshold)
    return said


def reading(how: Reading) -> str:
    """The word for how a die reads."""
    return tr(_READINGS[how])


def faces(score: Score) -> list[str]:
    """Each die as it fell, and as an item raised it."""
    return [
        str(was) if was == now else f"{was}→{now}"
        for was, now in zip(score.rolled, score.dice, strict=True)
    ]


def dice(score: Score) -> str:
    read = zip(faces(score), score.readings, strict=True)
    return tr("Dice: {dice}", dice=" · ".join(f"**{face}** {reading(how)}" for face, how in read))


def raises(score: Score, *, since: Score | None = None) -> str:
    """What items do to the dice. Where `since` is on the way there, only the rest is told."""
    start = score.rolled
    if since and all(was <= now for was, now in zip(since.dice, score.dice, strict=True)):
        start = since.dice
    pairs = zip(start, score.dice, strict=True)
    return ", ".join(f"{was}→{now}" for was, now in pairs if was != now)


def odds(rating: int) -> str:
    wins = digits.odds(rating).attacker_wins
    said = N_("Odds: attacker {wins}, defender {loses}")
    return tr(said, wins=percent(wins), loses=percent(1 - wins))


def rating(rating: int) -> str:
    """A rating as a form offers it."""
    chance = percent(digits.odds(rating).attacker_wins)
    return tr("{rating}: attacker wins {chance} of the time", rating=rating, chance=chance)


def verdict(exchange: digits.Throws) -> str:
    if exchange.critical:
        return tr("Attacker wins: Critical success")
    return tr("Attacker wins" if exchange.attacker_wins else "Defender wins")


def short(name: str, others: Iterable[str] = (), room: int = 20) -> str:
    """An `abbreviated` name, escaped."""
    return escape(abbreviated(name, others, room))


def abbreviated(name: str, others: Iterable[str], room: int = 20) -> str:
    """A name cut to fit `room`, keeping what tells it from the others. If no cut can, all of it."""
    if len(name) <= room:
        return name
    names = sorted({name, *others})
    shared = [0, *(len(commonprefix(pair)) for pair in pairwise(names)), 0]  # noqa: RUF071
    cut = [_without_middle(it, max(shared[at : at + 2]), room) for at, it in enumerate(names)]
    own = cut[names.index(name)]
    return own if cut.count(own) == 1 else name


def _without_middle(name: str, shared: int, room: int) -> str:
    """`shared` is how many of its first letters another name has too."""
    if shared < room - 4:
        return shortened(name, room - 3) + name[-3:]
    start = name.rfind(" ", max(0, shared - 5), shared) + 1 or shared
    return shortened(f"{name[:8].rstrip()}…{name[start:]}", room)
