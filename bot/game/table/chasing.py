"""What keeps a prompt from hanging: its reminder, its deadline, Resolve now and Cancel."""

from dataclasses import replace
from typing import TypedDict

from bot.game import calling, outbox, permissions, prompts, scopes, timers
from bot.game.owed import Kind
from bot.game.prompts import Prompt, SeatState, Status
from bot.game.refusal import Moment, Refusal
from bot.game.spans import DAY
from bot.game.table import kinds
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn
from bot.game.wid import offers


class Cancellation(TypedDict):
    kind: str
    number: int
    by_id: int | None  # None when it could not go on
    told: list[int]


async def remind(turn: Turn, prompt_id: int) -> None:
    prompt = await _to_chase(turn, prompt_id, Chore.REMIND)
    # After downtime both may be overdue, and then a reminder would only be noise.
    if prompt is None or (prompt.deadline_at and prompt.deadline_at <= turn.now):
        return
    await prompts.redraw(turn, prompt)  # which is how a card that someone deleted is noticed
    if pings := calling.to_alert(turn, prompt, prompt.awaited):
        outbox.reply(turn, Kind.REMINDER, prompt, None, pings=pings)


async def pass_deadline(turn: Turn, prompt_id: int) -> None:
    if prompt := await _to_chase(turn, prompt_id, Chore.DEADLINE):
        await kinds.of(prompt).resolve(turn, prompt)


async def _to_chase(turn: Turn, prompt_id: int, chore: Chore) -> Prompt | None:
    """Nobody can answer in a server that the bot has left, so there the chore is put off."""
    prompt = await prompts.by_id(turn, prompt_id)
    if prompt is None or not prompt.is_open:
        return None
    if await timers.is_set(turn, prompt.guild_id, Chore.PURGE_SERVER):
        await timers.start(turn, Timer(prompt.id, chore, turn.now + DAY))
        return None
    return prompt


async def resolve_now(turn: Turn, actor: Actor, prompt_id: int) -> None:
    prompt = await prompts.clicked(turn, prompt_id, actor.guild_id)
    prompt.require_open()
    scope = await scopes.of(turn, actor)
    if not permissions.is_gm_of(scope, prompt):
        if not permissions.may_steer(scope, prompt):
            raise Refusal(f"Only a GM or its caller can resolve #{prompt.number}. Ask one of them.")
        if prompt.remind_at is None:
            raise Refusal(
                "Reminders are off here, so only a GM can resolve this. You can Cancel it."
            )
        if turn.now < prompt.remind_at:
            raise Refusal(
                f"You can resolve #{prompt.number} after its reminder, {{then}}. "
                "Until then a GM can, or you can Cancel it.",
                then=Moment(prompt.remind_at),
            )
    await kinds.of(prompt).resolve(turn, prompt)


async def cancel(turn: Turn, actor: Actor, prompt_id: int) -> int:
    """Returns the number of what was cancelled."""
    prompt = await prompts.clicked(turn, prompt_id, actor.guild_id)
    prompt.require_open()
    if not permissions.may_steer(await scopes.of(turn, actor), prompt):
        raise Refusal(f"Only a GM or its caller can cancel #{prompt.number}. Ask one of them.")
    await call_off(turn, prompt, by_id=actor.id)
    return prompt.number


async def call_off(
    turn: Turn, prompt: Prompt, *, by_id: int | None, sparing: int | None = None
) -> None:
    """End a prompt without a result. Any throw already made is wiped, unseen."""
    answered = [seat.player_id for seat in prompt.seats if seat.state is SeatState.ANSWERED]
    told = outbox.people([prompt.caller_id, *answered], but=[by_id, sparing])
    seats = [
        replace(seat, throw=None, state=SeatState.SKIPPED if seat in prompt.awaited else seat.state)
        for seat in prompt.seats
    ]
    await prompts.end(turn, await prompts.reseat(turn, prompt, seats), Status.CANCELLED)
    await offers.lapse_with(turn, prompt)
    facts = Cancellation(kind=prompt.kind, number=prompt.number, by_id=by_id, told=told)
    outbox.reply(turn, Kind.CANCELLATION, prompt, facts, pings=told)


async def lose_channel(turn: Turn, channel_id: int) -> None:
    await _lose(turn, "channel_id = ?", channel_id)


async def lose_home(turn: Turn, guild_id: int, home_id: int) -> None:
    """A channel takes its threads with it, and nothing reports the archived ones."""
    await _lose(turn, "guild_id = ? AND home_id = ?", guild_id, home_id)


async def _lose(turn: Turn, where: str, *values: int) -> None:
    """Cancel what nobody can answer now. A challenge goes on if its players have their pads."""
    for prompt in await prompts.select(turn, f"{where} AND status = 'open'", *values):
        pads = await outbox.dm_cards(turn, prompt.id)
        if any(seat.player_id not in pads for seat in prompt.awaited):
            await call_off(turn, prompt, by_id=None)
