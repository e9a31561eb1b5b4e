"""Whatever people do, in any order, across restarts and passing time, `tests/support/audit` holds.

What is open is also just what `tests/support/machine/model.py` expects.
"""

import asyncio
import os
from contextlib import AsyncExitStack
from random import Random

import pytest

from tests.support.machine.amending import Amending
from tests.support.machine.arrivals import Arrivals
from tests.support.machine.companions import Companions
from tests.support.machine.danger import Danger
from tests.support.machine.pace import Pace
from tests.support.machine.rules import play
from tests.support.table import seated

# For a longer search, set SEEDS to a hundred or so.
SEEDS = int(os.environ.get("SEEDS", 3))
STEPS = 42


class Wid(Danger, Arrivals):
    """We're in Danger, at a table whose people come and go."""


class Digits(Amending, Arrivals, Pace):
    """DIGITS, likewise."""


class Fights(Companions, Amending, Arrivals, Pace):
    """DIGITS again, and mostly its fights."""

    is_thorough = True


class Both(Danger, Companions, Amending, Arrivals):
    """Both games, with the same sheets."""


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("machine", [Wid, Digits, Fights, Both])
def test_the_invariants_hold(machine, seed, tmp_path):
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        try:
            table = runner.run(stack.enter_async_context(seated(tmp_path / "games.db")))
            sitting = machine(table, runner.run)
            play(sitting, Random(f"{machine.__name__} {seed}"), STEPS)
            sitting.drawing_every_card_afresh_changes_none()
        finally:
            runner.run(stack.aclose())
