"""Asks the host to do something in Discord, and waits for it."""

import asyncio
import time

import pytest

from tests.live.expected import Expected, differences
from tests.live.report import describe

COMMAND, TAP, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
ALL_STEPS, ONE_STEP = 285, 120  # seconds
LOOKS = 5  # at the history, a second apart


class Guide:
    def __init__(self, live, say, *, patience=ONE_STEP):
        self.expected = Expected()
        self._live, self._say, self._patience = live, say, patience
        self._ends_at = time.monotonic() + ALL_STEPS
        self._step_ends_at = self._seen = self._errors = None

    async def ask(self, words):
        """Begin a step. The request is shown in the terminal and in the channel."""
        if time.monotonic() >= self._ends_at:
            pytest.skip("The five minutes are up.")
        self._step_ends_at = min(self._ends_at, time.monotonic() + self._patience)
        self._seen, self._errors = len(self._live.arrivals), len(self._live.errors)
        self._say(f"  -> In the scratch channel: {words}")
        await self._live.send(f"👉 {words}")

    async def receive(self, kind, name, expected=None):
        """Wait for this step's command or control, and check it and the bot's answer."""
        arrival = await self.until(
            lambda: next((it for it in self._arrived() if _is(it.payload, kind, name)), None),
            f"Nothing arrived for {name} in time.",
        )
        problems = differences(expected, arrival.payload) if expected else []
        assert not problems, "\n".join([f"What arrived for {name} differs:", *problems])
        await self.until(
            lambda: arrival.answers or arrival.refusals, f"The bot did not answer {name}."
        )
        assert not arrival.refusals, f"The answer to {name}: {describe(arrival.refusals[0])}"
        self._require_no_error()
        return arrival

    async def until(self, condition, otherwise):
        while not (value := condition()):
            self._require_no_error()
            assert time.monotonic() < self._step_ends_at, otherwise
            await asyncio.sleep(0.05)
        return value

    async def find_in_history(self, wanted, otherwise):
        """Wait for a message that may be a moment behind the answer."""
        for _ in range(LOOKS):
            if any(map(wanted, await self._live.history())):
                return
            await asyncio.sleep(1)
        raise AssertionError(otherwise)

    def _require_no_error(self):
        if logged := self._live.errors[self._errors :]:
            cause = describe(logged[0].exc_info[1]) if logged[0].exc_info else logged[0].name
            raise AssertionError(f"The bot logged an error: {cause}")

    def _arrived(self):
        return self._live.arrivals[self._seen :]


def _is(payload, kind, name):
    data = payload["data"]
    words = [data.get("custom_id") or data.get("name")]
    words += [each["name"] for each in data.get("options", ())]
    return payload["type"] == kind and " ".join(words).startswith(name.removeprefix("/"))
