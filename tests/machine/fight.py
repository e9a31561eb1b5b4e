"""Playing DIGITS: challenges, rounds, counters and points."""

from tests.audit import cast, reading
from tests.machine.rules import rule
from tests.machine.sitting import (
    NAMES,
    Sitting,
    buttons,
    callers,
    changes,
    choices,
    deadlines,
    parties,
    pick,
    places,
    players,
    several,
    shuffled,
)
from tests.table import controls

COUNTERS = {
    "Ogre": {"total": 9},
    "Goblin": {"total": 3, "count": 2},
    cast.WRAITH: {"total": cast.HIDDEN_TOTAL, "hidden": True},
    cast.LURKER: {"total": cast.HIDDEN_TOTAL, "hidden": True},
}

CHOSEN = {"choose_target": True, "npc": ""}

foes = ["Goblin", "Ogre", cast.WRAITH]
single_foes = ["Ogre", "Goblin 1", "Goblin 2", cast.WRAITH]
damages = [{}, {}, {"damage": 5}]


class Fight(Sitting):
    def start_game(self):
        super().start_game()
        for name in COUNTERS:
            self.add_counter("keep", name)
        self.add_counter("tavern", "Ogre")

    @rule(3, place=places, name=list(COUNTERS))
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

    @rule(place=places, falls=[False, True], throws=several)
    def the_only_target_goes_in_mid_round(self, place, falls, throws):
        self.add_counter(place, "Ogre")
        self.call_a_fight(place, "gm", list(NAMES), "Ogre", {}, throws[:1], "off")
        self.audit()
        if falls:
            self.change_counter(place, "Ogre", ("set", 0))
        else:
            self.remove_counter(place, "Ogre")

    @rule(1.5, place=places, party=parties, meanwhile=[False, True])
    def the_killing_blow_is_voided(self, place, party, meanwhile):
        self.add_counter(place, "Ogre")
        self.change_counter(place, "Ogre", ("set", 1))
        if meanwhile:
            self.call_a_fight(place, "gm", party, "Ogre", {"defend": True}, [], "off")
        if card := self.call("gm", place, "digits call", party, rating=5, npc="Ogre", damage=5):
            self._throw(card, [0])
            self.audit()
            for reveal in self.latest("reveal")[-1:]:
                self.strike_out(reveal)

    def _counters(self, place):
        sql = "SELECT name, id FROM counters WHERE game_id = ?"
        return dict(self.table.query(sql, self.game_id(place)))

    @rule(who=players, change=changes)
    def change_points(self, who, change):
        how, amount = change
        self.do("gm", "tavern", "digits points", character=NAMES[who], **{how: amount})
        self.books.points[self.sheet_id(NAMES[who])].change(how, amount)

    @rule(
        2,
        place=places,
        by=callers,
        sides=shuffled(["bot", *NAMES]),
        foe=single_foes,
        damage=damages,
        throws=several,
        deadline=deadlines,
    )
    def challenge(self, place, by, sides, foe, damage, throws, deadline):
        terms = {"attacker": self.person(sides[0]), "defender": self.person(sides[1]), **damage}
        if "bot" in sides[:2]:
            terms["npc"] = foe
        card = self.do(by, place, "digits challenge", rating=4, deadline=deadline, **terms)
        self._throw(card, throws[:2])

    @rule(
        5,
        place=places,
        by=callers,
        party=parties,
        foe=foes,
        terms=[{}, {"defend": True}, {"defend": True, "damage": 5}, {"damage": 5}, CHOSEN],
        throws=several,
        deadline=deadlines,
    )
    def call_a_fight(self, place, by, party, foe, terms, throws, deadline):
        terms = {"rating": 4, "npc": foe, "deadline": deadline, **terms}
        if card := self.call(by, place, "digits call", party, **terms):
            self._throw(card, throws)

    @rule(3, needs=lambda self: self.cards("Random"), choice=choices, throws=several)
    def throw(self, choice, throws):
        self._throw(pick(self.cards("Random"), choice), throws)

    def _throw(self, card, throws):
        """On the card or by DM, some of them after picking a target."""
        for choice in throws:
            if not (awaited := self.awaited_on(card)):
                return
            who, number = pick(awaited, choice), reading.number(card.content)
            pads = [each for each in self.table.dms(who) if reading.number(each.content) == number]
            pad = pick([card, *pads], choice // 3)
            actor = who if pad is card else who.user
            if (menu := controls(pad)[0]).get("options") and choice % 4:
                target = pick(menu["options"], choice)["value"]
                self.act(actor.select(pad, [target], custom_id=menu["custom_id"]))
            self.tap(who, pad, pick([*map(str, range(1, 11)), "Random"], choice))
            assert who not in self.awaited_on(card)

    def _endings(self):
        return [each for each in self.cards("Again") if "Hits in all" not in self.text_of(each)]

    @rule(3, needs=lambda self: self._endings(), choice=choices, throws=several)
    def fight_on(self, choice, throws):
        ending = pick(self._endings(), choice)
        gm = self.person("gm", self.place_of(ending))
        self._throw(self.tap(gm, ending, pick(buttons(ending), choice // 2)), throws)

    @rule(2, needs=lambda self: self.latest("reveal"), choice=choices, change=changes)
    def heal_or_hurt_and_then_void(self, choice, change):
        """A void must reach back past later changes, and what the limits took off them."""
        reveal = pick(self.latest("reveal"), choice)
        for name in reading.points(reveal.text):
            for who in (each for each in NAMES if NAMES[each] == name):
                self.change_points(who, change)
            self.change_counter(self.place_of(reveal), name, change)
        self.strike_out(reveal)
