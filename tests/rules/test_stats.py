"""Statistics against brute force, and their verdict against seeded players."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from bot.rules import stats, wid
from bot.rules.stats import Roll, Side
from bot.rules.wid import Terms
from tests.support import rulebook

FAIR = (1, 2, 3, 4, 5, 6)


@pytest.mark.parametrize(
    ("table", "items"),
    [
        (rulebook.Table(3), 0),
        (rulebook.Table(1, hits_needed=2, expertise=True), 1),
        (rulebook.Table(2, hits_needed=3, assisted=True), 1),
        (rulebook.Table(3, hits_needed=2), 2),
        (rulebook.Table(3, harmless=True), 0),
        (rulebook.Table(2, hits_needed=5), 0),
    ],
)
def test_every_pool_rolled_once_comes_to_exactly_what_is_expected(table, items):
    terms, pools = Terms(*table), list(product(FAIR, repeat=5 if table.assisted else 4))
    outcomes = [
        rulebook.best_of(
            [rulebook.resolve(table, each) for each in rulebook.pools_within_reach(pool, items)]
        )
        for pool in pools
    ]
    found = stats.of(Counter(Roll(terms, tuple(sorted(pool)), items) for pool in pools), {})
    assert found.passed.total == found.passed.expected == sum(each[0] for each in outcomes)
    assert found.strain.total == found.strain.expected == sum(each[1] for each in outcomes)
    assert all(face.total == face.expected for face in found.faces)
    strains = Counter(strain for _, strain in outcomes)
    for strain, chance in enumerate(wid.strain_odds(terms, items)):
        assert chance == Fraction(strains[strain], len(pools))
    assert not found.unusual


@pytest.mark.parametrize(("rating", "attacked"), list(product(range(1, 6), (True, False))))
def test_every_pair_of_throws_made_once_wins_exactly_what_is_expected(rating, attacked):
    sides = Counter(
        Side(rating, attacked, (rulebook.count_round_the_ring(*throws) <= rating) == attacked)
        for throws in product(range(1, 11), repeat=2)
    )
    won = stats.of({}, sides).won
    assert (won.trials, won.total) == (100, won.expected)


def test_the_chance_of_a_total_is_that_of_every_way_to_make_it():
    one, other = wid.strain_odds(Terms(3)), wid.strain_odds(Terms(1), 1)
    ways = Counter()
    for a, b, c, d in product(range(5), repeat=4):
        ways[a + b + c + d] += one[a] * one[b] * one[c] * other[d]
    for total in ways:
        low = sum(chance for each, chance in ways.items() if each <= total)
        exact = min(1, 2 * low, 2 * (1 - low + ways[total]))
        found = stats.compare({one: 3, other: 1}, total).p_value
        assert found == pytest.approx(float(exact), abs=1e-9)


@pytest.mark.parametrize("dice", [1400, 1500], ids=["exact", "by the normal curve"])
def test_a_long_record_raises_no_more_false_alarms_than_its_share(dice):
    sixes, mean = {stats.yes_or_no(Fraction(1, 6)): dice}, dice // 6
    calm = [n for n in range(mean - 50, mean + 50) if stats.compare(sixes, n).p_value > 0.01]
    alarms = 1 - sum(Fraction(comb(dice, n) * 5 ** (dice - n), 6**dice) for n in calm)
    assert 0.007 < alarms < 0.0125


def plain(terms, dice):
    return Roll(terms, dice)


def with_gear_when_it_helps(terms, dice):
    needs_it = wid.score(terms, dice).merit < (True, 0)
    return Roll(terms, dice, final_expertise=needs_it, final_items=2 * needs_it)


def with_a_gm_who_amends_failures(terms, dice):
    if wid.score(terms, dice).success:
        return Roll(terms, dice)
    return Roll(replace(terms, hits_needed=1, harmless=True), dice, amended=True)


def player(seed, results, play=plain, faces=FAIR, throws=range(1, 11)):
    """So many tests on mixed terms, and as many exchanges in which they always throw 7."""
    chance, rolls, sides = random.Random(seed), Counter(), Counter()
    for _ in range(results):
        terms = chance.choice([Terms(3), Terms(1, 2), Terms(2, 2, True), Terms(2, harmless=True)])
        dice = chance.choices(faces, k=wid.pool_size(assisted=terms.assisted))
        rolls[play(terms, tuple(sorted(dice)))] += 1
        rating = chance.randint(1, 5)
        won = rulebook.count_round_the_ring(7, chance.choice(throws)) <= rating
        sides[Side(rating, True, won)] += 1
    return stats.of(rolls, sides)


@pytest.mark.parametrize(
    ("results", "play"),
    [
        (1, plain),
        (3, plain),
        (10, plain),
        (60, plain),
        (30, with_gear_when_it_helps),
        (60, with_a_gm_who_amends_failures),
    ],
)
def test_at_most_one_in_twenty_players_with_fair_dice_is_called_unusual(results, play):
    assert sum(bool(player(seed, results, play).unusual) for seed in range(200)) <= 10


@pytest.mark.parametrize(
    "loaded",
    [{"faces": (*FAIR, 1)}, {"faces": (*FAIR, 6)}, {"throws": (*range(1, 11), *[7] * 8)}],
    ids=["ones", "sixes", "throws"],
)
def test_loaded_dice_are_noticed(loaded):
    assert sum(bool(player(seed, 100, **loaded).unusual) for seed in range(20)) >= 18
