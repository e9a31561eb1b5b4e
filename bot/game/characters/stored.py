"""Characters as rows, and the rule for who plays as SQL, which a scope reads with the rest."""

from bot.db.columns import Columns
from bot.game.characters.sheet import Character
from bot.rules.wid import Attribute

COLUMNS = Columns(
    "characters",
    Character,
    as_json=["wounds"],
    types={"best": Attribute, "worst": Attribute, "wounds": tuple},
)


def who_plays(player: str) -> str:
    """SQL for the id of the character whom `player` plays, or NULL if that is not clear.

    It expects the server as ?1, the thread or channel as ?2, and that one's home as ?3.
    """
    chosen = f"SELECT character_id FROM in_use WHERE player_id = {player}"
    return f"""coalesce(
        ({chosen} AND place_id = ?2 AND NOT is_default),
        ({chosen} AND place_id = ?3 AND NOT is_default),
        ({chosen} AND place_id = ?1 AND is_default),
        (SELECT min(id) FROM characters WHERE player_id = {player} AND guild_id = ?1
         GROUP BY player_id HAVING count(*) = 1))"""
