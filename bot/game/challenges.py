"""The names that were released here, which now live in `bot.game.digits`."""

from bot.game.digits.challenges import Terms, exchange_of, verdict
from bot.game.digits.duels import again, start
from bot.game.digits.throwing import Thrown, reveal, throw

__all__ = ["Terms", "Thrown", "again", "exchange_of", "reveal", "start", "throw", "verdict"]
