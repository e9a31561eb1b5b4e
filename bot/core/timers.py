"""Timers, as rows: each says which job falls due for which subject, and when."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.core.transaction import Transaction


class TimerKind(StrEnum):
    """What a timer does. These values are stored. `bot.delivery.scheduler` handles each."""

    REMIND = "remind"
    DEADLINE = "deadline"
    EXPIRE_FORM = "expire_draft"
    EXPIRE_QUICK_GAME = "expire_quick_game"
    PURGE_SERVER = "purge_server"
    BACK_UP = "back_up"
    GO_ON_FORGETTING = "go_on_forgetting"
    GO_ON_PURGING = "go_on_purging"
    GO_ON_MOVING = "go_on_moving"
    STALL = "stall"
    SUM_UP = "sum_up"
    LAPSE_OFFER = "lapse_offer"
    RESUME = "resume"
    COME_BACK = "come_back"


@dataclass(frozen=True)
class Timer:
    subject_id: int
    kind: TimerKind
    due_at: int
    # Set for one of a game's clocks, which stands still from `held_at` while the game is paused.
    game_id: int | None = None
    parent_id: int | None = None
    held_at: int | None = None


async def start(tx: Transaction, *timers: Timer) -> None:
    """Set timers, or set them again."""
    await _set(tx, timers, "due_at = excluded.due_at, held_at = excluded.held_at")


async def _set(tx: Transaction, timers: Sequence[Timer], if_set: str) -> None:
    await tx.db.insert("timers", *map(vars, timers), then=f"ON CONFLICT DO UPDATE SET {if_set}")
    _wake_for(tx, (timer.due_at for timer in timers if not timer.held_at))


def _wake_for(tx: Transaction, times: Iterable[int]) -> None:
    tx.wake_at = min(filter(None, [*times, tx.wake_at]), default=None)


async def hold(tx: Transaction, game_id: int, *, paused: bool, parent_id: int | None) -> None:
    """Pause a game's timers, or only one channel's. The others go on from where they stopped."""
    is_held = "?2 AND coalesce(?3 = parent_id, 1)"
    rows = await tx.db.write(
        f"""UPDATE timers SET held_at = iif({is_held}, ?4, NULL),
                              due_at = due_at + coalesce(?4 - held_at, 0)
            WHERE game_id = ?1 AND (held_at IS NOT NULL) <> ({is_held}) RETURNING due_at""",
        *(game_id, paused, parent_id, tx.now),
    )
    _wake_for(tx, (row["due_at"] for row in rows))


async def stop(tx: Transaction, subject_id: int, *, only: TimerKind | None = None) -> list[int]:
    """Delete a subject's timers, or `only` one of them, and return when each was due."""
    sql = "DELETE FROM timers WHERE subject_id = ? AND kind = coalesce(?, kind) RETURNING due_at"
    return [row["due_at"] for row in await tx.db.write(sql, subject_id, only)]


async def bring_forward(tx: Transaction, timer: Timer) -> None:
    """Set a timer, unless it is already set for sooner."""
    await _set(tx, [timer], "due_at = min(due_at, excluded.due_at)")


async def is_set(tx: Transaction, subject_id: int, kind: TimerKind) -> bool:
    sql = "SELECT 1 FROM timers WHERE subject_id = ? AND kind = ?"
    return bool(await tx.db.one(sql, subject_id, kind))


async def claim(tx: Transaction, timer: Timer) -> bool:
    """Delete a timer that is due, in the transaction that does its job. False if it is gone."""
    rows = await tx.db.write(
        """DELETE FROM timers WHERE subject_id = ? AND kind = ? AND due_at = ? AND held_at IS NULL
           RETURNING 1""",
        *(timer.subject_id, timer.kind, timer.due_at),
    )
    return bool(rows)


async def earliest(tx: Transaction) -> Timer | None:
    """The timer that is due first. One with an unknown job is passed over, and stops no other."""
    row = await tx.db.one(
        """SELECT subject_id, kind, due_at, game_id, parent_id, held_at FROM timers
            WHERE held_at IS NULL AND +kind IN ? ORDER BY due_at LIMIT 1""",
        list(TimerKind),
    )
    return Timer(kind=TimerKind(row.pop("kind")), **row) if row else None
