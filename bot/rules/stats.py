"""A player's results beside what the odds expected, and whether their luck is unusual."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from bot.rules import digits, wid

# The chance that one trial adds 0 to a total, that it adds 1, and so on.
Spread = tuple[Fraction, ...]
# The chance of each total.
_Totals = dict[int, float]

# The largest share of players with fair dice that may be called unusual. We promise 1 in 20, and
# the difference covers the error of the normal curve.
_FALSE_ALARMS = 1 / 25
# Past this variance the exact sum is slow, and the normal curve is close to it.
_EXACT_UP_TO = 200
_NEGLIGIBLE = 1e-13


@dataclass(frozen=True)
class Comparison:
    """A total, beside what was expected of it."""

    trials: int
    total: int
    expected: Fraction
    p_value: float  # twice the chance of a total so high, or so low, whichever is less


def yes_or_no(chance: Fraction) -> Spread:
    return 1 - chance, chance


def compare(trials: Mapping[Spread, int], total: int, *, doubt: int = 0) -> Comparison:
    """Compare a total with so many trials of each spread. Up to `doubt` of it may not be luck."""
    expected = sum((_moment(each, 1) * count for each, count in trials.items()), Fraction())
    variance = sum(
        (_moment(each, 2) - _moment(each, 1) ** 2) * count for each, count in trials.items()
    )
    if variance > _EXACT_UP_TO:
        curve = NormalDist(float(expected), sqrt(variance))
        low, high = curve.cdf(total + doubt + 0.5), 1 - curve.cdf(total - doubt - 0.5)
    else:
        totals = _totals(trials).items()
        low = sum(chance for each, chance in totals if each <= total + doubt)
        high = sum(chance for each, chance in totals if each >= total - doubt)
    return Comparison(sum(trials.values()), total, expected, min(1, 2 * low, 2 * high))


def unusual(questions: Iterable[Sequence[Comparison]]) -> list[Comparison]:
    """The comparisons that are too far from the odds to be ordinary luck.

    Each one is another chance of a false alarm. So the questions share one allowance for those,
    and a question's comparisons share its part (Bonferroni's correction).
    """
    asked = [question for question in questions if any(each.trials for each in question)]
    return [
        each
        for question in asked
        for each in question
        if each.p_value <= _FALSE_ALARMS / len(asked) / len(question)
    ]


def _moment(spread: Spread, power: int) -> Fraction:
    return sum((value**power * chance for value, chance in enumerate(spread)), Fraction())


def _totals(trials: Mapping[Spread, int]) -> _Totals:
    totals = {0: 1.0}
    for spread, count in trials.items():
        totals = _added(totals, _repeated(dict(enumerate(map(float, spread))), count))
    return totals


def _repeated(one: _Totals, count: int) -> _Totals:
    if not count:
        return {0: 1.0}
    half = _repeated(one, count // 2)
    doubled = _added(half, half)
    return _added(doubled, one) if count % 2 else doubled


def _added(one: _Totals, other: _Totals) -> _Totals:
    both: _Totals = defaultdict(float)
    for (first, chance), (second, other_chance) in product(one.items(), other.items()):
        both[first + second] += chance * other_chance
    return {total: chance for total, chance in both.items() if chance > _NEGLIGIBLE}


class Roll(NamedTuple):
    """A test. Its terms and `items` hold only the gear that was named before the dice fell."""

    terms: wid.Terms
    dice: tuple[int, ...]  # lowest first
    items: int = 0
    amended: bool = False
    # All the gear that was in use in the end.
    final_expertise: bool = False
    final_items: int = 0
    cautious: bool = False


class Side(NamedTuple):
    """One side of an exchange."""

    rating: int
    attacked: bool
    won: bool
    by_chance: bool = True  # False if both throws were chosen


@dataclass(frozen=True)
class Stats:
    """`passed` and `strain` leave out gear that was picked after a roll.

    A player picks it only when it helps, so no odds can be put on it.
    """

    passed: Comparison
    strain: Comparison
    with_gear: tuple[int, int]  # tests passed and strain taken in the end
    amended: int
    faces: tuple[Comparison, ...]
    won: Comparison
    won_by_chance: Comparison  # two people who both choose are not bound by the odds

    @property
    def unusual(self) -> list[Comparison]:
        return unusual([[self.passed], [self.strain], self.faces, [self.won_by_chance]])


def of(rolls: Mapping[Roll, int], sides: Mapping[Side, int]) -> Stats:
    """The statistics of these rolls and sides, each made so many times."""
    amended = sum(count for roll, count in rolls.items() if roll.amended)
    passed, strain = _tests(rolls, amended)
    return Stats(
        passed=passed,
        strain=strain,
        with_gear=_with_gear(rolls),
        amended=amended,
        faces=_faces(rolls),
        won=_wins(sides),
        won_by_chance=_wins({side: count for side, count in sides.items() if side.by_chance}),
    )


# Pools, each with how often it fell, by their terms and number of items.
_Pools = defaultdict[tuple[wid.Terms, int], Counter[tuple[int, ...]]]


def _tests(rolls: Mapping[Roll, int], amended: int) -> tuple[Comparison, Comparison]:
    pools: _Pools = defaultdict(Counter)
    for roll, count in rolls.items():
        pools[roll.terms, roll.items][roll.dice] += count
    passes: Counter[Spread] = Counter()
    strains: Counter[Spread] = Counter()
    for (terms, items), fallen in pools.items():
        passes[yes_or_no(wid.odds(terms, items).success)] += fallen.total()
        strains[wid.strain_odds(terms, items)] += fallen.total()
    passed, strain = _scored(pools)
    # A GM who amends has seen the dice, and the first terms are not kept. So all that an
    # amendment could have changed is in doubt.
    return (
        compare(passes, passed, doubt=amended),
        compare(strains, strain, doubt=amended * wid.pool_size(assisted=True)),
    )


def _scored(pools: _Pools) -> tuple[int, int]:
    passed = strain = 0
    for (terms, items), fallen in pools.items():
        merits = wid.merits(terms, items)
        for dice, count in fallen.items():
            success, negated_strain = merits[dice]
            passed += success * count
            strain -= negated_strain * count
    return passed, strain


def _with_gear(rolls: Mapping[Roll, int]) -> tuple[int, int]:
    pools: _Pools = defaultdict(Counter)
    strain_of_failures = 0
    for roll, count in rolls.items():
        terms = replace(roll.terms, expertise=roll.final_expertise)
        if roll.cautious and (safer := wid.safer_failure(terms, roll.dice, roll.final_items)):
            strain_of_failures += safer.strain * count
        else:
            pools[terms, roll.final_items][roll.dice] += count
    passed, strain = _scored(pools)
    return passed, strain + strain_of_failures


def _faces(rolls: Mapping[Roll, int]) -> tuple[Comparison, ...]:
    faces: Counter[int] = Counter()
    for roll, count in rolls.items():
        for die in roll.dice:
            faces[die] += count
    dice = {yes_or_no(Fraction(1, wid.SIDES)): faces.total()}
    return tuple(compare(dice, faces[face]) for face in range(1, wid.SIDES + 1))


def _wins(sides: Mapping[Side, int]) -> Comparison:
    trials: Counter[Spread] = Counter()
    for side, count in sides.items():
        chance = digits.odds(side.rating).attacker_wins
        trials[yes_or_no(chance if side.attacked else 1 - chance)] += count
    return compare(trials, sum(count for side, count in sides.items() if side.won))
