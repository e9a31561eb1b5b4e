"""What the stand-in sends for each thing that a person does, and how another payload differs."""

import re
from types import SimpleNamespace

from tests.support.standin.players import Players
from tests.support.standin.world import World

# The stand-in always sends these, but Discord may leave them out, and the bot does without.
_OPTIONAL = re.compile(r"\.bot$|^channel\.permission_overwrites")
_ID = re.compile(r"\d{15,}")
_TYPES = {dict: "an object", list: "a list", str: "text", int: "a number", bool: "true or false"}


class Expected:
    """Acts in a world of the stand-in's that nothing is connected to, and keeps the payloads."""

    def __init__(self):
        self._world = World(shards=1)
        self._user = self._world.add_user("Host")
        self._channel = self._world.add_channel(self._world.add_guild())
        self._players = Players(self._world)
        self._sent = []
        self._world.gateway.dispatch = lambda guild, event, payload: self._sent.append(payload)

    def challenge(self):
        options = {"attacker": self._user, "rating": 3}
        self._players.slash(self._user, self._channel, "digits challenge", **options)
        return self._sent.pop()

    def tap(self):
        card = self._world.add_message(self._channel, "A card", buttons={"1": "a:button"})
        self._players.click(self._user, card, "1")
        return self._sent.pop()

    def autocomplete(self):
        line = "character show"
        self._players.autocomplete(self._user, self._channel, line, "character", character="a")
        return self._sent.pop()

    def roll_for_this(self):
        post = self._world.add_message(self._channel, "A post", author=self._user)
        self._players.use_on(self._user, post, "Roll for this")
        return self._sent.pop()

    def submit(self, form):
        """The form, with one person picked in its first field."""
        opened = SimpleNamespace(data=form, user=self._user, channel=self._channel, source=None)
        self._players.submit(opened, [self._user])
        return self._sent.pop()


def differences(expected, arrived):
    """The expected fields that are missing or of another type. It names no value."""
    found = dict(_fields(arrived))
    wrong = {
        path: f"{path} is {found.get(path, 'missing')}, where the stand-in sends {kind}."
        for path, kind in _fields(expected)
        if kind != "null" and found.get(path) != kind and not _OPTIONAL.search(path)
    }
    inside = tuple(f"{path}{mark}" for path in wrong for mark in ".[")
    return [words for path, words in wrong.items() if not path.startswith(inside)]


def _fields(value, path=""):
    """Each field's path and JSON type. An item in a list goes by its name or type."""
    yield path, next((_TYPES[each] for each in type(value).__mro__ if each in _TYPES), "null")
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _fields(part, f"{path}.{_ID.sub('<id>', key)}".lstrip("."))
    elif isinstance(value, list):
        for part in value:
            yield from _fields(part, f"{path}[{_label(part)}]")


def _label(item):
    if not isinstance(item, dict):
        return ""
    return item.get("name") or item.get("component", {}).get("custom_id") or item.get("type", "")
