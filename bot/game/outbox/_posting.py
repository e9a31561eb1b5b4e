"""Owing a new message. None of this runs a statement."""

import secrets
from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from bot.game.owed import Kind, Owed
from bot.game.turn import FORGOTTEN, Turn


class Place(Protocol):
    @property
    def guild_id(self) -> int: ...
    @property
    def channel_id(self) -> int: ...


class Subject(Place, Protocol):
    @property
    def id(self) -> int: ...


class About(NamedTuple):
    """A subject that has no place of its own, and where its card goes."""

    id: int
    guild_id: int
    channel_id: int


def new_nonce() -> str:
    return secrets.token_hex(12)


def people(ids: Iterable[int | None], *, but: Collection[int | None] = ()) -> list[int]:
    """Those who can be mentioned, once each and in order: not the bot, nor anyone forgotten."""
    return [
        each for each in dict.fromkeys(ids) if each is not None and each not in (FORGOTTEN, *but)
    ]


def _post(turn: Turn, kind: Kind, place: Place, facts: object, pings: Iterable[int | None]) -> Owed:
    told = tuple(people(pings, but=[turn.by_id]))
    owed = Owed(
        place.guild_id, place.channel_id, kind, None, facts, told, False, new_nonce(), turn.now
    )
    owed.game_id = getattr(place, "game_id", None) or turn.acting_in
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
    facts: object = None,
    is_linked: bool = False,
) -> None:
    """Owe a message that follows its subject. Later cards of one subject reply to the first.

    A `silent` card makes no notification. One that `is_linked` has its subject's first card redrawn
    once it is posted, to link to it. This runs no statement: `store` writes every post.
    """
    owed = _post(turn, kind, subject, facts, pings)
    owed.subject_id, owed.is_card, owed.user_id, owed.state = subject.id, True, dm, state
    owed.silent, owed.is_linked = silent, is_linked


def reply(
    turn: Turn, kind: Kind, subject: Subject, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    """Owe an announcement that replies to its subject's card."""
    _post(turn, kind, subject, facts, pings).subject_id = subject.id


def announce(
    turn: Turn, kind: Kind, place: Place, facts: object, *, pings: Iterable[int | None] = ()
) -> None:
    _post(turn, kind, place, facts, pings)


def reroute(turn: Turn, owed: Owed, kind: Kind, *, dm: int | None, pings: Iterable[int]) -> None:
    """Owe by DM what a channel refused, or the other way round. A fallback has no fallback."""
    copy = _post(turn, kind, owed, owed.facts, pings)
    copy.subject_id, copy.user_id, copy.is_fallback = owed.subject_id, dm, True
