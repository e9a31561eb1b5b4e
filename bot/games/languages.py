"""Finds the language of the game that an interaction or a message is about."""

from bot.core.messages import OutboxMessage
from bot.core.transaction import Actor, Transaction
from bot.games import games
from bot.i18n import ENGLISH

# The game of the subject ?1. Its own row comes first, since a new game can take over what is open.
_OF_SUBJECT = """(SELECT game_id FROM rounds WHERE id = ?1),
                 (SELECT game_id FROM tests WHERE id = ?1),
                 (SELECT game_id FROM exchanges WHERE id = ?1),
                 (SELECT game_id FROM assists WHERE id = ?1),
                 (SELECT id FROM games WHERE id = ?1),
                 (SELECT max(game_id) FROM messages WHERE subject_id = ?1)"""
_OF_PLACE = ", ".join(f"(SELECT game_id FROM places WHERE id = ?{at})" for at in (2, 3, 4))


class Languages:
    """Knows which servers have only English, so that their actions need no query to find it."""

    def __init__(self) -> None:
        self._other_servers: set[int] = set()

    async def load(self, tx: Transaction) -> None:
        rows = await tx.db.all(
            """SELECT id FROM servers WHERE language <> 'en' UNION ALL
               SELECT guild_id FROM games WHERE instr(own_settings, '"language"')"""
        )
        self._other_servers.update(row["id"] for row in rows)

    def may_change(self, guild_id: int) -> None:
        """Call this before an action that sets a language in the server."""
        self._other_servers.add(guild_id)

    def is_all_english(self, guild_id: int) -> bool:
        return guild_id not in self._other_servers

    async def of_message(self, tx: Transaction, outgoing: OutboxMessage) -> str:
        if self.is_all_english(outgoing.guild_id):
            return ENGLISH
        ids = outgoing.subject_id, outgoing.game_id, outgoing.guild_id
        return await _of(tx, f"{_OF_SUBJECT}, ?2, ?3", *ids) or ENGLISH


async def of_action(tx: Transaction, actor: Actor, subject_id: int | None) -> str:
    """The language of the subject that was tapped or, without one, of the actor's place."""
    places = actor.channel_id, actor.parent_id, actor.category_id, actor.guild_id
    return await _of(tx, f"{_OF_SUBJECT}, {_OF_PLACE}, ?5", subject_id, *places) or ENGLISH


async def of_subject(tx: Transaction, subject_id: int) -> str | None:
    """None if the id is of nothing in any game."""
    return await _of(tx, _OF_SUBJECT, subject_id)


async def _of(tx: Transaction, game_ids: str, *values: object) -> str | None:
    game = await games.find(tx, f"games.id = coalesce({game_ids})", *values)
    return game.settings.language if game else None
