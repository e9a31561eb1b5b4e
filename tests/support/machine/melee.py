"""Playing `/digits fight`."""

from functools import partial

from tests.support.audit import cast, fight_lines, reading
from tests.support.machine.fight import Fight
from tests.support.machine.fight_things import FightRound, fighter_id
from tests.support.machine.rules import rule
from tests.support.machine.sitting import (
    NAMES,
    buttons,
    choices,
    deadlines,
    either,
    parties,
    pick,
    places,
)
from tests.support.table import controls, labels

MOVES = [*map(str, range(1, 11)), "Random", "Random", "Random", "Pass", "Something else"]
sides = ["both", "both", "both", "party", "enemies"]


def moves(random):
    """For up to a party's attacks and defences."""
    return random.choices(choices, k=random.choice([0, 1, 2, 4, 6, 6]))


class Melee(Fight):
    def _rounds(self):
        return self.offering("fight:attack") + self.offering("fight:defend")

    @rule(
        8,
        place=places,
        party=parties,
        choice=choices,
        acts=sides,
        quiet=[True, True, False],
        deadline=deadlines,
        moves=moves,
    )
    def start_a_fight(self, place, party, choice, deadline, moves, **fields):
        gm = self.person("gm", place)
        form = self.run(gm.slash(self.places[place], "digits fight", rating=4, deadline=deadline))
        if not form.modal:
            return
        offered = form.modal["components"][1]["component"].get("options", ())
        if known := [each["value"] for each in offered if cast.LURKER not in each["label"]]:
            enemies = known[choice % len(known) :][:3]
            fields |= {"party": [self.person(each) for each in party], "enemies": enemies}
            self._fight(self.act(gm.submit_modal(form, fields)), moves)

    @rule(
        10,
        needs=lambda self: self._rounds(),
        choice=choices,
        moves=moves,
    )
    def attack_pass_or_defend(self, choice, moves):
        self._fight(pick(self._rounds(), choice), moves)

    def _fight(self, card, moves):
        """On the card, by DM or on a private pad."""
        for choice in moves:
            if card.ephemeral or not (awaited := self.awaited_on(card)):
                return
            who, number = pick(awaited, choice), reading.number(card.content)
            private = [each for reader, each in self.in_private("fight pad") if reader is who]
            pads = (each for each in (*self.table.dms(who), *private) if labels(each))
            pad = pick(
                [card, *(e for e in pads if reading.number(e.content) == number)], choice // 3
            )
            if (menu := controls(pad)[0]).get("options") and choice % 4:
                actor = who.user if pad.channel_id == who.user.dm_channel.id else who
                target = pick(menu["options"], choice)["value"]
                self.act(
                    actor.select(pad, [target], custom_id=menu["custom_id"]),
                    partial(self._tell, who, menu["custom_id"]),
                )
            self.tap(who, pad, pick([each for each in MOVES if each in labels(pad)], choice * 7))

    def _yet_to_attack(self):
        cards = ((each, self.round_of(each)) for each in self._rounds())
        return [(card, id_) for card, it in cards for id_ in sorted(it.awaited - it.have_attacked)]

    @rule(3, needs=lambda self: self._yet_to_attack(), until="something else", choice=choices)
    def try_something_else(self, choice):
        card, player_id = pick(self._yet_to_attack(), choice)
        who = self.player(player_id)
        self.tap(who, card, "Something else")
        self.tap(who, card, pick(MOVES[:11], choice))

    @rule(5, needs=lambda self: self._rounds(), choice=choices)
    def aim_an_enemy(self, choice):
        card = pick(self._rounds(), choice)
        self.aim_at(card, pick(self.participants(card), choice // 2), choice)

    def aim_at(self, card, seat, choice):
        call = self.round_of(card)
        gm, shown, _ = self.details(card, choice, [seat])
        for menu in (each for each in controls(shown) if "details:aim" in each["custom_id"]):
            enemy = pick(menu["options"], choice)["value"]
            aim = {int(enemy): fighter_id(seat)}
            self.act(
                gm.select(shown, [enemy], custom_id=menu["custom_id"]),
                partial(self._aimed, shown, call, aim),
            )

    def _aimed(self, shown, call, aim, answer):
        """A refusal redraws Details too, but then it still offers that enemy."""
        menus = (each for each in controls(shown) if "details:aim" in each["custom_id"])
        offered = {int(each["value"]) for menu in menus for each in menu["options"]}
        if answer.id == shown.id and not offered & aim.keys():
            call.aims |= aim
            call.pinned |= aim

    @rule(3, needs=lambda self: self._rounds(), choice=choices, foe=["", "Ogre"], rates=either)
    def seal_a_throw_in_a_fight(self, choice, foe, rates):
        card = pick(self._rounds(), choice)
        self.seal_a_throw(
            self.place_of(card), pick(self.awaited_on(card), choice).name, foe, False, choice
        )
        if rates and self.offering("digits:rate"):
            self.audit()
            self.rate_a_sealed_throw(0)

    @rule(3, needs=lambda self: self.cards("End fight"), choice=choices, to=[0, 0, 3, 9])
    def fell_or_heal_between_rounds(self, choice, to):
        """Next round follows, and the summary's own figures do not."""
        summary = pick(self.cards("End fight"), choice)
        shown = self.text_of(summary)
        if choice % 3:
            for name in fight_lines.enemies(shown):
                self.change_counter(self.place_of(summary), name, ("set", to))
        else:
            for who in NAMES:
                self.fell_or_heal(who, to)

    @rule(
        8,
        needs=lambda self: self.cards("Next round"),
        until="amendments of an old round",
        choice=choices,
        more=either,
        moves=moves,
    )
    def next_round(self, choice, more, moves):
        """A group's new members join it."""
        summary = pick(self.cards("Next round"), choice)
        place, last = self.place_of(summary), self.model.numbered(reading.number(summary.content))
        before = set(self._counters(place).values())
        if more:
            self.add_counter(place, "Goblin")
        new = set(self._counters(place).values()) - before
        card = self.tap(self.person("gm", place), summary, "Next round")
        if not card.ephemeral and "Goblin" in last.options["groups"]:
            assert new <= set(last.sequel.enemy_ids), card.content
        self._fight(card, moves)

    @rule(2, needs=lambda self: self.cards("End fight"), choice=choices)
    def end_a_fight(self, choice):
        summary = pick(self.cards("End fight"), choice)
        self.tap(self.person("gm", self.place_of(summary)), summary, "End fight")
        assert not buttons(summary)
        call = self.model.numbered(reading.number(summary.content))
        assert all(self.model.world.stands(e) for e in call.enemy_ids if self.model.world.has(e))

    @rule(3, who=list(NAMES), to=[0, 9, 9, 9])
    def fell_or_heal(self, who, to):
        self.change_points(who, ("set", to))

    def _blows(self):
        return [each for call in self.model.all(FightRound) for each in call.standing][-6:]

    @rule(4, needs=lambda self: self._blows(), choice=choices)
    def void_a_blow(self, choice):
        self.strike_out(pick(self._blows(), choice))
