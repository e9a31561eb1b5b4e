"""A scope is what the database says about who is acting and where, read once for an action."""

from dataclasses import dataclass

from bot.game import settings
from bot.game.characters import stored
from bot.game.characters.sheet import Character
from bot.game.settings import Settings
from bot.game.turn import Actor, Turn


@dataclass(frozen=True)
class Scope:
    """As things stood when the action began."""

    actor: Actor
    settings: Settings
    playing: Character | None  # None if they have no character, or it is not clear which
    open_prompts: int  # how many of their challenges and calls are open in this server


_QUERY = f"""
    SELECT servers.id AS enrolled, {settings.COLUMNS.selected()},
           {stored.COLUMNS.selected("playing_")},
           (SELECT count(*) FROM prompts
            WHERE caller_id = ?4 AND guild_id = ?1 AND status = 'open') AS open_prompts
    FROM servers LEFT JOIN characters ON characters.id = {stored.who_plays("?4")}
    WHERE servers.id = ?1"""


async def of(turn: Turn, actor: Actor) -> Scope:
    return await turn.once(_read, actor)


async def _read(turn: Turn, actor: Actor) -> Scope:
    row = await turn.db.one(_QUERY, actor.guild_id, actor.channel_id, actor.home_id, actor.id)
    if row is None:
        return Scope(actor, Settings(), None, 0)
    playing = stored.COLUMNS.read(row, "playing_") if row["playing_id"] else None
    return Scope(actor, settings.COLUMNS.read(row), playing, row["open_prompts"])
