"""A scope is what the database says about who is acting and where, read once for an action."""

import json
from dataclasses import dataclass

from bot.game.characters import stored
from bot.game.characters.sheet import Character
from bot.game.games import game as games
from bot.game.games.game import Game
from bot.game.settings import Settings
from bot.game.turn import Actor, Turn


@dataclass(frozen=True)
class Scope:
    """As things stood when the action began."""

    actor: Actor
    game: Game
    playing: Character | None = None  # None if they have no character, or it is not clear which
    runs: frozenset[int] = frozenset()  # the games that have them as starter or added GM
    open_prompts: int = 0  # how many of their challenges and calls are open in this server
    knows_names: bool = False  # whether the display names in `actor.seen` are on record

    @property
    def settings(self) -> Settings:
        return self.game.settings


_HOLDERS = ", ".join(f"(SELECT game_id FROM places WHERE id = ?{at})" for at in (2, 3, 5))
# Someone with Manage Server (?7) runs every game, and may have started a thousand.
_QUERY = f"""
    SELECT {games.SELECTED}, {stored.COLUMNS.selected("playing_")},
           (SELECT json_group_array(game_id) FROM members
            WHERE NOT ?7 AND player_id = ?4 AND is_gm = 1) AS runs,
           (SELECT count(*) FROM prompts
            WHERE caller_id = ?4 AND guild_id = ?1 AND status = 'open') AS open_prompts,
           NOT EXISTS (SELECT 1 FROM json_each(?8) WHERE value IS NOT (
               SELECT name FROM names WHERE guild_id = ?1 AND user_id = key)) AS knows_names
    FROM servers JOIN games ON games.id = coalesce(?6, {_HOLDERS}, ?1)
    LEFT JOIN characters ON characters.id = {stored.who_plays("?4", "games.id")}
    WHERE servers.id = ?1"""


async def of(turn: Turn, actor: Actor) -> Scope:
    return await turn.once(_read, actor)


async def _read(turn: Turn, actor: Actor) -> Scope:
    row = await turn.db.one(
        _QUERY,
        *(actor.guild_id, actor.channel_id, actor.home_id, actor.id, actor.category_id),
        *(actor.game_id, actor.manages_server),
        json.dumps({each.id: each.nickname for each in actor.seen}),
    )
    if row is None:
        return Scope(actor, Game(id=actor.guild_id, guild_id=actor.guild_id))
    game = games.from_row(row)
    games.keep(turn, game)
    return Scope(
        actor,
        game,
        playing=stored.COLUMNS.read(row, "playing_") if row["playing_id"] else None,
        runs=frozenset(json.loads(row["runs"])),
        open_prompts=row["open_prompts"],
        knows_names=bool(row["knows_names"]),
    )
