"""What every action is given: who acts, and the database, time and dice to act with."""

import secrets
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from bot.db.transaction import Transaction
from bot.game.owed import Owed

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

Roll = Callable[[int], int]

# Stands in for a person who used /game forget, in records that other people share.
FORGOTTEN = 0
# And for the name of their character, in a test.
FORGOTTEN_NAME = "Someone"


@dataclass(frozen=True)
class Person:
    id: int
    nickname: str
    # Known only of someone whom a command's option names.
    role_ids: frozenset[int] = frozenset()
    manages: bool = False  # whether they have Manage Server, or Manage Messages here


@dataclass(frozen=True)
class Actor:
    """Someone acting in a server's channel, with the rights that Discord gave them there."""

    id: int
    guild_id: int
    channel_id: int
    home_id: int  # a thread's parent, else the channel itself
    role_ids: frozenset[int]
    manages_server: bool
    manages_channel: bool
    category_id: int | None = None
    private: bool = False  # whether this is a private thread
    owns_thread: bool = False
    seen: tuple[Person, ...] = ()  # the actor, and whoever else their interaction names
    game_id: int | None = None  # set to act in that game, whichever one holds the place now

    def nickname_of(self, user_id: int | None) -> str:
        return next((each.nickname for each in self.seen if each.id == user_id), "")


@dataclass
class Turn:
    """One action's transaction. `now` is in Unix seconds."""

    db: Transaction
    now: int
    roll: Roll
    posts: list[Owed] = field(default_factory=list)  # new messages, stored as the action ends
    edits: list[Owed] = field(default_factory=list)  # cards that it made stale
    wake_at: int | None = None  # the earliest timer that it set
    outdated: list[int] = field(default_factory=list)  # subjects whose cards are to join `edits`
    known: dict[object, Any] = field(default_factory=dict)  # what `once` has read
    by_id: int | None = None  # whose command or tap this is. It alerts everyone but them
    discreet: bool = False  # set if the command's options are secret, which a public answer shows

    async def once(self, read: Callable[["Turn", Key], Awaitable[T]], key: Key) -> T:
        """Read something the first time that this action asks for it, and keep it."""
        if (read, key) not in self.known:
            self.known[read, key] = await read(self, key)
        return cast(T, self.known[read, key])


def new_id() -> int:
    return secrets.randbelow(2**63 - 1) + 1
