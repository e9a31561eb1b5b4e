import sys

import pytest

from tests.support.scene import Scene
from tests.support.standin.server import StandIn


@pytest.fixture(autouse=True)
def shared_bytecode(monkeypatch, tmp_path_factory):
    """Where Python is told to keep no bytecode, each bot would compile its source again."""
    if sys.dont_write_bytecode:
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))


@pytest.fixture
async def unstarted(tmp_path):
    async with StandIn() as standin:
        yield Scene(standin, tmp_path)


@pytest.fixture
async def scene(unstarted):
    await unstarted.bot.start()
    return unstarted
