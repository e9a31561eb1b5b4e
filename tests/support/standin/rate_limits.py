"""The global limit and the per-channel buckets, as fixed windows."""

import math
import time
from dataclasses import dataclass

from tests.support.standin.errors import too_many_requests

# Given no headers, discord.py makes one request to a route at a time, so "off" is a vast bucket.
UNLIMITED = 1_000_000, 1.0


@dataclass(slots=True)
class Window:
    ends_at: float = 0.0
    used: int = 0

    def admit(self, limit, seconds, now):
        if now >= self.ends_at:
            self.ends_at, self.used = now + seconds, 0
        self.used += 1
        return self.used <= limit

    def seconds_left(self, now):
        return math.ceil((self.ends_at - now) * 1000) / 1000


class RateLimits:
    def __init__(self):
        self.per_second = 50
        # Discord does not publish this one; it is the figure commonly seen for messages.
        self.per_channel = 5, 5.0
        self._global = Window()
        self._buckets = {}

    def turn_off(self):
        self.per_second = self.per_channel = None

    def admit(self, route, channel_id):
        """Count a request, and return its headers or raise its 429."""
        now = time.monotonic()
        if self.per_second and not self._global.admit(self.per_second, 1.0, now):
            raise too_many_requests(self._global.seconds_left(now), "global")
        limit, seconds = self.per_channel if channel_id and self.per_channel else UNLIMITED
        window = self._buckets.setdefault((route, channel_id), Window())
        admitted = window.admit(limit, seconds, now)
        left = window.seconds_left(now)
        headers = {
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(0, limit - window.used)),
            "X-RateLimit-Reset": f"{time.time() + left:.3f}",
            "X-RateLimit-Reset-After": f"{left:.3f}",
            "X-RateLimit-Bucket": route,
        }
        if not admitted:
            raise too_many_requests(left, "user", headers)
        return headers
