"""The gateway: one session to a shard, which outlives its socket so that it can be resumed."""

import asyncio
import json
from collections import deque

from aiohttp import WSMsgType, web

from tests.support.standin.snowflakes import snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 0, 1, 2, 6, 9, 10, 11
REQUEST_MEMBERS = 8
HEARTBEAT_INTERVAL_MS = 41_250
AUTHENTICATION_FAILED, INVALID_SHARD = 4004, 4010


class Link:
    """One socket. Frames queue, so that a test can send events without awaiting."""

    def __init__(self, socket, transport):
        self.socket = socket
        self.transport = transport
        self.frames = asyncio.Queue()
        self.session = None

    def send(self, op, data=None):
        self.frames.put_nowait(json.dumps({"op": op, "d": data, "s": None, "t": None}))

    async def write_frames(self):
        try:
            while True:
                await self.socket.send_str(await self.frames.get())
        except ConnectionError:
            self.cut()

    def cut(self):
        if self.session and self.session.link is self:
            self.session.link = None
        self.transport.abort()


class Session:
    def __init__(self):
        self.id = f"{snowflake():x}"
        self.link = None
        self.sequence = 0
        self.unconfirmed = deque()
        self.confirmed = 0
        self.greeting_ends = 0

    @property
    def ready(self):
        return self.link is not None and self.confirmed >= self.greeting_ends

    def dispatch(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.unconfirmed.append(frame)
        if self.link:
            self.link.frames.put_nowait(frame)

    def confirm(self, sequence):
        while self.confirmed < min(sequence or 0, self.sequence):
            self.unconfirmed.popleft()
            self.confirmed += 1

    def attach(self, link):
        self.link, link.session = link, self
        for frame in self.unconfirmed:
            link.frames.put_nowait(frame)
        # The heartbeat that answers this shows that the bot has read everything before it.
        self.greeting_ends = self.sequence
        link.send(HEARTBEAT)


class Gateway:
    def __init__(self, world, shards):
        self.world = world
        self.shards = shards
        self.url = None
        self.identifies = 0
        self.resumes = 0
        self._sessions = {}
        self._links = set()

    @property
    def ready(self):
        """Whether every shard is connected and has read its servers, or what it missed."""
        sessions = self._sessions.values()
        return len(sessions) == self.shards and all(session.ready for session in sessions)

    def dispatch(self, guild, event, data):
        if session := self._sessions.get(self._shard_of(guild)):
            session.dispatch(event, data)

    def drop(self, *, resumable=True):
        for link in self._links:
            link.cut()
        if not resumable:
            self._sessions.clear()

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        link = Link(socket, request.transport)
        self._links.add(link)
        writer = asyncio.create_task(link.write_frames())
        link.send(HELLO, {"heartbeat_interval": HEARTBEAT_INTERVAL_MS})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(link, json.loads(frame.data))
        finally:
            writer.cancel()
            self._links.discard(link)
            link.cut()
        return socket

    async def _receive(self, link, frame):
        op, data = frame["op"], frame["d"]
        if op == HEARTBEAT:
            if link.session:
                link.session.confirm(data)
            link.send(ACK)
        elif op in (IDENTIFY, RESUME) and data["token"] != self.world.token:
            await link.socket.close(code=AUTHENTICATION_FAILED)
        elif op == IDENTIFY:
            await self._identify(link, *data.get("shard", (0, 1)))
        elif op == RESUME:
            self._resume(link, data["session_id"], data["seq"])
        elif op == REQUEST_MEMBERS:
            link.session.dispatch("GUILD_MEMBERS_CHUNK", self._members(data))

    def _members(self, asked):
        """Every user that the world has is a member of every server."""
        users = filter(None, (self.world.users.get(int(each)) for each in asked["user_ids"]))
        chunk = {"guild_id": str(asked["guild_id"]), "chunk_index": 0, "chunk_count": 1}
        return chunk | {"nonce": asked["nonce"], "members": [user.member() for user in users]}

    async def _identify(self, link, shard, shards):
        if shards != self.shards:
            await link.socket.close(code=INVALID_SHARD)
            return
        self.identifies += 1
        session = self._sessions[shard] = Session()
        guilds = [guild for guild in self.world.joined() if self._shard_of(guild) == shard]
        session.dispatch("READY", self._ready_payload(session, shard, guilds))
        for guild in guilds:
            if not guild.unavailable:
                payload = guild.gateway_payload(self.world.bot)
                session.dispatch("GUILD_CREATE", {**payload, "unavailable": False})
        session.attach(link)

    def _resume(self, link, session_id, sequence):
        session = next((each for each in self._sessions.values() if each.id == session_id), None)
        if session is None:
            link.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        if session.link:
            session.link.cut()
        session.confirm(sequence)
        session.dispatch("RESUMED", {})
        session.attach(link)

    def _ready_payload(self, session, shard, guilds):
        return {
            "v": 10,
            "user": self.world.bot.payload(),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shards],
            "application": {"id": str(self.world.bot.id), "flags": 0},
        }

    def _shard_of(self, guild):
        return (guild.id >> 22) % self.shards if guild else 0
