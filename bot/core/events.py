"""Events in a game that its open rounds, forms, assists and counters must react to.

Each of those has one `on(tx, event)`, which `bot.manage.life_cycle` lists.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class GameEnded:
    game_id: int


@dataclass(frozen=True)
class PauseChanged:
    """A game was paused or resumed, and its row already says so."""

    game_id: int


@dataclass(frozen=True)
class PlayerLeft:
    """They left a game's party, or a GM removed them."""

    game_id: int
    player_id: int


@dataclass(frozen=True)
class PlayerExcused:
    """They are not going to roll in an open call: they were excused, passed or chose to help."""

    call_id: int
    player_id: int


@dataclass(frozen=True)
class PlayerForgotten:
    """Emitted before each step that takes their name off something, so perhaps many times."""

    player_id: int


@dataclass(frozen=True)
class SheetsDeleted:
    character_ids: Sequence[int]


@dataclass(frozen=True)
class SheetsHandedOver:
    character_ids: Sequence[int]


@dataclass(frozen=True)
class SheetsReturned:
    """Deleted sheets were imported or made again."""

    character_ids: Sequence[int]


@dataclass(frozen=True)
class SheetsOrCountersChanged:
    """They fell, rose, or were added, edited or removed. With `totals_only`, a total just moved."""

    game_id: int  # for sheets, the server's own
    ids: Sequence[int]
    totals_only: bool = False


@dataclass(frozen=True)
class CharacterChoiceChanged:
    """These players may now play a different character somewhere in the server."""

    guild_id: int
    player_ids: Sequence[int]


@dataclass(frozen=True)
class PlaceLost:
    """A channel or thread was deleted. A channel takes its threads with it."""

    guild_id: int
    place_id: int


@dataclass(frozen=True)
class PlaceMoved:
    """What was open in a place has just moved from one game into another."""

    from_id: int
    game_id: int
    subject_ids: Sequence[int]


Event = (
    GameEnded
    | PauseChanged
    | PlayerLeft
    | PlayerExcused
    | PlayerForgotten
    | SheetsDeleted
    | SheetsHandedOver
    | SheetsReturned
    | SheetsOrCountersChanged
    | CharacterChoiceChanged
    | PlaceLost
    | PlaceMoved
)
