"""People's display names, kept for files and for wherever a mention may not show."""

from collections.abc import Iterable

from bot.game import scopes
from bot.game.turn import Actor, Turn


async def note(turn: Turn, actor: Actor) -> None:
    """Keep the names that came with an action, if any is new. The server must have its row."""
    if (await scopes.of(turn, actor)).knows_names:
        return
    rows = (
        {"guild_id": actor.guild_id, "user_id": each.id, "name": each.nickname}
        for each in actor.seen
    )
    await turn.db.insert("names", *rows, then="ON CONFLICT DO UPDATE SET name = excluded.name")


async def of(turn: Turn, guild_id: int, user_ids: Iterable[int | None]) -> dict[int, str]:
    """The names on record for these people."""
    rows = await turn.db.all(
        """SELECT user_id, name FROM names
           WHERE guild_id = ? AND user_id IN ?""",
        guild_id,
        list(user_ids),
    )
    return {row["user_id"]: row["name"] for row in rows}
