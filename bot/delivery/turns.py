"""Plays an action as one transaction, at the present time."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.game import outbox
from bot.game.turn import Roll, Turn

T = TypeVar("T")
Action = Callable[[Turn], Awaitable[T]]


def now() -> float:
    """The only clock."""
    return discord.utils.utcnow().timestamp()


class Turns:
    def __init__(self, database: Database, roll: Roll) -> None:
        self._database = database
        self._roll = roll
        self.after_commit: list[Callable[[Turn], None]] = []

    async def play(self, action: Action[T], *, urgent: bool = False) -> T:
        """It is `urgent` if someone is waiting for their answer."""

        async def transact(db: Transaction) -> tuple[Turn, T]:
            turn = Turn(db, int(now()), self._roll)
            result = await action(turn)
            await outbox.store(turn)
            return turn, result

        turn, result = await self._database.run(transact, urgent=urgent)
        for listener in self.after_commit:
            listener(turn)
        return result
