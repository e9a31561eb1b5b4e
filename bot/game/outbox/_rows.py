"""The columns of `messages`, to and from an `Owed`."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from bot.db.transaction import Row
from bot.game.owed import Kind, Owed

# The columns of `messages` that are fields of `Owed`. SQLite gives the id.
_COLUMNS = (
    "guild_id",
    "channel_id",
    "user_id",
    "kind",
    "subject_id",
    "facts",
    "pings",
    "is_card",
    "is_fallback",
    "silent",
    "is_linked",
    "nonce",
    "interaction_id",
    "caused_by",
    "game_id",
    "created_at",
    "message_id",
    "version",
    "refusals",
)
DM_CHANNEL = "(SELECT dm_channel_id FROM users WHERE users.id = user_id) AS dm_channel_id"
SELECTED = ", ".join(("id", *_COLUMNS, DM_CHANNEL))
# A card that was refused before it was ever posted keeps its row, but is nowhere to be seen.
NOT_LOST = "(owed OR message_id IS NOT NULL)"


def to_row(owed: Owed) -> Row:
    encoded = {"facts": json.dumps(owed.facts), "pings": json.dumps(owed.pings), "lane": owed.lane}
    return {column: getattr(owed, column) for column in _COLUMNS} | encoded


def from_row(row: Row) -> Owed:
    decoded = {
        "kind": Kind(row["kind"]),
        "facts": json.loads(row["facts"]),
        "pings": tuple(json.loads(row["pings"])),
        "silent": bool(row["silent"]),
    }
    return Owed(**row | decoded)


def readable(rows: Iterable[Row]) -> Iterator[Owed]:
    """The rows that can be read, so that a damaged one stops no game. The courier reports it."""
    for row in rows:
        with suppress(ValueError, TypeError):
            yield from_row(row)
