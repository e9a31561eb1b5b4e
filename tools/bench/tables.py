"""The people at one table, as the stand-in and the prepared database both know them."""

from contextlib import suppress
from random import Random

from tests.support.standin.entities import GM
from tools.bench import history, scenes


class Table:
    """The table `at` that place in `history.write`'s order, which also explains `games`."""

    def __init__(self, world, at, games=0):
        server = at // (games or 1)
        if history.GUILD + server not in world.guilds:
            guild = world.add_guild(id=history.GUILD + server)
            world.add_channel(guild, id=history.CHANNEL + server)
        self.channel = world.channels[history.CHANNEL + server]
        if games:
            self.channel = world.add_thread(self.channel, id=history.THREAD + at)
        self.random = Random(at)
        self._world, self._at, self._is_named = world, at, bool(games)
        self.scenes = scenes.endless(self)
        self.last = None  # its latest interaction

    def seat(self):
        """Only the tables that will play need their people."""
        first = self._at * history.CHARACTERS
        self.gm, *self.players = (self._join(first + at) for at in range(5))
        if not self._is_named:  # a named game's GM needs no permission
            self.gm.permissions = GM
        return self

    def anyone(self):
        return self.random.choice(self.players)

    def pair(self):
        return self.random.sample(self.players, 2)

    def next_act(self):
        """None once a single scene is over."""
        with suppress(StopIteration):
            return self.scenes.send(self.last and self.last.message)

    def send(self, act, standin):
        self.last = act.send(standin)
        return self.last

    def _join(self, person):
        user = self._world.add_user(f"Player {person}", id=history.PLAYER + person)
        self._world.open_dm(user, id=history.DM + person)
        return user
