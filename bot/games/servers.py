"""A server's settings, its count of challenges, calls and tests, and who is a GM in it."""

from dataclasses import asdict, replace
from typing import Any, NotRequired, TypedDict

from bot.core import outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.games import contexts, permissions
from bot.games.contexts import Context
from bot.games.games import ACTING_GM


class SettingsChange(TypedDict):
    by_id: int
    before: dict[str, Any]
    after: dict[str, Any]
    game: NotRequired[str]  # the name of the game, if the settings are one's own


async def ensure_row(tx: Transaction, guild_id: int) -> None:
    await tx.db.write("INSERT OR IGNORE INTO servers (id) VALUES (?)", guild_id)


async def take_number(tx: Transaction, guild_id: int) -> int:
    """The server's next number."""
    (row,) = await tx.db.write(
        """INSERT INTO servers (id, last_number) VALUES (?, 1)
           ON CONFLICT DO UPDATE SET last_number = last_number + 1 RETURNING last_number""",
        guild_id,
    )
    return int(row["last_number"])


async def note_gm(tx: Transaction, context: Context) -> None:
    """Remember that a GM of the whole game has acted in it, for a sealed throw to ping them."""
    game, gm_id = context.game, context.actor.id
    if permissions.runs(context, game.id) and gm_id not in (*game.gm_ids, *game.acting_gms):
        await ensure_row(tx, game.guild_id)
        row = {"id": new_id(), "game_id": game.id, "player_id": gm_id, "is_gm": ACTING_GM}
        anew = f"ON CONFLICT (game_id, player_id) DO UPDATE SET is_gm = {ACTING_GM} WHERE NOT is_gm"
        await tx.db.insert("members", row, then=anew)


async def change(tx: Transaction, actor: Actor, changes: dict[str, Any]) -> None:
    if not permissions.may_set_up_server(actor):
        raise UserError("The settings need the Manage Server permission. Ask someone who has it.")
    before = (await contexts.of(tx, actor)).game.server
    after = replace(before, **changes)
    await ensure_row(tx, actor.guild_id)
    await tx.db.update("servers", actor.guild_id, **asdict(after))
    facts = SettingsChange(by_id=actor.id, before=asdict(before), after=asdict(after))
    outbox.announce(tx, MessageKind.SETTINGS, actor, facts)
