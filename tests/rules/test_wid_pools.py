"""We're in Danger: every pool, against the rulebook played the slow way."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement, product

import pytest

from bot.rules.wid import Score, Terms, odds, place_items, safer_failure, score
from tests.support import rulebook
from tests.support.rulebook import Outcome, Pool, Table

FACES = (1, 2, 3, 4, 5, 6)
RANKS = (1, 2, 3)
EITHER = (False, True)

USUAL_TABLES = [Table(rank, assisted=assisted) for rank, assisted in product(RANKS, EITHER)]
OTHER_TABLES = [
    *(Table(rank, 1, assisted, True) for rank, assisted in product(RANKS, EITHER)),
    *(Table(rank, 2, *flags) for rank, *flags in product(RANKS, EITHER, EITHER)),
    *(Table(3, 3, *flags) for flags in product(EITHER, EITHER)),
    *(Table(3, hits, assisted, harmless=True) for hits, assisted in product((1, 2), EITHER)),
    # Tests that take every die, and one that no roll can pass.
    Table(3, hits_needed=4),
    Table(3, hits_needed=6, assisted=True, expertise=True),
    Table(3, hits_needed=5),
]


def named(table: Table) -> str:
    flags = [flag for flag in ("assisted", "expertise", "harmless") if getattr(table, flag)]
    return "-".join([f"rank{table.rank}", f"needs{table.hits_needed}", *flags])


def every_order(table: Table) -> Iterator[Pool]:
    return product(FACES, repeat=5 if table.assisted else 4)


def one_order(table: Table) -> Iterator[Pool]:
    return combinations_with_replacement(FACES, 5 if table.assisted else 4)


def outcome_of(result: Score) -> Outcome:
    return Outcome(result.success, result.strain, result.hits, result.fumbles, result.cancelled)


def plays(table: Table, pools: Iterator[Pool]) -> Iterator[tuple[Pool, int, dict[Pool, Outcome]]]:
    """Each roll with 0 to 2 items, and the outcome of every pool that the player could make."""
    resolve = cache(partial(rulebook.resolve, table))
    for rolled, items in product(pools, (0, 1, 2)):
        pools_made = rulebook.pools_within_reach(rolled, items)
        yield rolled, items, {dice: resolve(dice) for dice in pools_made}


def check_placements(table: Table, pools: Iterator[Pool]) -> None:
    terms = Terms(**table._asdict())
    for rolled, items, choices in plays(table, pools):
        wanted = rulebook.best_of(choices.values())
        as_good = [dice for dice, each in choices.items() if (each.success, each.strain) == wanted]
        best = place_items(terms, rolled, items)
        assert best.rolled == rolled
        assert best.dice in as_good, (rolled, items)
        assert sum(best.dice) == min(map(sum, as_good)), f"an item was wasted on {rolled}"
        assert outcome_of(best) == choices[best.dice], (rolled, items)


@pytest.mark.parametrize("table", USUAL_TABLES, ids=named)
def test_every_face_reads_as_the_rulebook_says(table: Table) -> None:
    read = score(Terms(**table._asdict()), FACES).readings
    assert list(read) == [rulebook.read_die(table, face) for face in FACES]


@pytest.mark.parametrize("table", USUAL_TABLES, ids=named)
def test_every_ordered_pool_is_played_as_the_rulebook_would(table: Table) -> None:
    check_placements(table, every_order(table))


@pytest.mark.parametrize("table", OTHER_TABLES, ids=named)
def test_expertise_harder_and_harmless_tests_are_played_as_the_rulebook_would(table: Table) -> None:
    check_placements(table, one_order(table))


@pytest.mark.parametrize("table", USUAL_TABLES + OTHER_TABLES, ids=named)
def test_a_safer_failure_is_offered_exactly_when_success_costs_more(table: Table) -> None:
    terms = Terms(**table._asdict())
    for rolled, items, choices in plays(table, one_order(table)):
        strain = rulebook.cheaper_failure(choices.values())
        offer = safer_failure(terms, rolled, items)
        if strain is None:
            assert offer is None, (rolled, items)
        else:
            assert offer is not None, (rolled, items)
            assert (offer.success, offer.strain) == (False, strain), (rolled, items)
            assert outcome_of(offer) == choices[offer.dice], (rolled, items)


@pytest.mark.parametrize(
    ("table", "items"),
    [
        (Table(3), 2),
        (Table(2, hits_needed=2, expertise=True), 1),
        (Table(1, hits_needed=3, assisted=True), 1),
        (Table(3, harmless=True), 0),
    ],
)
def test_odds_beyond_the_printed_ones_match_playing_every_pool(table: Table, items: int) -> None:
    resolve = cache(partial(rulebook.resolve, table))
    played = [
        rulebook.best_of([resolve(dice) for dice in rulebook.pools_within_reach(rolled, items)])
        for rolled in every_order(table)
    ]
    exact = odds(Terms(**table._asdict()), items)
    assert exact.success == Fraction(sum(success for success, _ in played), len(played))
    assert exact.mean_strain == Fraction(sum(strain for _, strain in played), len(played))
