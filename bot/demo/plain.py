"""Discord's markup, as text that any terminal can show."""

import re
import time
import unicodedata
from collections.abc import Mapping

_MENTION = re.compile(r"<[@#](\d+)>")
_MOMENT = re.compile(r"<t:(\d+):\w>")
_LINK = re.compile(r"\[([^\]]+)\]\(<?https:[^)]+\)")
_QUOTE = re.compile(r"^> (.*)", re.MULTILINE)
_MARKS = re.compile(r"\\(.)|\*\*|~~|`|^-# ", re.MULTILINE)
_IN_ASCII = str.maketrans({"→": "->", "·": "|"})


def plain(markup: str, names: Mapping[int, str]) -> str:
    text = _MENTION.sub(lambda match: names[int(match[1])], markup)
    text = _MOMENT.sub(_local_time, _LINK.sub(r"\1", text))
    text = _MARKS.sub(r"\1", _QUOTE.sub(r'"\1"', text)).translate(_IN_ASCII)
    # What has no ASCII form is an emoji, and no card leaves its meaning to one.
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _local_time(moment: re.Match[str]) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(int(moment[1])))
