"""Adds to the script and style sheet of SimCord's page, which has no setting for that.

With a release that is built differently, nothing is added.
"""

from contextlib import suppress
from typing import Any

from aiohttp import web


def append(path: str, text: str) -> None:
    with suppress(ImportError, AttributeError):
        from simcord.preview._server import PreviewServer

        serve = PreviewServer._static

        async def serve_more(self: PreviewServer, request: web.Request) -> Any:
            response = await serve(self, request)
            if request.path == path:
                response.text += text
            return response

        PreviewServer._static = serve_more  # type: ignore[method-assign]
