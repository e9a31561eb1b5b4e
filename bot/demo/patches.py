"""What the demo changes in SimCord's page: its markup, its address, and a view of DMs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from aiohttp import web
from simcord import ChannelHandle, MemberActor, Preview, UserHandle

_HINT = """
if (window.location.hash.length < 2) {
  const hint = document.createElement("p");
  hint.style.padding = "2em";
  hint.textContent = "Open the whole address that the demo printed, with the part after its #.";
  document.body.replaceChildren(hint);
}
"""

# The second rule keeps a command's long description from pushing Send off a phone's screen.
_STYLE = """
.attachment-media-actions { display: none; }
.channel-composer { grid-template-columns: minmax(0, 1fr); }
"""

_LAST_QUOTED_LINE = re.compile(r"^> .*\n(?=[^>\n])", re.MULTILINE)
_CUT_IN_HALF = re.compile(r"(\[[^\]]*\]\([^)]*|<(@\d*)?)\Z")


def _append(path: str, text: str) -> None:
    with suppress(ImportError, AttributeError):
        from simcord.preview._server import PreviewServer

        serve = PreviewServer._static

        async def serve_more(self: PreviewServer, request: web.Request) -> Any:
            response = await serve(self, request)
            if request.path == path:
                response.text += text
            return response

        PreviewServer._static = serve_more  # type: ignore[method-assign]


@cache
def mend_the_page() -> None:
    """Have it explain an address that lacks its token, and draw messages as Discord does."""
    _append("/app.js", _HINT)
    _append("/preview.css", _STYLE)

    with suppress(ImportError, AttributeError, KeyError):
        from simcord.preview import _markdown

        _markdown._FIELD_POLICIES["embed_description"] = _markdown._FIELD_POLICIES["message"]
        expand_quotes = _markdown._discord_multiline_quotes

        def end_quotes(text: str) -> str:
            return _LAST_QUOTED_LINE.sub("\\g<0>\n", expand_quotes(text))

        _markdown._discord_multiline_quotes = end_quotes

    with suppress(ImportError, KeyError):
        from simcord.preview import _messages

        parse, names = vars(_messages)["markdown_tokens"], vars(_messages)["_markdown_context"]

        def parse_whole_mentions(text: str, *field: Any, **context: Any) -> Any:
            return parse(text and _CUT_IN_HALF.sub("…", text), *field, **context)

        def name_every_channel(preview: Any, *where: Any, **what: Any) -> Any:
            channels = {str(key): each.name for key, each in preview.env.backend.channels.items()}
            return names(preview, *where, **what) | {"channels": channels}

        # Everyone in the demo shares a server, so each knows its people and channels.
        vars(_messages).update(
            markdown_tokens=parse_whole_mentions,
            _markdown_context=name_every_channel,
            _user_allowed=lambda *_: True,
        )


def offer_dms(preview: Preview, players: Sequence[MemberActor]) -> None:
    table_channel, users = preview.channel, {_key(each): each.user for each in players}
    entries = [{"id": _key(each), "name": f"{each.name}'s DMs"} for each in players]
    find_viewer, prepare, publish = preview._viewer, preview._prepare_action, preview._publish

    def channel_of(viewer: MemberActor | UserHandle) -> ChannelHandle:
        return viewer.dm_channel if isinstance(viewer, UserHandle) else table_channel

    def find_viewer_or_dms(viewer_id: Any) -> Any:
        return users.get(viewer_id) or find_viewer(viewer_id)

    def prepare_there(page: Any, *action: Any) -> Any:
        preview.channel = channel_of(page.viewer)  # safe, since actions run one at a time
        return prepare(page, *action)

    def publish_there(page: Any, **why: Any) -> None:
        channel_id = channel_of(page.viewer).id
        if page.channel_id != channel_id:
            newest = preview._initial_target(page.viewer, channel_id)
            page.channel_id, page.target_id, page.window_end_id = channel_id, newest, None
        publish(page, **why)
        page.snapshot["viewers"] += entries
        if isinstance(page.viewer, UserHandle):
            page.snapshot["viewerId"] = _key(page.viewer)

    vars(preview).update(
        _viewer=find_viewer_or_dms, _prepare_action=prepare_there, _publish=publish_there
    )


def _key(person: MemberActor | UserHandle) -> str:
    return f"{person.id}-dms"
