"""Has SimCord's page explain an address that lacks its token.

The token follows a `#`, so only the browser knows that it is missing, and the page then stays
empty. SimCord has no setting for that, so this adds a few lines to its script. With a release that
is built differently, there is only no hint.
"""

from contextlib import suppress
from functools import cache
from typing import Any

from aiohttp import web

_HINT = """
if (window.location.hash.length < 2) {
  const hint = document.createElement("p");
  hint.style.padding = "2em";
  hint.textContent = "Open the whole address that the demo printed, with the part after its #.";
  document.body.replaceChildren(hint);
}
"""


@cache
def explain_a_missing_token() -> None:
    with suppress(ImportError, AttributeError):
        from simcord.preview._server import PreviewServer

        serve = PreviewServer._static

        async def serve_with_hint(self: PreviewServer, request: web.Request) -> Any:
            response = await serve(self, request)
            if request.path == "/app.js":
                response.text += _HINT
            return response

        PreviewServer._static = serve_with_hint  # type: ignore[method-assign]
