"""Time in which the bot could not take a tap does not count against anyone."""

from bot.core.durations import MINUTE
from bot.core.timers import TimerKind
from bot.core.transaction import Transaction

LONG = 15 * MINUTE  # a longer outage is a pause of every game
GRACE = 5 * MINUTE  # after any outage, nothing acts for the absent for this long

_FOR_THE_ABSENT = (TimerKind.DEADLINE, TimerKind.SUM_UP, TimerKind.LAPSE_OFFER)
_RUNNING = "game_id > 0 AND +held_at IS NULL"
_WITH_A_CLOCK = f"SELECT subject_id FROM timers WHERE {_RUNNING}"


async def up_at(tx: Transaction) -> float | None:
    """When the bot is on record as last able to take a tap. None if it has never run."""
    row = await tx.db.one("SELECT value FROM notes WHERE name = 'up_at'")
    return float(row["value"]) if row else None


async def record(tx: Transaction, moment: float) -> None:
    await tx.db.write("INSERT OR REPLACE INTO notes VALUES ('up_at', ?)", str(moment))


async def any_clock_runs(tx: Transaction) -> bool:
    return bool(await tx.db.one(f"{_WITH_A_CLOCK} LIMIT 1"))


async def require_room(tx: Transaction) -> None:
    """Write as much as a large action does, since a full disk may still take a single row."""
    await tx.db.write("UPDATE notes SET value = zeroblob(128 * 1024) WHERE name = 'up_at'")
    await record(tx, tx.now)


async def make_up_for(tx: Transaction, lost: int) -> None:
    """Give every game back the seconds of an outage. They are negative if time was set back."""
    if abs(lost) > LONG:
        await tx.db.write(f"UPDATE timers SET due_at = due_at + ? WHERE {_RUNNING}", lost)
        await _move_rounds(tx, "?1", "1", lost)
    await _give_grace(tx)


async def make_up_for_removal(tx: Transaction, guild_id: int, lost: int) -> None:
    """As `make_up_for`, in a server that took the bot back. Its timers were put off meanwhile."""
    await _move_rounds(tx, "?1", f"guild_id = {guild_id:d}", lost)
    sql = """UPDATE timers SET due_at = CASE timers.kind WHEN 'deadline' THEN deadline_at
                 WHEN 'remind' THEN remind_at ELSE due_at + ? END FROM rounds
             WHERE id = subject_id AND guild_id = ? AND status = 'open' AND timers.held_at ISNULL"""
    await tx.db.write(sql, lost, guild_id)
    tx.wake_at = tx.now


async def _give_grace(tx: Transaction) -> None:
    """A stall notice waits too if its reminder is still to go, so that they do not coincide."""
    await tx.db.write(
        """UPDATE timers AS it SET due_at = ?1 WHERE due_at < ?1 AND held_at IS NULL
            AND +game_id IS NOT NULL AND (+kind IN ?2 OR +kind = ?3 AND EXISTS (
                SELECT 1 FROM timers WHERE subject_id = it.subject_id AND kind = ?4))""",
        *(tx.now + GRACE, _FOR_THE_ABSENT, TimerKind.STALL, TimerKind.REMIND),
    )
    await _move_rounds(tx, "?1 - deadline_at", "deadline_at < ?1", tx.now + GRACE)


async def _move_rounds(tx: Transaction, by: str, where: str, value: int) -> None:
    """Move all of a round's times, as a pause does, so that Again gives the same duration."""
    rows = await tx.db.write(
        f"""UPDATE rounds SET opened_at = opened_at + {by}, remind_at = remind_at + {by},
                               deadline_at = deadline_at + {by}
            WHERE id IN ({_WITH_A_CLOCK}) AND {where} RETURNING id, deadline_at""",
        value,
    )
    tx.mark_stale(*(row["id"] for row in rows if row["deadline_at"]), dms=True)
