"""A game: a table's GMs, places, party and settings. Each server has its own, and may name more."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self

from bot.core.durations import DAY
from bot.core.transaction import FORGOTTEN, Actor, Transaction
from bot.db.sql import Columns, Row
from bot.i18n import ENGLISH

# A member's `is_gm` is 1 for a game's starter and added GMs, and this for its `acting_gms`.
ACTING_GM = 2


@dataclass(frozen=True)
class Settings:
    gm_role_id: int | None = None
    remind_after: int | None = DAY
    deadline: int | None = None
    strain_alert: int | None = None
    language: str = ENGLISH

    def makes_gm(self, actor: Actor, parent_id: int | None = None) -> bool:
        """Whether Discord's roles make the actor a GM of the server or, given one, that channel."""
        return (
            actor.manages_server
            or self.gm_role_id in actor.role_ids
            or (actor.manages_channel and actor.parent_id == parent_id)
        )


class Located(Protocol):
    @property
    def channel_id(self) -> int: ...
    @property
    def parent_id(self) -> int: ...
    @property
    def private(self) -> bool: ...


class Where(NamedTuple):
    """The thread or channel of a result."""

    channel_id: int
    parent_id: int
    private: bool

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(row["channel_id"], row["parent_id"], row["private"])


@dataclass(frozen=True)
class Visibility:
    """The thread or channel where the reader is, and the channels whose past they may read."""

    channel_id: int
    parent_ids: frozenset[int] = frozenset()

    def reaches(self, played: Located) -> bool:
        """Nothing says who is in a private thread, so its affairs show only in it."""
        if played.channel_id == self.channel_id:
            return True
        return not played.private and played.parent_id in self.parent_ids


@dataclass(frozen=True, kw_only=True)
class Game:
    id: int
    guild_id: int
    name: str = ""
    own_settings: dict[str, Any] = field(default_factory=dict)
    pause_id: int | None = None
    paused_parent_id: int | None = None  # set if the pause holds only that channel and its threads
    resume_at: int | None = None
    ended: bool = False
    quiet: bool = False  # whether its GMs last chose to keep a round's results on one card
    quiet_chosen: bool = False  # whether they have chosen at all
    owner_told: bool = False  # whether a sealed throw has pinged the server's owner
    gm_ids: tuple[int, ...] = ()  # its starter and those added. Discord's roles make others
    acting_gms: tuple[int, ...] = ()  # those others, once they have acted as GMs. No right follows
    away: tuple[int, ...] = ()
    gone: tuple[int, ...] = ()  # those who left it or were removed
    server: Settings = field(default_factory=Settings)

    @property
    def is_named(self) -> bool:
        return self.id != self.guild_id

    @cached_property
    def settings(self) -> Settings:
        """Those in force: its own, and otherwise the server's."""
        return replace(self.server, **self.own_settings)

    def is_paused_in(self, parent_id: int) -> bool:
        return self.pause_id is not None and self.paused_parent_id in (None, parent_id)

    def is_present(self, player_id: int | None) -> bool:
        return player_id not in (None, FORGOTTEN, *self.away, *self.gone)

    @property
    def present_gms(self) -> list[int]:
        return [each for each in self.gm_ids if each not in self.away]

    def on_behalf_of(self, caller_id: int) -> list[int]:
        """Who gets a caller's pings: they do or, while they are away or gone, the other GMs."""
        if self.is_present(caller_id) or caller_id in self.present_gms:
            return [caller_id]
        return self.present_gms or [caller_id]

    def to_warn(self, before: int, after: int) -> list[int]:
        """The GMs to tell if a change of strain, outside any call, reaches the alert."""
        alert = self.settings.strain_alert
        return self.present_gms if self.is_named and alert and before < alert <= after else []


def _members(flag: str) -> str:
    return f"(SELECT json_group_array(player_id) FROM members WHERE game_id = games.id AND +{flag})"


_FLAGS = {
    "gm_ids": "is_gm = 1",
    "acting_gms": f"is_gm = {ACTING_GM}",
    "away": "away",
    "gone": "gone",
}
_SETTINGS = Columns("servers", Settings)
_COLUMNS = Columns(
    "games",
    Game,
    as_json=["own_settings", *_FLAGS],
    types=dict.fromkeys(_FLAGS, tuple),
    derived={name: _members(flag) for name, flag in _FLAGS.items()},
    apart=["server"],
)
# What to select from `games` joined to `servers`, for `from_row`.
SELECTED = f"{_COLUMNS.selected('game_')}, {_SETTINGS.selected()}"


def from_row(row: Row) -> Game:
    return _COLUMNS.read(row, "game_", server=_SETTINGS.read(row))


async def find(tx: Transaction, where: str, *values: object) -> Game | None:
    """A game as it is now."""
    row = await tx.db.one(
        f"SELECT {SELECTED} FROM games JOIN servers ON servers.id = guild_id WHERE {where}", *values
    )
    return from_row(row) if row else None


async def by_id(tx: Transaction, game_id: int) -> Game:
    """A game, read once for an action. After changing one, call `tx.clear_cache`."""
    return await tx.once(_read, game_id)


def keep(tx: Transaction, game: Game) -> None:
    """Save `by_id` from reading a game that is already in hand: the actor's own."""
    tx.cache(_read, game.id, game)
    tx.acting_in = tx.acting_in or game.id


async def _read(tx: Transaction, game_id: int) -> Game:
    # A server gets its rows with the first thing that is stored for it.
    return await find(tx, "games.id = ?", game_id) or Game(id=game_id, guild_id=game_id)
