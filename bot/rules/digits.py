"""DIGITS, the diceless mechanic from DNDIY.xyz."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

RING = 10
THROWS = range(1, RING + 1)
RATINGS = range(1, 6)


def distance(one: int, other: int) -> int:
    """Count the shorter way round the ring, both ends included."""
    gap = abs(one - other)
    return min(gap, RING - gap) + 1


def reach(rating: int, attack: int) -> frozenset[int]:
    """The defender's throws that this attack beats."""
    return frozenset(throw for throw in THROWS if Throws(rating, attack, throw).attacker_wins)


@dataclass(frozen=True)
class Throws:
    """Two throws, revealed at a challenge rating."""

    rating: int
    attack: int
    defence: int

    @property
    def distance(self) -> int:
        return distance(self.attack, self.defence)

    @property
    def attacker_wins(self) -> bool:
        return self.distance <= self.rating

    @property
    def critical(self) -> bool:
        return self.attack == self.defence

    def damage(self, base: int) -> int:
        if not self.attacker_wins:
            return 0
        return base * 2 if self.critical else base


@dataclass(frozen=True)
class Odds:
    attacker_wins: Fraction
    critical: Fraction


@cache
def odds(rating: int) -> Odds:
    """The exact odds when either side throws at random."""
    exchanges = [Throws(rating, *throws) for throws in product(THROWS, THROWS)]
    return Odds(
        attacker_wins=Fraction(sum(each.attacker_wins for each in exchanges), len(exchanges)),
        critical=Fraction(sum(each.critical for each in exchanges), len(exchanges)),
    )


def deal(enemies: int, players: int, start: int) -> list[int]:
    """The player whom each enemy goes for, dealt like cards. Players count from 0."""
    return [(start + at) % players for at in range(enemies)]
