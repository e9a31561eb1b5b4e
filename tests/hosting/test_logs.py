import logging

import aiohttp
import pytest

from bot.hosting.serving import WithoutTokens


@pytest.mark.parametrize("path", ["interactions/12/s3cret/callback", "webhooks/12/s3cret?wait=1"])
def test_a_traceback_that_quotes_an_interactions_url_loses_its_token(path):
    error = aiohttp.ServerTimeoutError(f"Connection timeout to host https://d.example/api/{path}")
    record = logging.makeLogRecord({"msg": "It failed", "exc_info": (type(error), error, None)})
    written = WithoutTokens().format(record)
    assert "Connection timeout" in written
    assert "s3cret" not in written
