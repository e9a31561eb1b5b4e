"""Finding characters: by id, name, player or game."""

from collections.abc import Iterable

from bot.db.transaction import Read
from bot.game import text
from bot.game.characters.sheet import Character
from bot.game.characters.stored import COLUMNS
from bot.game.games.game import Game
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn

# Sheets that `all_of` reads at a time. Other actions run between the pieces.
_PIECE_SIZE = 50


async def _select(turn: Turn, where: str, *values: object) -> list[Character]:
    rows = await turn.db.all(f"SELECT {COLUMNS.selected()} FROM characters WHERE {where}", *values)
    return [COLUMNS.read(row) for row in rows]


async def by_id(turn: Turn, character_id: int | None) -> Character | None:
    return next(iter(await _select(turn, "id = ?", character_id)), None)


async def by_ids(turn: Turn, character_ids: Iterable[int | None]) -> dict[int | None, Character]:
    found = await _select(turn, "id IN ?", list(character_ids))
    return {each.id: each for each in found}


def _in(game: Game) -> str:
    """SQL for the sheets of the game ?1. The server's own has all of the server's."""
    if game.is_named:
        return "id IN (SELECT character_id FROM game_sheets WHERE game_id = ?1)"
    return "guild_id = ?1"


async def wounded_in(turn: Turn, game: Game) -> list[Character]:
    return await _select(turn, f"{_in(game)} AND wounds <> '[]' ORDER BY +name_key", game.id)


async def all_of(turn: Turn, game: Game, *, former: bool = False) -> list[Character]:
    """A game's sheets by name. They may be thousands, so they are read ahead of the action.

    `former` adds those of the players who have left it.
    """
    left = " OR id IN (SELECT character_id FROM former_sheets WHERE game_id = ?1)" * former

    async def in_pieces(read: Read) -> list[Character]:
        # The ids come first, so that a sheet that is renamed meanwhile is still read once.
        found = await read(
            f"SELECT id FROM characters WHERE {_in(game)}{left} ORDER BY name_key", game.id
        )
        sheets: list[Character] = []
        for at in range(0, len(found), _PIECE_SIZE):
            rows = await read(
                f"""SELECT {COLUMNS.selected()} FROM json_each(?) AS wanted
                    JOIN characters ON characters.id = value ORDER BY wanted.key""",
                [row["id"] for row in found[at : at + _PIECE_SIZE]],
            )
            sheets += map(COLUMNS.read, rows)
        return sheets

    return await turn.db.read_ahead(("sheets", game.id, former), in_pieces)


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
