"""The counters that are DIGITS' enemies and We're in Danger's dangers."""

from tests.support.audit import cast
from tests.support.machine.rules import rule
from tests.support.machine.sitting import Sitting, changes, choices, either, pick, places

COUNTERS = {
    "Ogre": {"total": 9},
    "Goblin": {"total": 3, "count": 2},
    cast.WRAITH: {"total": cast.HIDDEN_TOTAL, "hidden": True},
    cast.LURKER: {"total": cast.HIDDEN_TOTAL, "hidden": True},
}

foes = ["Goblin", "Ogre", cast.WRAITH]
single_foes = ["Ogre", "Goblin 1", "Goblin 2", cast.WRAITH]


class Counters(Sitting):
    def start_game(self):
        super().start_game()
        for name in COUNTERS:
            self.add_counter("keep", name)
        self.add_counter("tavern", "Ogre")

    @rule(2, place=places, name=list(COUNTERS))
    def add_counter(self, place, name):
        before = self._counters(place)
        figures = COUNTERS[name] | {"damage": cast.own_damage(name)}
        self.do("gm", place, "counter add", name=name, **figures)
        for counter_id in set(self._counters(place).values()) - set(before.values()):
            self.books.points[counter_id].fill(figures["total"])

    @rule(place=places, name=single_foes, change=changes)
    def change_counter(self, place, name, change):
        how, amount = change
        self.do("gm", place, "counter change", name=name, **{how: amount})
        self.books.points[self._counters(place).get(name)].change(how, amount)

    @rule(0.5, place=places, name=[*foes, "Goblin 1"])
    def remove_counter(self, place, name):
        self.do("gm", place, "counter remove", name=name)

    @rule(1.5, needs=lambda self: self.cards("Cancel"), choice=choices, ends=either)
    def rename_a_counter_for_a_while(self, choice, ends):
        place = self.place_of(pick(self.cards("Cancel"), choice))
        for name in ("Ogre", cast.other_name("Ogre")):
            self.do("gm", place, "counter change", name=name, rename=cast.other_name(name))
            self.meanwhile(choice, ends=ends and name == "Ogre")

    def _counters(self, place):
        sql = "SELECT name, id FROM counters WHERE game_id = ? AND NOT removed"
        return dict(self.table.query(sql, self.game_id(place)))
