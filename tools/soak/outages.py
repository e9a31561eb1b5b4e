"""Outages of days, and an entry point for the launcher: the real bot, whose clock can be put on."""

from datetime import timedelta
from pathlib import Path

import discord

import bot.__main__
from tests.support.audit.report import Flaw
from tests.support.standin.stored import rows

ENTRY = f"{__name__}:main"
DAY = 24 * 60 * 60
LENGTH = 3 * DAY  # longer than any deadline in the soak
# In the bot's folder: the seconds by which its clock is ahead.
AHEAD = "clock-ahead"


def main():
    """The file is read each time, so that a running bot can find that it has slept."""
    true_time = discord.utils.utcnow
    discord.utils.utcnow = lambda: true_time() + timedelta(seconds=_ahead(Path()))
    bot.__main__.main()


def let_days_pass(directory):
    draft = directory / f"{AHEAD}.new"
    draft.write_text(str(_ahead(directory) + LENGTH))
    draft.replace(directory / AHEAD)


def _ahead(directory):
    file = directory / AHEAD
    return int(file.read_text()) if file.exists() else 0


class Unanswered:
    """A challenge that nobody touches. Each outage must put its deadline off, and only once."""

    def __init__(self, bot):
        self._bot = bot

    async def start(self, standin, gm, guild):
        world = standin.world
        sides = {side: world.add_user(side) for side in ("attacker", "defender")}
        self._channel = world.add_channel(guild)
        # In a game of its own, since play pauses the server's.
        await standin.players.slash(gm, self._channel, "game start", name="Untouched")
        started = await standin.players.slash(
            gm, self._channel, "digits challenge", rating=4, deadline="2d", **sides
        )
        self._card, self._first = started.message, self._row()["deadline_at"]

    def check(self, report):
        row, lost = self._row(), _ahead(self._bot.directory)
        late = row["deadline_at"] - self._first - lost
        report.require(row["status"] == "open", Flaw.LOST, "a deadline passed in an outage")
        report.require(late > -60, Flaw.LOST, f"{-late} s of the outages were not given back")
        report.require(late < DAY, Flaw.DOUBLED, f"{late} s more than the outages were given back")
        shown = f"<t:{row['deadline_at']}:f>" in self._card.versions[-1]
        report.require(shown, Flaw.STALE, "a card shows its deadline from before an outage")

    def _row(self):
        (row,) = rows(self._bot, "SELECT * FROM rounds WHERE channel_id = ?", self._channel.id)
        return row
