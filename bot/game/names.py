"""People's display names, kept for files and for wherever a mention may not show."""

from collections.abc import Iterable

from bot.game import scopes
from bot.game.prompts import Prompt, Seat
from bot.game.turn import Actor, Person, Turn


async def note(turn: Turn, actor: Actor) -> None:
    """Keep the names that came with an action, if any is new. The server must have its row."""
    if (await scopes.of(turn, actor)).knows_names:
        return
    rows = (
        {"guild_id": actor.guild_id, "user_id": each.id, "name": each.nickname}
        for each in actor.seen
    )
    await turn.db.insert("names", *rows, then="ON CONFLICT DO UPDATE SET name = excluded.name")


async def note_seated(turn: Turn, prompt: Prompt, seat: Seat) -> None:
    """For a tap that reads no scope: the name in its seat tells whether theirs has changed."""
    if seat.player_id and turn.by_name not in ("", seat.nickname):
        await scopes.rename(turn, prompt.guild_id, Person(seat.player_id, turn.by_name))


async def of(turn: Turn, guild_id: int, user_ids: Iterable[int | None]) -> dict[int, str]:
    """The names on record for these people."""
    rows = await turn.db.all(
        """SELECT user_id, name FROM names
           WHERE guild_id = ? AND user_id IN ?""",
        guild_id,
        list(user_ids),
    )
    return {row["user_id"]: row["name"] for row in rows}
