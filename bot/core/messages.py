"""A message in the outbox, as a value and as a row."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from bot.db.sql import Row


class MessageKind(StrEnum):
    """Names the card that draws a message. These values are stored."""

    CHALLENGE = "challenge"
    PAD = "pad"
    NUDGE = "nudge"
    BLOCKED = "blocked"
    REVEAL = "reveal"
    CALL = "call"
    ALL_IN = "all_in"
    RESULT = "result"
    OFFER = "offer"
    WITHDRAWAL = "withdrawal"
    CORRECTION = "correction"
    REMINDER = "reminder"
    CANCELLATION = "cancellation"
    SHEET = "sheet"
    STRAIN = "strain"
    IMPORT = "import"
    SETTINGS = "settings"
    DIGITS_CALL = "digits_call"
    CALL_PAD = "call_pad"
    DIGITS_SUMMARY = "digits_summary"
    VOIDING = "voiding"
    AMENDMENT = "amendment"
    STALL = "stall"
    EXCUSAL = "excusal"
    GAME = "game"
    GAME_CHANGE = "game_change"
    GAME_END = "game_end"
    PARTY_CHANGE = "party_change"
    PAUSE = "pause"
    RESUMPTION = "resumption"
    POINTS = "points"
    COUNTER = "counter"
    CLOSED_PAD = "closed_pad"
    SEALED_THROW = "sealed_throw"
    FIGHT_CALL = "fight_call"
    FIGHT_PAD = "fight_pad"
    FIGHT_SUMMARY = "fight_summary"


@dataclass
class OutboxMessage:
    """A card, which is edited as its subject changes, or an announcement, which is sent once."""

    guild_id: int
    channel_id: int
    kind: MessageKind
    subject_id: int | None
    facts: Any
    pings: tuple[int, ...]
    is_card: bool
    nonce: str
    created_at: int
    user_id: int | None = None  # set for a DM
    is_fallback: bool = False
    interaction_id: int | None = None
    message_id: int | None = None
    version: int = 0
    id: int = 0  # given when it is stored
    # What the card needs, if the action had already read it. It may hold a secret throw.
    state: Any = field(default=None, repr=False)
    silent: bool = False  # sent without a notification
    caused_by: int | None = None  # the interaction that caused it, whose id is a Discord time
    tapped_by: int | None = None  # who was told that it is coming, so gets it by DM if it cannot
    is_linked: bool = False  # whether its subject's first card links to it
    refusals: int = 0  # how often in a row Discord has refused this card
    dm_channel_id: int | None = None  # if it was known when the row was read
    game_id: int | None = None  # the game that it is about, which gives its language

    @property
    def queue_id(self) -> int:
        """Messages in one queue go in order; queues do not wait for each other."""
        return self.user_id or self.channel_id


# The fields that are written to the table `messages`. SQLite gives the id.
_NOT_WRITTEN = ("id", "state", "tapped_by", "dm_channel_id")
_COLUMNS = [each.name for each in fields(OutboxMessage) if each.name not in _NOT_WRITTEN]
DM_CHANNEL = "(SELECT dm_channel_id FROM users WHERE users.id = user_id) AS dm_channel_id"
SELECTED = ", ".join(("id", *_COLUMNS, DM_CHANNEL))
# `owed` marks a row that is waiting to be sent or edited. A card is lost if Discord refused to
# post it: it keeps its row, but has no message.
NOT_LOST = "(owed OR message_id IS NOT NULL)"


def to_row(outgoing: OutboxMessage) -> Row:
    encoded = {
        "facts": json.dumps(outgoing.facts),
        "pings": json.dumps(outgoing.pings),
        "queue_id": outgoing.queue_id,
    }
    return {column: getattr(outgoing, column) for column in _COLUMNS} | encoded


def from_row(row: Row) -> OutboxMessage:
    decoded = {
        "kind": MessageKind(row["kind"]),
        "facts": json.loads(row["facts"]),
        "pings": tuple(json.loads(row["pings"])),
        "silent": bool(row["silent"]),
    }
    return OutboxMessage(**row | decoded)


def readable(rows: Iterable[Row]) -> Iterator[OutboxMessage]:
    """The rows that can be read, so that a damaged one stops no game. The sender reports it."""
    for row in rows:
        with suppress(ValueError, TypeError):
            yield from_row(row)
