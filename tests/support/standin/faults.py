"""What goes wrong, and when."""

import asyncio
import random
from enum import Enum, auto

from tests.support.standin.errors import Refusal, refuse, too_many_requests

# Faults at login would only test discord.py, so random ones leave it alone unless asked.
IN_PLAY = frozenset({"send", "edit", "history", "open_dm", "callback", "followup", "edit_answer"})


class Fault(Enum):
    HTTP_429 = auto()
    HTTP_500 = auto()
    HTTP_503 = auto()
    ACCEPT_THEN_DROP = auto()
    ACCEPT_THEN_500 = auto()


class Faults:
    def __init__(self, routes):
        self.retry_after = 0.05
        self._routes = routes
        self._planned = []
        self._chances = {}
        self._random_routes = frozenset()
        self._random = None
        self._stalls = {}
        self._triggers = {}
        self._replaced = {}

    def once(self, fault, route, *, channel=None, times=1):
        self._check_known({route})
        self._planned += [(fault, route, channel.id if channel else None)] * times

    def randomly(self, seed, chances, *, routes=IN_PLAY):
        self._check_known(routes)
        self._random = random.Random(seed)
        self._chances, self._random_routes = dict(chances), frozenset(routes)

    def after(self, route, action):
        """Call `action` once, when a request has been carried out and the bot has not yet heard."""
        self._check_known({route})
        self._triggers[route] = action

    def replace(self, route, serve):
        """Serve a route with `serve(usual, world, call)`, where `usual` is its own function."""
        self._check_known({route})
        self._replaced[route] = serve

    def serve(self, route, world, call):
        other = self._replaced.get(route.__name__)
        return other(route, world, call) if other else route(world, call)

    def stall(self, channel):
        self._stalls.setdefault(channel.id, asyncio.Event())

    def release(self, channel):
        self._stalls.pop(channel.id).set()

    def stall_route(self, route):
        self._check_known({route})
        self._stalls.setdefault(route, asyncio.Event())

    def release_route(self, route):
        self._stalls.pop(route).set()

    def clear(self):
        self._planned.clear()
        self._triggers.clear()
        self._replaced.clear()
        self._random_routes = frozenset()
        while self._stalls:
            self._stalls.popitem()[1].set()

    async def hold(self, channel_id_or_route):
        if released := self._stalls.get(channel_id_or_route):
            await released.wait()

    def strike_after(self, route):
        if action := self._triggers.pop(route, None):
            action()

    def draw(self, route, channel_id):
        for plan in self._planned:
            fault, planned_route, planned_channel = plan
            if planned_route == route and planned_channel in (None, channel_id):
                self._planned.remove(plan)
                return fault
        return self._draw_at_random() if route in self._random_routes else None

    def strike_before(self, fault):
        """Raise the answer of a fault that keeps the request from taking effect."""
        match fault:
            case Fault.HTTP_429:
                raise too_many_requests(self.retry_after, "shared")
            case Fault.HTTP_500:
                raise refuse(Refusal.SERVER_ERROR)
            case Fault.HTTP_503:
                raise refuse(Refusal.UNAVAILABLE)

    def _draw_at_random(self):
        roll = self._random.random()
        for fault, chance in self._chances.items():
            roll -= chance
            if roll < 0:
                return fault
        return None

    def _check_known(self, routes):
        if unknown := set(routes) - self._routes:
            raise ValueError(f"No such route: {sorted(unknown)}")
