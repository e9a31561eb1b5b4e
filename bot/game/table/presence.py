"""Whether the bot is still in a server, and so whether its data is due to be purged."""

import logging
from collections.abc import Callable, Collection

from bot.game import timers
from bot.game.spans import DAY
from bot.game.timers import Chore, Timer
from bot.game.turn import Turn

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL = 30 * DAY
# A server's `had_bot`. It is 0 until either is known, as in a database from before format 4.
_HAD_BOT, _COMMANDS_ONLY = 1, -1


async def note_removal(turn: Turn, guild_id: int) -> None:
    await timers.start(turn, Timer(guild_id, Chore.PURGE_SERVER, turn.now + KEPT_AFTER_REMOVAL))
    log.info(
        "The bot was removed from server %d, whose data will be deleted in %d days.",
        guild_id,
        KEPT_AFTER_REMOVAL // DAY,
    )


async def note_return(turn: Turn, guild_id: int) -> None:
    """The bot is in a server. That is stored at once, since it may be removed while it is off."""
    await turn.db.insert(
        "servers",
        {"id": guild_id, "had_bot": _HAD_BOT},
        then=f"ON CONFLICT DO UPDATE SET had_bot = {_HAD_BOT} WHERE had_bot <> {_HAD_BOT}",
    )
    await timers.stop(turn, guild_id, only=Chore.PURGE_SERVER)


async def note_commands_only(turn: Turn, guild_id: int) -> None:
    """A server uses the commands without the bot. Nothing tells when it stops, so it is kept."""
    sql = "UPDATE servers SET had_bot = ?1 WHERE id = ?2 AND had_bot <> ?1"
    await turn.db.write(sql, _COMMANDS_ONLY, guild_id)
    await timers.stop(turn, guild_id, only=Chore.PURGE_SERVER)


async def reconcile(turn: Turn, present: Collection[int], *, among: Callable[[int], bool]) -> None:
    """Catch up with removals and returns that happened while the bot was away."""
    rows = await turn.db.all(
        """SELECT id, had_bot,
                  EXISTS (SELECT 1 FROM timers WHERE subject_id = id AND chore = ?) AS is_due
           FROM servers""",
        Chore.PURGE_SERVER,
    )
    up_to_date = {row["id"] for row in rows if row["had_bot"] == _HAD_BOT and not row["is_due"]}
    for guild_id in filter(among, set(present) - up_to_date):
        await note_return(turn, guild_id)
    for row in (each for each in rows if among(each["id"]) and each["id"] not in present):
        if not await _was_in(turn, row["id"], row["had_bot"]):
            await note_commands_only(turn, row["id"])
        elif not row["is_due"]:
            await note_removal(turn, row["id"])


async def _was_in(turn: Turn, guild_id: int, had_bot: int) -> bool:
    """Without a record, a challenge or call shows it: none can start where the bot is not."""
    if had_bot:
        return had_bot == _HAD_BOT
    return bool(await turn.db.one("SELECT 1 FROM prompts WHERE guild_id = ? LIMIT 1", guild_id))
