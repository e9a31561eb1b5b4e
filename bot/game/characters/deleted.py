"""Deleted characters, whose results go back to the same player's next sheet of the same name."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game import text
from bot.game.characters import ledger
from bot.game.characters.ledger import Cause, Entry, Operation
from bot.game.characters.sheet import Character
from bot.game.turn import Turn

_GIVEN = "?1"


async def remove(turn: Turn, character_ids: Sequence[int]) -> None:
    """Delete sheets. Of one that has played, the id, player, name and strain are kept."""
    ids = character_ids
    await turn.db.write(
        f"""INSERT INTO deleted_characters (id, guild_id, player_id, name, strain, deleted_at)
            SELECT id, guild_id, player_id, name, strain, ?2 FROM characters
            WHERE id IN {_GIVEN}
              AND (EXISTS (SELECT 1 FROM ledger WHERE character_id = characters.id)
                OR EXISTS (SELECT 1 FROM point_entries WHERE owner_id = characters.id)
                OR EXISTS (SELECT 1 FROM seats WHERE character_id = characters.id)
                OR EXISTS (SELECT 1 FROM tests WHERE character_id = characters.id))""",
        ids,
        turn.now,
    )
    await turn.db.write(f"DELETE FROM characters WHERE id IN {_GIVEN}", ids)


async def take_back(turn: Turn, guild_id: int, new: Sequence[Character]) -> list[Character]:
    """Give each character about to be stored the id and strain of its deleted namesake, if any."""
    rows = await turn.db.all(
        f"""SELECT id, player_id, name, strain FROM deleted_characters
            WHERE player_id IN {_GIVEN} AND +guild_id = ?2 ORDER BY deleted_at""",
        [each.player_id for each in new],
        guild_id,
    )
    if not rows:
        return list(new)
    latest = {(row.pop("player_id"), text.key(row.pop("name"))): row for row in rows}
    found = [replace(each, **latest.get((each.player_id, text.key(each.name)), {})) for each in new]
    ids = [each.id for each in found]
    await turn.db.write(f"DELETE FROM deleted_characters WHERE id IN {_GIVEN}", ids)
    return found


async def clear_strain(turn: Turn, character: Character, by_id: int) -> None:
    """Start a sheet that was made by hand at 0, whatever strain it took back."""
    if character.strain:
        entry = Entry(
            character_id=character.id,
            operation=Operation.SET,
            amount=0,
            delta=-character.strain,
            cause=Cause.BY_HAND,
            by_id=by_id,
            created_at=turn.now,
        )
        await ledger.record(turn, entry)
