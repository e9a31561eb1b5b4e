"""What is done when each kind of timer falls due."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable
from pathlib import Path

import discord

from bot.core import pending_forms, timers
from bot.core.durations import DAY, HOUR
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Transaction
from bot.db import backups, forgotten
from bot.delivery import failures
from bot.delivery.transactions import Transactions, now
from bot.manage import forgetting, moving, pausing
from bot.quick import games
from bot.rounds import away
from bot.waiting import reminders
from bot.wid import assists, calls

log = logging.getLogger(__name__)

Job = Callable[[Transaction, int], Awaitable[None]]

_JOBS: dict[TimerKind, Job] = {
    TimerKind.REMIND: reminders.remind,
    TimerKind.DEADLINE: reminders.pass_deadline,
    TimerKind.STALL: reminders.notice_stall,
    TimerKind.SUM_UP: calls.stop_waiting_for_gear,
    TimerKind.LAPSE_OFFER: assists.expire,
    TimerKind.RESUME: pausing.run_out,
    TimerKind.COME_BACK: away.run_out,
    TimerKind.GO_ON_MOVING: moving.resume,
    TimerKind.EXPIRE_FORM: pending_forms.expire,
    TimerKind.EXPIRE_QUICK_GAME: games.delete,
    TimerKind.PURGE_SERVER: forgetting.purge,
    TimerKind.GO_ON_FORGETTING: forgetting.FORGETTING.resume,
    TimerKind.GO_ON_PURGING: forgetting.PURGING.resume,
}


class TimerJobs:
    """Does a due timer's job. Most are one of `_JOBS`, which runs in one transaction."""

    def __init__(self, client: discord.Client, transactions: Transactions, database: Path) -> None:
        self._client = client
        self._transactions = transactions
        self._database = database

    async def start(self) -> None:
        """Forget whom a restore brought back, and have a backup due within a day."""
        while await self._transactions.play(lambda tx: forgetting.forget_again(tx, self._database)):
            log.info("Forgot someone again who had asked for it")
        # A clock that was ahead may have put it further off.
        await self._transactions.play(lambda tx: timers.bring_forward(tx, _backup_in(tx, DAY)))

    async def do(self, timer: Timer) -> None:
        if timer.kind is TimerKind.BACK_UP:
            await self._back_up()
        elif timer.kind is TimerKind.PURGE_SERVER and await self._still_in(timer.subject_id):
            await self._transactions.play(lambda tx: forgetting.note_return(tx, timer.subject_id))
        else:
            await self._transactions.play(lambda tx: _once(tx, timer))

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


async def _once(tx: Transaction, timer: Timer) -> None:
    if await timers.claim(tx, timer):
        await _JOBS[timer.kind](tx, timer.subject_id)


def _backup_in(tx: Transaction, seconds: int) -> Timer:
    return Timer(0, TimerKind.BACK_UP, tx.now + seconds)
