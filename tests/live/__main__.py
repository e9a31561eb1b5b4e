"""`python -m tests.live CHANNEL [--only PART] [--languages CODE ...]`, which `make live` runs."""

import argparse
import logging
import os
import signal
import sys
import tempfile
from pathlib import Path

import discord
import pytest

from bot import i18n
from bot.hosting import settings
from bot.hosting.serving import exclusive
from tests.live.fixtures import Fixtures
from tests.live.report import Report

HERE = Path(__file__).parent
# The guided part comes early, so that the host can leave during the long one.
FILES = {
    None: ["scene", "commands", "guided", "messages", "cards", "tidiness"],
    "unattended": ["scene", "commands", "messages", "cards", "tidiness"],
    "guided": ["commands", "guided", "tidiness"],
}
PYTEST = [
    *("--noconftest", "--capture=no", "--assert=plain"),
    *("-p", "no:terminal", "-p", "no:cacheprovider", "-p", "no:logging"),
    *("-p", "pytest_asyncio.plugin", "-o", "asyncio_mode=auto"),
    *("-o", "asyncio_default_fixture_loop_scope=session"),
    *("-o", "asyncio_default_test_loop_scope=session"),
    *("-o", "python_functions=check_*"),
]


def main():
    options = _parser().parse_args()
    try:
        if not (options.channel.isascii() and options.channel.isdigit()):
            raise settings.SetupProblem("Name a scratch channel by its id: make live CHANNEL=123")
        host = settings.load()
        token = host.require_token()
        # The bot's own lock, so that neither starts while the other runs. Its database stays shut.
        with exclusive(host.database):
            return _run(token, options)
    except settings.SetupProblem as problem:
        print(problem, file=sys.stderr)
        return 2


def _parser():
    parser = argparse.ArgumentParser(prog="make live", description="See docs/live.md.")
    parser.add_argument("channel", nargs="?", default="", help="the id of a scratch channel")
    parser.add_argument("--only", choices=["unattended", "guided"])
    codes = list(i18n.names())
    parser.add_argument("--languages", nargs="+", choices=codes, default=codes)
    return parser


def _run(token, options):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger().addHandler(logging.NullHandler())  # a traceback could hold a token
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
    report = Report(token, options.languages)
    with tempfile.TemporaryDirectory() as scratch:
        places = ["-c", os.devnull, f"--rootdir={HERE}", f"--basetemp={scratch}"]
        paths = [str(HERE / f"check_{name}.py") for name in FILES[options.only]]
        plugins = [report, Fixtures(token, options, report.say)]
        return int(pytest.main([*PYTEST, *places, *paths], plugins))


if __name__ == "__main__":
    sys.exit(main())
