"""Sleeps until the earliest timer is due, and then does that timer's job."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import discord

from bot import quick
from bot.core import pending_forms, timers
from bot.core.durations import DAY, HOUR
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction
from bot.db import backups, forgotten
from bot.delivery import failures
from bot.delivery.transactions import Transactions, now
from bot.delivery.uptime import Uptime
from bot.manage import forgetting, moving, pausing
from bot.rounds import away
from bot.waiting import reminders
from bot.wid import assists, calls

log = logging.getLogger(__name__)

RETRY_AFTER = 60  # seconds

# Each is given its timer's subject, and runs in the transaction that deletes the timer.
_JOBS: dict[TimerKind, Callable[[Transaction, int], Awaitable[None]]] = {
    TimerKind.REMIND: reminders.remind,
    TimerKind.DEADLINE: reminders.pass_deadline,
    TimerKind.STALL: reminders.notice_stall,
    TimerKind.SUM_UP: calls.stop_waiting_for_gear,
    TimerKind.LAPSE_OFFER: assists.expire,
    TimerKind.RESUME: pausing.run_out,
    TimerKind.COME_BACK: away.run_out,
    TimerKind.GO_ON_MOVING: moving.resume,
    TimerKind.EXPIRE_FORM: pending_forms.expire,
    TimerKind.EXPIRE_QUICK_GAME: quick.delete,
    TimerKind.PURGE_SERVER: forgetting.purge,
    TimerKind.GO_ON_FORGETTING: forgetting.FORGETTING.resume,
    TimerKind.GO_ON_PURGING: forgetting.PURGING.resume,
}


class Scheduler:
    """Does each timer's job when it is due. Nothing is done during an outage."""

    def __init__(
        self, client: discord.Client, transactions: Transactions, uptime: Uptime, database: Path
    ) -> None:
        self._client = client
        self._transactions = transactions
        self._uptime = uptime
        self._database = database
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = float("inf")
        self._task: asyncio.Task[None] | None = None
        self._closed = False
        transactions.after_commit.append(self._notice)
        uptime.wake_scheduler = self.wake

    def wake(self) -> None:
        """End any outage, do what is due, and set the alarm afresh."""
        self._clear_alarm()
        if not self._closed and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._catch_up(), name="scheduler")

    async def close(self) -> None:
        self._closed = True
        self._clear_alarm()
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    def _notice(self, tx: Transaction) -> None:
        if tx.wake_at is not None:
            self._wake_by(tx.wake_at)

    def _wake_by(self, due_at: float) -> None:
        if due_at < self._alarm_at and not self._closed:
            self._clear_alarm()
            self._alarm_at = due_at
            self._alarm = asyncio.get_running_loop().call_later(due_at - now(), self.wake)

    def _clear_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._alarm_at = None, float("inf")

    async def _catch_up(self) -> None:
        try:
            while await self._uptime.recover():
                if self._uptime.was_set_back:
                    await catch_up_on_upkeep(self._transactions, self._database)
                    self._uptime.was_set_back = False
                await self._do_what_is_due()
                if self._uptime.is_up():
                    return
        except Exception:
            log.exception("The timers are held up; trying again in %d s", RETRY_AFTER)
            self._wake_by(now() + RETRY_AFTER)

    async def _do_what_is_due(self) -> None:
        while (timer := await self._transactions.play(timers.earliest)) and self._uptime.is_up():
            is_due = timer.due_at <= now()
            # Before a backup too, so that a restore knows when the bot was last up.
            if timer.kind is TimerKind.BACK_UP or not is_due:
                await self._uptime.record()
            if not is_due:
                self._wake_by(timer.due_at)
                return
            try:
                await self._do(timer)
            except Exception:
                log.exception("A %s failed; trying again in %d s", timer.kind, RETRY_AFTER)
                await self._transactions.play(partial(_postpone, timer=timer))

    async def _do(self, timer: Timer) -> None:
        if timer.kind is TimerKind.BACK_UP:
            await self._back_up()
        elif timer.kind is TimerKind.PURGE_SERVER and await self._still_in(timer.subject_id):
            await self._transactions.play(lambda tx: forgetting.note_return(tx, timer.subject_id))
        else:
            await self._transactions.play(lambda tx: _run_job(tx, timer))

    async def _back_up(self) -> None:
        # The retry is set first. If even that cannot be written, no copy is made to push the
        # older backups out.
        await self._transactions.play(lambda tx: timers.start(tx, _backup_in(tx, HOUR)))
        try:
            made = await backups.make(self._database, int(now()), label=backups.DAILY)
            forgotten.clear_copies(self._database, good_backup=made, now=int(now()))
        except (OSError, sqlite3.Error) as error:
            log.error(
                "The backup failed (%s). Check the disk, and run `digits-and-danger check`.", error
            )
        else:
            await self._transactions.play(lambda tx: timers.start(tx, _backup_in(tx, DAY)))

    async def _still_in(self, guild_id: int) -> bool:
        """Ask Discord whether the bot is in a server. An outage raises, and so deletes nothing."""
        try:
            await self._client.fetch_guild(guild_id, with_counts=False)
        except discord.HTTPException as error:
            if failures.sort(error) is failures.Failure.SHUT_OUT:
                return False
            raise
        return True


async def catch_up_on_upkeep(transactions: Transactions, database: Path) -> None:
    """Forget again anyone whom a restore brought back, and plan a backup within a day."""
    while await transactions.play(lambda tx: forgetting.forget_again(tx, database)):
        log.info("Forgot someone again who had asked for it")
    # If the host's clock was ahead, the next backup may be planned for much later.
    await transactions.play(lambda tx: timers.bring_forward(tx, _backup_in(tx, DAY)))


async def _run_job(tx: Transaction, timer: Timer) -> None:
    if await timers.claim(tx, timer):
        await _JOBS[timer.kind](tx, timer.subject_id)


async def _postpone(tx: Transaction, timer: Timer) -> None:
    """Move a failed timer a minute on, so that it holds up no other."""
    if await timers.claim(tx, timer):
        await timers.start(tx, replace(timer, due_at=tx.now + RETRY_AFTER))


def _backup_in(tx: Transaction, seconds: int) -> Timer:
    return Timer(0, TimerKind.BACK_UP, tx.now + seconds)
