"""Whether the bot is still in a server, and so whether its data is due to be purged."""

from collections.abc import Callable, Collection

from bot.game import timers
from bot.game.spans import DAY
from bot.game.timers import Chore, Timer
from bot.game.turn import Turn

KEPT_AFTER_REMOVAL = 30 * DAY


async def note_removal(turn: Turn, guild_id: int) -> None:
    await timers.start(turn, Timer(guild_id, Chore.PURGE_SERVER, turn.now + KEPT_AFTER_REMOVAL))


async def note_return(turn: Turn, guild_id: int) -> None:
    """Call off a purge: the bot is back, or the server still uses its commands."""
    await timers.stop(turn, guild_id, only=Chore.PURGE_SERVER)


async def reconcile(turn: Turn, present: Collection[int], *, among: Callable[[int], bool]) -> None:
    """Catch up with removals and returns that happened while the bot was away."""
    rows = await turn.db.all(
        """SELECT id, EXISTS (SELECT 1 FROM timers WHERE subject_id = id AND chore = ?) AS removed
           FROM servers""",
        Chore.PURGE_SERVER,
    )
    for row in (each for each in rows if among(each["id"])):
        if row["removed"] and row["id"] in present:
            await note_return(turn, row["id"])
        elif not row["removed"] and row["id"] not in present:
            await note_removal(turn, row["id"])
