"""Whether a total is further from what its odds expect than luck explains."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

# The chance that one trial adds 0 to a total, that it adds 1, and so on.
Spread = tuple[Fraction, ...]
# The chance of each total.
_Totals = dict[int, float]

# The most of all players with fair dice that may be called unusual. The promise is 1 in 20, and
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
    """The comparisons that luck explains badly.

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
    both: _Totals = {}
    for first, chance in one.items():
        for second, other_chance in other.items():
            both[first + second] = both.get(first + second, 0) + chance * other_chance
    return {total: chance for total, chance in both.items() if chance > _NEGLIGIBLE}
