"""A game's comings and goings: pauses, absences, excuses, restarts and passing time."""

from contextlib import contextmanager
from math import inf

from tests.audit import reading
from tests.audit.evidence import awaited
from tests.machine.rules import rule
from tests.machine.sitting import NAMES, Sitting, choices, pick, places, players
from tests.table import DAY, HOUR, MINUTE

durations = [{}, {"duration": "100m"}, {"duration": "off"}]
spells = [HOUR, 12 * MINUTE, DAY + HOUR]
SLACK = MINUTE


class Pace(Sitting):
    def __init__(self, table, run):
        super().__init__(table, run)
        self._left = {}  # the unpaused seconds until each deadline, by number and ending

    @rule(place=places, duration=durations, spell=spells)
    def pause_or_resume(self, place, duration, spell):
        with self._deadlines_hold(0):
            self.do("gm", place, "game pause", **duration)
        self.time_passes(spell)

    @rule(2, needs=lambda self: self.cards("Resume"), spell=spells)
    def resume(self, spell):
        card = self.cards("Resume")[0]
        with self._deadlines_hold(0):
            self.tap(self.person("gm", self.place_of(card)), card, "Resume")
        self.time_passes(spell)

    @rule(3, needs=lambda self: self._running_down(), choice=choices, down_for=[0, HOUR])
    def pause_across_a_deadline(self, choice, down_for):
        place = self.place_of(pick(self._running_down(), choice))
        self.pause_or_resume(place, {}, 3 * DAY)
        self.restart(down_for)
        self.pause_or_resume(place, {"duration": "off"}, HOUR)

    def _running_down(self):
        return [each for each in self.cards("Cancel") if "Deadline" in self.text_of(each)]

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
                self.do("gm", place, "game edit", remove_player=who)
            else:
                which = {"number": number} if how == "from one" else {}
                self.do("gm", place, "game excuse", player=who, **which)
            assert how == "for good" or who not in self.awaited_on(card)

    @rule(place=places, who=players)
    def join_or_leave(self, place, who):
        status = self.do(who, place, "game status")
        self.tap(self.person(who), status, status.components[0]["components"][0]["label"])

    @rule(0.3)
    def end_the_game_and_start_another(self):
        self.tap(self.table.dan, self.do("gm", "keep", "game end"), "End game")
        assert {self.place_of(card) for card in self.cards("Cancel", "Resume")} <= {"tavern"}
        self.start_game()
        for who, name in NAMES.items():
            self.do(who, "keep", "character use", character=name)

    @rule(2, seconds=spells)
    def time_passes(self, seconds):
        before = self.onlooker.evidence()
        with self._deadlines_hold(seconds):
            self.run(self.table.wait(seconds))
        away = before.rows("SELECT game_id, player_id FROM members WHERE away AND back_at IS NULL")
        for card in self.onlooker.evidence().posted["reminder"][len(before.posted["reminder"]) :]:
            game_id = before.prompts[card.number]["game_id"]
            for player_id in reading.mentioned(card.text):
                assert {"game_id": game_id, "player_id": player_id} not in away

    @rule(2, down_for=[0, HOUR, 3 * DAY])
    def restart(self, down_for):
        with self._deadlines_hold(down_for, is_up=False):
            self.run(self.table.restart(down_for=down_for))

    @contextmanager
    def _deadlines_hold(self, seconds, *, is_up=True):
        """Each prompt ends when its game has run for as long as it was given, and no sooner."""
        before, now = self.onlooker.evidence(), self.table.env.now().timestamp()
        yield
        after = self.onlooker.evidence()
        for number, prompt in before.prompts.items():
            if prompt["status"] != "open":
                continue
            game, key = before.games[prompt["game_id"]], (number, prompt["endings"])
            # A pause that runs out while the bot is down lasts until it is back.
            resume_at = game["resume_at"] if is_up else None
            held = (resume_at or inf) - now if game["pause_id"] else 0
            given = (prompt["deadline_at"] or inf) - prompt["opened_at"]
            left = self._left[key] = self._left.get(key, given) - max(0, seconds - held)
            if after.prompts[number]["status"] == "open":
                assert left > -SLACK, f"#{number} is overdue"
            elif awaited(prompt) and not _lost_its_targets(after.prompts[number]):
                assert left < SLACK, f"#{number} ended {left} s early"


def _lost_its_targets(call):
    return call["kind"] == "digits_call" and "excused" in (seat["state"] for seat in call["seats"])
