"""The real bot, logged in on a scratch database and kept to one channel."""

import asyncio
import copy
import io
import json
import logging
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import discord
from discord.http import Route, handle_message_parameters
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from bot.client import create_bot
from bot.hosting.settings import SetupProblem

PAUSE = 1 / 40  # seconds between requests. Discord allows 50 a second.
NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    read_message_history=True,
    embed_links=True,
    attach_files=True,
)
_LONGEST_LOGIN = 120


@dataclass
class Arrival:
    """An interaction as it came, with the bot's answers to it and Discord's refusals of those."""

    payload: dict = field(repr=False)  # it holds a token
    answers: list = field(default_factory=list)
    refusals: list = field(default_factory=list)


class Session:
    """Watches all that goes in and out of the bot, so that it can be checked and then deleted.

    The token may be that of a bot with real tables. The scratch database knows nothing of them, so
    their interactions are not answered, and their channels are not written to.
    """

    def __init__(self, bot, channel_id):
        self.bot, self.channel_id = bot, channel_id
        self.registered = []  # the commands, as they were sent
        self.arrivals = []
        self.errors = []  # what the bot logged
        self._places = {channel_id}
        self._posted = set()  # of (channel, message)
        self._threads = []
        self._first_id = None
        self._finished = False
        self._turn = asyncio.Lock()
        self._next_request = 0.0
        self._request, bot.http.request = bot.http.request, self._watched_request
        parsers = bot._connection.parsers
        self._dispatch, parsers["INTERACTION_CREATE"] = parsers["INTERACTION_CREATE"], self._arrive

    @property
    def channel(self):
        return self.bot.get_channel(self.channel_id)

    @property
    def permissions(self):
        return self.channel.permissions_for(self.channel.guild.me)

    async def send(self, content, *, to=None, files=(), **fields):
        """Post a message that alerts nobody, and return Discord's JSON for it."""
        with _parameters(content, files, fields) as parameters:
            return await self.bot.http.send_message(to or self.channel_id, params=parameters)

    async def edit(self, message, content, *, files=(), **fields):
        with _parameters(content, files, fields) as parameters:
            return await self.bot.http.edit_message(*_address(message), params=parameters)

    async def delete(self, message):
        await self.bot.http.delete_message(*_address(message))

    async def history(self):
        """The channel's latest messages, newest first."""
        return await self.bot.http.logs_from(self.channel_id, 100)

    async def start_thread(self, message, name):
        thread = await self.bot.http.start_thread_with_message(
            *_address(message), name=name, auto_archive_duration=60
        )
        self._threads.append(int(thread["id"]))
        self._places.add(int(thread["id"]))
        return int(thread["id"])

    async def begin(self):
        """Post the first message. Whatever the bot posts here after it belongs to this run."""
        if not isinstance(self.channel, discord.TextChannel):
            raise SetupProblem("CHANNEL is not a text channel in a server that the bot is in.")
        if lacking := [name for name, lacks in NEEDED & ~self.permissions if lacks]:
            names = ", ".join(lacking).replace("_", " ").title()
            raise SetupProblem(f"Give the bot these permissions in the channel: {names}.")
        first = await self.send("`make live` is running here. It deletes its messages at the end.")
        self._first_id = int(first["id"])

    async def still_posted(self):
        """This run's messages in the channel, including any whose request seemed to fail."""
        if self._first_id is None:
            return set()
        since = self.channel.history(limit=None, after=discord.Object(self._first_id - 1))
        return {(self.channel_id, it.id) async for it in since if it.author == self.bot.user}

    async def tidy(self):
        """Delete all that this run posted. Returns how many deletions failed."""
        self._finished = True
        failed = 0
        with suppress(discord.HTTPException):
            self._posted |= await self.still_posted()
        for thread in list(self._threads):
            if await _deleted(self.bot.http.delete_channel(thread)):
                self._threads.remove(thread)
                self._posted = {each for each in self._posted if each[0] != thread}
        for address in sorted(self._posted):
            failed += not await _deleted(self.bot.http.delete_message(*address))
        return failed + len(self._threads)

    async def _watched_request(self, route: Route, **request):
        place = int(route.channel_id or 0)
        may_write = place in self._places and not self._finished
        if place and not may_write and route.method not in ("GET", "DELETE"):
            raise PermissionError("The bot may write only in this run's channels, while it lasts.")
        if route.method == "PUT" and route.path.endswith("/commands"):
            self.registered = request["json"]
        await self._pace()
        reply = await self._request(route, **request)
        if route.method == "DELETE":
            self._posted.discard((place, int(route.url.rpartition("/")[2])))
        elif route.method == "POST" and route.path.endswith("/messages"):
            self._posted.add(_address(reply))
        elif route.path == "/users/@me/channels":
            self._places.add(int(reply["id"]))
        return reply

    async def _pace(self):
        """discord.py keeps to each route's limit, but learns of the global one only by a 429."""
        clock = asyncio.get_running_loop().time
        async with self._turn:
            await asyncio.sleep(self._next_request - clock())
            self._next_request = clock() + PAUSE

    def _arrive(self, payload):
        if self._belongs_here(payload):
            self.arrivals.append(Arrival(copy.deepcopy(payload)))  # discord.py alters it
            try:
                self._dispatch(payload)
            except Exception:  # which would end the connection, and so every later check
                logging.getLogger(__name__).exception("An interaction could not be read")

    def _belongs_here(self, payload):
        if self._first_id is None or self._finished:
            return False
        on_older_card = "message" in payload and int(payload["message"]["id"]) < self._first_id
        return payload.get("channel_id") == str(self.channel_id) and not on_older_card


class _Answers(AsyncWebhookAdapter):
    """Notes each answer on its interaction's `Arrival`."""

    def __init__(self, arrivals):
        super().__init__()
        self._arrivals = arrivals

    async def request(self, route, *arguments, **request):
        arrival = next(it for it in self._arrivals if it.payload["token"] == route.webhook_token)
        try:
            reply = await super().request(route, *arguments, **request)
        except discord.HTTPException as error:
            arrival.refusals.append(error)
            raise
        arrival.answers.append(request.get("payload") or {})
        return reply


class _Errors(logging.Handler):
    def __init__(self, errors):
        super().__init__(logging.ERROR)
        self.emit = errors.append


@asynccontextmanager
async def connected(token, channel_id, database):
    """Log in, which registers the commands. However the block ends, the messages are deleted."""
    bot = create_bot(database)
    session = Session(bot, channel_id)
    errors = _Errors(session.errors)
    logging.getLogger().addHandler(errors)
    running = asyncio.create_task(_run(bot, token, session))
    try:
        await _until_known(session, running)
        await session.begin()
        yield session
    finally:
        try:
            await session.tidy()
        finally:
            running.cancel()
            await asyncio.wait([running])
            await bot.close()
            logging.getLogger().removeHandler(errors)


async def _run(bot, token, session):
    async_context.set(_Answers(session.arrivals))  # for this task, and the handlers that it starts
    await bot.start(token)


async def _until_known(session, running):
    """Wait until the gateway has named the channel, or has named every server without it."""
    async with asyncio.timeout(_LONGEST_LOGIN):
        while not (session.channel or session.bot.is_ready()):
            if running.done():
                running.result()
            await asyncio.sleep(0.05)


async def _deleted(deletion):
    try:
        await deletion
    except discord.HTTPException as error:
        return error.status == 404
    return True


def _address(message):
    return int(message["channel_id"]), int(message["id"])


def _parameters(content, files, fields):
    """A request that lists exactly these files, so that an edit drops any others."""
    uploads = [discord.File(io.BytesIO(data), name, description=alt) for name, data, alt in files]
    parameters = handle_message_parameters(
        content, attachments=uploads, allowed_mentions=discord.AllowedMentions.none()
    )
    if not uploads:
        return parameters._replace(payload=parameters.payload | fields)
    first, *rest = parameters.multipart
    body = json.dumps(json.loads(first["value"]) | fields)
    return parameters._replace(multipart=[first | {"value": body}, *rest])
