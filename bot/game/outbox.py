"""Messages owed are rows, written in the transaction that made them true."""

import json
import secrets
from collections.abc import Collection, Iterable
from typing import Protocol

from bot.db.transaction import Row
from bot.game.owed import Kind, Owed
from bot.game.turn import FORGOTTEN, Turn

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
    "nonce",
    "interaction_id",
    "created_at",
    "message_id",
    "version",
)
_SELECTED = ", ".join(("id", *_COLUMNS))


class Place(Protocol):
    @property
    def guild_id(self) -> int: ...
    @property
    def channel_id(self) -> int: ...


class Subject(Place, Protocol):
    @property
    def id(self) -> int: ...


def _nonce() -> str:
    return secrets.token_hex(12)


def people(ids: Iterable[int | None], *, but: Collection[int | None] = ()) -> list[int]:
    """Those who can be mentioned, once each and in order: not the bot, nor anyone forgotten."""
    return [
        each for each in dict.fromkeys(ids) if each is not None and each not in (FORGOTTEN, *but)
    ]


def _post(turn: Turn, kind: Kind, place: Place, facts: object, pings: Iterable[int | None]) -> Owed:
    told = tuple(people(pings))
    owed = Owed(
        place.guild_id, place.channel_id, kind, None, facts, told, False, _nonce(), turn.now
    )
    turn.posts.append(owed)
    return owed


def post_card(
    turn: Turn,
    kind: Kind,
    subject: Subject,
    *,
    pings: Iterable[int | None] = (),
    dm: int | None = None,
    state: object = None,
    silent: bool = False,
) -> None:
    """Owe a message that follows its subject. Later cards of one subject reply to the first.

    A `silent` card makes no notification. This runs no statement: `store` writes every post.
    """
    owed = _post(turn, kind, subject, None, pings)
    owed.subject_id, owed.is_card, owed.user_id, owed.state = subject.id, True, dm, state
    owed.silent = silent


def reply(
    turn: Turn, kind: Kind, subject: Subject, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    """Owe an announcement that replies to its subject's card."""
    _post(turn, kind, subject, facts, pings).subject_id = subject.id


def announce(
    turn: Turn, kind: Kind, place: Place, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    _post(turn, kind, place, facts, pings)


async def refresh(
    turn: Turn, subject_id: int, *others: int, dms: bool = True, dm: int | None = None
) -> None:
    """Owe an edit of the subjects' cards, in one statement.

    With `dms` off, only the DM to `dm` is included.
    """
    rows = await turn.db.write(
        f"""UPDATE messages SET version = version + 1, owed = 1
            WHERE subject_id IN (SELECT value FROM json_each(?))
              AND is_card AND (+user_id IS NULL OR ? OR +user_id = ?)
            RETURNING {_SELECTED}""",
        json.dumps([subject_id, *others]),
        dms,
        dm,
    )
    turn.edits.extend(map(_from_row, rows))


async def store(turn: Turn) -> None:
    """Write the action's new messages, all in one statement."""
    rows = await turn.db.insert("messages", *map(_to_row, turn.posts), then="RETURNING id, nonce")
    ids = {row["nonce"]: row["id"] for row in rows}
    for owed in turn.posts:
        owed.id = ids[owed.nonce]


async def backlog(turn: Turn) -> list[tuple[int, int]]:
    """The id and lane of everything owed."""
    rows = await turn.db.all("SELECT id, lane FROM messages WHERE owed")
    return [(row["id"], row["lane"]) for row in rows]


async def next_in(turn: Turn, lane: int, *, skipping: Iterable[int]) -> Owed | None:
    """Sends go before edits, because a send reopens an archived thread and an edit cannot."""
    row = await turn.db.one(
        f"""SELECT {_SELECTED} FROM messages
           WHERE owed AND lane = ? AND id NOT IN (SELECT value FROM json_each(?))
           ORDER BY message_id IS NOT NULL, id LIMIT 1""",
        lane,
        json.dumps(list(skipping)),
    )
    return _from_row(row) if row else None


async def first_card(turn: Turn, subject_id: int | None) -> Owed | None:
    row = await turn.db.one(
        f"""SELECT {_SELECTED} FROM messages WHERE subject_id = ? AND is_card AND user_id IS NULL
           ORDER BY id LIMIT 1""",
        subject_id,
    )
    return _from_row(row) if row else None


async def dm_cards(turn: Turn, subject_id: int) -> set[int]:
    """Who has, or is about to have, a card of this subject in their DMs."""
    rows = await turn.db.all(
        "SELECT user_id FROM messages WHERE subject_id = ? AND is_card AND +user_id", subject_id
    )
    return {row["user_id"] for row in rows}


async def paid(turn: Turn, owed: Owed, message_id: int, *, current: bool = True) -> None:
    """Discord has the message. A card is owed again if its subject has moved on meanwhile."""
    if not owed.is_card:
        await drop(turn, owed)
        return
    await turn.db.write(
        "UPDATE messages SET message_id = ?, owed = version IS NOT ? WHERE id = ?",
        message_id,
        owed.version if current else None,
        owed.id,
    )


async def drop(turn: Turn, owed: Owed) -> None:
    await turn.db.write("DELETE FROM messages WHERE id = ?", owed.id)


async def shelve(turn: Turn, owed: Owed) -> None:
    """Stop trying. A card that was posted gets another try when its subject next changes."""
    if owed.message_id:
        await turn.db.update("messages", owed.id, owed=False)
    else:
        await drop(turn, owed)


async def post_again(turn: Turn, owed: Owed) -> None:
    """Owe a deleted card afresh, without alerting anyone a second time."""
    await turn.db.update(
        "messages",
        owed.id,
        message_id=None,
        interaction_id=None,
        pings="[]",
        nonce=_nonce(),
        created_at=turn.now,
    )


def reroute(turn: Turn, owed: Owed, kind: Kind, *, dm: int | None, pings: Iterable[int]) -> None:
    """Owe by another road what could not go by its own. A fallback has no fallback."""
    copy = _post(turn, kind, owed, owed.facts, pings)
    copy.subject_id, copy.user_id, copy.is_fallback = owed.subject_id, dm, True


async def last_sent(turn: Turn, lane: int) -> int:
    return await turn.db.count(
        "SELECT coalesce((SELECT last_message_id FROM lanes WHERE id = ?), 0)", lane
    )


async def note_sent(turn: Turn, owed: Owed, message_id: int) -> None:
    """Only while the row exists: its reader may have been forgotten while it was on its way."""
    await turn.db.write(
        """INSERT INTO lanes SELECT lane, guild_id, ?1 FROM messages WHERE id = ?2
           ON CONFLICT DO UPDATE SET last_message_id = max(last_message_id, ?1)""",
        message_id,
        owed.id,
    )


def _to_row(owed: Owed) -> Row:
    encoded = {"facts": json.dumps(owed.facts), "pings": json.dumps(owed.pings), "lane": owed.lane}
    return {column: getattr(owed, column) for column in _COLUMNS} | encoded


def _from_row(row: Row) -> Owed:
    decoded = {
        "kind": Kind(row["kind"]),
        "facts": json.loads(row["facts"]),
        "pings": tuple(json.loads(row["pings"])),
        "silent": bool(row["silent"]),
    }
    return Owed(**row | decoded)
