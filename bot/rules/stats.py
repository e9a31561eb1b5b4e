"""A player's tests and exchanges, beside what their odds expected."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from bot.rules import digits, luck, wid
from bot.rules.luck import Comparison, Spread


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
        return luck.unusual([[self.passed], [self.strain], self.faces, [self.won_by_chance]])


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
        passes[luck.yes_or_no(wid.odds(terms, items).success)] += fallen.total()
        strains[wid.strain_odds(terms, items)] += fallen.total()
    passed, strain = _scored(pools)
    # A GM who amends has seen the dice, and the first terms are not kept. So all that an
    # amendment could have changed is in doubt.
    return (
        luck.compare(passes, passed, doubt=amended),
        luck.compare(strains, strain, doubt=amended * wid.pool_size(assisted=True)),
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
    dice = {luck.yes_or_no(Fraction(1, wid.SIDES)): faces.total()}
    return tuple(luck.compare(dice, faces[face]) for face in range(1, wid.SIDES + 1))


def _wins(sides: Mapping[Side, int]) -> Comparison:
    trials: Counter[Spread] = Counter()
    for side, count in sides.items():
        chance = digits.odds(side.rating).attacker_wins
        trials[luck.yes_or_no(chance if side.attacked else 1 - chance)] += count
    return luck.compare(trials, sum(count for side, count in sides.items() if side.won))
