"""Follows what people do, and so knows what should be open without asking the bot.

From the database it takes only how each thing began, and the world around it: who holds which
sheet, who has left, and who is up. It reads no status, timer or mark of the bot's.
"""

from collections import defaultdict
from functools import cached_property

from tests.support.audit import books, reading
from tests.support.audit.evidence import ROUND_CARDS, player_in, players
from tests.support.machine import things
from tests.support.machine.fight_things import FightRound, SealedThrow
from tests.support.machine.things import (
    Challenge,
    Game,
    Offer,
    Pause,
    Prompt,
    Result,
    Round,
    Throws,
)

_KINDS = {
    "challenge": Challenge,
    "call": things.WidRound,
    "digits_call": things.DigitsRound,
    "sealed_throw": SealedThrow,
}
_AGAINS = "wid:again", "digits:call-again", "fight:next"
# The public messages that belong to the thing whose number they bear.
_NUMBERED = "challenge", "sealed throw", "reveal", *ROUND_CARDS, "summary", "result", "stall"


def parsed(custom_id):
    """A control's route, and the id of what it is about."""
    group, name, *numbers = custom_id.split(":")
    return f"{group}:{name}", int(numbers[0]) if numbers else None


class World:
    def __init__(self, evidence):
        self.evidence = evidence

    @cached_property
    def holders(self):
        rows = self.evidence.rows("SELECT id, player_id FROM characters")
        return {row["id"]: row["player_id"] for row in rows}

    @cached_property
    def gone(self):
        rows = self.evidence.rows("SELECT game_id, player_id FROM members WHERE gone")
        return {tuple(row.values()) for row in rows}

    @cached_property
    def away(self):
        rows = self.evidence.rows("SELECT game_id, player_id FROM members WHERE away")
        return {tuple(row.values()) for row in rows}

    def holder_of(self, sheet_id):
        return self.holders.get(sheet_id)

    @cached_property
    def counters(self):
        rows = self.evidence.rows("SELECT id, points FROM counters WHERE NOT removed")
        return {row["id"]: row["points"] for row in rows}

    @cached_property
    def fallen(self):
        """The ids of the characters at 0 points."""
        rows = self.evidence.rows("SELECT id FROM characters WHERE total_points AND NOT points")
        return {row["id"] for row in rows}

    def stands(self, counter_id):
        return bool(self.counters.get(counter_id))

    def has(self, counter_id):
        return counter_id in self.counters

    def seats(self, number):
        """A round's participants, less the companions."""
        return players(self.evidence.rounds[number])

    @cached_property
    def companions(self):
        return {
            row["id"] for row in self.evidence.rows("SELECT id FROM characters WHERE companion")
        }

    def down_in(self, number):
        """The players of a round whose characters are at 0 points."""
        return {e["player_id"] for e in self.seats(number) if e["character_id"] in self.fallen}


class Model:
    """Tell it of each action, and then have it `catch_up` with what that action began."""

    def __init__(self, evidence, gm_of):
        self.before = self.world = World(evidence)
        self._gm_of = gm_of
        self._games, self._things, self._numbered = {}, {}, {}
        self._cards = {}  # the things that have no number, by the id of their card
        self._forgotten = {}  # by player: the last number that was theirs
        self.ratings = {}  # of each exchange, by number
        self._continued = None  # the round whose Again was just tapped

    def all(self, kind):
        return [each for each in self._things.values() if isinstance(each, kind)]

    def game(self, game_id):
        return self._games.setdefault(game_id, Game(game_id, self._gm_of(game_id)))

    def numbered(self, number):
        return self._numbered[number]

    def is_in(self, thing, player_id):
        has_left = (thing.game.id, player_id) in self.world.gone
        return not has_left and thing.number > self._forgotten.get(player_id, 0)

    def owners(self, custom_id):
        """For whom a control must work. None if it is withdrawn, and empty if it is not ours."""
        route, thing_id = parsed(custom_id)
        thing = self._things.get(thing_id)
        if thing is None or route in things.QUESTIONS:
            return things.NOBODY
        return thing.controls().get(route, things.NOBODY if route in thing.idle else None)

    # What people do. Each is for an action that the bot accepted.

    def see(self, evidence):
        self.before, self.world = self.world, World(evidence)

    def tapped(self, player_id, custom_id):
        route, thing_id = parsed(custom_id)
        if route == "game:leave":
            self.left(thing_id, player_id)
        elif route == "game:end":
            self.game(thing_id).ended = True
        elif route == "game:forget":
            self._forget(player_id)
        elif thing := self._things.get(thing_id):
            thing.approached(route, player_id, self)
            thing.tapped(route, player_id)
            for number in custom_id.split(":")[3:4]:
                thing.chose(route, player_id, int(number))
            self._continued = thing if route in _AGAINS else self._continued

    def asked(self, player_id, custom_id):
        """A tap met with a private question or a form."""
        route, thing_id = parsed(custom_id)
        if thing := self._things.get(thing_id):
            thing.approached(route, player_id, self)
        if route == "digits:call-throw":
            self._things[thing_id].have_a_number.add(player_id)

    def paused(self, game_id, card, seconds):
        game, (button,) = self.game(game_id), card.controls
        game.pause = self._add(Pause(game, {"id": parsed(button["custom_id"])[1]}, seconds))
        self._cards[id(card)] = game.pause

    def resumed(self, game_id):
        self.game(game_id).pause = None

    def excused(self, game_id, player_id, number):
        for each in self.all(Prompt):
            if each.game.id == game_id and number in (None, each.number):
                each.excuse(player_id)

    def left(self, game_id, player_id):
        for each in self._things.values():
            if each.game.id == game_id:
                each.lose_player(player_id)

    def _forget(self, player_id):
        self._forgotten[player_id] = max(self._numbered, default=0)
        for each in self._things.values():
            each.lose_player(player_id)

    def voided(self, number):
        result = self._numbered[number]
        result.is_void = True
        if call := getattr(result, "call", None):
            call.void(result, self)
        if isinstance(result, Result):
            self._revive(result.sheet_id)

    def amended(self, number, rating, *, widely):
        result = self._numbered[number]
        call, alike = getattr(result, "call", None), [result]
        if widely:
            call.set_rating(rating)
            alike = [each for each in call.standing if isinstance(each, Throws)]
        for each in alike:
            self.ratings[each.number] = rating
            was, now = (e.evidence.exchanges[each.number] for e in (self.before, self.world))
            if call and books.damage(was) != books.damage(now):
                hurt_id = now["defender"]["counter_id"] if now["round"]["by_gm"] else None
                each.hurt_id = hurt_id if books.damage(now) else None
                if call.can_reopen and self.world.has(hurt_id):
                    call.bring_back(self)

    def _revive(self, sheet_id):
        for each in self.all(Result):
            if each.sheet_id == sheet_id and not each.is_open:
                each.revive(self)

    def elapse(self, seconds, *, is_up):
        """No game's clock runs while the bot is down, which here is never for a short time."""
        for game in self._games.values():
            held = min(seconds, game.pause.left) if game.pause else 0
            game.clock += seconds - held if is_up else 0
            game.wall += seconds
            if game.pause:
                game.pause.left -= seconds
                game.pause = game.pause if game.pause.left > 0 else None
        for each in self.all(Prompt):
            Prompt.review(each, self)

    # What follows.

    def _follow_sheets(self):
        for sheet_id, holder_id in self.before.holders.items():
            if (now := self.world.holder_of(sheet_id)) != holder_id:
                for each in self._things.values():
                    each.lose_sheet(sheet_id, self, deleted=now is None)
        for sheet_id in self.world.holders.keys() - self.before.holders.keys():
            self._revive(sheet_id)

    def catch_up(self):
        self._follow_sheets()
        evidence = self.world.evidence
        for number, row in sorted((evidence.exchanges | evidence.rounds | evidence.tests).items()):
            if number not in self._numbered:
                self._numbered[number] = self._add(self._begin(row))
        self._check_the_ratings(evidence)
        for card in evidence.posted["offer"]:
            if id(card) not in self._cards:
                offer_id = parsed(card.controls[0]["custom_id"])[1]
                self._cards[id(card)] = self._add(self._offer(offer_id))
        for row in evidence.rows("SELECT id FROM assists"):  # a quiet round's
            if row["id"] not in self._things:
                self._add(self._offer(row["id"]))
        for kind in (Result, Offer, SealedThrow, Prompt, Offer):
            for each in self.all(kind):
                each.review(self)

    def _check_the_ratings(self, evidence):
        for number, row in evidence.exchanges.items():
            assert self.ratings.setdefault(number, row["rating"]) == row["rating"], f"#{number}"
        for call in (each for each in self.all(Round) if not each.has_gone_on):
            stored = evidence.rounds[call.number]["options"].get("rating")
            assert stored == call.rating, f"#{call.number} would go on at rating {stored}"

    def _add(self, thing):
        self._things[thing.id] = thing
        return thing

    def _begin(self, row):
        game, call = self.game(row["game_id"]), self._things.get(row.get("call_id"))
        if "dice" in row:
            card = self.world.evidence.by_number("result").get(row["number"])
            kind = things.QuietResult if call and call.is_quiet else Result
            made, absent = kind(game, row, call, card), row["absent"]
            self._use_offer(made, row["channel_id"])
        elif call:
            made = Throws(game, row, call)
            absent = player_in(row)["state"] == "absent"
            self.ratings[made.number] = call.rating
        else:
            is_fight = row["kind"] == "fight_call"
            made = self._fight(game, row) if is_fight else _KINDS[row["kind"]](game, row)
            if isinstance(made, SealedThrow):
                made.take_the_place_of_an_attack(self)
            if self._continued and isinstance(made, Round):
                made.rating = self._continued.rating
                self._continued.sequel, self._continued = made, None
        if call:
            call.take(made, absent=bool(absent))
        return made

    def _fight(self, game, row):
        """A place has one fight, so a new one ends the old."""
        for old in () if self._continued else self.all(FightRound):
            if old.channel_id == row["channel_id"] and old.can_reopen:
                assert not old.is_open, f"#{old.number} and #{row['number']} share a place"
                old.is_finale = True
        return FightRound(game, row, self, self._continued)

    def _use_offer(self, result, channel_id):
        """One that was made for its call comes first."""
        theirs = [
            each
            for each in self.all(Offer)
            if each.is_open
            and (each.player_id, each.channel_id) == (result.player_id, channel_id)
            and each.call in (None, result.call)
        ]
        used = max(theirs, key=lambda each: each.call is not None, default=None)
        if result.helper_id or result.is_own:  # for the absent, it may have lapsed just before
            assert (used and used.helper_id) == result.helper_id, f"#{result.number}'s helper"
        if result.helper_id:
            used.is_open = False

    def _offer(self, offer_id):
        (row,) = self.world.evidence.rows(f"SELECT * FROM assists WHERE id = {offer_id}")
        made = Offer(self.game(row["game_id"]), row, self._things.get(row["call_id"]))
        if made.call:
            made.call.take_offer(made)
        return made

    def check(self):
        """The controls on show are the model's, on every public message and DM."""
        evidence, sorts = self.world.evidence, defaultdict(list)
        for shown in evidence.shown:
            if shown.is_dm or shown.reader_id is None:
                thing = self._thing_of(shown)
                sorts[thing, shown.reader_id, reading.kind(shown)].append(shown)
        for (thing, _, kind), alike in sorts.items():
            for shown in alike:
                routes = {parsed(each["custom_id"])[0] for each in shown.controls}
                if thing is None:
                    assert routes <= things.ALWAYS, shown.text
                    continue
                is_latest = shown is alike[-1]
                wanted = thing.on_show(shown) if is_latest else set()
                if kind == "stall":  # any of them may still serve
                    wanted = thing.on_show(shown)
                needed = set() if kind == "stall" else wanted - thing.optional
                assert needed <= routes <= wanted, f"{routes}, not {wanted}, on {shown.text}"
                if is_latest:
                    thing.check(shown, self.world)

    def _thing_of(self, shown):
        if shown.is_dm or reading.kind(shown) in _NUMBERED:
            return self._numbered[shown.number]
        return self._cards.get(id(shown))
