"""Who is in a game, and with which sheets."""

from collections.abc import Sequence

from bot.characters.sheet import Character
from bot.core.transaction import Transaction, new_id
from bot.games import servers
from bot.games.games import Game, Located


async def mark(tx: Transaction, game: Game, player_id: int, **columns: object) -> int:
    """Set what a person is to a game, and return the id of their row."""
    await servers.ensure_row(tx, game.guild_id)
    anew = ", ".join(f"{column} = excluded.{column}" for column in columns)
    (row,) = await tx.db.insert(
        "members",
        {"id": new_id(), "game_id": game.id, "player_id": player_id, **columns},
        then=f"ON CONFLICT (game_id, player_id) DO UPDATE SET {anew} RETURNING id",
    )
    tx.clear_cache()
    return int(row["id"])


async def bring_in(
    tx: Transaction, game: Game, parent_id: int, sheets: Sequence[Character]
) -> None:
    """Put sheets in a game, which puts their players in its party."""
    rows = (
        {"character_id": each.id, "game_id": game.id, "parent_id": parent_id} for each in sheets
    )
    await tx.db.insert("game_sheets", *rows, then="ON CONFLICT DO NOTHING")
    if back := [each.player_id for each in sheets if each.player_id in game.gone]:
        sql = "UPDATE members SET gone = 0 WHERE game_id = ? AND player_id IN ?"
        await tx.db.write(sql, game.id, back)
    tx.clear_cache()


async def take_out(tx: Transaction, where: str, *values: object) -> None:
    """Take sheets out of a game, which remembers that they played in it."""
    sql = f"DELETE FROM game_sheets WHERE {where} RETURNING character_id, game_id"
    rows = await tx.db.write(sql, *values)
    await tx.db.insert("former_sheets", *rows, then="ON CONFLICT DO NOTHING")


async def disband(tx: Transaction, game: Game) -> None:
    """Let go of a game's sheets, its people and their absences, and the parties that it called."""
    await take_out(tx, "game_id = ?", game.id)
    its_members = "SELECT id FROM members WHERE game_id = ?"
    await tx.db.write(f"DELETE FROM timers WHERE subject_id IN ({its_members})", game.id)
    await tx.db.write("DELETE FROM members WHERE game_id = ?", game.id)
    await tx.db.write(
        """DELETE FROM parties WHERE guild_id = ?1 AND (
               +channel_id IN (SELECT id FROM places WHERE game_id = ?2) OR EXISTS (
               SELECT 1 FROM rounds WHERE channel_id = parties.channel_id AND +game_id = ?2))""",
        *(game.guild_id, game.id),
    )


async def welcome_holders(tx: Transaction, character_ids: Sequence[int]) -> None:
    """Have whoever was handed these sheets count in their games again, if they had left."""
    await tx.db.write(
        """UPDATE members SET gone = 0 WHERE gone AND (game_id, player_id) IN (
               SELECT game_id, player_id FROM characters JOIN game_sheets ON character_id = id
               WHERE id IN ?)""",
        character_ids,
    )


def _sheets(game: Game) -> str:
    """What follows FROM to find the sheets of the game ?1. The server's own has them all."""
    if game.is_named:
        return "characters JOIN game_sheets ON character_id = id WHERE game_id = ?1"
    return "characters WHERE guild_id = ?1"


async def with_sheets(tx: Transaction, game: Game) -> set[int]:
    """Everyone who has a sheet that may act in a game."""
    rows = await tx.db.all(f"SELECT player_id FROM {_sheets(game)}", game.id)
    return {row["player_id"] for row in rows}


async def party(tx: Transaction, game: Game, *, gm_id: int | None = None) -> list[int]:
    """Those who joined or have a sheet in the game, less any who left.

    A GM is not in it for a sheet that was merely handed to them. `gm_id` is one by Discord's roles.
    """
    rows = await tx.db.all(
        f"""SELECT player_id FROM members WHERE game_id = ?1 AND joined
            UNION SELECT player_id FROM {_sheets(game)}
              AND NOT (given AND player_id IN ?2)""",
        game.id,
        [*game.gm_ids, gm_id or 0],
    )
    gone = set(game.gone)
    return [row["player_id"] for row in rows if row["player_id"] not in gone]


async def reachable(tx: Transaction, place: Located, user_ids: Sequence[int]) -> list[int]:
    """Those who may be alerted in a place: in a private thread, only who has taken part there.

    Nothing says who is in one, and a mention would tell anyone else of its affairs.
    """
    if not (place.private and user_ids):
        return list(user_ids)
    rows = await tx.db.all(
        """SELECT value FROM json_each(?1) WHERE
               EXISTS (SELECT 1 FROM in_use WHERE player_id = value AND place_id = ?2
                         AND NOT (SELECT given FROM characters WHERE id = character_id))
               OR EXISTS (SELECT 1 FROM tests WHERE channel_id = ?2
                            AND value IN (coalesce(proxy_id, player_id), +helper_id))
               OR EXISTS (SELECT 1 FROM rounds JOIN participants ON round_id = id
                          WHERE channel_id = ?2 AND value IN (+caller_id, +player_id))""",
        *(user_ids, place.channel_id),
    )
    return [row["value"] for row in rows]
