"""Takes gear buttons off a test's card once they no longer work."""

from collections.abc import Sequence

from bot.game import timers
from bot.game.timers import Chore, Timer
from bot.game.turn import Turn
from bot.game.wid import results
from bot.game.wid.results import Result

_AMONG = "IN ?1"


async def end_before(turn: Turn, latest: Result) -> None:
    """For a character who has rolled again."""
    where = "has_buttons AND character_id = ? AND id <> ?"
    await _end(turn, await results.select(turn, where, latest.character_id, latest.id))


async def end_for(turn: Turn, character_ids: Sequence[int]) -> None:
    """For characters who are deleted or handed over."""
    where = f"has_buttons AND character_id {_AMONG}"
    await _end(turn, await results.select(turn, where, character_ids))


async def _end(turn: Turn, tests: Sequence[Result]) -> None:
    """Take the buttons off, and have any summary that waits on that gear look again."""
    await mark(turn, tests, False)
    for call_id in {each.call_id for each in tests if each.call_id and each.gear_could_save}:
        if await timers.is_set(turn, call_id, Chore.SUM_UP):
            await timers.bring_forward(turn, Timer(call_id, Chore.SUM_UP, turn.now))


async def settle(turn: Turn, call_id: int) -> None:
    """For every test of a round, for good."""
    await mark(turn, await results.select(turn, "call_id = ? AND +has_buttons", call_id), False)
    await turn.db.write("UPDATE tests SET settled = 1 WHERE call_id = ?", call_id)


async def mark(turn: Turn, tests: Sequence[Result], has_buttons: bool) -> None:
    """Redraw tests that have lost or regained their buttons, and the calls that mark them."""
    if tests:
        ids = [each.id for each in tests]
        sql = f"UPDATE tests SET has_buttons = ?2 WHERE id {_AMONG}"
        await turn.db.write(sql, ids, has_buttons)
        # Buttons that come back bring back their summary's Settle.
        marked = tests if has_buttons else [each for each in tests if each.gear_could_save]
        calls = [each.call_id for each in marked if each.call_id]
        turn.touched(*ids, *calls)
