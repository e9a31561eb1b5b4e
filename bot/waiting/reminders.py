"""What keeps a round from hanging: its reminder, its deadline, Resolve now and Cancel."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict, assert_never

from bot.core import outbox, timers
from bot.core.durations import DAY
from bot.core.errors import Moment, UserError
from bot.core.messages import MessageKind
from bot.core.timers import TimerKind
from bot.core.transaction import Actor, Transaction
from bot.digits import call_throws, challenges, fight_moves, fight_rounds, sealed, voiding
from bot.games import contexts, games, permissions
from bot.games.contexts import Context
from bot.rounds import opening, rounds, stalls
from bot.rounds.model import Participant, Round, State, Status
from bot.wid import assists, calls, rolling


class Cancellation(TypedDict):
    kind: str
    number: int
    by_id: int | None  # None when it could not go on
    told: list[int]
    excused_id: NotRequired[int]  # the player whom it could not do without
    fallen: NotRequired[str]  # the counter that it could not do without


async def remind(tx: Transaction, round_id: int) -> None:
    round_ = await _still_waiting(tx, round_id, TimerKind.REMIND)
    # Both are put off while the bot is out of the server, and a reminder would then be noise.
    if round_ is None or (round_.deadline_at and round_.deadline_at <= tx.now):
        return
    if round_.kind == "sealed_throw":
        round_ = await sealed.follow_gms(tx, round_)
    await rounds.redraw(tx, round_)  # which is how a card that someone deleted is noticed
    if pings := opening.to_alert(tx, round_, [each for each in round_.awaited if not each.away]):
        outbox.reply(tx, MessageKind.REMINDER, round_, None, pings=pings)


async def notice_stall(tx: Transaction, round_id: int) -> None:
    round_ = await _still_waiting(tx, round_id, TimerKind.STALL)
    if round_ and not (round_.deadline_at and round_.deadline_at <= tx.now):
        await stalls.tell(tx, round_)


async def pass_deadline(tx: Transaction, round_id: int) -> None:
    if round_ := await _still_waiting(tx, round_id, TimerKind.DEADLINE):
        await behaviour_of(round_).resolve(tx, round_)


async def _still_waiting(tx: Transaction, round_id: int, kind: TimerKind) -> Round | None:
    """The round, unless the job is to wait.

    Nobody can answer in a server that the bot has left, so there it is put off by a day.
    """
    round_ = await rounds.by_id(tx, round_id)
    if round_ is None or not round_.is_open:
        return None
    if await timers.is_set(tx, round_.guild_id, TimerKind.PURGE_SERVER):
        await timers.start(tx, round_.timer(kind, tx.now + DAY))
        return None
    return round_


async def resolve_now(tx: Transaction, actor: Actor, round_id: int) -> None:
    round_ = await _steerable(tx, actor, round_id)
    context = await contexts.of(tx, actor)
    if not permissions.is_gm_of(context, round_) and round_.awaited and not round_.stall_told:
        _require_reminded(tx, context, round_)
    await behaviour_of(round_).resolve(tx, round_)


def _require_reminded(tx: Transaction, context: Context, round_: Round) -> None:
    """A caller who is no GM must give the others until their reminder."""
    if round_.remind_at is None:
        raise permissions.only_a_gm(
            context, "Reminders are off here, so only a GM can resolve this. You can Cancel it."
        )
    if round_.held_at and round_.held_at < round_.remind_at:
        raise permissions.only_a_gm(
            context, "The game is paused, so only a GM can resolve this now. You can Cancel it."
        )
    if tx.now < round_.remind_at:
        raise UserError(
            "You can resolve #{number} after its reminder, {then}. "
            "Until then a GM can, or you can Cancel it.",
            number=round_.number,
            then=Moment(round_.remind_at),
        )


async def _steerable(tx: Transaction, actor: Actor, round_id: int) -> Round:
    round_ = await rounds.clicked(tx, round_id, actor.guild_id)
    round_.require_open()
    context = await contexts.of(tx, actor)
    if not permissions.may_steer(context, round_):
        raise permissions.only_a_gm(
            context,
            "Only a GM or its caller can resolve or cancel #{number}. Ask one of them.",
            number=round_.number,
        )
    return round_


async def cancel(tx: Transaction, actor: Actor, round_id: int) -> int:
    """Returns the number of what was cancelled."""
    round_ = await _steerable(tx, actor, round_id)
    await call_off(tx, round_, by_id=actor.id)
    return round_.number


async def call_off(
    tx: Transaction,
    round_: Round,
    *,
    by_id: int | None,
    sparing: int | None = None,
    fallen: str = "",
) -> None:
    """End a round without a result, and tell its caller and those who had answered."""
    answered = [each.player_id for each in round_.participants if each.state is State.ANSWERED]
    callers = (await games.by_id(tx, round_.game_id)).on_behalf_of(round_.caller_id)
    told = outbox.people([*callers, *answered], but=[by_id, sparing])
    await drop(tx, round_)
    if round_.kind == "sealed_throw" and not told:
        return  # its card says so, and nobody else was waiting for it
    facts = Cancellation(kind=round_.noun, number=round_.number, by_id=by_id, told=told)
    if by_id and sparing:
        facts["excused_id"] = sparing
    if fallen:
        facts["fallen"] = fallen
    outbox.reply(tx, MessageKind.CANCELLATION, round_, facts, pings=told)


async def drop(tx: Transaction, round_: Round) -> None:
    """End a round without a result or a word. Any throw already made is wiped, unseen."""
    participants = [
        replace(each, throw=None, state=State.SKIPPED if each in round_.awaited else each.state)
        for each in round_.participants
    ]
    await rounds.end(tx, await rounds.save_participants(tx, round_, participants), Status.CANCELLED)
    await assists.lapse_with(tx, round_)
    await opening.unlink(tx, round_)


async def go_on_without(
    tx: Transaction, round_: Round, player_id: int, state: State, *, by_id: int | None
) -> None:
    """Stop waiting for one player. A round that needs them is cancelled."""
    participants = [
        replace(each, state=state) for each in round_.participants if each.player_id == player_id
    ]
    is_its_thrower = round_.kind == "sealed_throw" and player_id in (
        it.player_id for it in round_.at_stake
    )
    if (excuse := behaviour_of(round_).excuse) and not is_its_thrower:
        await excuse(tx, round_, participants)
    else:
        await call_off(tx, round_, by_id=by_id, sparing=player_id)


async def lose_channel(tx: Transaction, channel_id: int) -> None:
    await _lose(tx, "channel_id = ?", channel_id)


async def lose_parent(tx: Transaction, guild_id: int, parent_id: int) -> None:
    """A channel takes its threads with it, and nothing reports the archived ones."""
    await _lose(tx, "guild_id = ? AND parent_id = ?", guild_id, parent_id)


async def _lose(tx: Transaction, where: str, *values: int) -> None:
    """Cancel what nobody can answer now. A challenge goes on if its players have their pads."""
    for round_ in await rounds.select(tx, f"{where} AND status = 'open'", *values):
        pads = await outbox.dm_cards(tx, round_.id)
        if round_.kind == "sealed_throw" or any(it.player_id not in pads for it in round_.awaited):
            await call_off(tx, round_, by_id=None)


@dataclass(frozen=True, kw_only=True)
class Behaviour:
    # Ends it without waiting any longer, at its deadline or on Resolve now.
    resolve: Callable[[Transaction, Round], Awaitable[object]]
    # Goes on without the participants given. None if it cannot, and is cancelled instead.
    excuse: Callable[[Transaction, Round, Sequence[Participant]], Awaitable[None]] | None
    # Strikes out its result. None if it has no result of its own, but gathers numbered ones.
    void: Callable[[Transaction, Actor, Round], Awaitable[None]] | None


def behaviour_of(round_: Round) -> Behaviour:
    match round_.kind:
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
            assert_never(round_.kind)
