"""What can be open, for whom and for how long, written from the manual and not from the bot.

A thing says which controls its messages have, and for whom each must work. To add one, subclass
`Thing` and have `Model` make it. A control that no thing names fails the machine.
"""

from enum import Enum, auto
from math import inf

from tests.support.audit import books, reading
from tests.support.audit.evidence import (
    applied,
    companions,
    danger_of,
    is_strike,
    player_in,
    players,
)
from tests.support.table import DAY, MINUTE

GEAR_WAIT, OFFER_LIFE = 10 * MINUTE, 30 * DAY
NOBODY = frozenset()  # a control that is on show, but may refuse anyone
DETAILS, MARK_AWAY = "details:show", "details:away"
ALWAYS = {"game:join", "game:leave"}  # controls of no open thing
QUESTIONS = {"digits:call-throw-as", "digits:throw-as"}  # on no card of their thing


class Game:
    def __init__(self, game_id, gm_id):
        self.id, self.gms = game_id, {gm_id}
        self.clock = 0  # the seconds for which it has run
        self.wall = 0  # the seconds since it began
        self.pause = None
        self.ended = False


class Part(Enum):
    """How someone who was called stands."""

    AWAITED = auto()
    PLAYED = auto()
    PASSED = auto()
    HELPING = auto()
    UNOPPOSED = auto()  # nothing is left to attack, or to attack them
    DOWN = auto()  # their character is at 0 points
    OUT = auto()


class Thing:
    """An event that a thing does not override leaves it as it is."""

    optional = frozenset()  # controls that come and go with the dice or the targets
    idle = frozenset()  # withdrawn controls that still redraw its card

    def __init__(self, game, row):
        self.game, self.id, self.channel_id = game, row["id"], row.get("channel_id")

    def controls(self):
        """The players for whom each must work, by route. Any other route is withdrawn."""
        raise NotImplementedError

    def on_show(self, shown):
        """The routes that one of its messages has."""
        return set(self.controls())

    def check(self, shown, world):
        """Assert what one of its messages must say."""

    def approached(self, route, player_id, model):
        """Comes before `tapped`, and also for a tap that meets with a question."""

    def tapped(self, route, player_id): ...

    def chose(self, route, player_id, number):
        """Follows `tapped`, for a control that carries a number."""

    def review(self, model):
        """Draw the consequences of what has happened, and of the time."""

    def lose_player(self, player_id): ...

    def lose_sheet(self, sheet_id, model, *, deleted): ...


class Pause(Thing):
    def __init__(self, game, row, seconds):
        super().__init__(game, row)
        self.left, self.began = seconds or inf, game.pause.began if game.pause else game.wall

    def controls(self):
        is_on = self.game.pause is self and not self.game.ended
        return {"game:resume": self.game.gms} if is_on else {}

    def tapped(self, route, player_id):
        self.game.pause = None


class Offer(Thing):
    def __init__(self, game, row, call):
        super().__init__(game, row)
        self.player_id, self.helper_id, self.call = row["player_id"], row["helper_id"], call
        self.sheet_id = row["character_id"]
        self.is_open, self.due = True, game.clock + OFFER_LIFE

    def controls(self):
        owners = {self.player_id, self.helper_id, *self.game.gms}
        return {"wid:withdraw": owners} if self.is_open else {}

    def tapped(self, route, player_id):
        self.is_open = False

    def review(self, model):
        is_wanted = self.call is None or self.player_id in self.call.awaited
        self.is_open &= is_wanted and self.game.clock < self.due and not self.game.ended

    def lose_player(self, player_id):
        self.is_open &= player_id not in (self.player_id, self.helper_id)

    def lose_sheet(self, sheet_id, model, *, deleted):
        self.is_open &= sheet_id != self.sheet_id


class Result(Thing):
    """A test, with its gear buttons. Whether gear would help is read off its card."""

    optional = frozenset({"wid:keep"})

    def __init__(self, game, row, call, card):
        super().__init__(game, row)
        self.player_id, self.sheet_id = row["player_id"], row["character_id"]
        self.helper_id, self.call, self.card = row["helper_id"], call, card
        self.number, self.rolled_at = row["number"], game.wall
        self.is_own = not (row["absent"] or row["proxy_id"])
        self.is_void = self.is_settled = False
        self.is_open, self.gear_helps = True, None

    @property
    def is_pending(self):
        return self.is_open and "Keep it" in self.card.labels

    def controls(self):
        routes = ("wid:gear", "wid:keep") if self.is_open and self.gear_helps else ()
        return {each: {self.player_id} for each in routes}

    def tapped(self, route, player_id):
        self.is_settled |= route == "wid:keep"

    def amend(self, model):
        """Other gear may help on the new terms."""
        self.gear_helps = None
        if not self.is_open:
            self.revive(model)

    def revive(self, model):
        """Its sheet is back, or a later roll is void."""
        self.is_open = model.is_in(self, self.player_id)

    def review(self, model):
        later = (each for each in model.all(Result) if each.number > self.number)
        self.is_open &= not (
            self.is_void
            or self.is_settled
            or self.game.ended
            or model.world.holder_of(self.sheet_id) != self.player_id
            or any(e.sheet_id == self.sheet_id and e.is_own and not e.is_void for e in later)
        )
        if self.is_open and self.gear_helps is None:
            self.gear_helps = bool(self.card.labels)

    def lose_player(self, player_id):
        self.is_open &= player_id != self.player_id


class QuietResult(Result):
    """Its buttons are private, so only its line says whether gear would help."""

    is_not_final = False

    @property
    def is_pending(self):
        return self.is_open and self.is_not_final

    def controls(self):
        owners = {self.player_id} if self.is_pending else NOBODY
        return {"wid:gear": NOBODY, "wid:keep": owners} if self.is_open else {}

    def review(self, model):
        self.gear_helps = True
        super().review(model)
        roll = model.world.evidence.rolls.get(self.number)
        self.is_not_final = bool(roll and reading.is_not_final(roll.line))

    def check_line(self):
        assert self.is_open or not self.is_not_final, f"#{self.number} is final"


class Prompt(Thing):
    """A challenge or a call."""

    fixes_characters = True  # whether a player whose sheet is handed over is excused

    def __init__(self, game, row):
        super().__init__(game, row)
        self.number, self.options = row["number"], row["options"]
        self.span = (row["deadline_at"] or inf) - row["opened_at"]
        self.parts = {
            seat["player_id"]: Part.OUT if seat["state"] == "spared" else Part.AWAITED
            for seat in players(row)
            if seat["player_id"]
        }
        self.is_quiet = bool(row["quiet"])
        self.is_cancelled, self.sequel, self.results = False, None, []
        self.have_a_number = set()  # who tapped one, and have a question about it still to answer
        self.open()

    def open(self):
        self.is_open, self.due = True, self.game.clock + self.span

    def having(self, *parts):
        return {each for each, part in self.parts.items() if part in parts}

    @property
    def awaited(self):
        return self.having(Part.AWAITED) if self.is_open else set()

    def steering(self):
        return dict.fromkeys(("game:resolve", "game:cancel"), self.game.gms)

    def tapped(self, route, player_id):
        if route == "game:resolve":
            self.resolve()
        elif route == "game:cancel":
            self.cancel()

    def resolve(self):
        self.is_open = False

    def cancel(self):
        if self.is_open:
            self.is_open, self.is_cancelled = False, True

    def review(self, model):
        if self.game.ended:
            self.cancel()
        if self.is_open and self.game.clock >= self.due:
            self.resolve()

    def excuse(self, player_id):
        if player_id in self.awaited:
            self.parts[player_id] = Part.OUT

    def lose_player(self, player_id):
        self.excuse(player_id)
        if self.is_open and self.parts.get(player_id, Part.PLAYED) is not Part.PLAYED:
            self.parts[player_id] = Part.OUT

    def lose_sheet(self, sheet_id, model, *, deleted):
        for seat in model.before.seats(self.number):
            if (deleted or self.fixes_characters) and seat["character_id"] == sheet_id:
                self.excuse(seat["player_id"])
                if self.is_open and seat["player_id"] in self.having(Part.DOWN):
                    self.parts[seat["player_id"]] = Part.OUT

    def check(self, shown, world):
        if reading.kind(shown) in ("summary", "reveal", "stall"):
            return
        is_paused = bool(self.game.pause and self.on_show(shown) - {DETAILS})
        assert reading.is_paused(shown.text) == is_paused, shown.text
        if not shown.is_dm:
            assert world.evidence.waits_on(shown.text).keys() == self.awaited, (
                self.parts,
                shown.text,
            )


class Challenge(Prompt):
    def __init__(self, game, row):
        super().__init__(game, row)
        self.attacker_id, self.is_void = row["participants"][0]["counter_id"], False
        self.is_attack = not self.options.get("is_check")

    def controls(self):
        if self.is_open:
            return {"digits:throw": self.awaited, **self.steering()}
        is_over = self.is_cancelled or self.is_void or self.game.ended
        return {} if is_over else {"digits:again": NOBODY, DETAILS: NOBODY}

    def on_show(self, shown):
        routes = set(self.controls())
        if shown.is_dm:
            return routes & {"digits:throw"}
        wanted = {"reveal": {"digits:again", DETAILS}, "stall": {"game:resolve"}}
        return routes & wanted.get(reading.kind(shown), routes - wanted["reveal"])

    def tapped(self, route, player_id):
        super().tapped(route, player_id)
        if route in ("digits:throw", "digits:throw-as") and player_id in self.awaited:
            self.parts[player_id] = Part.PLAYED
            self.is_open = bool(self.awaited)

    def review(self, model):
        super().review(model)
        has_fallen = self.attacker_id and not model.world.stands(self.attacker_id)
        is_down = model.world.seats(self.number)[0]["character_id"] in model.world.fallen
        if self.is_attack and (has_fallen or is_down):
            self.cancel()

    def excuse(self, player_id):
        if player_id in self.awaited:
            self.cancel()

    def lose_sheet(self, sheet_id, model, *, deleted):
        if sheet_id in (e["character_id"] for e in model.before.seats(self.number)):
            self.cancel()


class Round(Prompt):
    """A call, and then its summary."""

    again = change = None  # the routes of its Again and its Change…
    unsure = frozenset()  # its game's optional controls
    came_to_nothing = False

    def __init__(self, game, row):
        super().__init__(game, row)
        self.rating = self.options.get("rating")  # of its next throw

    def set_rating(self, rating):
        """Later rounds follow, as far as one that has been given another."""
        was, self.rating = self.rating, rating
        if self.has_gone_on and self.sequel.rating == was:
            self.sequel.set_rating(rating)

    def answers(self):
        """The card's controls for those who were called."""
        raise NotImplementedError

    def afterwards(self):
        """Its summary's controls."""
        return {self.again: NOBODY, self.change: NOBODY}

    @property
    def standing(self):
        return [each for each in self.results if not each.is_void]

    def review(self, model):
        """A cancelled round also comes to nothing when the last of its results is voided."""
        super().review(model)
        self.came_to_nothing |= self.is_cancelled and not self.standing

    @property
    def has_gone_on(self):
        return bool(self.sequel and not self.sequel.came_to_nothing)

    @property
    def can_reopen(self):
        return not (self.is_cancelled or self.has_gone_on or self.game.ended)

    def controls(self):
        is_empty = self.game.ended or (self.is_cancelled and not self.results)
        details = {} if is_empty else {DETAILS: NOBODY}
        if self.is_open:
            return self.answers() | self.steering() | details | {MARK_AWAY: NOBODY}
        return (self.afterwards() if self.can_reopen else {}) | details

    @property
    def optional(self):
        return self.unsure | ({DETAILS} if self.is_cancelled and not self.standing else set())

    def on_show(self, shown):
        routes, kind = set(self.controls()), reading.kind(shown)
        if shown.is_dm:
            return set(self.answers()) if shown.reader_id in self.awaited else set()
        if kind == "stall":
            return routes & {"game:resolve", MARK_AWAY}
        if kind == "summary":
            return set() if self.is_open or self.is_cancelled else routes
        return routes - {MARK_AWAY} if self.is_open else routes & {DETAILS}

    def approached(self, route, player_id, model):
        """One who is away, and so is not in the round, comes back into it by answering."""
        is_away = (self.game.id, player_id) in model.before.away
        seats = model.world.seats(self.number)
        is_back = any(e["player_id"] == player_id and e["state"] != "excused" for e in seats)
        if self.is_open and route in self.answers() and is_back:
            was = self.parts.get(player_id)
            if was is None or (was is Part.OUT and is_away):
                self.admit(player_id, model)

    def admit(self, player_id, model):
        self.parts[player_id] = Part.AWAITED

    def tapped(self, route, player_id):
        super().tapped(route, player_id)
        for each in self.awaited if route == MARK_AWAY else ():
            self.excuse(each)

    def take(self, result, *, absent):
        """Note a new result."""
        absent |= not self.is_open and result.player_id in self.have_a_number
        assert self.is_open != absent, f"#{self.number} was rolled for early, or answered late"
        assert self.parts[result.player_id] is not Part.PLAYED
        assert absent or self.parts[result.player_id] not in (Part.OUT, Part.UNOPPOSED)
        assert self.parts[result.player_id] is not Part.DOWN, (
            f"#{result.number} is by one who is down"
        )
        self.parts[result.player_id] = Part.PLAYED
        self.results.append(result)

    def ask_again(self, player_ids, model):
        if asked := [each for each in player_ids if model.is_in(self, each)]:
            self.parts |= dict.fromkeys(asked, Part.AWAITED)
            if not self.is_open:
                self.open()


class WidRound(Round):
    again, change = "wid:again", "wid:change"
    fixes_characters = False
    _gear_due = 0

    def __init__(self, game, row):
        super().__init__(game, row)
        self.danger_id, self.applied, self.hits = danger_of(row), 0, 0
        self.has_danger = bool(self.danger_id)

    def open(self):
        super().open()
        self._left_it_standing = None  # its Danger, once the round has ended

    @property
    def unsure(self):
        """Removing a Danger redraws no summary, so its Apply may stay, and refuse."""
        return {"wid:settle"} if self.has_danger else {"wid:settle", "wid:apply"}

    @property
    def idle(self):
        """Again has settled the round already."""
        return {"wid:settle"} if self.has_gone_on and not self.game.ended else set()

    def _applying(self):
        """Apply outlives Again, for as long as the hits differ from what was applied."""
        is_over = self.is_open or self.is_cancelled or self.game.ended
        if is_over or not (self._left_it_standing or self.applied) or self.hits == self.applied:
            return {}
        return {"wid:apply": NOBODY}

    def controls(self):
        return super().controls() | self._applying()

    def chose(self, route, player_id, number):
        if route == "wid:apply":
            self.applied = number

    def answers(self):
        able = self.having(Part.AWAITED, Part.PASSED, Part.HELPING)
        if not able:
            return {}
        if self.options["attribute"]:
            return {"wid:roll": NOBODY, "wid:assist": NOBODY}
        others = {"wid:assist": NOBODY, "wid:pass": self.awaited} if self.awaited else {}
        return {"wid:roll-on": NOBODY, **others}

    def afterwards(self):
        return super().afterwards() | {"wid:settle": self.game.gms}

    def check(self, shown, world):
        super().check(shown, world)
        if self.again in self.on_show(shown) and any(map(self._has_gear, self.results)):
            assert "Settle" in shown.labels, shown.text
        for each in self.results if self.is_quiet else ():
            each.check_line()

    def _has_gear(self, result):
        return result.is_pending if self.is_quiet else result.controls()

    def tapped(self, route, player_id):
        super().tapped(route, player_id)
        if route == "wid:pass":
            self.parts[player_id] = Part.PASSED
        elif route in ("wid:settle", "wid:apply", self.again):
            for each in self.results:
                each.is_settled = True

    def take_offer(self, offer):
        is_able = offer.helper_id in self.having(Part.AWAITED, Part.PASSED)
        if is_able and not self.options["attribute"]:
            self.parts[offer.helper_id] = Part.HELPING

    def resolve(self):
        self.parts |= dict.fromkeys(self.awaited, Part.OUT)
        super().resolve()

    def void(self, result, model):
        if self.can_reopen:
            self.ask_again([result.player_id], model)
        is_asked = result.player_id in self.awaited and model.is_in(self, result.helper_id)
        if not is_asked and result.helper_id in self.having(Part.HELPING):
            self.parts[result.helper_id] = Part.PASSED  # free to roll, but not waited for

    def review(self, model):
        super().review(model)
        evidence = model.world.evidence
        assert self.applied == (applied(evidence.rounds[self.number]) or 0)
        self.hits = reading.hits_in_all(evidence.faces[self.number].text)
        self.has_danger = model.world.has(self.danger_id)
        if self.is_open:
            self._review_the_players(model)
        if not self.is_open and self._left_it_standing is None:
            self._left_it_standing = model.world.stands(self.danger_id)

    def _review_the_players(self, model):
        offers = (each for each in model.all(Offer) if each.call is self and each.is_open)
        idle = self.having(Part.HELPING) - {each.helper_id for each in (*offers, *self.standing)}
        self.parts |= dict.fromkeys(idle, Part.AWAITED)
        if self.awaited:
            self._gear_due = 0
        else:
            self.is_open = self._waits_for_gear()

    def _waits_for_gear(self):
        """Once all are in, for what is left of ten minutes from the last roll."""
        if not any(each.is_pending for each in self.standing):
            return False
        now = self.game.pause.began if self.game.pause else self.game.wall
        left = GEAR_WAIT - max(0, now - max(each.rolled_at for each in self.standing))
        self._gear_due = max(self._gear_due, self.game.clock + left)
        return self.game.clock < self._gear_due


class Throws(Thing):
    def __init__(self, game, row, call):
        super().__init__(game, row)
        self.player_id = player_in(row)["player_id"]
        self.number, self.call, self.is_void = row["number"], call, False
        self.attacker_id, self.is_strike = row["attacker"]["counter_id"], is_strike(row)
        self.is_check, self.target_id = row["is_check"], row["defender"]["counter_id"]
        pets = {each["position"]: each["character_id"] for each in companions(row["round"])}
        self.companion_id = pets.get(row["position"])
        is_hurt = row["round"]["by_gm"] and books.damage(row)
        self.hurt_id = row["defender"]["counter_id"] if is_hurt else None

    def controls(self):
        return {}


class DigitsRound(Round):
    again, change = "digits:call-again", "digits:change"
    unsure = frozenset({"digits:aim"})

    @property
    def _is_check(self):
        return not any(self.options[each] for each in ("npc", "counter_ids", "damage"))

    def answers(self):
        return {"digits:call-throw": NOBODY, "digits:aim": NOBODY}

    def admit(self, player_id, model):
        """A latecomer to a defence is not attacked if every attacker has someone already."""
        (seat,) = (e for e in model.world.seats(self.number) if e["player_id"] == player_id)
        self.parts[player_id] = Part.OUT if seat["state"] == "spared" else Part.AWAITED

    def resolve(self):
        """Those who are thrown for have then played. The rest had nothing left to attack."""
        self.parts |= dict.fromkeys(self.awaited, Part.UNOPPOSED)
        super().resolve()

    def void(self, result, model):
        is_in = self.parts[result.player_id] is not Part.OUT and model.is_in(self, result.player_id)
        if self.is_open and is_in and (self._is_check or not result.is_strike):
            self.parts[result.player_id] = Part.AWAITED
        elif self.can_reopen and result.hurt_id:
            self.bring_back(model)

    def bring_back(self, model):
        idle = self.having(Part.UNOPPOSED, *[Part.DOWN] * self.is_open) - self._down(model)
        self.ask_again([each for each in idle if self._is_opposed(each, model)], model)

    def _down(self, model):
        """A character at 0 points makes no attack, but can still defend or make a check."""
        return (
            set() if self._is_check or self.options["defend"] else model.world.down_in(self.number)
        )

    def _is_opposed(self, player_id, model):
        foes = self.options["counter_ids"]
        if self.options["defend"]:
            seats = model.world.seats(self.number)
            foes = [e["foe_id"] for e in seats if e["player_id"] == player_id and e["foe_id"]]
        return not foes or any(map(model.world.stands, foes))

    def _excuse_the_gone(self, model):
        """One who has left the game is out for good, once what let them off has changed."""
        for each in self.having(Part.UNOPPOSED, Part.DOWN):
            due = Part.AWAITED if self._is_opposed(each, model) else Part.UNOPPOSED
            due = Part.DOWN if each in self._down(model) else due
            if due is not self.parts[each] and not model.is_in(self, each):
                self.parts[each] = Part.OUT

    def review(self, model):
        super().review(model)
        if self.is_open:
            self._excuse_the_gone(model)
            self.bring_back(model)
            self.parts |= dict.fromkeys(self.having(Part.DOWN), Part.UNOPPOSED)
            fallen = self.having(Part.AWAITED, Part.UNOPPOSED) & self._down(model)
            self.parts |= dict.fromkeys(fallen, Part.DOWN)
            idle = [each for each in self.awaited if not self._is_opposed(each, model)]
            self.parts |= dict.fromkeys(idle, Part.UNOPPOSED)
            self.is_open = bool(self.awaited)
