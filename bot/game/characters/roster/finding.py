"""Finding characters: by id, name, player or game."""

import json
from collections.abc import Iterable

from bot.game import text
from bot.game.characters.sheet import Character
from bot.game.characters.stored import COLUMNS
from bot.game.games.game import Game
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn


async def _select(turn: Turn, where: str, *values: object) -> list[Character]:
    rows = await turn.db.all(f"SELECT {COLUMNS.selected()} FROM characters WHERE {where}", *values)
    return [COLUMNS.read(row) for row in rows]


async def by_id(turn: Turn, character_id: int | None) -> Character | None:
    return next(iter(await _select(turn, "id = ?", character_id)), None)


async def by_ids(turn: Turn, character_ids: Iterable[int | None]) -> dict[int | None, Character]:
    found = await _select(
        turn, "id IN (SELECT value FROM json_each(?))", json.dumps(list(character_ids))
    )
    return {each.id: each for each in found}


async def of_game(turn: Turn, game: Game, *, wounded: bool = False) -> list[Character]:
    """A named game's sheets, or all of the server's for its own game."""
    theirs = "id IN (SELECT character_id FROM game_sheets WHERE game_id = ?1)"
    where = theirs if game.is_named else "guild_id = ?1"
    return await _select(
        turn, f"{where} AND (wounds <> '[]' OR NOT ?2) ORDER BY +name_key", game.id, wounded
    )


async def find(turn: Turn, guild_id: int, name: str) -> Character | None:
    found = await _select(turn, "guild_id = ? AND name_key = ?", guild_id, text.key(name))
    return next(iter(found), None)


async def named(turn: Turn, guild_id: int, name: str) -> Character:
    if character := await find(turn, guild_id, name):
        return character
    raise Refusal(
        "No character in this server is called “{name}”. `/character list` shows them all.",
        name=text.shortened(text.one_line(name)),
    )


async def listed(
    turn: Turn, guild_id: int, player_id: int | None = None, *, skip: int = 0, most: int = -1
) -> list[Character]:
    """The server's characters or one player's, by name."""
    if player_id is None:
        return await _select(
            turn, "guild_id = ? ORDER BY name_key LIMIT ? OFFSET ?", guild_id, most, skip
        )
    # The + keeps SQLite from walking the whole server's names to save itself a small sort.
    where = "player_id = ? AND guild_id = ? ORDER BY +name_key LIMIT ? OFFSET ?"
    return await _select(turn, where, player_id, guild_id, most, skip)


async def suggest(turn: Turn, actor: Actor, typed: str, *, own: bool) -> list[str]:
    """Names that contain what was typed, the actor's own first."""
    rows = await turn.db.all(
        """SELECT name, player_id = ?2 AS mine FROM characters
           WHERE guild_id = ?1 AND (player_id = ?2 OR NOT ?3) ORDER BY name_key""",
        actor.guild_id,
        actor.id,
        own,
    )
    mine = text.suggestions(typed, (row["name"] for row in rows if row["mine"]))
    others = text.suggestions(typed, (row["name"] for row in rows if not row["mine"]))
    return (mine + others)[: text.MOST_SUGGESTED]
