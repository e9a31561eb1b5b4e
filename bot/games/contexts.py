"""Who is acting, in which game and as which character, and the display names on record."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from bot.characters import sheet
from bot.characters.sheet import Character
from bot.core.errors import UserError
from bot.core.transaction import Actor, Person, Transaction
from bot.games import games
from bot.games.games import Game, Settings

# An actor's `category_id` in a thread, until Discord has sent its server's channels.
UNKNOWN_CATEGORY = -1


@dataclass(frozen=True)
class Context:
    """As things stood when the action began."""

    actor: Actor
    game: Game
    playing: Character | None = None  # None if they have no character, or it is not clear which
    runs: frozenset[int] = frozenset()  # the games that have them as starter or added GM
    open_rounds: int = 0  # how many of their challenges and calls are open in this server
    knows_names: bool = False  # whether the display names in `actor.seen` are on record

    @property
    def settings(self) -> Settings:
        return self.game.settings


_HOLDERS = ", ".join(f"(SELECT game_id FROM places WHERE id = ?{at})" for at in (2, 3, 5))
# Someone with Manage Server (?7) runs every game, and may have started a thousand.
_QUERY = f"""
    SELECT {games.SELECTED}, {sheet.COLUMNS.selected("playing_")},
           (SELECT json_group_array(game_id) FROM members
            WHERE NOT ?7 AND player_id = ?4 AND is_gm = 1) AS runs,
           (SELECT count(*) FROM rounds
            WHERE caller_id = ?4 AND guild_id = ?1 AND status = 'open') AS open_rounds,
           (SELECT json_group_object(user_id, name) FROM names
            WHERE guild_id = ?1 AND user_id IN ?8) AS names
    FROM servers JOIN games ON games.id = coalesce(?6, {_HOLDERS}, ?1)
    LEFT JOIN characters ON characters.id = {sheet.who_plays("?4", "games.id")}
    WHERE servers.id = ?1"""


async def of(tx: Transaction, actor: Actor) -> Context:
    """Reading it also brings the display names that are on record up to date."""
    return await tx.once(_read, actor)


async def _read(tx: Transaction, actor: Actor) -> Context:
    row = await tx.db.one(
        _QUERY,
        *(actor.guild_id, actor.channel_id, actor.parent_id, actor.id, actor.category_id),
        *(actor.game_id, actor.manages_server),
        [each.id for each in actor.seen],
    )
    if row is None:
        return Context(actor, Game(id=actor.guild_id, guild_id=actor.guild_id))
    game = games.from_row(row)
    games.keep(tx, game)
    if actor.category_id == UNKNOWN_CATEGORY and not (game.is_named or actor.game_id):
        await _require_no_category_game(tx, actor)
    on_record = json.loads(row["names"])
    for each in actor.seen:
        if on_record.get(str(each.id), each.nickname) != each.nickname:
            await rename(tx, actor.guild_id, each)
    return Context(
        actor,
        game,
        playing=sheet.COLUMNS.read(row, "playing_") if row["playing_id"] else None,
        runs=frozenset(json.loads(row["runs"])),
        open_rounds=row["open_rounds"],
        knows_names=len(on_record) == len(actor.seen),
    )


async def rename(tx: Transaction, guild_id: int, person: Person) -> None:
    """Replace a display name that is on record. Someone who has none is not given one."""
    sql = "UPDATE names SET name = ? WHERE guild_id = ? AND user_id = ?"
    await tx.db.write(sql, person.nickname, guild_id, person.id)


async def _require_no_category_game(tx: Transaction, actor: Actor) -> None:
    """A place that is no thread may be this thread's category."""
    if await tx.db.one(
        """SELECT 1 FROM games JOIN places ON game_id = games.id
           WHERE guild_id = ? AND places.id = +parent_id LIMIT 1""",
        actor.guild_id,
    ):
        raise UserError(
            "Discord hasn't sent me this server's channels yet, so I can't tell which game this "
            "thread is in. Nothing has changed. Try again in a moment."
        )


async def note_names(tx: Transaction, actor: Actor) -> None:
    """Keep the names that came with an action, if any is new. The server must have its row."""
    if (await of(tx, actor)).knows_names:
        return
    rows = (
        {"guild_id": actor.guild_id, "user_id": each.id, "name": each.nickname}
        for each in actor.seen
    )
    await tx.db.insert("names", *rows, then="ON CONFLICT DO UPDATE SET name = excluded.name")


async def names_of(
    tx: Transaction, guild_id: int, user_ids: Iterable[int | None]
) -> dict[int, str]:
    """The names on record for these people."""
    sql = "SELECT user_id, name FROM names WHERE guild_id = ? AND user_id IN ?"
    return {row["user_id"]: row["name"] for row in await tx.db.all(sql, guild_id, list(user_ids))}


def current_nickname(stored: str, guild_id: str, user_id: str) -> str:
    """SQL for the display name on record. If there is none, the copy in `stored`."""
    where = f"names.guild_id = {guild_id} AND user_id = {user_id}"
    return f"coalesce((SELECT names.name FROM names WHERE {where}), {stored})"
