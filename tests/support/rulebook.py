"""Both games played the slow way, as at a table, to check `bot.rules` against.

It imports nothing from the bot and avoids its shortcuts, so that one mistake is not made twice.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

Pool = tuple[int, ...]


def count_round_the_ring(start: int, end: int) -> int:
    """Walk both ways at once, counting the seat we start on, until either way arrives."""
    up = down = start
    seats = 1
    while end not in (up, down):
        up = 1 if up == 10 else up + 1
        down = 10 if down == 1 else down - 1
        seats += 1
    return seats


class Table(NamedTuple):
    rank: int
    hits_needed: int = 1
    assisted: bool = False
    expertise: bool = False
    harmless: bool = False


class Outcome(NamedTuple):
    success: bool
    strain: int
    hits: int
    fumbles: int
    cancelled: int


def read_die(table: Table, die: int) -> str:
    if die in (5, 6) or (die == 4 and table.assisted):
        return "hit"
    if die in range(1, table.rank + 1):
        return "fumble"
    return "miss"


def resolve(table: Table, dice: Pool) -> Outcome:
    read = [read_die(table, die) for die in dice]
    if table.expertise:
        read.append("hit")
    hits = [each for each in read if each == "hit"]
    fumbles = [each for each in read if each == "fumble"]
    needed, spare = hits[: table.hits_needed], hits[table.hits_needed :]
    left = fumbles[len(spare) :]
    return Outcome(
        success=len(needed) == table.hits_needed,
        strain=0 if table.harmless else len(left),
        hits=len(hits),
        fumbles=len(fumbles),
        cancelled=len(fumbles) - len(left),
    )


@cache
def pools_within_reach(rolled: Pool, items: int) -> frozenset[Pool]:
    """Every pool that the items can make, taking them in turn and free to leave any unused."""
    if items == 0:
        return frozenset([rolled])
    before = pools_within_reach(rolled, items - 1)
    return before | {
        (*pool[:at], die + 1, *pool[at + 1 :])
        for pool in before
        for at, die in enumerate(pool)
        if die < 6
    }


def best_of(outcomes: Collection[Outcome]) -> tuple[bool, int]:
    """Succeed if there is any way to, and then take the least strain."""
    successes = [each for each in outcomes if each.success]
    return bool(successes), min(each.strain for each in successes or outcomes)


def cheaper_failure(outcomes: Collection[Outcome]) -> int | None:
    """The least strain of a failure, when success is possible but every success costs more."""
    successes = [each.strain for each in outcomes if each.success]
    failures = [each.strain for each in outcomes if not each.success]
    if successes and failures and min(failures) < min(successes):
        return min(failures)
    return None
