"""What can go wrong with the host's machine."""

from datetime import timedelta

import discord


def step_clock(monkeypatch, seconds):
    """Only the time of day moves. The event loop's timers know nothing of it."""
    before = discord.utils.utcnow
    monkeypatch.setattr(discord.utils, "utcnow", lambda: before() + timedelta(seconds=seconds))
