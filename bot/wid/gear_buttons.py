"""Takes gear buttons off a test's card once they no longer work."""

from collections.abc import Sequence

from bot.core import timers
from bot.core.timers import Chore, Timer
from bot.core.transaction import Turn
from bot.rounds import driver, rounds
from bot.wid import tests as wid_tests
from bot.wid.tests import Result


async def end_before(turn: Turn, latest: Result) -> None:
    """For a character who has rolled again."""
    await end(turn, "character_id = ? AND id <> ?", latest.character_id, latest.id)


async def end_for(turn: Turn, character_ids: Sequence[int]) -> None:
    """For characters who are deleted or handed over."""
    await end(turn, "character_id IN ?", character_ids)


async def end(turn: Turn, where: str, *values: object) -> None:
    """Take some tests' buttons off. A summary that waited on their gear alone is now due."""
    tests = await wid_tests.select(turn, f"has_buttons AND {where}", *values)
    await mark(turn, tests, False)
    for call_id in {each.call_id for each in tests if each.call_id and each.gear_could_save}:
        others = await wid_tests.select(turn, "call_id = ? AND +has_buttons", call_id)
        is_needless = not any(each.is_provisional for each in others)
        if is_needless and await timers.is_set(turn, call_id, Chore.SUM_UP):
            await timers.start(turn, Timer(call_id, Chore.SUM_UP, turn.now))


async def settle(turn: Turn, call_id: int) -> None:
    """For every test of a round, for good."""
    await mark(turn, await wid_tests.select(turn, "call_id = ? AND +has_buttons", call_id), False)
    await turn.db.write("UPDATE tests SET settled = 1 WHERE call_id = ?", call_id)


async def mark(turn: Turn, tests: Sequence[Result], has_buttons: bool) -> None:
    """Redraw tests that have lost or regained their buttons, and the calls that mark them."""
    if tests:
        ids = [each.id for each in tests]
        await turn.db.write("UPDATE tests SET has_buttons = ? WHERE id IN ?", has_buttons, ids)
        # Buttons that come back bring back their summary's Settle.
        for call_id in {each.call_id for each in tests if has_buttons or each.gear_could_save}:
            driver.touched(turn, await rounds.by_id(turn, call_id))
        turn.touched(*ids)
