"""The core test of We're in Danger, by Jeff Baker. docs/rules.md lists our rulings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod

SIDES = 6
POOL = 4
HELPER_STRAIN = 1


class Attribute(StrEnum):
    ATHLETICISM = "athleticism"
    COMPOSURE = "composure"
    REASONING = "reasoning"


class Reading(StrEnum):
    HIT = "hit"
    MISS = "miss"
    FUMBLE = "fumble"


def rank(attribute: Attribute, *, best: Attribute, worst: Attribute) -> int:
    return {best: 1, worst: 3}.get(attribute, 2)


def pool_size(*, assisted: bool) -> int:
    return POOL + 1 if assisted else POOL


@dataclass(frozen=True)
class Terms:
    """Everything but the dice and the items that decides a test."""

    rank: int
    hits_needed: int = 1
    assisted: bool = False
    expertise: bool = False
    harmless: bool = False

    def read(self, die: int) -> Reading:
        if die >= (4 if self.assisted else 5):
            return Reading.HIT
        return Reading.FUMBLE if die <= self.rank else Reading.MISS


@dataclass(frozen=True)
class Score:
    """A pool, read."""

    terms: Terms
    rolled: tuple[int, ...]
    dice: tuple[int, ...]  # as rolled, then raised by items
    hits: int  # the expertise hit included
    fumbles: int  # cancelled ones included

    @property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(self.terms.read(die) for die in self.dice)

    @property
    def success(self) -> bool:
        return self.hits >= self.terms.hits_needed

    @property
    def cancelled(self) -> int:
        """How many fumbles the spare hits cancel."""
        return min(self.fumbles, max(0, self.hits - self.terms.hits_needed))

    @property
    def strain(self) -> int:
        return 0 if self.terms.harmless else self.fumbles - self.cancelled

    @property
    def merit(self) -> tuple[bool, int]:
        """Orders scores as a player would: success first, then least strain."""
        return self.success, -self.strain


def score(terms: Terms, rolled: tuple[int, ...], raises: tuple[int, ...] = ()) -> Score:
    """Read a pool. `raises` holds, for each item used, the position of the die it raises."""
    dice = tuple(min(SIDES, die + raises.count(at)) for at, die in enumerate(rolled))
    readings = [terms.read(die) for die in dice]
    hits = readings.count(Reading.HIT) + terms.expertise
    return Score(terms, rolled, dice, hits, readings.count(Reading.FUMBLE))


def _placements(terms: Terms, rolled: tuple[int, ...], items: int) -> Iterator[Score]:
    # Fewest items first, so that a tie leaves the dice as they fell.
    for used in range(items + 1):
        for raises in combinations_with_replacement(range(len(rolled)), used):
            yield score(terms, rolled, raises)


def place_items(terms: Terms, rolled: tuple[int, ...], items: int) -> Score:
    """Place up to this many items for success first, then least strain."""
    return max(_placements(terms, rolled, items), key=lambda each: each.merit)


def safer_failure(terms: Terms, rolled: tuple[int, ...], items: int) -> Score | None:
    """The placement that fails for less strain than succeeding costs, if there is one."""
    placements = list(_placements(terms, rolled, items))
    best = max(placements, key=lambda each: each.merit)
    safest = min(placements, key=lambda each: each.strain)
    return safest if safest.strain < best.strain else None


@dataclass(frozen=True)
class Odds:
    success: Fraction
    mean_strain: Fraction


@cache
def odds(terms: Terms, items: int = 0) -> Odds:
    """The exact odds, with items placed as `place_items` does."""
    chances = _merit_odds(terms, items).items()
    return Odds(
        success=sum((chance for (success, _), chance in chances if success), Fraction()),
        mean_strain=-sum((chance * negated for (_, negated), chance in chances), Fraction()),
    )


@cache
def strain_odds(terms: Terms, items: int = 0) -> tuple[Fraction, ...]:
    """The exact chance of no strain, of 1 strain, and so on."""
    chances = [Fraction()] * (pool_size(assisted=terms.assisted) + 1)
    for (_, negated_strain), chance in _merit_odds(terms, items).items():
        chances[-negated_strain] += chance
    return tuple(chances)


@lru_cache(maxsize=16)
def merits(terms: Terms, items: int = 0) -> Mapping[tuple[int, ...], tuple[bool, int]]:
    """The merit of every sorted pool, with items placed as `place_items` does."""
    pools = combinations_with_replacement(range(1, SIDES + 1), pool_size(assisted=terms.assisted))
    best = {pool: score(terms, pool).merit for pool in pools}
    # A raised pool is another pool, so each is scored once, however many items there are.
    for _ in range(items):
        best = {pool: max(map(best.__getitem__, _with_an_item(pool))) for pool in best}
    return best


def _merit_odds(terms: Terms, items: int) -> dict[tuple[bool, int], Fraction]:
    ways: Counter[tuple[bool, int]] = Counter()
    for pool, merit in merits(terms, items).items():
        ways[merit] += factorial(len(pool)) // prod(factorial(pool.count(die)) for die in set(pool))
    return {merit: Fraction(count, ways.total()) for merit, count in ways.items()}


def _with_an_item(pool: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Each sorted pool that one item can make of this one, which it may also leave alone."""
    yield pool
    for at, die in enumerate(pool):
        yield tuple(sorted((*pool[:at], min(SIDES, die + 1), *pool[at + 1 :])))
