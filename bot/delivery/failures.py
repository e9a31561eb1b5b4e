"""Sorts what went wrong into what to do about it."""

import sqlite3
from enum import Enum, auto

import aiohttp
import discord

# Faults of the world, as opposed to faults in this program.
MISHAPS = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError, sqlite3.Error)

_UNKNOWN_CHANNEL = 10003
_UNKNOWN_MESSAGE = 10008
_TOO_MANY_OLD_EDITS = 30046
_OPENING_DMS_TOO_FAST = 40003
_MISSING_PERMISSIONS = 50013
_INVALID_FORM_BODY = 50035
_THREAD_ARCHIVED = 50083
_REPLY_NEEDS_HISTORY = 160002


class Failure(Enum):
    PASSING = auto()  # and the message may have arrived all the same
    ARCHIVED = auto()
    MESSAGE_GONE = auto()
    CHANNEL_GONE = auto()
    FORBIDDEN = auto()  # perhaps only the picture or the reply is
    MALFORMED = auto()  # a fault in this program after all
    LASTING = auto()


_BY_CODE = {
    _UNKNOWN_CHANNEL: Failure.CHANNEL_GONE,
    _UNKNOWN_MESSAGE: Failure.MESSAGE_GONE,
    _TOO_MANY_OLD_EDITS: Failure.PASSING,
    _OPENING_DMS_TOO_FAST: Failure.PASSING,
    _MISSING_PERMISSIONS: Failure.FORBIDDEN,
    _INVALID_FORM_BODY: Failure.MALFORMED,
    _THREAD_ARCHIVED: Failure.ARCHIVED,
    _REPLY_NEEDS_HISTORY: Failure.FORBIDDEN,
}


def sort(error: Exception) -> Failure:
    # 401 passes too: the host will put in a new token, and nothing should be lost meanwhile.
    if not isinstance(error, discord.HTTPException) or error.status in (401, 408, 429):
        return Failure.PASSING
    return Failure.PASSING if error.status >= 500 else _BY_CODE.get(error.code, Failure.LASTING)


def describe(error: Exception) -> str:
    """Safe to log. aiohttp's own text can hold a URL, and an interaction's URL holds its token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return str(error) if isinstance(error, sqlite3.Error) else type(error).__name__
