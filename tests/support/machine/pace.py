"""A game's comings and goings: pauses, absences, excuses, restarts and passing time."""

from tests.support.audit import reading
from tests.support.machine.rules import rule
from tests.support.machine.sitting import NAMES, Sitting, choices, pick, places, players
from tests.support.table import DAY, HOUR, MINUTE

durations = [{}, {"duration": "100m"}, {"duration": "off"}]
spells = [HOUR, 12 * MINUTE, DAY + HOUR]


class Pace(Sitting):
    @rule(place=places, duration=durations, spell=spells)
    def pause_or_resume(self, place, duration, spell):
        game_id, typed = self.game_id(place), duration.get("duration")

        def then(card):
            if typed == "off":
                self.model.resumed(game_id)
            else:
                self.model.paused(game_id, self.onlooker.shown[card.id], typed and 100 * MINUTE)

        self.do("gm", place, "game pause", then=then, **duration)
        self.audit()
        self.time_passes(spell)

    @rule(2, needs=lambda self: self.cards("Resume"), spell=spells)
    def resume(self, spell):
        card = self.cards("Resume")[0]
        self.tap(self.person("gm", self.place_of(card)), card, "Resume")
        self.time_passes(spell)

    @rule(3, needs=lambda self: self._running_down(), choice=choices, down_for=[0, 31 * DAY])
    def pause_until_it_would_have_run_out(self, choice, down_for):
        place = self.place_of(pick(self._running_down(), choice))
        self.pause_or_resume(place, {}, 3 * DAY)
        self.restart(down_for)
        self.pause_or_resume(place, {"duration": "off"}, HOUR)

    def _running_down(self):
        cards = self.cards("Cancel")
        timed = [each for each in cards if "Deadline" in self.text_of(each)]
        waits_for_gear = [each for each in cards if not self.awaited_on(each)]
        return waits_for_gear or [*timed, *self.cards("Withdraw")]

    @rule(3, needs=lambda self: self.cards("Cancel"), choice=choices, spell=spells)
    def someone_who_is_awaited_goes_away(self, choice, spell):
        card = self.cards("Cancel")[0]
        for name in NAMES:
            if self.person(name) in self.awaited_on(card)[choice % 2 :]:
                self.go_away_or_come_back(self.place_of(card), name, {})
        self.audit()
        self.time_passes(spell)

    @rule(2, place=places, who=players, duration=[{"duration": "100m"}, {"duration": "off"}])
    def go_away_or_come_back(self, place, who, duration):
        self.do(who, place, "game away", **duration)

    @rule(
        3,
        needs=lambda self: self.cards("Cancel"),
        choice=choices,
        how=["from one", "from all", "for good"],
    )
    def excuse(self, choice, how):
        card = pick(self.cards("Cancel"), choice)
        place, number = self.place_of(card), reading.number(card.content)
        for who in self.awaited_on(card)[choice % 2 :][:1]:
            if how == "for good":
                self.remove(place, who.name)
            else:
                self._excuse(place, who, number if how == "from one" else None)

    def _excuse(self, place, player, number):
        """Its answer is private where the call is in another place."""
        which = {"number": number} if number else {}
        gm, where = self.person("gm", place), self.places[place]
        self.act(
            gm.slash(where, "game excuse", player=player, **which),
            lambda _: self.model.excused(self.game_id(place), player.id, number),
        )

    @rule(place=places, who=players)
    def remove(self, place, who):
        player, game_id = self.person(who), self.game_id(place)
        self.do(
            "gm",
            place,
            "game edit",
            remove_player=player,
            then=lambda _: self.model.left(game_id, player.id),
        )

    @rule(place=places, who=players)
    def join_or_leave(self, place, who):
        status = self.do(who, place, "game status")
        self.tap(self.person(who), status, status.components[0]["components"][0]["label"])

    @rule(1)
    def end_the_game_and_start_another(self):
        self.tap(self.table.dan, self.do("gm", "keep", "game end"), "End game")
        self.audit()
        self.start_game()
        for who, name in NAMES.items():
            self.do(who, "keep", "character use", character=name)

    @rule(2, seconds=spells)
    def time_passes(self, seconds):
        before = self.model.world.evidence
        self.run(self.table.wait(seconds))
        self.follow(lambda: self.model.elapse(seconds, is_up=True))
        away = before.rows("SELECT game_id, player_id FROM members WHERE away AND back_at IS NULL")
        for card in self.model.world.evidence.posted["reminder"][len(before.posted["reminder"]) :]:
            game_id = before.rounds[card.number]["game_id"]
            for player_id in reading.mentioned(card.text):
                assert {"game_id": game_id, "player_id": player_id} not in away

    @rule(2, down_for=[0, HOUR, 3 * DAY, 31 * DAY])
    def restart(self, down_for):
        self.run(self.table.restart(down_for=down_for))
        self.follow(lambda: self.model.elapse(down_for, is_up=False))
