"""The people at one server's table, as the stand-in and the prepared database both know them."""

from random import Random

from tests.bench import history, scenes
from tests.standin.entities import GM


class Table:
    def __init__(self, world, server):
        guild = world.add_guild(id=history.GUILD + server)
        self.channel = world.add_channel(guild, id=history.CHANNEL + server)
        self.random = Random(server)
        self._world, self._server = world, server
        self._scenes = scenes.endless(self)
        self._last = None

    def seat(self):
        """Only the tables that will play need their people."""
        first = self._server * history.CHARACTERS
        self.gm, *self.players = (self._join(first + at) for at in range(5))
        self.gm.permissions = GM
        return self

    def anyone(self):
        return self.random.choice(self.players)

    def pair(self):
        return self.random.sample(self.players, 2)

    def next_act(self):
        return self._scenes.send(self._last and self._last.message)

    def send(self, act, standin):
        self._last = act.send(standin)
        return self._last

    def _join(self, person):
        user = self._world.add_user(f"Player {person}", id=history.PLAYER + person)
        self._world.open_dm(user, id=history.DM + person)
        return user
