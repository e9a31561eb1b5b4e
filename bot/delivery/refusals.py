"""A limit on requests that Discord refuses. It bans an address for 10,000 in ten minutes."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.delivery.turns import now
from bot.game.owed import Owed
from bot.game.spans import MINUTE

log = logging.getLogger(__name__)

# Together they allow about 4,200 in ten minutes.
ALLOWED = 1200
FORGOTTEN_PER_SECOND = 5

_COUNTED = (401, 403, 429)


class TooManyRefusals(Exception):
    """The request was not made. Its message stays owed."""


class Refusals:
    """Counts recent refusals, and holds back first the requests that are likeliest to add more."""

    def __init__(self) -> None:
        self._count = 0.0
        self._counted_at = 0.0
        self._warned = False

    @contextmanager
    def counting(self, owed: Owed) -> Iterator[None]:
        """Wrap one request for a message. Raises `TooManyRefusals` if it must wait."""
        if self._recent() >= ALLOWED * _share(owed):
            if not self._warned:
                log.warning("Discord has refused many requests, so some messages will be late")
            self._warned = True
            raise TooManyRefusals
        try:
            yield
        except discord.HTTPException as error:
            if error.status in _COUNTED:
                self._count = self._recent() + 1
            raise

    def _recent(self) -> float:
        moment = asyncio.get_running_loop().time()
        forgotten = (moment - self._counted_at) * FORGOTTEN_PER_SECOND
        self._count, self._counted_at = max(0.0, self._count - forgotten), moment
        self._warned &= self._count > 0
        return self._count


def _share(owed: Owed) -> float:
    """How much of the allowance a message may use: closed DMs must not stop the channels."""
    is_new_dm = owed.user_id is not None and owed.message_id is None
    is_stale = now() - owed.created_at > MINUTE
    return (4 - 2 * is_new_dm - is_stale) / 4
