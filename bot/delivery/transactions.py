"""Runs each action in one database transaction, at the present time."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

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
        self._known: dict[object, Any] = {}  # what the last action knew, until the next begins

    async def play(self, action: Action[T], *, urgent: bool = False) -> T:
        """Run an action and commit it. It is `urgent` if someone is waiting for an answer."""
        since: dict[object, Any] = {}
        language = spoken()  # the action runs in the database's task, which has its own

        async def transact(db: Sql) -> tuple[Transaction, T]:
            self._known = since
            tx = Transaction(db, int(now()), self._roll, open_things=OPEN_THINGS)
            with speaking(language):
                result = await action(tx)
            await outbox.store(tx)
            return tx, result

        try:
            tx, result = await self._database.run(transact, urgent=urgent)
        except BaseException as error:
            since.clear()  # it may have been read from writes that were then undone
            for watcher in self.after_failure:
                watcher(error)
            raise
        since.update(tx.known)
        for listener in self.after_commit:
            listener(tx)
        return result

    async def read(self, reading: Action[T]) -> T:
        """Run an action that changes nothing. It reuses what the last action had read."""
        return await self._database.run(
            lambda db: reading(Transaction(db, int(now()), self._roll, known=self._known))
        )
