"""Waiting on a condition rather than for a length of time."""

import asyncio


async def until(condition, timeout=30.0):
    """Return the condition's first true value, or raise TimeoutError."""
    async with asyncio.timeout(timeout):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value
