"""We're in Danger: the worked examples, the rulings and the printed odds."""

from fractions import Fraction
from itertools import permutations

import pytest

from bot.rules import wid
from bot.rules.wid import Attribute, Terms, odds, place_items, safer_failure, score


@pytest.mark.parametrize(
    ("terms", "rolled", "success", "strain"),
    [
        (Terms(rank=2), (1, 3, 5, 6), True, 0),
        (Terms(rank=3), (2, 2, 3, 5), True, 3),
        (Terms(rank=2), (1, 2, 3, 4), False, 2),
        (Terms(rank=2, expertise=True), (1, 3, 3, 5), True, 0),
        (Terms(rank=3, assisted=True), (1, 2, 4, 4, 6), True, 0),
    ],
)
def test_the_worked_examples_come_out_as_printed(
    terms: Terms, rolled: tuple[int, ...], success: bool, strain: int
) -> None:
    result = score(terms, rolled)
    assert (result.success, result.strain) == (success, strain)


def test_both_items_on_one_die_make_a_3_a_hit() -> None:
    result = place_items(Terms(rank=1), (2, 2, 2, 3), items=2)
    assert (result.dice, result.success, result.strain) == ((2, 2, 2, 5), True, 0)


def test_one_item_can_buy_success_or_a_cheaper_failure() -> None:
    best = place_items(Terms(rank=3), (1, 1, 3, 4), items=1)
    safer = safer_failure(Terms(rank=3), (1, 1, 3, 4), items=1)
    assert (best.dice, best.success, best.strain) == ((1, 1, 3, 5), True, 3)
    assert safer is not None
    assert (safer.dice, safer.success, safer.strain) == ((1, 1, 4, 4), False, 2)


def test_an_assist_adds_a_fifth_die_and_costs_the_helper_1_strain() -> None:
    assert (wid.pool_size(assisted=False), wid.pool_size(assisted=True)) == (4, 5)
    assert wid.HELPER_STRAIN == 1


def test_the_attributes_take_the_three_ranks_one_each() -> None:
    assert list(Attribute) == ["athleticism", "composure", "reasoning"]
    for best, middle, worst in permutations(Attribute):
        ranks = [wid.rank(each, best=best, worst=worst) for each in (best, middle, worst)]
        assert ranks == [1, 2, 3]


def test_no_die_passes_6() -> None:
    assert score(Terms(rank=1), (5, 6, 2, 2), raises=(0, 0)).dice == (6, 6, 2, 2)
    assert score(Terms(rank=1), (5, 6, 2, 2), raises=(0, 1)).dice == (6, 6, 2, 2)


def test_the_expertise_hit_can_cancel_a_fumble() -> None:
    assert score(Terms(rank=1), (1, 2, 2, 5)).cancelled == 0
    assert score(Terms(rank=1, expertise=True), (1, 2, 2, 5)).cancelled == 1


def test_only_hits_beyond_those_needed_cancel_fumbles() -> None:
    strains = [score(Terms(2, hits_needed), (1, 2, 5, 6)).strain for hits_needed in (1, 2, 3)]
    assert strains == [1, 2, 2]


def test_fumbles_cost_nothing_on_a_harmless_test() -> None:
    result = score(Terms(rank=3, harmless=True), (1, 2, 3, 4))
    assert (result.success, result.fumbles, result.strain) == (False, 3, 0)


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize(
    ("assisted", "items", "success", "strain_by_rank"),
    [
        (False, 0, Fraction(65, 81), ["0.5123", "1.0617", "1.6481"]),
        (False, 1, Fraction(15, 16), ["0.2153", "0.6535", "1.1659"]),
        (True, 0, Fraction(31, 32), ["0.3530", "0.8449", "1.4062"]),
        (True, 1, Fraction(242, 243), ["0.1426", "0.4686", "0.6885"]),
    ],
    ids=["plain", "one item", "assisted", "assisted, one item"],
)
def test_the_odds_are_as_printed(
    rank: int, assisted: bool, items: int, success: Fraction, strain_by_rank: list[str]
) -> None:
    exact = odds(Terms(rank, assisted=assisted), items)
    assert exact.success == success
    assert round(exact.mean_strain, 4) == Fraction(strain_by_rank[rank - 1])
