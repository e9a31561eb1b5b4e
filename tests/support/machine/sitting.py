"""A table with two games, what people can do at any table, and the audit after each step."""

import sqlite3
from contextlib import closing, contextmanager
from functools import partial
from itertools import product

from tests.support.audit import cast, checks, claims, reading
from tests.support.audit.books import Books
from tests.support.audit.report import Report
from tests.support.machine.model import Model, parsed
from tests.support.machine.onlooker import Onlooker
from tests.support.machine.rules import rule
from tests.support.rounds import shown_in
from tests.support.table import controls, id_of, labels

NAMES = {"ann": "Mara", "bob": "Bo", "cat": "Cy"}
POINTS = 9

players = list(NAMES)
parties = [[*NAMES], [*NAMES], ["bob", "ann"], ["cat", "bob"], ["ann"]]
callers = ["gm", "gm", "gm", "ann"]
# The keep and its thread are a game that Dan runs. The tavern is in the server's own.
places = ["keep", "keep", "keep", "scene", "tavern"]
deadlines = ["90m", "2d", "off"]
changes = list(product(["remove", "add", "set"], range(1, 10)))
choices = range(60)
either = [False, True]


def pick(things, choice):
    return things[choice % len(things)]


def buttons(message):
    """The labels of those that play on."""
    aside = "Resolve now", "Cancel", "Details", "Change…", "End fight"
    return [each for each in labels(message) if each not in aside]


def several(random):
    """Choices for up to a party's answers, and often for all of them."""
    return random.choices(choices, k=random.choice([0, 1, 2, 3, 3, 4]))


def shuffled(things):
    return lambda random: random.sample(things, len(things))


def _is_a_question(answer):
    is_private = answer and answer.ephemeral
    return bool(is_private and controls(answer) and not reading.is_an_outcome(answer))


class Sitting:
    """`run` carries a coroutine out, so that the rules can be plain functions."""

    is_thorough = False  # whether a run fails unless each rule's `until` has happened

    def __init__(self, table, run):
        self.table, self.run = table, run
        keep = table.guild.create_text_channel("keep")
        self.places = {"tavern": table.channel, "keep": keep, "scene": table.thread(keep)}
        self.onlooker, self.books = Onlooker(table, [table.gm, table.dan]), Books()
        self.endings = claims.Endings(self.books)
        self.model = Model(self.onlooker.evidence(), self._gm_of)
        self.report = Report()
        self._buttons = {}  # every one ever shown, by custom_id
        self.private = []  # the private messages that came with controls, oldest first
        self.start_game()
        for player in NAMES:
            self.make_sheet(player)

    def person(self, name, place="tavern"):
        """In his game, "gm" is Dan, who has no permission in Discord."""
        return getattr(self.table, "dan" if name == "gm" and place != "tavern" else name)

    def _gm_of(self, game_id):
        return self.person("gm", "tavern" if game_id == self.table.guild.id else "keep").id

    def player(self, user_id):
        return next(each for each in map(self.person, NAMES) if each.id == user_id)

    def place_of(self, message):
        return next(name for name, each in self.places.items() if each.id == message.channel_id)

    def start_game(self):
        self.run(self.table.do(self.table.gm, "game start", where=self.places["keep"], name="Keep"))
        self.act(self.table.gm.slash(self.places["keep"], "game edit", add_gm=self.table.dan))

    def make_sheet(self, player):
        name, gear = NAMES[player], {"expertise": "Maps", "item": "Rope", "second_item": "Knife"}
        ranks = {"best": "reasoning", "worst": "athleticism"}
        self.do(player, "tavern", "character create", name=name, **ranks, **gear)
        figures = {"points": POINTS, "damage": cast.own_damage(name)}
        self.do(player, "tavern", "character edit", character=name, **figures)
        self.do(player, "keep", "character use", character=name)
        self.books.points[self.sheet_id(name)].fill(POINTS)
        self.books.strain[self.sheet_id(name)].change("set", 0)

    def sheet_id(self, name):
        rows = self.table.query("SELECT id FROM characters WHERE name = ?", name)
        return rows[0][0] if rows else None

    def game_id(self, place):
        held = self.table.query("SELECT game_id FROM places")
        return self.table.guild.id if place == "tavern" else held[0][0]

    def do(self, who, place, command, /, *, then=None, **options):
        """`then` tells the model of it, given its answer, unless that is a private refusal."""
        attempt = self.person(who, place).slash(self.places[place], command, **options)

        def tell(said):
            if then and (not said.ephemeral or reading.is_told_elsewhere(said)):
                then(said)

        return self.act(attempt, tell)

    def tap(self, who, message, label):
        """Click, and answer each private question that follows with yes or its last choice."""
        actor = who.user if message.channel_id == who.user.dm_channel.id else who
        custom_id = id_of(message, label)
        with self._as_the_model_has_it(custom_id):
            answer = self.act(
                actor.click(message, label=label),
                partial(self._tapped, who, custom_id),
                asked=partial(self.model.asked, who.id, custom_id),
            )
        for _ in range(0 if label == "Details" else 3):
            if not _is_a_question(answer):
                break
            last = controls(answer)[0 if "Keep" in labels(answer) else -1]
            if "options" in last:
                values = [last["options"][-1]["value"]]
                attempt = actor.select(answer, values, custom_id=last["custom_id"])
            else:
                attempt = actor.click(answer, custom_id=last["custom_id"])
            answer = self.act(attempt, partial(self._tell, who, last["custom_id"]))
        return answer

    @contextmanager
    def _as_the_model_has_it(self, custom_id):
        """A withdrawn control changes nothing."""
        if self.model.owners(custom_id) is not None:
            yield
            return
        before = self.table.dump(), self.table.public_ids()
        yield
        assert (self.table.dump(), self.table.public_ids()) == before, f"{custom_id} still works"

    def _tapped(self, who, custom_id, answer):
        """A control works for its owners."""
        if not self._tell(who, custom_id, answer) and who.id in (
            self.model.owners(custom_id) or ()
        ):
            assert reading.changes_nothing(answer.content), f"{custom_id}: {answer.content}"

    def _tell(self, who, custom_id, answer):
        """Tell the model of a tap, unless it was refused. Returns whether it was told."""
        if _is_a_question(answer):
            self.model.asked(who.id, custom_id)
        elif reading.is_a_refusal(custom_id, answer):
            return False
        else:
            self.model.tapped(who.id, custom_id)
        return True

    def call(self, who, place, command, party, *, quiet=False, **options):
        """Call a party through its form. Returns the card, or None if that is refused."""
        caller = self.person(who, place)
        form = self.run(caller.slash(self.places[place], command, **options))
        if not form.modal:
            return None
        values = {"party": [self.person(each) for each in party], "quiet": quiet}
        for part in (each["component"] for each in form.modal["components"]):
            if part["custom_id"] == "name":  # of a Danger that is not here
                return None
            if part["custom_id"] != "targets":
                continue
            targets = part["options"]
            values["targets"] = [each["value"] for each in targets if each["label"] != cast.LURKER]
            if not values["targets"]:
                return None
        card = self.act(caller.submit_modal(form, values))
        return None if card.ephemeral else card

    def act(self, attempt, tell=lambda answer: None, asked=lambda: None):
        """Carry out one interaction, `tell` the model of it, and return its answer.

        If it opens a form, `asked` is called instead.
        """
        result = self.run(attempt)
        assert result.acknowledged
        new = self.onlooker.look()
        news = (each for each in new if not reading.is_details(each))
        for latest in {each.channel_id: each for each in news}.values():
            self._require_current_totals(latest)
        self.follow(asked if result.modal else lambda: tell(result.response))
        for each in (e for e in new if reading.kind(e) == "summary"):
            claims.names_are_current(self.model.world.evidence, each, self.report)
        said = filter(None, [result.response, *result.followups])
        self.private += [each for each in said if each.ephemeral and controls(each)]
        return result.response

    def follow(self, tell):
        self.model.see(self.onlooker.evidence())
        tell()
        self.model.catch_up()
        self.endings.read(self.model.world.evidence)

    def _require_current_totals(self, shown):
        """An action's last word in a place gives each total as it then is."""
        if shown.channel_id not in (each.id for each in self.places.values()):
            return
        sheets = self.table.query("SELECT name, points, strain FROM characters")
        counters = self.table.query(
            "SELECT name, points FROM counters WHERE game_id = ? AND NOT removed",
            self.game_id(self.place_of(shown)) if self._has_game() else self.table.guild.id,
        )
        points = {name: figure for name, figure, *_ in (*sheets, *counters)}
        for name, figure in reading.points(shown.text).items():
            assert points.get(name, figure) == figure, shown.text
        strains = {name: strain for name, _, strain in sheets}
        for name, figure in reading.strains(shown.text).items():
            assert strains.get(name, figure) == figure, shown.text

    def _has_game(self):
        return bool(self.table.query("SELECT 1 FROM places"))

    def cards(self, *wanted):
        """The cards with any of these buttons, newest first."""
        posted = (each for place in self.places.values() for each in self.table.messages(place))
        found = (each for each in posted if set(wanted) & set(labels(each)))
        return sorted(found, key=lambda each: -each.id)

    def awaited_on(self, card):
        return [
            self.player(each) for each in self.model.world.evidence.waits_on(self.text_of(card))
        ]

    def text_of(self, message):
        return self.onlooker.shown[message.id].text

    def latest(self, *kinds):
        """The last few messages of these kinds, so that corrections pile up."""
        posted = self.model.world.evidence.posted
        return sorted((each for kind in kinds for each in posted[kind]), key=lambda e: e.number)[
            -4:
        ]

    def in_private(self, *kinds):
        """The last few private messages of these kinds that have buttons, with their readers."""
        shown = ((self.onlooker.shown[each.id], each) for each in self.private)
        found = [
            (e.reader_id, each)
            for e, each in shown
            if controls(each) and reading.kind_now(e) in kinds
        ]
        return [
            (self.player(reader_id), each) for reader_id, each in found if self._plays(reader_id)
        ][-4:]

    def _plays(self, user_id):
        return any(self.person(each).id == user_id for each in NAMES)

    def offering(self, route):
        """The cards with a control of this route, newest first."""
        posted = (each for place in self.places.values() for each in self.table.messages(place))
        found = (
            each for each in posted if any(e["custom_id"].startswith(route) for e in controls(each))
        )
        return sorted(found, key=lambda each: -each.id)

    def round_of(self, card):
        return self.model.numbered(reading.number(card.content))

    def participants(self, card):
        return self.model.world.evidence.rounds[reading.number(card.content)]["participants"]

    def details(self, card, choice, among=None):
        """Open Details as a GM, at a participant. Returns the GM, the message and their row."""
        gm = self.person("gm", self.place_of(card))
        shown = self.act(gm.click(card, label="Details"))
        seat = pick(among or self.participants(card), choice)
        for menu in (e for e in controls(shown) if e.get("placeholder") == "Choose a player"):
            self.act(gm.select(shown, [str(seat["position"])], custom_id=menu["custom_id"]))
        for menu in (e for e in controls(shown) if e.get("placeholder") == "Choose a result"):
            result = pick(menu["options"], choice)["value"]
            self.act(gm.select(shown, [result], custom_id=menu["custom_id"]))
        return gm, shown, seat

    def calls(self):
        """The cards and summaries of calls that have Details."""
        exchanges = self.model.world.evidence.exchanges
        return [e for e in self.cards("Details") if reading.number(e.content) not in exchanges]

    @rule(3, needs=lambda self: self.calls(), choice=choices)
    def void_or_excuse_from_details(self, choice):
        card = pick(self.calls()[:3], choice)
        gm, shown, seat = self.details(card, choice // 3)
        offered = [each for each in labels(shown) if each in ("Void", "Excuse")]
        if not offered:
            return
        label, call = pick(offered, choice), self.model.numbered(reading.number(card.content))
        last = int(id_of(shown, label).rpartition(":")[2])

        def tell(answer):
            assert answer.id == shown.id, answer.content
            if label == "Excuse" and seat["companion"]:
                call.dismiss(seat["character_id"])
            elif label == "Excuse":
                self.model.excused(call.game.id, seat["player_id"], call.number)
            else:
                self.model.voided(last)

        self.act(gm.click(shown, label=label), tell)

    @rule(3, needs=lambda self: self.latest("result", "reveal"), choice=choices)
    def void(self, choice):
        card = pick(self.latest("result", "reveal"), choice)
        self.strike_out(card)

    def strike_out(self, card):
        number = card.number
        place = self.place_of(card)
        self.do("gm", place, "game void", number=number, then=lambda _: self.model.voided(number))

    @rule(
        2,
        needs=lambda self: self.cards("Cancel"),
        choice=choices,
        label=["Resolve now", "Resolve now", "Cancel"],
    )
    def the_gm_can_always_end_it(self, choice, label):
        card = pick(self.cards("Cancel"), choice)
        label = label if label in labels(card) else "Cancel"  # a sealed throw needs its rating
        self.tap(self.person("gm", self.place_of(card)), card, label)
        assert "Cancel" not in labels(card)

    @rule(
        3,
        kind=["wid:gear", "wid:", "game:", "digits:", "fight:", "again"],
        choice=choices,
        everyone=shuffled(["gm", "dan", *NAMES]),
    )
    def everyone_taps_any_button_however_old(self, kind, choice, everyone):
        ids = [each for each in self._buttons if kind in each] or list(self._buttons)
        custom_id = pick(ids[::-1], choice)
        clicks = [(self.person(who), custom_id) for who in everyone]
        with self._as_the_model_has_it(custom_id):
            results = self.run(self.table.at_once(self._buttons[custom_id], *clicks, *clicks))

        def tell():
            for (who, _), result in zip(clicks * 2, results, strict=True):
                if result.modal:
                    self.model.asked(who.id, custom_id)
                else:
                    self._tell(who, custom_id, result.response)

        self.follow(tell)

    @rule(2, needs=lambda self: self._owned(), choice=choices)
    def any_control_works_for_its_owner(self, choice):
        message, control, owner_id = pick(self._owned(), choice * 7)
        (owner,) = (e for e in map(self.person, ("gm", "dan", *NAMES)) if e.id == owner_id)
        self.tap(owner, message, control["label"])

    def _owned(self):
        """A button of each route on each card, with each person for whom it must work."""
        posted = (each for place in self.places.values() for each in self.table.messages(place))
        return [
            (message, control, owner_id)
            for message in posted
            for control in {parsed(e["custom_id"])[0]: e for e in controls(message)}.values()
            for owner_id in sorted(self.model.owners(control["custom_id"]) or ())
        ]

    @rule(1.5, needs=lambda self: self.cards("Change…"), choice=choices, party=parties)
    def go_on_with_another_party(self, choice, party):
        summary = pick(self.cards("Change…"), choice)
        gm = self.person("gm", self.place_of(summary))
        form = self.run(gm.click(summary, label="Change…"))
        if form.modal:
            values = shown_in(form) | {"party": [self.person(each) for each in party]}
            if values.get("enemies") == []:
                return
            call = self.model.numbered(reading.number(summary.content))
            self.act(
                gm.submit_modal(form, values), partial(self._tell, gm, f"{call.again}:{call.id}")
            )

    @rule(place=places, who=players)
    def look_around(self, place, who):
        self.do("gm", place, "game status", public=True)
        self.do("gm", place, "game status")
        for command in ("game status", "game log", "waiting"):
            self.do(who, place, command)
        self.do(who, place, "game log", file=True, whole_game=True)
        suggested = self.person(who).autocomplete(self.places[place], "digits call", "npc", "")
        assert cast.LURKER not in str(self.run(suggested))

    @rule(0.7, who=players, whom=players)
    def hand_over(self, who, whom):
        self.do("gm", "tavern", "character edit", character=NAMES[who], player=self.person(whom))

    @rule(2, needs=lambda self: self.cards("Cancel"), choice=choices, who=players, ends=either)
    def rename_a_character_for_a_while(self, choice, who, ends):
        for name in (NAMES[who], cast.other_name(NAMES[who])):
            self.do("gm", "tavern", "character edit", character=name, name=cast.other_name(name))
            self.meanwhile(choice, ends=ends and name == NAMES[who])

    def meanwhile(self, choice, *, ends):
        self.audit()
        if ends and self.cards("Cancel"):
            self.the_gm_can_always_end_it(choice, "Resolve now")
            self.audit()

    @rule(0.3, who=players)
    def delete_or_make_again(self, who):
        if self.sheet_id(NAMES[who]):
            question = self.do("gm", "tavern", "character delete", character=NAMES[who])
            self.tap(self.table.gm, question, "Delete")
        else:
            self.make_sheet(who)

    @rule(0.7, who=players)
    def delete_and_import(self, who):
        if sheet_id := self.sheet_id(NAMES[who]):
            holder = self.player(self.model.world.holder_of(sheet_id))
            question = self.do("gm", "tavern", "character delete", character=NAMES[who])
            file = "sheets.csv", self.table.file(self.tap(self.table.gm, question, "Delete"))
            self.audit()
            self.tap(
                holder, self.do(holder.name, "tavern", "character import", file=file), "Import"
            )
            assert self.sheet_id(NAMES[who]) == sheet_id

    @rule(0.7, who=players)
    def be_forgotten_and_start_afresh(self, who):
        player, question = self.person(who), self.do(who, "tavern", "game forget")
        self.onlooker.remember(player.id)
        self.tap(player, question, "Forget me")
        self.audit()
        assert str(player.id) not in "".join(self.table.dump())
        if not self.sheet_id(NAMES[who]):
            self.make_sheet(who)

    @rule(0.5)
    def drawing_every_card_afresh_changes_none(self):
        """This finds any edit that an action forgot to owe, whatever the card says."""
        before = self._lasting_parts()
        with closing(sqlite3.connect(self.table.database)) as db, db:
            db.execute("UPDATE messages SET owed = 1, version = version + 1 WHERE is_card")
        self.run(self.table.restart())
        for was, now in zip(before, self._lasting_parts(), strict=True):
            is_anonymous = reading.names_someone_forgotten(
                str(now)
            )  # old messages stay as they are
            assert was[is_anonymous:] == now[is_anonymous:], f"{was}\nis drawn afresh as\n{now}"

    def _lasting_parts(self):
        """All but what is left alone to save requests: totals, a pad's targets, idle buttons."""
        self.onlooker.look()
        return [
            (reading.lasting(cast.with_usual_names(each.text)), set(each.labels) - self._idle(each))
            for each in self.onlooker.shown.values()
            if not (
                each.is_dm and each.labels and reading.kind(each) in ("digits call", "fight pad")
            )
        ]

    def _idle(self, shown):
        """Settle, and the Apply of a Danger that has been removed."""
        applies = (e for e in shown.controls if e.get("custom_id", "").startswith("wid:apply"))
        idle = (e["label"] for e in applies if not self.model.numbered(shown.number).has_danger)
        return {"Settle", *idle}

    def audit(self):
        self.follow(lambda: None)
        self.model.check()
        evidence, report = self.model.world.evidence, self.report
        checks.run(evidence, self.books, report)
        claims.an_open_card_shows_the_present(evidence, report)
        claims.a_summary_shows_what_its_round_did(evidence, self.books, self.endings, report)
        assert not report.findings, report.findings
        for place in self.places.values():
            for message in self.table.messages(place):
                buttons = (each for each in controls(message) if "label" in each)
                self._buttons |= {each["custom_id"]: message for each in buttons}
