"""What is written on a character sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from bot.rules import wid
from bot.rules.wid import Attribute

MOST_WOUNDS = 20
MOST_PER_PLAYER = 50
MOST_PER_SERVER = 2000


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

    def rank(self, attribute: Attribute) -> int:
        return wid.rank(attribute, best=self.best, worst=self.worst)

    @property
    def items(self) -> list[str]:
        return [item for item in (self.item, self.second_item) if item]

    def facts(self) -> dict[str, Any]:
        """The sheet alone, fit for JSON."""
        return {line: getattr(self, line) for line in _LINES}

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Self:
        decoded: dict[str, Any] = {
            "best": Attribute(facts["best"]),
            "worst": Attribute(facts["worst"]),
            "wounds": tuple(facts["wounds"]),
        }
        return cls(**{**facts, **decoded})


_LINES = [each.name for each in fields(Sheet)]


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    """A sheet that a server keeps."""

    id: int
    guild_id: int
