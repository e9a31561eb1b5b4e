"""Opening a prompt: who may, how many, who is alerted, and when the bot will chase."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from bot.game import permissions, prompts, scopes, servers, spans, timers
from bot.game.prompts import Prompt, PromptKind, Seat, SeatState, Status
from bot.game.refusal import Refusal
from bot.game.servers import Settings
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn, new_id

MOST_OPEN = 25
IGNORED_BEFORE_MUTING = 3

# Seconds, None for no deadline, or whatever the server has set.
Deadline = int | None | Literal["default"]


def read_deadline(typed: str | None) -> Deadline:
    return "default" if typed is None else spans.read(typed)


async def open_prompt(
    turn: Turn,
    actor: Actor,
    kind: PromptKind,
    *,
    seats: Sequence[Seat],
    terms: dict[str, Any],
    note: str,
    deadline: Deadline,
) -> Prompt:
    scope = await scopes.of(turn, actor)
    number, settings = await servers.take_number(turn, actor.guild_id)
    by_gm = permissions.is_gm(scope)
    takes_part = any(seat.player_id == actor.id for seat in seats)
    if not takes_part and not permissions.may_call_others(scope):
        raise Refusal(
            f"Only a GM can start a {kind} for other people here. Take part, or ask a GM."
        )
    await require_room(turn, actor)
    muted = set() if by_gm else await tired_of(turn, actor)
    remind_at, deadline_at = _schedule(
        turn, settings, settings.deadline if deadline == "default" else deadline
    )
    prompt = Prompt(
        id=new_id(),
        kind=kind,
        guild_id=actor.guild_id,
        number=number,
        channel_id=actor.channel_id,
        home_id=actor.home_id,
        caller_id=actor.id,
        by_gm=by_gm,
        terms=terms,
        note=note,
        opened_at=turn.now,
        remind_at=remind_at,
        deadline_at=deadline_at,
        seats=tuple(replace(seat, muted=seat.player_id in muted) for seat in seats),
    )
    await prompts.store(turn, prompt)
    await _start_timers(turn, prompt)
    return prompt


async def reopen(turn: Turn, prompt: Prompt) -> None:
    """Wait again, for as long as the first time."""
    settings = await servers.settings(turn, prompt.guild_id)
    remind_at, deadline_at = _schedule(turn, settings, prompt.span)
    await turn.db.update(
        "prompts",
        prompt.id,
        status=Status.OPEN,
        opened_at=turn.now,
        remind_at=remind_at,
        deadline_at=deadline_at,
    )
    await _start_timers(turn, replace(prompt, remind_at=remind_at, deadline_at=deadline_at))


def to_alert(turn: Turn, prompt: Prompt, seats: Sequence[Seat]) -> list[int]:
    """The players in these seats, but for any who are being spared this caller's alerts."""
    quiet_hour = turn.now < prompt.opened_at + spans.HOUR
    return [
        seat.player_id
        for seat in seats
        if seat.player_id
        and not (seat.muted and quiet_hour and seat.state is not SeatState.ANSWERED)
    ]


async def require_room(turn: Turn, actor: Actor) -> None:
    if (await scopes.of(turn, actor)).open_prompts >= MOST_OPEN:
        raise Refusal(
            f"You already have {MOST_OPEN} open challenges and calls in this server, which is the "
            "limit. `/waiting` lists them, and can cancel one."
        )


async def tired_of(turn: Turn, actor: Actor) -> set[int]:
    """Who has ignored enough of this caller's alerts within the hour."""
    rows = await turn.db.all(
        """SELECT player_id FROM prompts JOIN seats ON prompt_id = id
           WHERE caller_id = ?1 AND opened_at > ?2 AND NOT by_gm
             AND +player_id <> ?1 AND state <> 'answered' AND NOT muted
           GROUP BY +player_id HAVING count(*) >= ?3""",
        actor.id,
        turn.now - spans.HOUR,
        IGNORED_BEFORE_MUTING,
    )
    return {row["player_id"] for row in rows}


def _schedule(turn: Turn, settings: Settings, span: int | None) -> tuple[int | None, int | None]:
    """When to remind, and when to resolve."""
    wait = settings.remind_after
    if wait and span:
        wait = min(wait, span // 2)
    return turn.now + wait if wait else None, turn.now + span if span else None


async def _start_timers(turn: Turn, prompt: Prompt) -> None:
    times = {Chore.REMIND: prompt.remind_at, Chore.DEADLINE: prompt.deadline_at}
    await timers.start(turn, *(Timer(prompt.id, chore, at) for chore, at in times.items() if at))
