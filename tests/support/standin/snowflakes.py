"""Ids that tell the time, as Discord's do: the bot pages history by them."""

import time
from datetime import UTC, datetime

EPOCH_MS = 1_420_070_400_000
_latest = 0


def snowflake():
    global _latest
    _latest = max(_latest + 1, (time.time_ns() // 1_000_000 - EPOCH_MS) << 22)
    return _latest


def timestamp(id):
    return datetime.fromtimestamp(((id >> 22) + EPOCH_MS) / 1000, UTC).isoformat()
