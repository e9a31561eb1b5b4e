"""How to reach a person by DM, and whether they want that."""

from collections.abc import Iterable

from bot.game.turn import Turn


async def set_dms(turn: Turn, user_id: int, *, wanted: bool) -> None:
    row = {"id": user_id, "wants_dms": wanted}
    await turn.db.insert(
        "users", row, then="ON CONFLICT DO UPDATE SET wants_dms = excluded.wants_dms"
    )


async def refusing_dms(turn: Turn, user_ids: Iterable[int]) -> set[int]:
    rows = await turn.db.all(
        "SELECT id FROM users WHERE id IN ? AND NOT wants_dms",
        list(user_ids),
    )
    return {row["id"] for row in rows}


async def dm_channel(turn: Turn, user_id: int) -> int | None:
    row = await turn.db.one("SELECT dm_channel_id FROM users WHERE id = ?", user_id)
    return row["dm_channel_id"] if row else None


async def keep_dm_channel(turn: Turn, user_id: int, channel_id: int | None) -> None:
    """discord.py remembers only 128 DM channels, and opening one costs a request."""
    row = {"id": user_id, "dm_channel_id": channel_id}
    await turn.db.insert(
        "users", row, then="ON CONFLICT DO UPDATE SET dm_channel_id = excluded.dm_channel_id"
    )
