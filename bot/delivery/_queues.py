"""What each lane owes, kept in memory so that the outbox need not be read back."""

from collections.abc import Iterable

from bot.game.owed import Owed


class Queues:
    """A lane's queue is all that it owes, unless the lane is `unread`: then only the outbox knows.

    Whatever is out of the ordinary makes a lane unread, until the outbox has nothing more for it.
    """

    def __init__(self) -> None:
        self.unread: set[int] = set()
        self._rows: dict[int, dict[int, Owed]] = {}  # by lane, then by id

    def add(self, rows: Iterable[Owed]) -> None:
        """A card that is already queued keeps one place, with its newer version."""
        for owed in rows:
            if owed.lane not in self.unread:
                self._rows.setdefault(owed.lane, {})[owed.id] = owed

    def remove(self, owed: Owed) -> None:
        rows = self._rows.get(owed.lane, {})
        if rows.get(owed.id) is owed:
            del rows[owed.id]
            if not rows:
                del self._rows[owed.lane]

    def first(self, lane: int) -> Owed | None:
        """In the order of `outbox.next_in`: the oldest send, or else the newest card's edit."""
        return min(
            self._rows.get(lane, {}).values(),
            key=lambda owed: (True, -owed.id) if owed.message_id else (False, owed.id),
            default=None,
        )

    def owes(self, lane: int) -> bool:
        return lane in self._rows or lane in self.unread

    def reread(self, *lanes: int) -> None:
        self.unread.update(lanes)
        for lane in lanes:
            self._rows.pop(lane, None)

    def reread_all(self) -> None:
        self.reread(*self._rows)
