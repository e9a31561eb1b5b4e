"""The stand-in as a whole: its socket, its parts and the bots that run against it."""

from aiohttp import web

from tests.support.standin.commands import Upload
from tests.support.standin.limits import MAX_FILE_BYTES
from tests.support.standin.players import Players
from tests.support.standin.process import REAL_BOT, BotProcess
from tests.support.standin.rest import Rest
from tests.support.standin.snowflakes import snowflake
from tests.support.standin.world import World

HOST = "127.0.0.1"
# Each answer in a burst opens a connection, and one that overflows the backlog waits a second.
BACKLOG = 4096


class StandIn:
    def __init__(self, *, shards=1):
        self.world = World(shards)
        self.gateway = self.world.gateway
        self.players = Players(self.world)
        self._rest = Rest(self.world)
        self.faults = self._rest.faults
        self.rate_limits = self._rest.rate_limits
        self.requests = self._rest.log
        self.url = None
        self._runner = None
        self._bots = []
        self._uploads = {}

    async def __aenter__(self):
        app = web.Application(client_max_size=3 * MAX_FILE_BYTES)
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/attachments/{id}", self._download)
        self._rest.add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0, backlog=BACKLOG).start()
        port = self._runner.addresses[0][1]
        self.url = f"http://{HOST}:{port}"
        self.gateway.url = f"ws://{HOST}:{port}/gateway"
        return self

    async def __aexit__(self, *exception):
        for bot in self._bots:
            if bot.running:
                await bot.kill()
        self.faults.clear()
        self.gateway.drop()
        await self._runner.cleanup()
        if self._rest.gaps:
            raise ExceptionGroup("The stand-in could not serve some requests", self._rest.gaps)

    def bot(self, directory, entry=REAL_BOT, *, args=(), env=None):
        bot = BotProcess(self.url, self.world, directory, entry, args, env or {})
        self._bots.append(bot)
        return bot

    def upload(self, filename, data):
        """A file that a player can attach to a command, and that the bot can then download."""
        file_id = snowflake()
        self._uploads[file_id] = Upload(
            file_id, filename, f"{self.url}/attachments/{file_id}", data
        )
        return self._uploads[file_id]

    async def _download(self, request):
        return web.Response(body=self._uploads[int(request.match_info["id"])].data)

    def limited_requests(self):
        """The requests that count toward Discord's 50 a second."""
        return [request for request in self.requests if request.limited]
