"""Fixtures for `make test`. `make live` does not load this file."""

import pytest
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from tests.live.host import Host
from tests.live.session import connected
from tests.support.standin.server import StandIn


@pytest.fixture(autouse=True)
async def standin(monkeypatch):
    """Every test here has one, so that none can reach Discord."""
    async with StandIn() as standin:
        standin.rate_limits.turn_off()
        monkeypatch.setattr("tests.live.session.PAUSE", 0)
        monkeypatch.setattr(Route, "BASE", f"{standin.url}/api/v10")
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(standin.gateway.url))
        yield standin


@pytest.fixture
def host(standin):
    return Host(standin)


@pytest.fixture
def connect(standin, host, tmp_path):
    return lambda channel=host.channel.id: connected(
        standin.world.token, channel, tmp_path / "scratch.db"
    )


@pytest.fixture
async def live(connect):
    async with connect() as session:
        yield session
