"""Players who arrive late: added by a GM, or marked away and back by a tap."""

from tests.support.machine.rules import rule
from tests.support.machine.sitting import NAMES, POINTS, Sitting, choices, pick
from tests.support.machine.things import Round
from tests.support.table import labels, text


class Arrivals(Sitting):
    def _open_calls(self):
        return [each for each in self.cards("Cancel") if isinstance(self.round_of(each), Round)]

    def _missing(self):
        """Each open call's card, with each player who is in its game but not in it."""
        return [
            (card, who)
            for card in self._open_calls()
            for who in map(self.person, NAMES)
            if self.model.is_in(self.round_of(card), who.id) and not self._has_arrived(card, who)
        ]

    def _has_arrived(self, card, who):
        rows = self.model.world.seats(self.round_of(card).number)
        return any(e["player_id"] == who.id and e["state"] != "excused" for e in rows)

    @rule(3, needs=lambda self: self._missing(), until="players added", choice=choices)
    def add_a_player(self, choice):
        card, who = pick(self._missing(), choice)
        self._add(card, who, choice)
        if self.is_thorough and not self.report.counts["players added"]:
            self._heal(who)  # or else a run in which all who are missing are down never adds one
            self._add(card, who, choice)

    def _heal(self, who):
        for name in NAMES:
            if self.model.world.holder_of(self.sheet_id(NAMES[name])) == who.id:
                self.change_points(name, ("set", POINTS))

    def _add(self, card, who, choice):
        gm, shown, _ = self.details(card, choice)
        form = self.run(gm.click(shown, label="Add players"))

        def tell(answer):
            if self._has_arrived(card, who):
                self.round_of(card).admit(who.id, self.model)
                self.report.counts["players added"] += 1
            else:
                assert "is down" in text(answer), text(answer)

        self.act(gm.submit_modal(form, {"party": [who]}), tell)

    @rule(3, needs=lambda self: self.calls(), until="marked away", choice=choices)
    def mark_away(self, choice):
        card = pick(self.calls()[:3], choice)
        self._mark_away(card, pick(self.model.world.seats(self.round_of(card).number), choice // 3))

    def _mark_away(self, card, who):
        call = self.round_of(card)
        gm, shown, _ = self.details(card, 0, [who])
        member = call.game.id, who["player_id"]
        if "Mark away" not in labels(shown) or not self.model.is_in(call, who["player_id"]):
            return
        self.act(gm.click(shown, label="Mark away"), lambda _: call.excuse(who["player_id"]))
        assert member in self.model.world.away
        self.report.counts["marked away"] += 1

    def _waiting_on_several(self):
        return [each for each in self._open_calls() if len(self.round_of(each).awaited) > 1]

    @rule(2, needs=lambda self: self._waiting_on_several(), until="back by a tap", choice=choices)
    def be_marked_away_and_come_back(self, choice):
        self._lose_one_who_is_awaited(choice)
        if self._away():
            self.come_back_by_a_tap(choice)

    @rule(1, needs=lambda self: self._waiting_on_several(), until="players added", choice=choices)
    def be_marked_away_and_be_added(self, choice):
        self._lose_one_who_is_awaited(choice)
        if self._missing():
            self.add_a_player(choice)

    def _lose_one_who_is_awaited(self, choice):
        card = pick(self._waiting_on_several(), choice)
        awaited = [each for each in self.participants(card) if each["state"] == "awaited"]
        self._mark_away(card, pick(awaited, choice))
        self.audit()

    def _away(self):
        """Those of `_missing` whom the round left out, or excused, for being away."""
        world = self.model.world
        rows = world.evidence.rows("SELECT round_id, player_id FROM sitting_out WHERE why = 'away'")
        left_out = {tuple(row.values()) for row in rows}
        return [
            (card, who)
            for card, who in self._missing()
            if ((call := self.round_of(card)).game.id, who.id) in world.away
            and (who.id in call.parts or (call.id, who.id) in left_out)
        ]

    @rule(3, needs=lambda self: self._away(), until="back by a tap", choice=choices)
    def come_back_by_a_tap(self, choice):
        card, who = pick(self._away(), choice)
        for label in [e for e in ("5", "Roll", "Athleticism") if e in labels(card)][:1]:
            answer = self.tap(who, card, label)
            is_back = (self.round_of(card).game.id, who.id) not in self.model.world.away
            needs_a_sheet = answer is None and label != "5"  # they are back once its form is sent
            assert is_back or needs_a_sheet or "is down" in text(answer), text(answer)
            self.report.counts["back by a tap"] += is_back
