"""What keeps a round from hanging: its reminder, its deadline, Resolve now and Cancel."""

from bot.core import outbox, timers
from bot.core.durations import DAY
from bot.core.errors import Moment, UserError
from bot.core.messages import MessageKind
from bot.core.timers import TimerKind
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, permissions
from bot.games.contexts import Context
from bot.rounds import driver, opening, rounds, stalls
from bot.rounds.model import Round


async def remind(tx: Transaction, round_id: int) -> None:
    round_ = await _still_waiting(tx, round_id, TimerKind.REMIND)
    # Both are put off while the bot is out of the server, and a reminder would then be noise.
    if round_ is None or (round_.deadline_at and round_.deadline_at <= tx.now):
        return
    changed = await round_.rules.changed_participants(tx, round_)
    round_ = await rounds.save_participants(tx, round_, changed)
    await rounds.redraw(tx, round_)  # which is how a card that someone deleted is noticed
    if pings := opening.to_alert(tx, round_, [each for each in round_.awaited if not each.away]):
        outbox.reply(tx, MessageKind.REMINDER, round_, None, pings=pings)


async def notice_stall(tx: Transaction, round_id: int) -> None:
    round_ = await _still_waiting(tx, round_id, TimerKind.STALL)
    if round_ and not (round_.deadline_at and round_.deadline_at <= tx.now):
        await stalls.tell(tx, round_)


async def pass_deadline(tx: Transaction, round_id: int) -> None:
    if round_ := await _still_waiting(tx, round_id, TimerKind.DEADLINE):
        await round_.rules.resolve(tx, round_)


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
    await round_.rules.resolve(tx, round_)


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


class HasResults(UserError):
    """Asks before a call is cancelled, since its results will stand."""

    def __init__(self, call: Round, count: int) -> None:
        super().__init__("Cancel #{number}?", number=call.number)
        self.call, self.count = call, count


async def cancel(tx: Transaction, actor: Actor, round_id: int, *, confirmed: bool) -> int:
    """Returns the number of what was cancelled."""
    round_ = await _steerable(tx, actor, round_id)
    sql = """SELECT (SELECT count(*) FROM tests WHERE call_id = ?1 AND NOT void)
                  + (SELECT count(*) FROM exchanges WHERE call_id = ?1 AND NOT void)"""
    if not confirmed and (count := await tx.db.count(sql, round_.id)):
        raise HasResults(round_, count)
    await driver.call_off(tx, round_, by_id=actor.id)
    return round_.number


async def lose_place(tx: Transaction, guild_id: int, place_id: int) -> None:
    """Cancel what nobody can answer now. A challenge goes on if its players have their pads."""
    # A channel takes its threads with it, and nothing reports the archived ones.
    where = "guild_id = ? AND status = 'open' AND ? IN (channel_id, parent_id)"
    for round_ in await rounds.select(tx, where, guild_id, place_id):
        pads = await outbox.dm_cards(tx, round_.id)
        if round_.rules.waits_for_gm or any(it.player_id not in pads for it in round_.awaited):
            await driver.call_off(tx, round_, by_id=None)
