"""One thing that a player did, and what came of it."""

import asyncio
import time
from enum import IntEnum

from bot.delivery.answers import SEE_BELOW
from tests.support.standin.commands import PRIVATE_CHANNEL
from tests.support.standin.entities import ANSWERING, GROUP_DM
from tests.support.standin.limits import MAX_FILE_BYTES
from tests.support.standin.snowflakes import snowflake

PATIENCE = 30


class Kind(IntEnum):
    COMMAND = 2
    COMPONENT = 3
    AUTOCOMPLETE = 4
    SUBMIT = 5


class Answer(IntEnum):
    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7
    CHOICES = 8
    MODAL = 9


class Interaction:
    """Await it to wait until it is answered or its time is up; either way it gives itself.

    A deferral is not yet an answer: what is then said has `PATIENCE` seconds to arrive.
    """

    def __init__(self, kind, user, channel, source=None):
        self.id = snowflake()
        self.token = f"interaction-{self.id:x}"
        self.kind = kind
        self.user = user
        self.channel = channel
        self.source = source  # the message whose control was used
        self.sent_at = None
        self.answered_at = None
        self.answer = None
        self.data = None  # the answer's body as it came, whatever later edits do to the message
        self.original = None
        self.replies = []  # the messages that answered it, placeholders aside
        self.replied_at = None
        self.followups = []
        self._settled, self._replied = asyncio.Event(), asyncio.Event()
        self._timer = None

    def __repr__(self):
        return f"<{self.kind.name} by {self.user.name}: {self.answer!r} {self.data!r}>"

    def __await__(self):
        yield from self._replied.wait().__await__()
        return self

    async def acknowledged(self):
        """Wait only for the first answer, which may be a deferral, or for its time to be up."""
        await self._settled.wait()
        return self

    @property
    def deferred(self):
        return self.answer in (Answer.DEFERRED_MESSAGE, Answer.DEFERRED_UPDATE)

    @property
    def message(self):
        return self.replies[0] if self.replies else self.original

    @property
    def latency(self):
        return None if self.answered_at is None else self.answered_at - self.sent_at

    @property
    def content(self):
        return self.message.content if self.message else None

    @property
    def expired(self):
        return self._settled.is_set() and self.answer is None

    @property
    def forced_private(self):
        outside = self.channel.guild and self.channel.lacks_app
        return bool(outside and not self.user.permissions.use_external_apps)

    def start_clock(self, window):
        self.sent_at = time.perf_counter()
        self._timer = asyncio.get_running_loop().call_later(window, self._stop_waiting)

    def settle(self, answer, data, message, arrived_at):
        self.answer, self.data, self.original, self.answered_at = answer, data, message, arrived_at
        self._timer.cancel()
        if self.deferred:
            self._settled.set()
            self._timer = asyncio.get_running_loop().call_later(PATIENCE, self._stop_waiting)
        else:
            self.reply(message, data, arrived_at)

    def reply(self, message, data, arrived_at):
        if message and message.content == SEE_BELOW:
            return
        if self.replied_at is None:
            self.data, self.replied_at = data, arrived_at
        self.replies += [message] if message else []
        self._stop_waiting()

    def _stop_waiting(self):
        self._timer.cancel()
        self._settled.set()
        self._replied.set()

    def metadata(self):
        metadata = {
            "id": str(self.id),
            "type": self.kind,
            "user": self.user.payload(),
            "authorizing_integration_owners": self._owners(),
        }
        if self.kind is Kind.COMPONENT:
            metadata["interacted_message_id"] = str(self.source.id)
        return metadata

    def payload(self, application_id, data):
        payload = {
            "id": str(self.id),
            "application_id": str(application_id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": data,
            "channel_id": str(self.channel.id),
            "channel": self.channel.payload(),
            "app_permissions": str(self._app_permissions().value),
            "locale": "en-US",
            "entitlements": [],
            "authorizing_integration_owners": self._owners(),
            "attachment_size_limit": MAX_FILE_BYTES,
        }
        if self.source:
            payload["message"] = self.source.payload()
        return payload | self._whereabouts()

    def _app_permissions(self):
        may = self.channel.app_permissions
        if self.channel.type == GROUP_DM:
            return ANSWERING
        return may & ANSWERING if self.channel.lacks_app else may

    def _whereabouts(self):
        if self.channel.type == GROUP_DM:
            return {"context": PRIVATE_CHANNEL, "user": self.user.payload()}
        if self.channel.guild is None:
            return {"context": 1, "user": self.user.payload()}
        guild_id = str(self.channel.guild.id)
        return {
            "context": 0,
            "guild_id": guild_id,
            "guild": {"id": guild_id, "locale": "en-US", "features": []},
            "guild_locale": "en-US",
            "member": self.user.member(),
        }

    def _owners(self):
        if self.channel.lacks_app:
            # A click comes through the install that made the message, whoever clicks.
            made_by = self.source and self.source.interaction
            return made_by._owners() if made_by else {"1": str(self.user.id)}
        return {"0": str(self.channel.guild.id) if self.channel.guild else "0"}
