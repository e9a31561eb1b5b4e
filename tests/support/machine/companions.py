"""Companions, which are made, handed over, deleted and excused, often in mid-round."""

from tests.support.audit import cast
from tests.support.machine.melee import Melee, moves
from tests.support.machine.rules import rule
from tests.support.machine.sitting import NAMES, choices, pick, places, players
from tests.support.table import labels

# No more than one player may bring.
PETS = "Wolf", "Hawk", "Pup"
POINTS = 5


class Companions(Melee):
    def __init__(self, table, run):
        super().__init__(table, run)
        for who, name in zip(("ann", "bob"), PETS, strict=False):
            self.make_a_companion("keep", who, name)

    @rule(3, place=places, who=players, name=PETS)
    def make_a_companion(self, place, who, name):
        """One that already exists is healed, and brought into this game."""
        if sheet_id := self.sheet_id(name):
            holder = self.player(self.model.world.holder_of(sheet_id))
            self.do(holder.name, place, "character use", character=name)
            self.do("gm", "tavern", "digits points", character=name, set=POINTS)
            self.books.points[sheet_id].fill(POINTS)
        else:
            figures = {"points": POINTS, "damage": cast.own_damage(name)}
            self.do(who, place, "character create", name=name, companion=True, **figures)
            self.books.points[self.sheet_id(name)].make(POINTS)

    def _fighting(self):
        """Each companion in an open round, as that round's card and its own row."""
        return [
            (card, each)
            for card in self._rounds()
            for each in self.participants(card)
            if each["character_id"] in self.round_of(card).fighting_pets
        ]

    def _one_that_fights(self, choice):
        """If none does, a fight begins with one. None if even that fails."""
        if not self._fighting():
            for card in (each for each in self._rounds() if self.place_of(each) == "keep"):
                self.tap(self.person("gm", "keep"), card, "Resolve now")
            self.make_a_companion("keep", pick(players, choice), pick(PETS, choice // 3))
            self.fell_or_heal(pick(players, choice), 9)
            self.add_counter("keep", "Goblin")
            self.start_a_fight("keep", players, choice, "off", [choice], acts="both", quiet=True)
            self.audit()
        return pick(self._fighting() or [(None, None)], choice)

    @rule(0.5, until="attacks by companions", choice=choices, moves=moves)
    def fight_beside_a_companion(self, choice, moves):
        card, _ = self._one_that_fights(choice)
        if card:
            self._fight(card, moves)

    @rule(0.5, until="strikes on companions", choice=choices)
    def let_a_companion_be_struck(self, choice):
        card, pet = self._one_that_fights(choice)
        if card:
            self.aim_at(card, pet, choice)
        if card and "Resolve now" in labels(card):
            self.tap(self.person("gm", self.place_of(card)), card, "Resolve now")

    @rule(until="companions handed over", choice=choices)
    def hand_a_companion_over(self, choice):
        card, pet = self._one_that_fights(choice)
        if not card:
            return
        others = [each for each in map(self.person, NAMES) if each.id != pet["player_id"]]
        whom = pick(others, choice // 4)
        self.do("gm", "tavern", "character edit", character=pet["name"], player=whom)
        is_theirs = self.model.world.holder_of(pet["character_id"]) == whom.id
        self.report.counts["companions handed over"] += is_theirs

    @rule(until="companions deleted", choice=choices, who=players)
    def replace_a_companion(self, choice, who):
        card, pet = self._one_that_fights(choice)
        if not card:
            return
        question = self.do("gm", "tavern", "character delete", character=pet["name"])
        self.tap(self.table.gm, question, "Delete")
        self.report.counts["companions deleted"] += not self.sheet_id(pet["name"])
        self.audit()
        self.make_a_companion(self.place_of(card), who, pet["name"])

    @rule(until="companions excused", choice=choices)
    def excuse_a_companion(self, choice):
        card, pet = self._one_that_fights(choice)
        if not card:
            return
        gm, shown, _ = self.details(card, choice, [pet])
        call = self.round_of(card)
        self.act(gm.click(shown, label="Excuse"), lambda _: call.dismiss(pet["character_id"]))
        self.report.counts["companions excused"] += 1
        self.audit()
        if "Resolve now" in labels(card):
            self.tap(gm, card, "Resolve now")
        for summary in (each for each in self.cards("Next round") if self.round_of(each) is call):
            self.tap(gm, summary, "Next round")
