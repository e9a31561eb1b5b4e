"""Runs each action in one database transaction, at the present time."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from bot.core import outbox
from bot.core.transaction import Roll, Transaction
from bot.db.database import Database
from bot.db.sql import Sql
from bot.games.languages import Languages
from bot.i18n import speaking, spoken
from bot.manage.life_cycle import OPEN_THINGS

T = TypeVar("T")
Action = Callable[[Transaction], Awaitable[T]]


def now() -> float:
    """The time in Unix seconds. This is the bot's only clock."""
    return discord.utils.utcnow().timestamp()


class Transactions:
    def __init__(self, database: Database, roll: Roll) -> None:
        self._database = database
        self._roll = roll
        self.languages = Languages()
        self.after_commit: list[Callable[[Transaction], None]] = []
        self.after_failure: list[Callable[[BaseException], None]] = []
        self._last_begun: Transaction | None = None
        self._last_committed: Transaction | None = None

    async def play(self, action: Action[T], *, urgent: bool = False) -> T:
        """Run an action and commit it. It is `urgent` if someone is waiting for an answer."""
        language = spoken()  # the action runs in the database's task, which has its own

        async def transact(db: Sql) -> tuple[Transaction, T]:
            tx = self._last_begun = Transaction(db, int(now()), self._roll, open_things=OPEN_THINGS)
            with speaking(language):
                result = await action(tx)
            await outbox.store(tx)
            return tx, result

        try:
            tx, result = await self._database.run(transact, urgent=urgent)
        except BaseException as error:
            for watcher in self.after_failure:
                watcher(error)
            raise
        self._last_committed = tx
        for listener in self.after_commit:
            listener(tx)
        return result

    async def read(self, reading: Action[T]) -> T:
        """Run a short action that changes nothing."""

        def begin(db: Sql) -> Awaitable[T]:
            tx = Transaction(db, int(now()), self._roll)
            # The sender draws an action's cards right after it. Reading their round again for
            # each card would add a quarter to the queries of a reveal.
            if self._last_committed and self._last_committed is self._last_begun:
                tx.share_cache(self._last_committed)
            return reading(tx)

        return await self._database.run(begin)

    async def snapshot(self, reading: Action[T]) -> T:
        """Run a reading that may be long. It cannot write, and no action waits for it."""
        return await self._database.snapshot(
            lambda db: reading(Transaction(db, int(now()), self._roll))
        )
