"""The host's log."""

import logging
import re

# aiohttp's errors quote their URL, and an interaction's URL holds its token.
_TOKEN_IN_URL = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")


class WithoutTokens(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN_IN_URL.sub(r"\1…", super().format(record))


def start(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutTokens("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=level, handlers=[handler])
    # Its "logging in" would come before the one sentence about a rejected token.
    logging.getLogger("discord.client").setLevel(max(logging.WARNING, logging.root.level))
