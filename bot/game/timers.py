"""Time is rows too: each says which chore falls due when."""

from dataclasses import dataclass
from enum import StrEnum

from bot.game.turn import Turn


class Chore(StrEnum):
    """These values are stored."""

    REMIND = "remind"
    DEADLINE = "deadline"
    EXPIRE_DRAFT = "expire_draft"
    PURGE_SERVER = "purge_server"
    BACK_UP = "back_up"
    GO_ON_FORGETTING = "go_on_forgetting"
    GO_ON_PURGING = "go_on_purging"


@dataclass(frozen=True)
class Timer:
    subject_id: int
    chore: Chore
    due_at: int


_COLUMNS = ("subject_id", "chore", "due_at")


async def start(turn: Turn, *timers: Timer, keep_running: bool = False) -> None:
    """Set timers. With `keep_running`, one that is already set keeps its time."""
    clash = "NOTHING" if keep_running else "UPDATE SET due_at = excluded.due_at"
    rows = ({column: getattr(timer, column) for column in _COLUMNS} for timer in timers)
    await turn.db.insert("timers", *rows, then=f"ON CONFLICT DO {clash}")
    for timer in timers:
        turn.wake_at = min(timer.due_at, turn.wake_at or timer.due_at)


async def stop(turn: Turn, subject_id: int) -> None:
    await turn.db.write("DELETE FROM timers WHERE subject_id = ?", subject_id)


async def is_set(turn: Turn, subject_id: int, chore: Chore) -> bool:
    where = "subject_id = ? AND chore = ?"
    return bool(await turn.db.one(f"SELECT 1 FROM timers WHERE {where}", subject_id, chore))


async def claim(turn: Turn, timer: Timer) -> bool:
    """Take a timer off the books, in the transaction that does its chore. False if it is gone."""
    rows = await turn.db.write(
        "DELETE FROM timers WHERE subject_id = ? AND chore = ? AND due_at = ? RETURNING 1",
        timer.subject_id,
        timer.chore,
        timer.due_at,
    )
    return bool(rows)


async def earliest(turn: Turn) -> Timer | None:
    row = await turn.db.one(f"SELECT {', '.join(_COLUMNS)} FROM timers ORDER BY due_at LIMIT 1")
    return Timer(row["subject_id"], Chore(row["chore"]), row["due_at"]) if row else None
