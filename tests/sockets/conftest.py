import pytest

from tests.sockets.scene import Scene
from tests.standin.server import StandIn


@pytest.fixture
async def unstarted(tmp_path):
    async with StandIn() as standin:
        yield Scene(standin, tmp_path)


@pytest.fixture
async def scene(unstarted):
    await unstarted.bot.start()
    return unstarted
