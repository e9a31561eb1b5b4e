"""What a reader may be shown of a game's other places."""

from dataclasses import dataclass
from typing import Protocol


class Located(Protocol):
    @property
    def channel_id(self) -> int: ...
    @property
    def home_id(self) -> int: ...
    @property
    def private(self) -> bool: ...


@dataclass(frozen=True)
class Sight:
    """The thread or channel where the reader is, and the channels whose past they may read."""

    channel_id: int
    home_ids: frozenset[int] = frozenset()

    def reaches(self, played: Located) -> bool:
        """Nothing says who is in a private thread, so its affairs show only in it."""
        if played.channel_id == self.channel_id:
            return True
        return not played.private and played.home_id in self.home_ids
