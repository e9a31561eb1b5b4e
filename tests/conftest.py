import asyncio
import gc
import logging
import sys

import pytest

from bot.db import schema
from tests.support import shortcuts
from tests.support.scene import Scene
from tests.support.standin.server import StandIn
from tests.support.table import seated


def pytest_collection_finish():
    """Python would otherwise spend an eighth of the run searching the modules for garbage."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "games.db"
    asyncio.run(schema.prepare(path, now=0))
    return path.read_bytes()


@pytest.fixture(autouse=True)
def take_shortcuts(request, empty_database):
    if request.node.get_closest_marker("no_shortcuts"):
        yield
    else:
        with shortcuts.taken(empty_database):
            yield


@pytest.fixture
async def table(tmp_path):
    async with seated(tmp_path / "games.db") as table:
        yield table


@pytest.fixture(scope="session", autouse=True)
def shared_bytecode(tmp_path_factory):
    """Where Python is told to keep no bytecode, each bot would compile its source again."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
        yield


@pytest.fixture
async def unstarted(tmp_path):
    """A table at the stand-in Discord, whose bot will be a process of its own."""
    async with StandIn() as standin:
        yield Scene(standin, tmp_path)


@pytest.fixture
async def scene(unstarted):
    await unstarted.bot.start()
    return unstarted


@pytest.fixture(autouse=True)
def no_unexpected_errors(request, caplog):
    """The bot apologises and carries on, so without this a fault could pass for a refusal."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
        assert not errors
