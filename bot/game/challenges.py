"""The names that were released here, which now live in `bot.game.digits`."""

from bot.game.digits.challenges import (
    Terms,
    Thrown,
    again,
    exchange_of,
    reveal,
    start,
    throw,
    verdict,
)

__all__ = ["Terms", "Thrown", "again", "exchange_of", "reveal", "start", "throw", "verdict"]
