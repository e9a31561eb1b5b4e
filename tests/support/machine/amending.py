"""A GM's "Amend…" and "Points…", in the Details of any DIGITS round."""

from tests.support.audit import books, reading
from tests.support.machine.fight import Fight
from tests.support.machine.rules import rule
from tests.support.machine.sitting import changes, choices, pick
from tests.support.rounds import shown_in
from tests.support.table import id_of, labels

RATINGS = range(1, 6)


class Amending(Fight):
    def _amendable(self):
        """Each exchange that stands, newest first, with the card that has its Details."""
        cards = {reading.number(each.content): each for each in self.cards("Details")[::-1]}
        made = reversed(self.model.world.evidence.exchanges.values())
        found = ((cards.get(each["round"]["number"]), each) for each in made if not each["void"])
        return [(card, each) for card, each in found if card]

    def _in_calls(self):
        return [(card, e) for card, e in self._amendable() if e["id"] != e["round_id"]]

    def _in_old_rounds(self):
        return [(card, e) for card, e in self._in_calls() if self.round_of(card).has_gone_on]

    @rule(4, needs=lambda self: self._amendable(), until="amendments of one", choice=choices)
    def amend_an_exchange(self, choice):
        self._amend(self._amendable()[:8], choice, widely=False)

    @rule(3, needs=lambda self: self._in_calls(), until="amendments of a round", choice=choices)
    def amend_a_round(self, choice):
        self._amend(self._in_calls()[:8], choice, widely=True)

    @rule(
        3,
        needs=lambda self: self._in_old_rounds(),
        until="amendments of an old round",
        choice=choices,
        widely=[False, True, True],
    )
    def amend_an_old_round(self, choice, widely):
        self._amend(self._in_old_rounds(), choice, widely=widely)

    def _amend(self, among, choice, *, widely):
        """If it can, to a rating that turns the exchange."""
        card, exchange = pick(among, choice)
        is_alone = exchange["id"] == exchange["round_id"]
        who = None if is_alone else [self.participants(card)[exchange["position"]]]
        gm, shown, _ = self.details(card, choice, who)
        number = int(id_of(shown, "Amend…").rpartition(":")[2])
        exchange = self.model.world.evidence.exchanges[number]
        others = [each for each in RATINGS if each != exchange["rating"]]
        hits = books.is_a_hit(exchange)
        turning = [e for e in others if books.is_a_hit(exchange | {"rating": e}) != hits]
        rating = pick(turning or others, choice // 2)
        form = self.run(gm.click(shown, label="Amend…"))
        fields = shown_in(form) | {"rating": str(rating)} | ({"widely": True} if widely else {})
        self.act(
            gm.submit_modal(form, fields),
            lambda _: self.model.amended(number, rating, widely=widely),
        )
        counts = self.report.counts
        counts["amendments of a round" if widely else "amendments of one"] += bool(turning)
        counts["amendments of an old round"] += widely and self.round_of(card).has_gone_on

    @rule(
        2,
        needs=lambda self: self.cards("Details"),
        until="points changed in Details",
        choice=choices,
        change=changes,
    )
    def change_points_in_details(self, choice, change):
        card = pick(self.cards("Details")[:3], choice)
        holders = self.model.world.holders
        if not (able := [e for e in self.participants(card) if e["character_id"] in holders]):
            return
        gm, shown, who = self.details(card, choice // 3, able)
        if "Points…" in labels(shown):
            how, amount = change
            form = self.run(gm.click(shown, label="Points…"))
            self.act(gm.submit_modal(form, {"how": how, "amount": str(amount)}))
            game_id = self.game_id(self.place_of(card))
            if not self.model.world.evidence.is_in(who["character_id"], game_id):
                return  # its player has left with it, so this game's GM may not change it
            self.books.points[who["character_id"]].change(how, amount)
            self.report.counts["points changed in Details"] += 1
