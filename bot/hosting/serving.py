"""Runs the bot until it is told to stop, with its log and its lock on the database."""

import asyncio
import errno
import gc
import logging
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import discord
from discord import app_commands
from filelock import FileLock, Timeout

from bot.client import create_bot
from bot.db import restoring, schema
from bot.delivery import failures
from bot.hosting.settings import REJECTED_TOKEN, Settings, SetupProblem

# aiohttp's errors quote their URL, and an interaction's URL holds its token.
_TOKEN_IN_URL = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")

log = logging.getLogger(__name__)

_AUTHENTICATION_FAILED = 4004


class WithoutTokens(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN_IN_URL.sub(r"\1…", super().format(record))


@contextmanager
def exclusive(database: Path) -> Iterator[None]:
    """Lock the database against other copies of the bot. The lock ends with its process."""
    lock = FileLock(f"{database.resolve()}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SetupProblem(
            f"Another copy of the bot is already running on {database}: stop that one first."
        ) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # a full disk is a temporary problem
        raise SetupProblem(
            f"Can't write beside {database} ({error.strerror}): "
            "set DATABASE_PATH to somewhere writable."
        ) from None
    try:
        yield
    finally:
        lock.release()


class Unreachable(Exception):
    """Discord could not be reached. Unlike a SetupProblem, this may pass by itself."""


@contextmanager
def explained() -> Iterator[None]:
    """Turn a failure to log in into one sentence for the host."""
    try:
        yield
    except discord.LoginFailure:
        raise SetupProblem(REJECTED_TOKEN) from None
    except app_commands.CommandSyncFailure as error:
        raise SetupProblem(
            f"Discord refused the slash commands, so please report this: {error}"
        ) from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise SetupProblem(REJECTED_TOKEN) from None
        raise
    except aiohttp.ClientConnectorCertificateError:
        raise Unreachable(
            "Discord's certificate could not be verified: check this machine's clock, and that "
            "Python has root certificates (on macOS, run its Install Certificates.command; "
            "behind a proxy, set SSL_CERT_FILE)."
        ) from None
    except (
        aiohttp.ClientError,
        TimeoutError,
        discord.HTTPException,
        discord.GatewayNotFound,
    ) as error:
        raise Unreachable(
            f"Could not reach Discord ({failures.describe(error)}): check the network."
        ) from None


def run(settings: Settings) -> None:
    token = settings.require_token()
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutTokens("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=settings.log_level, handlers=[handler])
    # Its "logging in" would come before the one sentence about a rejected token.
    logging.getLogger("discord.client").setLevel(max(logging.WARNING, logging.root.level))
    _shorten_pauses()
    with exclusive(settings.database), explained():
        schema.inspect_for_play(settings.database)  # before logging in, which Discord limits
        restoring.sweep(settings.database)
        asyncio.run(_serve(settings, token))


def _shorten_pauses() -> None:
    """Tune Python, so that work on one server's large file holds up the others less."""
    # While a thread reads or writes a file, each step of a query waits this long. Python's is 5 ms.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # a full collection need not walk the imported code again


async def _serve(settings: Settings, token: str) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        # Not loop.add_signal_handler, which Windows lacks.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    bot = create_bot(settings.database)
    playing, stopping = asyncio.create_task(bot.start(token)), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([playing, stopping], return_when=asyncio.FIRST_COMPLETED)
        if playing.done():
            playing.result()
    finally:
        # The gateway's own tasks read on, so that clicks are still answered while work finishes.
        playing.cancel()
        await asyncio.wait([playing])
        await bot.close()
    log.info("Stopped")
