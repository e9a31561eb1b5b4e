"""Takes gear buttons off a test's card once they no longer work."""

from collections.abc import Sequence

from bot.core import timers
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction
from bot.rounds import driver, rounds
from bot.wid.tests import Test, select


async def end(tx: Transaction, where: str, *values: object) -> None:
    """Take some tests' buttons off. A summary that waited on their gear alone is now due."""
    tests = await select(tx, f"has_buttons AND {where}", *values)
    await mark(tx, tests, False)
    for call_id in {each.call_id for each in tests if each.call_id and each.gear_could_save}:
        others = await select(tx, "call_id = ? AND +has_buttons", call_id)
        is_needless = not any(each.is_provisional for each in others)
        if is_needless and await timers.is_set(tx, call_id, TimerKind.SUM_UP):
            await timers.start(tx, Timer(call_id, TimerKind.SUM_UP, tx.now))


async def settle(tx: Transaction, call_id: int) -> None:
    """For every test of a round, for good."""
    await mark(tx, await select(tx, "call_id = ? AND +has_buttons", call_id), False)
    await tx.db.write("UPDATE tests SET settled = 1 WHERE call_id = ?", call_id)


async def mark(tx: Transaction, tests: Sequence[Test], has_buttons: bool) -> None:
    """Redraw tests that have lost or regained their buttons, and the calls that mark them."""
    if tests:
        ids = [each.id for each in tests]
        await tx.db.write("UPDATE tests SET has_buttons = ? WHERE id IN ?", has_buttons, ids)
        # Buttons that come back bring back their summary's Settle.
        for call_id in {each.call_id for each in tests if has_buttons or each.gear_could_save}:
            driver.mark_results_stale(tx, await rounds.by_id(tx, call_id))
        tx.mark_stale(*ids)
