"""Deleted characters, whose results go back to the same player's next sheet of the same name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.characters.sheet import Character, Sheet
from bot.core import text
from bot.core.transaction import Transaction
from bot.ledger import Account, Tally


class Correction(NamedTuple):
    """What a void or an amendment did to a sheet while it was deleted."""

    player_id: int
    name: str
    number: int  # of the result
    tally: Tally
    before: int
    now: int  # after any later corrections too


async def remove(tx: Transaction, character_ids: Sequence[int]) -> None:
    """Delete sheets. Of one that has played or joined a game, enough is kept to bring it back."""
    await tx.db.write(
        """INSERT INTO deleted_characters
               (id, guild_id, player_id, name, strain, points, deleted_at, game_sheets, in_use)
           SELECT id, guild_id, player_id, name, strain, points, ?2,
               (SELECT json_group_array(json_array(game_id, parent_id)) FROM game_sheets
                WHERE character_id = it.id),
               (SELECT json_group_array(json_array(place_id, is_default, parent_id)) FROM in_use
                WHERE character_id = it.id)
           FROM characters AS it WHERE id IN ?1
             AND (EXISTS (SELECT 1 FROM ledger WHERE owner_id = it.id)
               OR EXISTS (SELECT 1 FROM participants WHERE character_id = it.id)
               OR EXISTS (SELECT 1 FROM tests WHERE character_id = it.id)
               OR EXISTS (SELECT 1 FROM former_sheets WHERE character_id = it.id)
               OR EXISTS (SELECT 1 FROM game_sheets
                          WHERE character_id = it.id AND game_id <> it.guild_id))""",
        *(character_ids, tx.now),
    )
    await tx.db.write("DELETE FROM characters WHERE id IN ?", character_ids)


async def take_back(tx: Transaction, guild_id: int, new: Sequence[Character]) -> list[Character]:
    """Give each character about to be stored the id and strain of its deleted namesake, if any.

    Once they are stored, `restore` does the rest.
    """
    rows = await tx.db.all(
        """SELECT id, player_id, name, strain FROM deleted_characters
           WHERE player_id IN ? AND +guild_id = ? ORDER BY deleted_at""",
        *([each.player_id for each in new], guild_id),
    )
    if not rows:  # as for most imports, which every other server waits for
        return list(new)
    latest = {(row.pop("player_id"), text.key(row.pop("name"))): row for row in rows}
    return [replace(each, **latest.get((each.player_id, text.key(each.name)), {})) for each in new]


async def restore(tx: Transaction, character_ids: Sequence[int]) -> dict[int, int]:
    """Put sheets back in their games, and in use where no other is. Returns the points of each."""
    if not character_ids:
        return {}
    first, second, third = (f"json_extract(value, '$[{at}]')" for at in range(3))
    await tx.db.write(
        f"""INSERT OR IGNORE INTO game_sheets (character_id, game_id, parent_id)
            SELECT it.id, {first}, {second} FROM deleted_characters AS it, json_each(it.game_sheets)
            WHERE it.id IN ? AND NOT (SELECT ended FROM games WHERE id = {first})""",
        character_ids,
    )
    await tx.db.write(
        f"""INSERT OR IGNORE INTO in_use (player_id, character_id, place_id, is_default, parent_id)
            SELECT player_id, it.id, {first}, {second}, {third}
            FROM deleted_characters AS it, json_each(it.in_use) WHERE it.id IN ?""",
        character_ids,
    )
    sql = "DELETE FROM deleted_characters WHERE id IN ? RETURNING id, points"
    return {row["id"]: row["points"] for row in await tx.db.write(sql, character_ids)}


async def account(tx: Transaction, character_id: int | None, tally: Tally) -> Account | None:
    """A deleted sheet's strain or points, which a correction still moves in case it comes back."""
    row = await tx.db.one(
        f"""SELECT id, guild_id, name, ?2, {tally},
                   (SELECT total FROM ledger WHERE owner_id = ?1 AND tally = ?2 ORDER BY id DESC)
            FROM deleted_characters WHERE id = ?1""",
        *(character_id, tally),
    )
    return Account(*row.values()) if row else None


async def corrections(tx: Transaction, guild_id: int) -> list[Correction]:
    """Those that a server's deleted sheets have had, oldest first. Their files lack them."""
    rows = await tx.db.all(
        """SELECT player_id, name, number, tally, before,
                  iif(tally = 'strain', strain, points) AS now
           FROM deleted_characters AS it CROSS JOIN ledger ON owner_id = it.id
           WHERE guild_id = ? AND operation = 'correct' AND created_at >= deleted_at
             AND before NOT IN (after, now) ORDER BY +ledger.id""",
        guild_id,
    )
    return [Correction(**row) for row in rows]


def missed_by(sheet: Sheet, made: Iterable[Correction]) -> dict[Tally, Correction]:
    """The corrections whose old total a new sheet still has. Any other total was meant."""
    return {
        each.tally: each
        for each in made
        if (each.player_id, each.before) == (sheet.player_id, getattr(sheet, each.tally))
        and text.key(each.name) == text.key(sheet.name)
    }
