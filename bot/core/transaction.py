"""What every action is given: who acts, and the database, time and dice to act with."""

import secrets
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from bot.core.events import Event, SheetsOrCountersChanged
from bot.core.messages import MessageKind, OutboxMessage
from bot.db.sql import Sql

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

Roll = Callable[[int], int]
Reader = Callable[["Transaction", Key], Awaitable[T]]

# Stands in for a person who used /game forget, in records that other people share.
# Their character has a blank name, and a card says "a former player" in its place.
FORGOTTEN = 0


@dataclass(frozen=True)
class Person:
    id: int
    nickname: str
    # Known only of someone whom a command's option names.
    role_ids: frozenset[int] = frozenset()
    manages: bool = False  # whether they have Manage Server, or Manage Messages here
    post_id: int | None = None  # the post of theirs that they are called on for
    character_id: int | None = None  # whose post that is, if it is in character


@dataclass(frozen=True)
class Actor:
    """Someone acting in a server's channel, with the rights that Discord gave them there."""

    id: int
    guild_id: int
    channel_id: int
    parent_id: int  # a thread's parent, else the channel itself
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


class StaleCards(NamedTuple):
    """Which of a subject's cards an action has outdated. See `Transaction.mark_stale`."""

    subject_id: int
    dms: bool
    dm: int | None
    kind: MessageKind | None


@dataclass
class Transaction:
    """One action's transaction. `now` is in Unix seconds."""

    db: Sql
    now: int
    roll: Roll
    open_things: Sequence[Callable[["Transaction", Event], Awaitable[None]]] = ()
    by_id: int | None = None  # whose command or tap this is. It alerts everyone but them
    by_name: str = ""  # the nickname that came with a tap. A DM gives none
    acting_in: int | None = None  # the game in which it began. Its announcements are about that
    private: bool = False  # set if it must not be answered with a post: see `Responder.announce`
    wake_at: int | None = None  # the earliest timer that it set
    posts: list[OutboxMessage] = field(default_factory=list)  # new messages, stored as it ends
    edits: list[OutboxMessage] = field(default_factory=list)  # cards that it made stale
    outdated: list[StaleCards] = field(default_factory=list)  # the cards that are to join `edits`
    needed: list[OutboxMessage] = field(default_factory=list)  # to post, if they prove to be lost
    _cache: dict[tuple[object, Hashable], Any] = field(default_factory=dict)
    _changed: dict[tuple[int, bool], set[int]] = field(default_factory=dict)

    def mark_stale(
        self,
        *subject_ids: int | None,
        dms: bool = False,
        dm: int | None = None,
        kind: MessageKind | None = None,
    ) -> None:
        """Have the subjects' cards in their channel redrawn, or only those of one `kind`.

        `dms` adds their cards in everyone's DMs, and `dm` those in one person's.
        """
        self.outdated += (StaleCards(each, dms, dm, kind) for each in subject_ids if each)

    async def emit(self, event: Event) -> None:
        """Tell every open thing of an event. Do so before deleting the rows that it is about."""
        for on in self.open_things:
            await on(self, event)

    def note_changed(self, game_id: int, ids: Iterable[int], *, totals_only: bool = False) -> None:
        """Emit `SheetsOrCountersChanged` when the action is over, and its rounds are consistent."""
        for each in ids:
            self._changed.setdefault((game_id, totals_only), set()).add(each)

    async def report_changes(self) -> None:
        """Emit the noted changes now. The outbox does so at the end of every action."""
        while self._changed:
            (game_id, totals_only), ids = self._changed.popitem()
            await self.emit(SheetsOrCountersChanged(game_id, sorted(ids), totals_only))

    async def once(self, read: Reader[Key, T], key: Key) -> T:
        """Read something the first time that this action asks for it, and cache it."""
        if (read, key) not in self._cache:
            self._cache[read, key] = await read(self, key)
        return cast(T, self._cache[read, key])

    def cached(self, read: Reader[Key, T], key: Key) -> T | None:
        return self._cache.get((read, key))

    def cache(self, read: Reader[Any, object], key: Hashable, value: object) -> None:
        """Give `once` a value that is already in hand, or that has just been written."""
        self._cache[read, key] = value

    def clear_cache(self) -> None:
        """Have `once` read afresh, after a write that may have changed anything."""
        self._cache.clear()

    def share_cache(self, earlier: "Transaction") -> None:
        """Reuse what a committed transaction had read. Nothing may have been written since."""
        self._cache = earlier._cache


def new_id() -> int:
    return secrets.randbelow(2**63 - 1) + 1
