from fractions import Fraction
from itertools import product

import pytest

from bot.rules.digits import RATINGS, THROWS, Throws, odds, reach
from tests.support.rulebook import count_round_the_ring

PERCENT_BY_RATING = [(1, 10), (2, 30), (3, 50), (4, 70), (5, 90)]


def test_throws_run_from_1_to_10_and_ratings_from_1_to_5() -> None:
    assert list(THROWS) == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    assert list(RATINGS) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("rating", "attack", "defence", "distance", "winner"),
    [
        (2, 3, 2, 2, "attacker"),
        (2, 3, 3, 1, "attacker"),
        (2, 3, 4, 2, "attacker"),
        (2, 4, 9, 6, "defender"),
        (4, 2, 9, 4, "attacker"),
    ],
)
def test_the_worked_examples_come_out_as_printed(
    rating: int, attack: int, defence: int, distance: int, winner: str
) -> None:
    exchange = Throws(rating, attack, defence)
    assert exchange.distance == distance
    assert exchange.attacker_wins is (winner == "attacker")
    assert exchange.critical is (distance == 1)


@pytest.mark.parametrize(("one", "other", "distance"), [(7, 7, 1), (10, 1, 2), (1, 6, 6)])
def test_equals_are_at_1_neighbours_at_2_and_opposites_at_6(
    one: int, other: int, distance: int
) -> None:
    assert Throws(1, one, other).distance == distance


def test_all_500_exchanges_agree_with_counting_round_the_ring() -> None:
    for rating, attack, defence in product(range(1, 6), range(1, 11), range(1, 11)):
        exchange = Throws(rating, attack, defence)
        counted = count_round_the_ring(attack, defence)
        assert exchange.distance == counted
        assert exchange.attacker_wins is (counted <= rating)
        assert exchange.critical is (counted == 1)
        assert (defence in reach(rating, attack)) is (counted <= rating)


@pytest.mark.parametrize(("defence", "damage"), [(3, 14), (4, 7), (5, 0)])
def test_damage_is_doubled_by_a_critical_and_nothing_on_a_loss(defence: int, damage: int) -> None:
    assert Throws(2, 3, defence).damage(7) == damage


@pytest.mark.parametrize(("rating", "percent"), PERCENT_BY_RATING)
def test_the_odds_are_as_printed(rating: int, percent: int) -> None:
    assert odds(rating).attacker_wins == Fraction(percent, 100)
    assert odds(rating).critical == Fraction(10, 100)


@pytest.mark.parametrize(("rating", "percent"), PERCENT_BY_RATING)
def test_a_random_throw_has_the_same_odds_whatever_the_other_side_does(
    rating: int, percent: int
) -> None:
    for chosen in THROWS:
        attacking = [Throws(rating, random, chosen).attacker_wins for random in THROWS]
        defending = [Throws(rating, chosen, random).attacker_wins for random in THROWS]
        assert sum(attacking) == sum(defending) == percent // 10
