"""A round and its participants, as values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from bot.characters.sheet import Character
from bot.core import outbox
from bot.core.errors import UserError
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Actor
from bot.ledger import Toll

RoundKind = Literal["challenge", "call", "digits_call", "fight_call", "sealed_throw"]


class Status(StrEnum):
    OPEN = "open"
    DONE = "done"
    CANCELLED = "cancelled"
    VOID = "void"


class State(StrEnum):
    AWAITED = "awaited"
    ANSWERED = "answered"
    ABSENT = "absent"  # the bot threw or rolled for them
    SKIPPED = "skipped"
    EXCUSED = "excused"
    PASSED = "passed"
    ASSISTED = "assisted"  # they answered by offering help
    SPARED = "spared"  # no enemy was left to attack them
    NO_FOE = "no_foe"  # every target has fallen, or their attacker has. It may rise again


@dataclass(frozen=True, kw_only=True)
class Participant:
    position: int
    player_id: int | None  # None is the bot
    nickname: str = ""  # for menus, where a mention cannot be shown
    name: str = ""  # their character or NPC
    character_id: int | None = None
    state: State = State.AWAITED
    muted: bool = False
    throw: int | None = field(default=None, repr=False)
    damage: int | None = None  # what this participant's attack deals, or the attack on it
    counter_id: int | None = None  # the counter that it is, or in a call the one that it faces
    hidden: bool = False  # whether that counter is hidden
    foe: str = ""  # in a DIGITS call, the name of whom it faces
    away: bool = False
    at_random: bool = False  # whether its player left the number to the bot
    has_attacked: bool = False  # in a fight. If so, its `throw` is its defence
    post_id: int | None = None  # its player's post, which their roll or throw is for
    # From its character's sheet as it now is.
    has_points: bool = False
    own_damage: int = 0

    @property
    def may_answer(self) -> bool:
        """Whether its player may roll or throw, while the round is open."""
        return self.state in (State.AWAITED, State.PASSED, State.ASSISTED)

    def taken_by(self, character: Character | None) -> "Participant":
        if character is None:
            return replace(self, name="", character_id=None, has_points=False, own_damage=0)
        return replace(
            self,
            name=character.name,
            character_id=character.id,
            has_points=bool(character.total_points),
            own_damage=character.damage,
        )


class Absentee(NamedTuple):
    """One of a party whom Again left out of a round."""

    player_id: int
    nickname: str
    why: Literal["down", "away", "gone"]


@dataclass(frozen=True, kw_only=True)
class Round:
    id: int
    kind: RoundKind
    guild_id: int
    number: int
    channel_id: int
    parent_id: int
    caller_id: int
    by_gm: bool
    terms: dict[str, Any]
    note: str
    note_by: int | None = None  # who wrote it, if it was copied from an earlier round
    status: Status = Status.OPEN
    opened_at: int
    remind_at: int | None
    deadline_at: int | None
    next_id: int | None = None
    voided_by: int | None = None
    participants: tuple[Participant, ...]
    game_id: int = 0
    private: bool = False
    caller_name: str = ""
    held_at: int | None = None  # since when a pause has held its reminder and deadline
    stall_told: bool = False
    ended_at: int | None = None
    endings: int = 0  # a void can reopen a call, so it may end more than once
    first_id: int | None = None  # the first of the calls that Again led from
    call_id: int | None = None  # the DIGITS call of which this challenge is one exchange
    toll: Toll | None = None  # what its damage did
    quiet: bool = False  # whether a call's results stay on its card, and are not posted
    danger_id: int | None = None  # the counter that a WiD call's hits are for
    danger_name: str = ""
    applied: int | None = None  # how many of those hits a GM has taken off it
    game_name: str = ""
    game_ended: bool = False
    record: dict[str, dict[str, Any]] = field(default_factory=dict)  # see `records`
    sitting_out: tuple[Absentee, ...] = ()

    @property
    def noun(self) -> str:
        """What players call it: "digits_call" is a call."""
        return self.kind.rpartition("_")[2]

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def void(self) -> bool:
        return self.status is Status.VOID

    @property
    def is_against_hidden(self) -> bool:
        """Whether it faces or faced a hidden counter, so that only GMs may see its rating."""
        return self.terms.get("hidden", False) or any(each.hidden for each in self.participants)

    @property
    def came_at(self) -> int:
        return self.ended_at or self.opened_at

    @property
    def people(self) -> list[int | None]:
        return [*self.player_ids, self.caller_id, self.voided_by]

    @property
    def awaited(self) -> list[Participant]:
        return [each for each in self.participants if each.state is State.AWAITED]

    @property
    def may_reopen(self) -> bool:
        """Whether it is over, and a void could still open it again."""
        return self.status is Status.DONE and not self.next_id and not self.game_ended

    @property
    def at_stake(self) -> Sequence[Participant]:
        """The participants whose outcome is still to come."""
        if self.kind == "fight_call":  # the enemies strike last
            return [it for it in self.participants if it.state in (State.AWAITED, State.ANSWERED)]
        return self.awaited if self.noun == "call" else self.participants[:2]

    @property
    def post_id(self) -> int | None:
        """The post that a challenge or an exchange is for."""
        return next((each.post_id for each in self.participants if each.post_id), None)

    @property
    def is_finale(self) -> bool:
        """Whether its fight was ended after it. It is then its own next round, so that none follows."""
        return self.next_id == self.id

    @property
    def duration(self) -> int | None:
        """How long it was given."""
        return self.deadline_at - self.opened_at if self.deadline_at else None

    def participant_of(self, player_id: int) -> Participant | None:
        return next((each for each in self.participants if each.player_id == player_id), None)

    @property
    def player_ids(self) -> list[int]:
        return outbox.people(each.player_id for each in self.participants)

    def acted_on_by(self, actor: Actor) -> Actor:
        """The actor in this round's game, which may no longer be the one that holds its place."""
        return replace(actor, game_id=self.game_id)

    def timer(self, kind: TimerKind, due_at: int) -> Timer:
        return Timer(self.id, kind, due_at, self.game_id, self.parent_id, self.held_at)

    def require_open(self) -> None:
        if self.status is Status.CANCELLED:
            raise UserError(
                "#{number} was cancelled. `/waiting` shows what still needs you.",
                number=self.number,
            )
        if not self.is_open:
            raise UserError(
                "#{number} is already over. `/waiting` shows what still needs you.",
                number=self.number,
            )

    def require_live_game(self) -> None:
        if self.game_ended:
            raise UserError(
                "#{number}'s game has ended, so it is final. `/game log` still lists its results.",
                number=self.number,
            )
