"""What the checks are given. Each is made once, and only if a chosen check needs it."""

import asyncio
import logging
from contextlib import AsyncExitStack
from unittest.mock import patch

import discord
import pytest

from tests.live import cards
from tests.live.guide import Guide
from tests.live.report import describe
from tests.live.session import connected


class Fixtures:
    """A pytest plugin."""

    def __init__(self, token, options, say):
        self._token, self._say = token, say
        self._channel_id, self._languages = int(options.channel), options.languages

    @pytest.fixture(scope="session")
    def samples(self):
        # The scene never sees the token, so a fault in it can be shown whole.
        errors = logging.StreamHandler()
        errors.setLevel(logging.ERROR)
        # In a loop of its own, and before the login: SimCord replaces parts of discord.py.
        with (
            patch.object(logging.getLogger(), "handlers", [errors]),
            asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner,
        ):
            return [each for code in self._languages for each in runner.run(cards.collect(code))]

    @pytest.fixture(scope="session")
    async def live(self, tmp_path_factory):
        database = tmp_path_factory.mktemp("live") / "scratch.db"
        async with AsyncExitStack() as stack:
            try:
                session = await stack.enter_async_context(
                    connected(self._token, self._channel_id, database)
                )
            except discord.LoginFailure:
                pytest.exit("Discord rejected DISCORD_TOKEN.")
            except Exception as error:
                pytest.exit(f"Could not start. {describe(error)}")
            yield session

    @pytest.fixture(scope="session")
    def guide(self, live):
        return Guide(live, self._say)
