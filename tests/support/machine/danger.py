"""Playing We're in Danger: tests, rounds, gear and strain."""

from tests.support.audit import cast, reading
from tests.support.machine.counters import Counters
from tests.support.machine.pace import Pace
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
from tests.support.machine.things import Result
from tests.support.table import HOUR, MINUTE, labels

attributes = ["athleticism", "composure"]
dangers = ["Ogre", "Ogre", "Goblin 1", cast.WRAITH]
# A failure that costs strain, and that an item would turn.
NEAR_MISS = 4, 3, 1, 1


class Danger(Pace, Counters):
    @rule(helpers=shuffled(["bob", "cat"]))
    def ann_rolls_with_help(self, helpers):
        for helper in helpers:
            self.assist("keep", helper, "ann")
            self.roll("keep", "ann", attribute="athleticism", hits_needed=3)

    @rule(
        2,
        place=places,
        who=players,
        attribute=attributes,
        expertise=[False, True],
        harmless=[False, True],
    )
    def roll(self, place, who, **options):
        self.do(who, place, "wid test", **options)

    @rule(place=places, who=players, whom=players)
    def assist(self, place, who, whom):
        self.do(who, place, "wid assist", player=self.person(whom))

    @rule(
        4,
        place=places,
        by=callers,
        party=parties,
        terms=[{}, {"attribute": "athleticism"}, {"hits_needed": 2}],
        answers=several,
        deadline=deadlines,
        quiet=either,
    )
    def call_a_round(self, place, by, party, terms, answers, **options):
        if card := self.call(by, place, "wid call", party, **options, **terms):
            self._answer(card, answers)

    @rule(
        3, place=places, party=parties, danger=dangers, quiet=[True, True, False], answers=several
    )
    def call_against_a_danger(self, place, party, answers, **options):
        if card := self.call("gm", place, "wid call", party, **options):
            self._answer(card, answers)
            self.audit()
            if "Resolve now" in labels(card) and len(answers) > 1:
                self.tap(self.person("gm", place), card, "Resolve now")

    @rule(6, needs=lambda self: self.offering("wid:apply"), choice=choices)
    def apply_the_hits(self, choice):
        summary = pick(self.offering("wid:apply"), choice)
        (label,) = (each for each in labels(summary) if each.startswith("Apply"))
        self.tap(self.person("gm", self.place_of(summary)), summary, label)
        call = self.model.numbered(reading.number(summary.content))
        assert label not in labels(summary) or not self.model.world.has(call.danger_id)

    @rule(4, needs=lambda self: self.in_private("result", "offer"), choice=choices)
    def use_a_private_result_or_offer(self, choice):
        who, message = pick(self.in_private("result", "offer"), choice)
        self.tap(who, message, pick(labels(message), choice // 4))

    @rule(4, needs=lambda self: self.cards("Assist"), choice=choices, answers=several)
    def answer_a_round(self, choice, answers):
        self._answer(pick(self.cards("Assist"), choice), answers)

    def _answer(self, card, answers):
        for choice in answers:
            if awaited := self.awaited_on(card):
                if choice % 2 == 0:
                    self.table.dice.next(*NEAR_MISS)
                label = pick(buttons(card), choice // 2)
                self.tap(pick(awaited, choice), card, label)
                self.table.dice.lined_up.clear()

    @rule(place=places, who=players, spell=[12 * MINUTE, HOUR])
    def pause_in_the_wait_for_gear(self, place, who, spell):
        if card := self.call("gm", place, "wid call", [who], attribute="athleticism"):
            self._answer(card, [0])
            self.pause_or_resume(place, {}, spell)
            self.audit()
            self.pause_or_resume(place, {"duration": "off"}, spell)

    def _with_gear(self):
        posted = (each for place in self.places.values() for each in self.table.messages(place))
        return [each for each in posted if "🎲" in each.content and labels(each)]

    @rule(3, needs=lambda self: self._with_gear(), choice=choices, taps=several)
    def any_gear_button_that_is_shown_works(self, choice, taps):
        card = pick(self._with_gear(), choice)
        for tap in taps:
            if labels(card):
                assert not self.tap(self._roller(card), card, pick(labels(card), tap)).ephemeral

    @rule(needs=lambda self: self.cards("Keep it"))
    def all_keep_their_failures(self):
        for card in self.cards("Keep it"):
            self.tap(self._roller(card), card, "Keep it")
            assert not labels(card)

    def _roller(self, card):
        return self.player(self.model.numbered(reading.number(card.content)).player_id)

    def _summaries(self):
        return self.offering("wid:again")

    @rule(
        3,
        needs=lambda self: self._summaries(),
        choice=choices,
        label=["Again", "Settle"],
        answers=several,
    )
    def again_and_settle_end_a_rounds_gear(self, choice, label, answers):
        summary = pick(self._summaries(), choice)
        label = label if label in labels(summary) else "Again"
        sequel = self.tap(self.person("gm", self.place_of(summary)), summary, label)
        if not sequel.ephemeral:
            self._answer(sequel, answers)

    @rule(
        1.5,
        needs=lambda self: self.model.all(Result),
        choice=choices,
        hits_needed=[1, 2, 3],
        item_count=[0, 1, 2],
        harmless=[False, True],
    )
    def amend(self, choice, **terms):
        result = pick(self.model.all(Result)[-4:], choice)
        place = self.place_of(result)
        self.do(
            "gm",
            place,
            "wid amend",
            number=result.number,
            then=lambda _: result.amend(self.model),
            **terms,
        )

    @rule(who=players, change=changes)
    def change_strain(self, who, change):
        how, amount = change
        said = self.do("gm", "tavern", "wid strain", character=NAMES[who], **{how: amount})
        if not said.ephemeral:
            self.books.strain[self.sheet_id(NAMES[who])].change(how, amount)
