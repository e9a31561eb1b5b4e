"""A round, its participants, and what each kind of round must define.

A round is anything that waits on people: a call, a round of a fight, a challenge or a sealed throw.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Self

from bot.characters.sheet import Character
from bot.core import outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Actor, Transaction
from bot.counters.counters import Counter


class Status(StrEnum):
    OPEN = "open"
    DONE = "done"
    CANCELLED = "cancelled"
    VOID = "void"


class State(StrEnum):
    """Where a participant stands in their round. These values are stored."""

    AWAITED = "awaited"
    ANSWERED = "answered"
    ABSENT = "absent"  # the bot threw or rolled for them
    SKIPPED = "skipped"
    EXCUSED = "excused"
    PASSED = "passed"
    ASSISTED = "assisted"  # they answered by offering help
    SPARED = "spared"  # no enemy was left to attack them
    NO_FOE = "no_foe"  # every target has fallen, or their attacker has. It may rise again
    DOWN = "down"  # their character fell before they were done, and may be healed


@dataclass(frozen=True, kw_only=True)
class Side:
    """Someone who throws or rolls: a player with their character, or an NPC."""

    player_id: int | None  # None is the bot
    nickname: str = ""  # for menus, where a mention cannot be shown
    name: str = ""  # of the character or NPC
    character_id: int | None = None
    counter_id: int | None = None  # if the NPC is a counter
    state: State = State.AWAITED
    throw: int | None = field(default=None, repr=False)  # secret until it is in an exchange
    at_random: bool = False  # whether the player left the number to the bot
    post_id: int | None = None  # the player's post, which the roll or throw is for


@dataclass(frozen=True, kw_only=True)
class Participant(Side):
    position: int
    muted: bool = False  # whether they are being spared this caller's alerts
    held: int | None = field(default=None, repr=False)  # a tapped number that met with a question
    damage: int | None = None  # what their attack deals, or the attack on them
    foe_id: int | None = None  # the counter that they face
    foe: str = ""  # the name of whom they face
    companion: bool = False  # whether it is a player's pet or ally, for whom the bot throws
    called_as: int | None = None  # the character whose post they were called for
    # In a fight, `throw` is the defence. These say how their attack is spent, and whether it is.
    action: Literal["attack", "pass", "other", "sealed"] = "attack"
    has_attacked: bool = False
    # The rest is read from other tables, as they are now.
    away: bool = False
    hidden: bool = False  # whether the counter that they are, or face, is hidden
    has_points: bool = False
    is_down: bool = False
    own_damage: int = 0

    @property
    def may_answer(self) -> bool:
        """Whether they may roll or throw, while the round is open."""
        return self.state in (State.AWAITED, State.PASSED, State.ASSISTED)

    def playing(self, character: Character | None) -> Self:
        """The participant with this character, or with none."""
        return replace(
            self,
            name=character.name if character else "",
            character_id=character.id if character else None,
            has_points=bool(character and character.total_points),
            is_down=bool(character and character.is_down),
            own_damage=character.damage if character else 0,
        )


class Absentee(NamedTuple):
    """One of a party who was left out of a round, and why."""

    player_id: int
    nickname: str
    why: Literal["down", "away", "gone"]


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a round was called with. Each kind adds its own fields, which are stored as JSON."""

    counter_ids: Sequence[int] = ()  # its enemies or its Danger, fallen ones too
    hidden: bool = False  # whether any of them was hidden when it opened
    on_post: bool = False  # whether it was called for its first participant's post

    @classmethod
    def of(cls, round_: "Round") -> Self:
        assert isinstance(round_.options, cls)
        return round_.options


@dataclass(frozen=True, kw_only=True)
class Round:
    id: int
    kind: str
    guild_id: int
    game_id: int
    number: int
    channel_id: int
    parent_id: int
    private: bool
    caller_id: int
    by_gm: bool
    options: Options
    participants: tuple[Participant, ...]
    sitting_out: tuple[Absentee, ...] = ()
    note: str  # the stakes or the reason
    note_by: int | None = None  # who wrote it, if that was not the caller
    quiet: bool = False  # whether its results stay on its card, and are not posted
    status: Status = Status.OPEN
    opened_at: int
    remind_at: int | None
    deadline_at: int | None
    held_at: int | None = None  # since when a pause has held its reminder and deadline
    stall_told: bool = False
    ended_at: int | None = None
    endings: int = 0  # a void can reopen a call, so it may end more than once
    record: dict[str, dict[str, Any]] = field(default_factory=dict)  # see `totals`
    first_id: int | None = None  # the first of the rounds that Again led from
    next_id: int | None = None
    is_last: bool = False  # whether its fight was ended after it
    caller_name: str = ""
    game_name: str = ""
    game_ended: bool = False

    @property
    def rules(self) -> "RoundRules":
        return KINDS[self.kind]

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def is_latest(self) -> bool:
        """Whether play has not moved on from it."""
        return not (self.next_id or self.is_last or self.game_ended)

    @property
    def may_reopen(self) -> bool:
        """Whether it is over, and a void could still open it again."""
        return self.status is Status.DONE and self.is_latest

    @property
    def is_against_hidden(self) -> bool:
        """Whether it faces or faced a hidden counter, so that only GMs may see its rating."""
        return self.options.hidden or any(each.hidden for each in self.participants)

    @property
    def duration(self) -> int | None:
        """How long it was given."""
        return self.deadline_at - self.opened_at if self.deadline_at else None

    @property
    def awaited(self) -> list[Participant]:
        return [each for each in self.participants if each.state is State.AWAITED]

    @property
    def at_stake(self) -> Sequence[Participant]:
        return self.rules.at_stake(self)

    @property
    def player_ids(self) -> list[int]:
        return outbox.people(each.player_id for each in self.participants)

    def participant_of(self, player_id: int) -> Participant | None:
        theirs = (it for it in self.participants if it.player_id == player_id and not it.companion)
        return next(theirs, None)

    def acted_on_by(self, actor: Actor) -> Actor:
        """The actor in this round's game, which may no longer be the one that holds its place."""
        return replace(actor, game_id=self.game_id)

    def timer(self, kind: TimerKind, due_at: int) -> Timer:
        return Timer(self.id, kind, due_at, self.game_id, self.parent_id, self.held_at)

    def require_open(self) -> None:
        if not self.is_open:
            raise UserError(
                "#{number} was cancelled. `/waiting` shows what still needs you."
                if self.status is Status.CANCELLED
                else "#{number} is already over. `/waiting` shows what still needs you.",
                number=self.number,
            )

    def require_live_game(self) -> None:
        if self.game_ended:
            raise GameIsOver(self.number)


class GameIsOver(UserError):
    def __init__(self, number: int) -> None:
        super().__init__("#{number}'s game has ended, so it is final.", number=number)


class RoundRules(ABC):
    """What is particular to one kind of round. `driver` calls it, and does all the rest."""

    card: MessageKind  # its value is also the kind's stored name
    options: type[Options]
    noun: str = "call"  # what players call it: "call", "challenge" or "throw"
    command: str  # how to start one
    summary: MessageKind | None = None  # for a call, which gathers a party's results
    pad: MessageKind | None = None  # the DM that each player gets, if any
    waits_for_gm: bool = False  # whether it awaits a GM's decision, which nobody can make for them
    outlasts_answers: bool = False  # whether more can happen to someone after they have answered
    fixes_characters: bool = True  # whether each player keeps the character that they began with
    sets_quiet: bool = True  # whether a GM's choice of one card becomes the game's default

    @abstractmethod
    async def resolve(self, tx: Transaction, round_: Round) -> None:
        """Act for those who have not answered, at the deadline or on Resolve now."""

    @abstractmethod
    async def finish(self, tx: Transaction, round_: Round) -> None:
        """End the round, now that it awaits nobody."""

    async def changed_participants(self, tx: Transaction, round_: Round) -> list[Participant]:
        """Those whose state no longer fits what is left for them to do, with their new state."""
        return []

    async def admit(
        self, tx: Transaction, round_: Round, newcomers: Sequence[Participant]
    ) -> list[Participant]:
        """Fit players into a call that is already open, with anyone whom they bring."""
        return list(newcomers)

    def after_void(self, participant: Participant, *, was_defence: bool) -> Participant | None:
        """Someone whose exchange is void in an open call, if they are to throw again."""
        return None

    def rating_setting(
        self, round_: Round, foe: Counter | None, *, is_strike: bool
    ) -> tuple[Counter | None, str]:
        """Where a throw's rating is set: the counter, or None for the options, and which field."""
        return None, "rating"

    def at_stake(self, round_: Round) -> Sequence[Participant]:
        """Those whose outcome is still to come."""
        return round_.awaited

    def needs(self, round_: Round, player_id: int) -> bool:
        """Whether the round must be cancelled if this player is excused."""
        return False

    def shows_totals(self, round_: Round) -> bool:
        """Whether its open card shows anyone's strain or points."""
        return False

    def fallen_attacker(self, round_: Round, standing_ids: Sequence[int]) -> Participant | None:
        """Someone without whom it is cancelled, and who is down. The ids are its counters'."""
        return None

    def stale_pads(self, round_: Round, changed_ids: Sequence[int]) -> Sequence[Participant]:
        """Whose pads show any of these sheets or counters."""
        is_foe = any(each in changed_ids for each in round_.options.counter_ids)
        return [each for each in round_.awaited if is_foe or each.character_id in changed_ids]

    async def after_cancel(self, tx: Transaction, round_: Round) -> None:  # noqa: B027
        """Tidy up whatever else belonged to a round that was cancelled."""

    def among(self, found: Iterable[Round]) -> list[Round]:
        """Those of some rounds that are of this kind."""
        return [each for each in found if each.rules is self]


# Each kind's rules by its stored name. `bot.manage.life_cycle` registers them.
KINDS: dict[str, RoundRules] = {}


def call_kinds() -> list[str]:
    """The stored names of the kinds that end in a summary, for use in SQL."""
    return [name for name, rules in KINDS.items() if rules.summary]
