"""Has SimCord's page draw two kinds of markup as Discord does.

Left alone, it shows an embed's mentions, commands and small print as raw text, and runs a quote
on into the lines below it. It has no setting for either, so this reaches into its renderer. With
a release that is built differently, the demo is only plainer.
"""

import re
from contextlib import suppress
from functools import cache

_LAST_QUOTED_LINE = re.compile(r"^> .*\n(?=[^>\n])", re.MULTILINE)


@cache
def draw_as_discord_does() -> None:
    with suppress(ImportError, AttributeError, KeyError):
        from simcord.preview import _markdown

        _markdown._FIELD_POLICIES["embed_description"] = _markdown._FIELD_POLICIES["message"]
        expand_quotes = _markdown._discord_multiline_quotes

        def end_quotes(text: str) -> str:
            return _LAST_QUOTED_LINE.sub("\\g<0>\n", expand_quotes(text))

        _markdown._discord_multiline_quotes = end_quotes
