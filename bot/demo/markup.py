"""Has SimCord's page draw markup as Discord does.

Left alone, it shows an embed's mentions, commands and small print as raw text, and runs a quote
on into the lines below it. It also shows a mention in a DM as a raw id, and likewise a mention or
link that a reply's excerpt cuts in half, and it lays a download button over each picture's legend.
It has no setting for these, so this reaches into its renderer. With a release that is built
differently, the demo is only plainer.
"""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from bot.demo import _static

_LAST_QUOTED_LINE = re.compile(r"^> .*\n(?=[^>\n])", re.MULTILINE)
_CUT_IN_HALF = re.compile(r"(\[[^\]]*\]\([^)]*|<(@\d*)?)\Z")


@cache
def draw_as_discord_does() -> None:
    _static.append("/preview.css", ".attachment-media-actions { display: none; }")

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
