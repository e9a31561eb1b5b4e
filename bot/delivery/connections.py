"""Connections to Discord that are cut if they go silent."""

import asyncio
from typing import Any

import aiohttp
from aiohttp.connector import Connection

SILENCE = 15.0  # seconds that a request may take, besides its upload
_SLOWEST_UPLOAD = 32_000  # bytes a second


class Connector(aiohttp.TCPConnector):
    """Cuts the connection of a request that takes too long, so that it fails like any dropped one.

    discord.py has no setting for aiohttp's five minutes. Nor can a request be cancelled from
    outside: one that is sleeping out the global rate limit would leave all others locked.
    """

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Connection:
        connection = await super().connect(req, *args, **kwargs)
        # The gateway's socket stays open, and has a heartbeat.
        if connection.transport and "Upgrade" not in req.headers:
            upload = int(req.headers.get("Content-Length", 0)) / _SLOWEST_UPLOAD
            cut = asyncio.get_running_loop().call_later(
                SILENCE + upload, connection.transport.abort
            )
            connection.add_callback(cut.cancel)
        return connection
