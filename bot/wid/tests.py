"""A rolled test. Its dice are stored, and its outcome is always worked out from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cached_property, lru_cache
from typing import Self

from bot.characters.sheet import current_name
from bot.core import text
from bot.core.transaction import Transaction, new_id
from bot.db.sql import Columns
from bot.i18n import tr
from bot.rounds.model import Options, Round
from bot.rules import wid
from bot.rules.wid import Attribute, Score

# One card asks for the same placement many times: either item does what the other would.
_place_items = lru_cache(maxsize=256)(wid.place_items)


class Gear(IntFlag):
    """What the roller brings to bear. These values are stored, and are in buttons' ids."""

    NONE = 0
    EXPERTISE = 1
    ITEM = 2
    SECOND_ITEM = 4
    CAUTION = 8  # place the items to fail for less strain

    @property
    def items(self) -> int:
        return (Gear.ITEM in self) + (Gear.SECOND_ITEM in self)


@dataclass(frozen=True)
class CallOptions(Options):
    """A call's. Its counter, if it has one, is the Danger that its hits are for."""

    attribute: str | None  # None lets each player choose
    hits_needed: int
    harmless: bool
    applied: int | None = None  # how many of its hits a GM has taken off the Danger


@dataclass(frozen=True)
class TestOptions:
    """What a test is for."""

    attribute: Attribute | None  # None in a call that lets each player choose
    hits_needed: int
    harmless: bool
    reason: str

    @classmethod
    def typed(cls, attribute: str | None, hits_needed: int, harmless: bool, reason: str) -> Self:
        tidy = text.within(text.NOTE_LIMIT, "A reason", reason)
        return cls(Attribute(attribute) if attribute else None, hits_needed, harmless, tidy)

    @classmethod
    def of(cls, call: Round) -> Self:
        options = CallOptions.of(call)
        return cls.typed(options.attribute, options.hits_needed, options.harmless, call.note)

    def has_terms_of(self, other: "TestOptions") -> bool:
        return (self.hits_needed, self.harmless) == (other.hits_needed, other.harmless)


@dataclass(frozen=True, kw_only=True)
class Test:
    id: int = field(default_factory=new_id)
    guild_id: int
    number: int
    channel_id: int
    parent_id: int
    created_at: int
    player_id: int
    character_id: int | None
    name: str
    attribute: Attribute
    rank: int
    hits_needed: int
    harmless: bool
    reason: str
    dice: tuple[int, ...]
    expertise: str
    item: str
    second_item: str
    declared: Gear = Gear.NONE  # what was named before the roll
    gear: Gear = Gear.NONE
    strain_total: int = 0
    strain_alert: int | None
    helper_id: int | None = None
    helper_character_id: int | None = None
    helper_name: str = ""
    helper_total: int = 0
    call_id: int | None = None
    call_number: int | None = None
    caller_id: int | None = None
    proxy_id: int | None = None
    absent: bool = False
    corrected_by: int | None = None
    void: bool = False
    # Whether its game goes on, with its player, who has the character and has not rolled since.
    is_latest: bool = True
    game_id: int = 0
    private: bool = False
    has_buttons: bool = False  # whether its gear is open. `gear.with_buttons` decides
    settled: bool = False  # for good: by Keep it, Settle or Again
    flipped: bool = False  # whether its caller has heard that gear turned it
    overruled: bool = False  # whether its call's terms replaced others that were typed
    also_called: Sequence[Sequence[int]] = ()  # number, channel and card of calls left waiting
    ruled: Gear = Gear.NONE  # what a GM has ruled in or out, which its player cannot change
    post_id: int | None = None  # the post that it is for

    @property
    def people(self) -> list[int | None]:
        return [self.player_id, self.caller_id, self.proxy_id, self.corrected_by]

    @property
    def assisted(self) -> bool:
        return self.helper_id is not None

    @property
    def is_own(self) -> bool:
        """Whether the character's player is the one who rolled."""
        return not self.absent and self.proxy_id is None

    @property
    def all_gear(self) -> Gear:
        """The gear in use, with everything else that is carried and not ruled out."""
        return self.gear | Gear(sum(self.carried)) & ~self.ruled

    @property
    def gear_could_save(self) -> bool:
        """Whether this is a failure in a call, not chosen as one, that all its gear would turn."""
        if self.call_id is None or self.score.success or Gear.CAUTION in self.gear:
            return False
        return self.score_with(self.all_gear).success

    @property
    def is_provisional(self) -> bool:
        """Whether it is shown as not final."""
        return bool(self.has_buttons) and self.gear_could_save

    @cached_property
    def score(self) -> Score:
        return self.score_with(self.gear)

    def score_with(self, gear: Gear) -> Score:
        terms = wid.Terms(
            self.rank, self.hits_needed, self.assisted, Gear.EXPERTISE in gear, bool(self.harmless)
        )
        if Gear.CAUTION in gear and (safer := wid.safer_failure(terms, self.dice, gear.items)):
            return safer
        return _place_items(terms, self.dice, gear.items)

    @property
    def carried(self) -> dict[Gear, str]:
        """The gear that was on the sheet, by name."""
        names = {
            Gear.EXPERTISE: self.expertise,
            Gear.ITEM: self.item,
            Gear.SECOND_ITEM: self.second_item,
        }
        return {piece: name for piece, name in names.items() if name}

    def names(self, gear: Gear) -> list[str]:
        """A GM may have granted gear that the sheet never named."""
        item = tr("an item")
        other = tr("another item") if Gear.ITEM in gear else item
        unnamed = {Gear.EXPERTISE: tr("expertise"), Gear.ITEM: item, Gear.SECOND_ITEM: other}
        return [name for piece, name in (unnamed | self.carried).items() if piece in gear]


_IS_LATEST = """EXISTS (SELECT 1 FROM characters
                        WHERE id = tests.character_id AND player_id = tests.player_id)
                AND NOT EXISTS (SELECT 1 FROM tests AS later
                                WHERE character_id = tests.character_id
                                  AND number > tests.number
                                  AND NOT (absent OR void) AND proxy_id IS NULL)
                AND NOT EXISTS (SELECT 1 FROM games WHERE id = tests.game_id AND ended)
                AND NOT EXISTS (SELECT 1 FROM members WHERE game_id = tests.game_id
                                  AND player_id = tests.player_id AND gone)"""

COLUMNS = Columns(
    "tests",
    Test,
    as_json=["dice", "also_called"],
    types={"attribute": Attribute, "dice": tuple, "declared": Gear, "gear": Gear, "ruled": Gear},
    read_as={
        "name": current_name("tests.name", "tests.character_id"),
        "helper_name": current_name("helper_name", "helper_character_id"),
    },
    derived={"is_latest": _IS_LATEST},
)


async def select(tx: Transaction, where: str, *values: object) -> list[Test]:
    rows = await tx.db.all(f"SELECT {COLUMNS.selected()} FROM tests WHERE {where}", *values)
    return [COLUMNS.read(row) for row in rows]


async def by_id(tx: Transaction, test_id: int | None) -> Test | None:
    return next(iter(await select(tx, "id = ?", test_id)), None)


async def numbered(tx: Transaction, guild_id: int, number: int) -> Test | None:
    return next(iter(await select(tx, "guild_id = ? AND number = ?", guild_id, number)), None)


async def store(tx: Transaction, result: Test) -> bool:
    """Store a test. Returns whether an earlier one of its character's still has buttons."""
    (row,) = await tx.db.insert(
        "tests",
        COLUMNS.row(result),
        then="""RETURNING EXISTS (SELECT 1 FROM tests AS earlier
                                  WHERE has_buttons AND character_id = tests.character_id
                                    AND id <> tests.id) AS any_earlier""",
    )
    return bool(row["any_earlier"])
