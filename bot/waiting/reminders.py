"""What keeps a prompt from hanging: its reminder, its deadline, Resolve now and Cancel."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict, assert_never

from bot.core import outbox, timers
from bot.core.durations import DAY
from bot.core.errors import Moment, UserError
from bot.core.messages import Kind
from bot.core.timers import Chore
from bot.core.transaction import Actor, Transaction
from bot.digits import call_throws, challenges, fight_moves, fight_rounds, sealed, voiding
from bot.games import contexts, games, permissions
from bot.games.contexts import Context
from bot.rounds import opening, rounds, stalls
from bot.rounds.model import Prompt, Seat, SeatState, Status
from bot.wid import assists, calls, rolling


class Cancellation(TypedDict):
    kind: str
    number: int
    by_id: int | None  # None when it could not go on
    told: list[int]
    excused_id: NotRequired[int]  # the player whom it could not do without
    fallen: NotRequired[str]  # the counter that it could not do without


async def remind(tx: Transaction, prompt_id: int) -> None:
    prompt = await _to_chase(tx, prompt_id, Chore.REMIND)
    # Both are put off while the bot is out of the server, and a reminder would then be noise.
    if prompt is None or (prompt.deadline_at and prompt.deadline_at <= tx.now):
        return
    if prompt.kind == "sealed_throw":
        prompt = await sealed.follow_gms(tx, prompt)
    await rounds.redraw(tx, prompt)  # which is how a card that someone deleted is noticed
    if pings := opening.to_alert(tx, prompt, [seat for seat in prompt.awaited if not seat.away]):
        outbox.reply(tx, Kind.REMINDER, prompt, None, pings=pings)


async def notice_stall(tx: Transaction, prompt_id: int) -> None:
    prompt = await _to_chase(tx, prompt_id, Chore.STALL)
    if prompt and not (prompt.deadline_at and prompt.deadline_at <= tx.now):
        await stalls.tell(tx, prompt)


async def pass_deadline(tx: Transaction, prompt_id: int) -> None:
    if prompt := await _to_chase(tx, prompt_id, Chore.DEADLINE):
        await behaviour_of(prompt).resolve(tx, prompt)


async def _to_chase(tx: Transaction, prompt_id: int, chore: Chore) -> Prompt | None:
    """The prompt, unless the chore is to wait.

    Nobody can answer in a server that the bot has left, so there it is put off by a day.
    """
    prompt = await rounds.by_id(tx, prompt_id)
    if prompt is None or not prompt.is_open:
        return None
    if await timers.is_set(tx, prompt.guild_id, Chore.PURGE_SERVER):
        await timers.start(tx, prompt.timer(chore, tx.now + DAY))
        return None
    return prompt


async def resolve_now(tx: Transaction, actor: Actor, prompt_id: int) -> None:
    prompt = await _steerable(tx, actor, prompt_id)
    context = await contexts.of(tx, actor)
    if not permissions.is_gm_of(context, prompt) and prompt.awaited and not prompt.stall_told:
        _require_reminded(tx, context, prompt)
    await behaviour_of(prompt).resolve(tx, prompt)


def _require_reminded(tx: Transaction, context: Context, prompt: Prompt) -> None:
    """A caller who is no GM must give the others until their reminder."""
    if prompt.remind_at is None:
        raise permissions.only_a_gm(
            context, "Reminders are off here, so only a GM can resolve this. You can Cancel it."
        )
    if prompt.held_at and prompt.held_at < prompt.remind_at:
        raise permissions.only_a_gm(
            context, "The game is paused, so only a GM can resolve this now. You can Cancel it."
        )
    if tx.now < prompt.remind_at:
        raise UserError(
            "You can resolve #{number} after its reminder, {then}. "
            "Until then a GM can, or you can Cancel it.",
            number=prompt.number,
            then=Moment(prompt.remind_at),
        )


async def _steerable(tx: Transaction, actor: Actor, prompt_id: int) -> Prompt:
    prompt = await rounds.clicked(tx, prompt_id, actor.guild_id)
    prompt.require_open()
    context = await contexts.of(tx, actor)
    if not permissions.may_steer(context, prompt):
        raise permissions.only_a_gm(
            context,
            "Only a GM or its caller can resolve or cancel #{number}. Ask one of them.",
            number=prompt.number,
        )
    return prompt


async def cancel(tx: Transaction, actor: Actor, prompt_id: int) -> int:
    """Returns the number of what was cancelled."""
    prompt = await _steerable(tx, actor, prompt_id)
    await call_off(tx, prompt, by_id=actor.id)
    return prompt.number


async def call_off(
    tx: Transaction,
    prompt: Prompt,
    *,
    by_id: int | None,
    sparing: int | None = None,
    fallen: str = "",
) -> None:
    """End a prompt without a result, and tell its caller and those who had answered."""
    answered = [seat.player_id for seat in prompt.seats if seat.state is SeatState.ANSWERED]
    callers = (await games.by_id(tx, prompt.game_id)).on_behalf_of(prompt.caller_id)
    told = outbox.people([*callers, *answered], but=[by_id, sparing])
    await drop(tx, prompt)
    if prompt.kind == "sealed_throw" and not told:
        return  # its card says so, and nobody else was waiting for it
    facts = Cancellation(kind=prompt.noun, number=prompt.number, by_id=by_id, told=told)
    if by_id and sparing:
        facts["excused_id"] = sparing
    if fallen:
        facts["fallen"] = fallen
    outbox.reply(tx, Kind.CANCELLATION, prompt, facts, pings=told)


async def drop(tx: Transaction, prompt: Prompt) -> None:
    """End a prompt without a result or a word. Any throw already made is wiped, unseen."""
    seats = [
        replace(seat, throw=None, state=SeatState.SKIPPED if seat in prompt.awaited else seat.state)
        for seat in prompt.seats
    ]
    await rounds.end(tx, await rounds.reseat(tx, prompt, seats), Status.CANCELLED)
    await assists.lapse_with(tx, prompt)
    await opening.unlink(tx, prompt)


async def go_on_without(
    tx: Transaction, prompt: Prompt, player_id: int, state: SeatState, *, by_id: int | None
) -> None:
    """Stop waiting for one player. A prompt that needs them is cancelled."""
    seats = [replace(seat, state=state) for seat in prompt.seats if seat.player_id == player_id]
    is_its_thrower = prompt.kind == "sealed_throw" and player_id in (
        it.player_id for it in prompt.at_stake
    )
    if (excuse := behaviour_of(prompt).excuse) and not is_its_thrower:
        await excuse(tx, prompt, seats)
    else:
        await call_off(tx, prompt, by_id=by_id, sparing=player_id)


async def lose_channel(tx: Transaction, channel_id: int) -> None:
    await _lose(tx, "channel_id = ?", channel_id)


async def lose_parent(tx: Transaction, guild_id: int, parent_id: int) -> None:
    """A channel takes its threads with it, and nothing reports the archived ones."""
    await _lose(tx, "guild_id = ? AND parent_id = ?", guild_id, parent_id)


async def _lose(tx: Transaction, where: str, *values: int) -> None:
    """Cancel what nobody can answer now. A challenge goes on if its players have their pads."""
    for prompt in await rounds.select(tx, f"{where} AND status = 'open'", *values):
        pads = await outbox.dm_cards(tx, prompt.id)
        if prompt.kind == "sealed_throw" or any(it.player_id not in pads for it in prompt.awaited):
            await call_off(tx, prompt, by_id=None)


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    # Ends it without waiting any longer, at its deadline or on Resolve now.
    resolve: Callable[[Transaction, Prompt], Awaitable[object]]
    # Goes on without the seats given. None if it cannot, and is cancelled instead.
    excuse: Callable[[Transaction, Prompt, Sequence[Seat]], Awaitable[None]] | None
    # Strikes out its result. None if it has no result of its own, but gathers numbered ones.
    void: Callable[[Transaction, Actor, Prompt], Awaitable[None]] | None


def behaviour_of(prompt: Prompt) -> Behaviour:
    match prompt.kind:
        case "challenge":
            return Behaviour(resolve=challenges.reveal, excuse=None, void=voiding.void)
        case "call":
            return Behaviour(resolve=rolling.resolve, excuse=calls.fill, void=None)
        case "digits_call":
            return Behaviour(resolve=call_throws.resolve, excuse=call_throws.fill, void=None)
        case "fight_call":
            return Behaviour(resolve=fight_moves.resolve, excuse=fight_rounds.fill, void=None)
        case "sealed_throw":
            return Behaviour(
                resolve=sealed.refuse_to_resolve, excuse=sealed.spare, void=voiding.void
            )
        case _:
            assert_never(prompt.kind)
