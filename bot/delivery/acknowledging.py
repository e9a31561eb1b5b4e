"""Defers an interaction whose answer may miss Discord's limit of 3 seconds."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

import discord

from bot.delivery import failures

log = logging.getLogger(__name__)

PATIENCE = 2.0  # seconds that a handler may run before its interaction is deferred
LONG_QUEUE = 100  # with this many handlers running, every interaction is deferred at once

_ALREADY_ACKNOWLEDGED = 40060
_DEAD_TOKEN = (10015, 10062, 50027)  # Unknown Webhook, Unknown Interaction, Invalid Webhook Token
_KEY = "acknowledgement"


class Stage(Enum):
    """How far an interaction has got, which decides how the next message must be sent."""

    FRESH = auto()
    THINKING = auto()  # deferred with a private placeholder, which must be filled first
    ACKNOWLEDGED = auto()  # answered, or deferred as an update of the message clicked


class Acknowledgement:
    """Tracks whether one interaction has been deferred. No deferral follows an answer."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferral: asyncio.Task[None] | None = None
        self._answer_begun = False
        self.stage = Stage.FRESH
        self._dead_token: discord.HTTPException | None = None
        self.blocked = False  # whether AutoMod has refused one of its answers

    def defer(self) -> None:
        """Start a deferral in the background, unless an answer or a deferral has begun."""
        if not (self._answer_begun or self._deferral):
            self._deferral = asyncio.create_task(self._defer())

    async def stop_deferring(self) -> Stage:
        """Call this before each answer. It waits for a running deferral, and prevents new ones."""
        self._answer_begun = True
        if self._deferral:
            await self._deferral
        if self.stage is Stage.FRESH and self._interaction.response.is_done():
            return Stage.ACKNOWLEDGED
        return self.stage

    async def recover(self) -> None:
        """Acknowledge after a failed answer, which Discord may or may not have taken."""
        if await self.stop_deferring() is Stage.FRESH:
            await self._defer()

    @contextmanager
    def using_token(self) -> Iterator[None]:
        """Wrap each request. Once the token is dead, this fails without asking Discord again."""
        if self._dead_token:
            raise self._dead_token  # Discord restricts a bot that keeps trying one
        try:
            yield
        except discord.HTTPException as error:
            if error.code in _DEAD_TOKEN:
                self._dead_token = error
            raise

    async def _defer(self) -> None:
        # The answer may turn out to be private, so the placeholder has to be private too.
        thinking = self._interaction.message is None
        # Two tries: Discord may have taken a request that failed, and says so when asked again.
        for _ in range(2):
            try:
                with self.using_token():
                    await self._interaction.response.defer(ephemeral=True, thinking=thinking)
            except failures.TRANSIENT_ERRORS as error:
                if _code(error) != _ALREADY_ACKNOWLEDGED:
                    log.warning("An acknowledgement failed (%s)", failures.describe(error))
                    continue
            self.stage = Stage.THINKING if thinking else Stage.ACKNOWLEDGED
            return


def of(interaction: discord.Interaction) -> Acknowledgement:
    found: Acknowledgement = interaction.extras.setdefault(_KEY, Acknowledgement(interaction))
    return found


def may_have_arrived(error: Exception) -> bool:
    """Whether Discord may be showing an answer although its request failed."""
    code, is_temporary = _code(error), failures.sort(error) is failures.Failure.TEMPORARY
    return code == _ALREADY_ACKNOWLEDGED or (is_temporary and code not in _DEAD_TOKEN)


def _code(error: Exception) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


class Acknowledger:
    """Defers each interaction after `PATIENCE`, or at once while the bot is `busy`."""

    def __init__(self) -> None:
        self._running = 0
        self._undeferred: set[Acknowledgement] = set()

    @property
    def busy(self) -> bool:
        return self._running >= LONG_QUEUE

    @contextmanager
    def watching(self, interaction: discord.Interaction) -> Iterator[None]:
        acknowledgement = of(interaction)
        timer = asyncio.get_running_loop().call_later(PATIENCE, acknowledgement.defer)
        self._running += 1
        self._undeferred.add(acknowledgement)
        while self.busy and self._undeferred:
            self._undeferred.pop().defer()
        try:
            yield
        finally:
            timer.cancel()
            self._running -= 1
            self._undeferred.discard(acknowledgement)
            del interaction.extras[_KEY]  # a cycle, which would keep the payload until a collection
