"""Classifies a failed request, so that the sender knows whether to try again."""

import sqlite3
from enum import Enum, auto

import aiohttp
import discord

# Errors of the network, Discord or the disk, as opposed to bugs in this program.
TRANSIENT_ERRORS = (
    discord.HTTPException,
    aiohttp.ClientError,
    OSError,
    TimeoutError,
    sqlite3.Error,
)

_STORAGE_TROUBLES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
)


class Failure(Enum):
    """What a failed request means for its message."""

    TEMPORARY = auto()  # and the message may have arrived all the same
    ARCHIVED = auto()
    MESSAGE_GONE = auto()
    CHANNEL_GONE = auto()
    SHUT_OUT = auto()
    FORBIDDEN = auto()  # perhaps only the picture, the embed or the reply is
    BLOCKED = auto()  # by AutoMod, for this message's words alone
    MALFORMED = auto()  # a bug in this program
    PERMANENT = auto()


_BY_CODE = {
    10003: Failure.CHANNEL_GONE,
    10004: Failure.SHUT_OUT,  # Unknown Guild
    10008: Failure.MESSAGE_GONE,
    30046: Failure.TEMPORARY,  # too many edits to old messages
    40003: Failure.TEMPORARY,  # opening DMs too fast
    40004: Failure.TEMPORARY,  # sending is switched off for a while
    40062: Failure.TEMPORARY,  # a resource is rate limited
    40333: Failure.TEMPORARY,  # blocked by Cloudflare
    50001: Failure.SHUT_OUT,  # Missing Access
    50013: Failure.FORBIDDEN,  # Missing Permissions
    50035: Failure.MALFORMED,
    50083: Failure.ARCHIVED,
    160002: Failure.FORBIDDEN,  # a reply needs Read Message History
    200000: Failure.BLOCKED,
    400001: Failure.FORBIDDEN,  # the server's uploads are limited
}


def sort(error: Exception) -> Failure:
    # 401 is temporary too: the host will put in a new token, and nothing should be lost meanwhile.
    if not isinstance(error, discord.HTTPException) or error.status in (401, 408, 429):
        return Failure.TEMPORARY
    if error.status >= 500 or not error.code:  # one with no code comes from a proxy
        return Failure.TEMPORARY
    return _BY_CODE.get(error.code, Failure.PERMANENT)


def is_storage_trouble(error: Exception) -> bool:
    """Whether the database as a whole failed for now, as opposed to one row being unreadable."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code in _STORAGE_TROUBLES


def describe(error: Exception) -> str:
    """A few words that are safe to log. aiohttp's own can hold a URL, and so a token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return str(error) if isinstance(error, sqlite3.Error) else type(error).__name__
