"""A prompt is anything that waits on people: a challenge or a call. Each has a seat in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import groupby
from typing import Any, Literal, NamedTuple

from bot.db.columns import Columns
from bot.db.transaction import Row
from bot.game import outbox, timers
from bot.game.characters.sheet import Character
from bot.game.owed import Kind
from bot.game.points import Toll
from bot.game.refusal import Refusal
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn

PromptKind = Literal["challenge", "call", "digits_call", "fight_call", "sealed_throw"]


class Status(StrEnum):
    OPEN = "open"
    DONE = "done"
    CANCELLED = "cancelled"
    VOID = "void"


class SeatState(StrEnum):
    AWAITED = "awaited"
    ANSWERED = "answered"
    ABSENT = "absent"  # the bot threw or rolled for them
    SKIPPED = "skipped"
    EXCUSED = "excused"
    PASSED = "passed"
    ASSISTED = "assisted"  # they answered by offering help
    SPARED = "spared"  # no enemy was left to attack them
    NO_FOE = "no_foe"  # every target has fallen, or their attacker has. It may rise again


# SQL for the open prompts in which player ?1 may yet answer, or has a throw still to be met.
UNFINISHED = """SELECT id FROM seats JOIN prompts ON id = prompt_id
    WHERE player_id = ?1 AND +status = 'open'
      AND (+state IN ('awaited', 'passed', 'assisted', 'no_foe')
           OR +kind IN ('sealed_throw', 'fight_call') AND +state = 'answered')"""


@dataclass(frozen=True, kw_only=True)
class Seat:
    position: int
    player_id: int | None  # None is the bot
    nickname: str = ""  # for menus, where a mention cannot be shown
    name: str = ""  # their character or NPC
    character_id: int | None = None
    state: SeatState = SeatState.AWAITED
    muted: bool = False
    throw: int | None = field(default=None, repr=False)
    damage: int | None = None  # what this seat's attack deals, or the attack on it
    counter_id: int | None = None  # the counter that it is, or in a call the one that it faces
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
        """Whether its player may roll or throw, while the prompt is open."""
        return self.state in (SeatState.AWAITED, SeatState.PASSED, SeatState.ASSISTED)

    def taken_by(self, character: Character | None) -> "Seat":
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
class Prompt:
    id: int
    kind: PromptKind
    guild_id: int
    number: int
    channel_id: int
    home_id: int
    caller_id: int
    by_gm: bool
    terms: dict[str, Any]
    note: str
    note_by: int | None = None  # who wrote it, if it was copied from an earlier prompt
    status: Status = Status.OPEN
    opened_at: int
    remind_at: int | None
    deadline_at: int | None
    sequel_id: int | None = None
    voided_by: int | None = None
    seats: tuple[Seat, ...]
    game_id: int = 0
    private: bool = False
    caller_name: str = ""
    held_at: int | None = None  # since when a pause has held its reminder and deadline
    stall_told: bool = False
    ended_at: int | None = None
    endings: int = 0  # a void can reopen a call, so it may end more than once
    origin_id: int | None = None  # the first of the calls that Again led from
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
    def came_at(self) -> int:
        return self.ended_at or self.opened_at

    @property
    def people(self) -> list[int | None]:
        return [*self.player_ids, self.caller_id, self.voided_by]

    @property
    def awaited(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.state is SeatState.AWAITED]

    @property
    def may_reopen(self) -> bool:
        """Whether it is over, and a void could still open it again."""
        return self.status is Status.DONE and not self.sequel_id and not self.game_ended

    @property
    def at_stake(self) -> Sequence[Seat]:
        """The seats whose outcome is still to come."""
        if self.kind == "fight_call":  # the enemies strike last
            return [it for it in self.seats if it.state in (SeatState.AWAITED, SeatState.ANSWERED)]
        return self.awaited if self.noun == "call" else self.seats[:2]

    @property
    def post_id(self) -> int | None:
        """The post that a challenge or an exchange is for."""
        return next((seat.post_id for seat in self.seats if seat.post_id), None)

    @property
    def is_finale(self) -> bool:
        """Whether its fight was ended after it. It is then its own sequel, so that none follows."""
        return self.sequel_id == self.id

    @property
    def span(self) -> int | None:
        """How long it was given."""
        return self.deadline_at - self.opened_at if self.deadline_at else None

    def seat_of(self, player_id: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.player_id == player_id), None)

    @property
    def player_ids(self) -> list[int]:
        return outbox.people(seat.player_id for seat in self.seats)

    def acted_on_by(self, actor: Actor) -> Actor:
        """The actor in this prompt's game, which may no longer be the one that holds its place."""
        return replace(actor, game_id=self.game_id)

    def timer(self, chore: Chore, due_at: int) -> Timer:
        return Timer(self.id, chore, due_at, self.game_id, self.home_id, self.held_at)

    def require_open(self) -> None:
        if self.status is Status.CANCELLED:
            raise Refusal(
                "#{number} was cancelled. `/waiting` shows what still needs you.",
                number=self.number,
            )
        if not self.is_open:
            raise Refusal(
                "#{number} is already over. `/waiting` shows what still needs you.",
                number=self.number,
            )

    def require_live_game(self) -> None:
        if self.game_ended:
            raise Refusal(
                "#{number}'s game has ended, so it is final. `/game log` still lists its results.",
                number=self.number,
            )


_PROMPTS = Columns(
    "prompts",
    Prompt,
    as_json=["terms", "toll", "sitting_out", "record"],
    types={"status": Status, "sitting_out": lambda rows: tuple(map(Absentee._make, rows))},
    derived={
        "caller_name": """coalesce((SELECT name FROM names
            WHERE guild_id = prompts.guild_id AND user_id = caller_id), '')""",
        "game_name": "(SELECT name FROM games WHERE id = prompts.game_id)",
        "danger_name": "coalesce((SELECT name FROM counters WHERE id = danger_id), '')",
        "game_ended": "(SELECT ended FROM games WHERE id = prompts.game_id)",
        "sitting_out": """(SELECT json_group_array(json_array(player_id, nickname, why))
            FROM sitting_out WHERE prompt_id = prompts.id)""",
    },
    apart=["seats"],
)
_SEATS = Columns(
    "seats",
    Seat,
    types={"state": SeatState},
    derived={
        "away": """EXISTS (SELECT 1 FROM members
            WHERE game_id = prompts.game_id AND player_id = seats.player_id AND away)""",
        "has_points": "EXISTS (SELECT 1 FROM characters WHERE id = character_id AND total_points)",
        "own_damage": "coalesce((SELECT damage FROM characters WHERE id = character_id), 0)",
    },
)
_CHANGEABLE = (
    *("state", "name", "character_id", "counter_id", "foe", "damage"),
    *("throw", "at_random", "has_attacked", "post_id"),
)


async def select(turn: Turn, where: str, *values: object) -> list[Prompt]:
    """Prompts with their seats, oldest first."""
    rows = await turn.db.all(
        f"""SELECT {_PROMPTS.selected()}, {_SEATS.selected()}
            FROM prompts JOIN seats ON prompt_id = id WHERE {where}
            ORDER BY +guild_id, +number, position""",
        *values,
    )
    found = [_from_rows(list(group)) for _, group in groupby(rows, key=lambda row: row["id"])]
    turn.known |= {(_read, each.id): each for each in found}
    return found


def _from_rows(rows: list[Row]) -> Prompt:
    return _PROMPTS.read(rows[0], seats=tuple(map(_SEATS.read, rows)))


def _seat_rows(prompt: Prompt, seats: Sequence[Seat]) -> list[Row]:
    return [_SEATS.row(seat) | {"prompt_id": prompt.id} for seat in seats]


async def by_id(turn: Turn, prompt_id: int | None) -> Prompt | None:
    """A prompt as it now stands. One that the action has in hand costs no statement."""
    return await turn.once(_read, prompt_id) if prompt_id else None


async def _read(turn: Turn, prompt_id: int) -> Prompt | None:
    return next(iter(await select(turn, "id = ?", prompt_id)), None)


async def current(turn: Turn, prompt: Prompt) -> Prompt:
    """The prompt after whatever else this action has done to it."""
    return await by_id(turn, prompt.id) or prompt


async def numbered(turn: Turn, guild_id: int, number: int) -> Prompt | None:
    return next(iter(await select(turn, "guild_id = ? AND number = ?", guild_id, number)), None)


async def clicked(turn: Turn, prompt_id: int, guild_id: int | None) -> Prompt:
    """The prompt that a button names. `guild_id` is None for a click in a DM."""
    prompt = await by_id(turn, prompt_id)
    if prompt is None or guild_id not in (None, prompt.guild_id):
        raise Refusal("I no longer have that game. `/waiting` shows what still needs you.")
    return prompt


async def awaiting(turn: Turn, player_id: int, where: str = "1", *values: object) -> list[Prompt]:
    waits = "id IN (SELECT prompt_id FROM seats WHERE player_id = ? AND state = 'awaited')"
    return await select(turn, f"{waits} AND {where}", player_id, *values)


async def awaiting_in(turn: Turn, player_id: int, game_id: int) -> list[Prompt]:
    """The prompts that await a player in one game."""
    return await awaiting(turn, player_id, "+game_id = ?", game_id)


async def answerable(turn: Turn, player_id: int, game_id: int, channel_id: int) -> list[Prompt]:
    """A game's and a place's open prompts that a player may answer, as after a pass they may."""
    theirs = """id IN (SELECT prompt_id FROM seats
                       WHERE player_id = ? AND state IN ('awaited', 'passed', 'assisted'))"""
    where = f"{theirs} AND +status = 'open' AND (+game_id = ? OR +channel_id = ?)"
    return await select(turn, where, player_id, game_id, channel_id)


async def needing(turn: Turn, character_ids: Sequence[int]) -> list[Prompt]:
    """The open prompts that await these sheets, or that may yet strike them."""
    theirs = "id IN (SELECT prompt_id FROM seats WHERE character_id IN ?) AND +status = 'open'"
    return [
        prompt
        for prompt in await select(turn, theirs, character_ids)
        if any(seat.character_id in character_ids for seat in prompt.at_stake)
    ]


async def open_in(turn: Turn, game_id: int) -> list[Prompt]:
    return await select(turn, "game_id = ? AND status = 'open'", game_id)


async def calls_on(turn: Turn, player_id: int, channel_id: int) -> list[Prompt]:
    """The WiD calls that await a player here: GMs' first, then the oldest."""
    found = await awaiting(turn, player_id, "+kind = 'call' AND +channel_id = ?", channel_id)
    return sorted(found, key=lambda call: not call.by_gm)


async def store(turn: Turn, prompt: Prompt) -> None:
    await turn.db.insert("prompts", _PROMPTS.row(prompt))
    await turn.db.insert("seats", *_seat_rows(prompt, prompt.seats))
    absent = (each._asdict() | {"prompt_id": prompt.id} for each in prompt.sitting_out)
    await turn.db.insert("sitting_out", *absent)
    turn.known[_read, prompt.id] = prompt


async def change(turn: Turn, prompt: Prompt, **fields: Any) -> Prompt:
    """Store new values for some of a prompt's fields, other than its seats."""
    if columns := _PROMPTS.changes(prompt, replace(prompt, **fields)):
        await turn.db.update("prompts", prompt.id, **columns)
    return _changed(turn, prompt, lambda held: replace(held, **fields))


def _changed(turn: Turn, prompt: Prompt, how: Callable[[Prompt], Prompt]) -> Prompt:
    """Keep the action's own copy in step with the row, since the caller's may be older."""
    held: Prompt | None = turn.known.get((_read, prompt.id))
    changed = how(held or prompt)
    if held:
        turn.known[_read, prompt.id] = changed
    return changed


async def reseat(turn: Turn, prompt: Prompt, changed: Sequence[Seat]) -> Prompt:
    """Store what has become of some seats."""
    anew = ", ".join(f"{column} = excluded.{column}" for column in _CHANGEABLE)
    await turn.db.insert(
        "seats",
        *_seat_rows(prompt, changed),
        then=f"ON CONFLICT DO UPDATE SET {anew}",
    )

    def seated(held: Prompt) -> Prompt:
        seats = {seat.position: seat for seat in (*held.seats, *changed)}
        return replace(held, seats=tuple(seats.values()))

    return _changed(turn, prompt, seated)


async def redraw(turn: Turn, prompt: Prompt, *, dm: int | None = None) -> None:
    """Owe an edit of an open prompt's card, or a new one if Discord lost or refused the last."""
    await outbox.redraw(turn, Kind(prompt.kind), prompt, dm=dm)


async def end(
    turn: Turn, prompt: Prompt, status: Status, *, dms: bool = True, **fields: Any
) -> Prompt:
    """Stop a prompt's timers and redraw its cards, but with `dms` off not its pads."""
    ended = await change(
        turn, prompt, status=status, ended_at=turn.now, endings=prompt.endings + 1, **fields
    )
    await timers.stop(turn, prompt.id)
    turn.touched(prompt.id, dms=dms)
    return ended
