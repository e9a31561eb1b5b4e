"""Prints a line for each check. It shows no traceback, log or address, which could hold a token."""

import platform
import traceback
from collections import Counter
from importlib.metadata import version
from pathlib import Path

import discord
import pytest

from bot.hosting.settings import SetupProblem

_MARKS = {"passed": "ok  ", "failed": "FAIL", "skipped": "skip"}


class Report:
    """A pytest plugin. A check's docstring is its title, and then any notice to show before it."""

    def __init__(self, token, languages):
        self._token, self._languages = token, languages
        self._counts = Counter()

    def say(self, words):
        print(words.replace(self._token, "[token]"), flush=True)

    def pytest_sessionstart(self):
        packages = (f"{name} {version(name)}" for name in ("digits-and-danger", "discord.py"))
        python = f"Python {platform.python_version()} on {platform.system()}"
        self.say(f"make live: {', '.join(packages)}, {python}")
        self.say(f"Against {discord.http.Route.BASE}, with cards in {', '.join(self._languages)}\n")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        if notice := item.function.__doc__.partition("\n")[2].strip():
            self.say(f"  .. {notice}")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = yield
        if call.when == "call" or not report.passed:
            self._counts[report.outcome] += 1
            self.say(f"{_MARKS[report.outcome]} {item.function.__doc__.splitlines()[0]}")
            for line in describe(call.excinfo.value).splitlines() if call.excinfo else ():
                self.say(f"       {line}")
        return report

    def pytest_collectreport(self, report):
        if report.failed:  # nothing has seen the token yet
            self.say(report.longreprtext)

    def pytest_keyboard_interrupt(self, excinfo):
        reason = getattr(excinfo.value, "msg", "Interrupted. Deleting what was posted.")
        self.say(f"STOP {reason}")

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self):
        self.say("\n" + ", ".join(f"{self._counts[each]} {each}" for each in _MARKS))


def describe(error):
    if isinstance(error, discord.HTTPException):
        return f"Discord answered HTTP {error.status}, code {error.code}: {error.text[:500]}"
    if isinstance(error, AssertionError | SetupProblem | pytest.skip.Exception):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
