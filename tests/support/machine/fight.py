"""Playing DIGITS: challenges, rounds and points."""

from tests.support.audit import reading
from tests.support.machine.counters import Counters, foes, single_foes
from tests.support.machine.rules import rule
from tests.support.machine.sitting import (
    NAMES,
    buttons,
    callers,
    changes,
    choices,
    deadlines,
    either,
    parties,
    pick,
    places,
    players,
    several,
    shuffled,
)
from tests.support.table import controls, labels

CHOSEN = {"choose_target": True, "npc": ""}

damages = [{}, {}, {"damage": 5}]


class Fight(Counters):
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
        quiet=either,
    )
    def call_a_fight(self, place, by, party, foe, terms, throws, deadline, quiet=False):
        terms = {"rating": 4, "npc": foe, "deadline": deadline, **terms}
        if card := self.call(by, place, "digits call", party, quiet=quiet, **terms):
            self._throw(card, throws)

    def _pads(self):
        return self.offering("digits:throw") + self.offering("digits:call-throw")

    @rule(3, needs=lambda self: self._pads(), choice=choices, throws=several)
    def throw(self, choice, throws):
        self._throw(pick(self._pads(), choice), throws)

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
        return self.offering("digits:again") + self.offering("digits:call-again")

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

    @rule(4, place=places, who=players, foe=["", *single_foes], defend=either, choice=choices)
    def seal_a_throw(self, place, who, foe, defend, choice):
        pad = self.do(who, place, "digits throw", **({"npc": foe, "defend": defend} if foe else {}))
        if "Random" in labels(pad):
            self.tap(self.person(who), pad, pick(labels(pad), choice))

    @rule(6, needs=lambda self: self.offering("digits:rate"), choice=choices)
    def rate_a_sealed_throw(self, choice):
        card = pick(self.offering("digits:rate"), choice)
        self.tap(self.person("gm", self.place_of(card)), card, pick(buttons(card)[2:], choice))
        assert labels(card) == ["Details"]
