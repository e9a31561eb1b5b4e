"""What is written on a character sheet, and how it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, Self

from bot.core.errors import UserError
from bot.db.sql import Columns
from bot.ledger import Account, Tally
from bot.rules import wid
from bot.rules.wid import Attribute

MAX_WOUNDS = 20
MAX_PER_PLAYER = 50
MAX_PER_SERVER = 2000
MAX_POINTS = 9999
MAX_DAMAGE = 999
MAX_STRAIN = 999  # that can be set at once. Play can take a sheet past it


@dataclass(frozen=True, kw_only=True)
class Sheet:
    name: str
    player_id: int
    best: Attribute
    worst: Attribute
    expertise: str = ""
    item: str = ""
    second_item: str = ""
    strain: int = 0
    wounds: tuple[str, ...] = ()
    ranked: bool = True  # False for one made for DIGITS, whose `best` and `worst` mean nothing
    points: int = 0
    total_points: int = 0  # 0 if it keeps no points
    damage: int = 0
    companion: bool = False  # fights beside its player, and is never the one that they play

    @property
    def is_down(self) -> bool:
        return bool(self.total_points) and not self.points

    def points_out_of(self, total: int) -> int:
        """Its points once its total is changed. One that is unhurt stays so."""
        return total if self.points == self.total_points else min(self.points, total)

    def require_ranks(self) -> None:
        if not self.ranked:
            raise UserError(
                "{name} has no ranks for We're in Danger. Add them with `/character edit`, "
                "giving `best` and `worst`.",
                name=self.name,
            )

    def rank(self, attribute: Attribute) -> int:
        return wid.rank(attribute, best=self.best, worst=self.worst)

    @property
    def items(self) -> list[str]:
        return [item for item in (self.item, self.second_item) if item]

    @property
    def text_size(self) -> int:
        """The bytes of text that its player wrote."""
        return len("".join((self.name, self.expertise, *self.items, *self.wounds)).encode())

    def facts(self) -> dict[str, Any]:
        """The sheet alone, fit for JSON."""
        return dict(zip(_LINES, _VALUES(self), strict=True))

    @classmethod
    def blank(cls, player_id: int) -> Self:
        """A sheet with no name and no ranks."""
        best, _, worst = Attribute
        return cls(name="", player_id=player_id, best=best, worst=worst, ranked=False)

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Self:
        decoded: dict[str, Any] = {
            "best": Attribute(facts["best"]),
            "worst": Attribute(facts["worst"]),
            "wounds": tuple(facts["wounds"]),
        }
        return cls(**{**facts, **decoded})


_LINES = [each.name for each in fields(Sheet)]
_VALUES = attrgetter(*_LINES)


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    """A sheet that a server keeps."""

    id: int
    guild_id: int
    game_ids: frozenset[int] = frozenset()  # the games that it was brought into
    # 0 once its player has made or chosen it. Until then, its turn among the sheets handed out.
    given: int = 0

    @property
    def named_game_ids(self) -> frozenset[int]:
        return self.game_ids - {self.guild_id}

    def account(self, tally: Tally) -> Account:
        if tally == "strain":
            return Account(self.id, self.guild_id, self.name, tally, self.strain)
        return Account(self.id, self.guild_id, self.name, tally, self.points, self.total_points)

    def is_in(self, game_id: int) -> bool:
        return game_id in (self.game_ids or {self.guild_id})


COLUMNS = Columns(
    "characters",
    Character,
    as_json=["wounds", "game_ids"],
    types={
        "best": Attribute,
        "worst": Attribute,
        "wounds": tuple,
        "ranked": bool,
        "companion": bool,
        "game_ids": frozenset,
    },
    derived={
        "game_ids": """(SELECT json_group_array(game_id) FROM game_sheets
                        WHERE character_id = characters.id)"""
    },
)


def who_plays(player: str, game: str) -> str:
    """SQL for the id of the character whom `player` plays in `game`, or NULL if that is unclear.

    It expects the server as ?1, the thread or channel as ?2, and that one's parent channel as ?3.
    """
    chosen = f"SELECT character_id FROM in_use WHERE player_id = {player}"
    theirs = f"""characters AS own
                 WHERE own.player_id = {player} AND own.guild_id = ?1 AND NOT own.companion"""
    one = f"SELECT iif(count(*) = 1, min(id), NULL) FROM {theirs}"
    # A sheet that was handed out later never displaces one that the player had already.
    first = "GROUP BY given ORDER BY given LIMIT 1"
    in_game = f"""{game} <> ?1 AND EXISTS (SELECT 1 FROM game_sheets
                                          WHERE character_id = own.id AND game_id = {game})"""
    played = f"""player_id = {player} AND parent_id = ?3
                 AND +character_id IN (SELECT id FROM {theirs})"""
    latest = "ORDER BY channel_id = ?2 DESC, number DESC LIMIT 1"
    return f"""coalesce(
        ({chosen} AND place_id = ?2 AND NOT is_default),
        ({chosen} AND place_id = ?3 AND NOT is_default),
        ({one} AND {in_game} {first}),
        ({chosen} AND place_id = ?1 AND is_default),
        ({one}),
        (SELECT character_id FROM tests WHERE {played} AND NOT absent AND proxy_id IS NULL
         {latest}),
        (SELECT character_id FROM participants JOIN rounds ON id = round_id
         WHERE {played} AND state = 'answered' {latest}),
        ({one} {first}))"""


def current_name(stored: str, character_id: str, counter_id: str = "NULL") -> str:
    """SQL for the name that a character or counter has now. `stored` is the column with a copy.

    The copy serves for an NPC that is only a name, and is blank if its player was forgotten.
    """
    return f"""iif({stored} = '', '', coalesce(
        (SELECT it.name FROM characters AS it WHERE it.id = {character_id}),
        (SELECT it.name FROM counters AS it WHERE it.id = {counter_id}),
        (SELECT it.name FROM deleted_characters AS it WHERE it.id = {character_id}), {stored}))"""
