"""Has SimCord's page draw markup as Discord does.

Left alone, it shows an embed's mentions, commands and small print as raw text, and runs a quote
on into the lines below it. It also shows a raw id for a mention in a DM, and for one that a reply's
excerpt cuts in half. It has no setting for these, so this reaches into its renderer. With a release
that is built differently, the demo is only plainer.
"""

import re
from contextlib import suppress
from functools import cache
from typing import Any

_LAST_QUOTED_LINE = re.compile(r"^> .*\n(?=[^>\n])", re.MULTILINE)
_HALF_A_MENTION = re.compile(r"<(@\d*)?\Z")


@cache
def draw_as_discord_does() -> None:
    with suppress(ImportError, AttributeError, KeyError):
        from simcord.preview import _markdown

        _markdown._FIELD_POLICIES["embed_description"] = _markdown._FIELD_POLICIES["message"]
        expand_quotes = _markdown._discord_multiline_quotes

        def end_quotes(text: str) -> str:
            return _LAST_QUOTED_LINE.sub("\\g<0>\n", expand_quotes(text))

        _markdown._discord_multiline_quotes = end_quotes

    with suppress(ImportError, KeyError):
        from simcord.preview import _messages

        parse = vars(_messages)["markdown_tokens"]

        def parse_whole_mentions(text: str, *field: Any, **context: Any) -> Any:
            return parse(text and _HALF_A_MENTION.sub("…", text), *field, **context)

        # Everyone in the demo shares a server, so each knows the others' names.
        vars(_messages).update(markdown_tokens=parse_whole_mentions, _user_allowed=lambda *_: True)
