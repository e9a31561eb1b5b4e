"""Characters as rows, and the rule for who plays as SQL, which a scope reads with the rest."""

from bot.db.columns import Columns
from bot.game.characters.sheet import Character
from bot.rules.wid import Attribute

COLUMNS = Columns(
    "characters",
    Character,
    as_json=["wounds", "game_ids"],
    types={
        "best": Attribute,
        "worst": Attribute,
        "wounds": tuple,
        "ranked": bool,
        "game_ids": frozenset,
    },
    derived={
        "game_ids": """(SELECT json_group_array(game_id) FROM game_sheets
                        WHERE character_id = characters.id)"""
    },
)


def who_plays(player: str, game: str) -> str:
    """SQL for the id of the character whom `player` plays in `game`, or NULL if that is unclear.

    It expects the server as ?1, the thread or channel as ?2, and that one's home as ?3.
    """
    chosen = f"SELECT character_id FROM in_use WHERE player_id = {player}"
    theirs = f"characters AS own WHERE own.player_id = {player} AND own.guild_id = ?1"
    one = f"SELECT iif(count(*) = 1, min(id), NULL) FROM {theirs}"
    # A sheet that was handed out later never displaces one that the player had already.
    first = "GROUP BY given ORDER BY given LIMIT 1"
    in_game = f"""{game} <> ?1 AND EXISTS (SELECT 1 FROM game_sheets
                                          WHERE character_id = own.id AND game_id = {game})"""
    played = f"""player_id = {player} AND home_id = ?3
                 AND +character_id IN (SELECT id FROM {theirs})"""
    latest = "ORDER BY channel_id = ?2 DESC, number DESC LIMIT 1"
    return f"""coalesce(
        ({chosen} AND place_id = ?2 AND NOT is_default),
        ({chosen} AND place_id = ?3 AND NOT is_default),
        ({one} AND {in_game} {first}),
        ({chosen} AND place_id = ?1 AND is_default),
        ({one}),
        (SELECT character_id FROM tests WHERE {played} AND NOT absent AND proxy_id IS NULL
         {latest}),
        (SELECT character_id FROM seats JOIN prompts ON id = prompt_id
         WHERE {played} AND state = 'answered' {latest}),
        ({one} {first}))"""
