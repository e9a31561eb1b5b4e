import logging

import pytest

from tests.table import seated


@pytest.fixture
async def table(tmp_path):
    async with seated(tmp_path / "games.db") as table:
        yield table


@pytest.fixture(autouse=True)
def no_unexpected_errors(request, caplog):
    """The bot apologises and carries on, so without this a fault could pass for a refusal."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
        assert not errors
