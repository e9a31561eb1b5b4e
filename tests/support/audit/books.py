"""Strain and points, reckoned the slow way: each total is replayed from its start.

It imports nothing from the bot, and reads nothing of its ledger.
"""

from collections import defaultdict
from itertools import pairwise
from math import inf

from tests.support.audit import cast, reading
from tests.support.audit.evidence import applied, danger_of, is_strike, throws
from tests.support.audit.report import Flaw
from tests.support.rulebook import Table, count_round_the_ring, resolve


class Account:
    """One total's history. A result's entry keeps its place when its amount is corrected."""

    def __init__(self):
        self.ceiling, self.entries = inf, {}
        self.before = {}  # by number: the total when each result was first entered

    def fill(self, total):
        self.ceiling = total
        self.change("set", total)

    def make(self, total):
        """A sheet that is made again, with the points that it had, goes on with its history."""
        if (self.ceiling, self.total) != (total, total):
            self.fill(total)

    def change(self, how, amount, number=None):
        if number and number not in self.entries:
            self.before[number] = self.total
        self.entries[number or object()] = how, amount

    @property
    def total(self):
        return self.replayed(self.entries.values())

    def replayed(self, entries):
        total = 0
        for how, amount in entries:
            total = {"add": total + amount, "remove": total - amount, "set": amount}[how]
            total = max(0, min(total, self.ceiling))
        return total


class Books:
    """Accounts by their owner's id. Play enters its changes by hand, and `read` the results."""

    def __init__(self):
        self.strain, self.points = defaultdict(Account), defaultdict(Account)
        self._blows = {}  # by number: who takes it, if anyone, and how much if it hits

    def read(self, evidence):
        for card in evidence.posted["result"]:
            self._enter_test(evidence.tests[card.number], reading.outcome(card.text)[1])
        for number, test in evidence.tests.items():
            if test["void"]:
                self._enter_test(test, 0)
            elif roll := evidence.rolls.get(number):
                self._enter_test(test, scored(test, roll).strain)
        for number, exchange in evidence.exchanges.items():
            if number not in self._blows:
                self._blows[number] = _struck(evidence, exchange), damage_of_a_hit(exchange)
            owner_id, amount = self._blows[number]
            is_dealt = is_a_hit(exchange) and not exchange["void"]
            self.points[owner_id].change("remove", amount * is_dealt, number)
        for number, call in evidence.rounds.items():
            if applied(call) is not None:
                self.points[danger_of(call)].change("remove", applied(call), number)

    def _enter_test(self, test, cost):
        stands = not test["void"]
        self.strain[test["character_id"]].change("add", cost * stands, test["number"])
        self.strain[test["helper_character_id"]].change("add", 1 * stands, test["number"])


def scored(test, roll):
    """What the dice and the gear on a quiet round's line come to, by the rulebook."""
    table = Table(
        test["rank"],
        test["hits_needed"],
        assisted=len(roll.fell) == 5,
        expertise=bool(test["expertise"]) and test["expertise"] in roll.line,
        harmless=bool(test["harmless"]),
    )
    return resolve(table, roll.counted)


def is_a_hit(exchange):
    return count_round_the_ring(*throws(exchange)) <= exchange["rating"]


def outcomes(evidence, exchange):
    """Whether it hits, in any version of a message: either, once an amendment has turned it."""
    return {True, False} if exchange["number"] in evidence.turned else {is_a_hit(exchange)}


def damages(evidence, exchange):
    return {damage_of_a_hit(exchange) * hits for hits in outcomes(evidence, exchange)}


def damage(exchange):
    return damage_of_a_hit(exchange) * is_a_hit(exchange)


def damage_of_a_hit(exchange):
    """By the rulebook, and what its round was called with."""
    round_, attacker = exchange["round"], exchange["attacker"]
    options = round_["options"]
    is_secret = attacker["name"] in (cast.WRAITH, cast.LURKER) and not round_["by_gm"]
    has_own = (attacker["character_id"] or attacker["counter_id"]) and not is_secret
    own, typed = cast.own_damage(attacker["name"]) if has_own else 0, options.get("damage") or 0
    if exchange["is_check"]:
        return 0
    dealt = (own or typed) if options.get("swapped") else (typed or own)
    return dealt * (2 if len(set(throws(exchange))) == 1 else 1)


def _struck(evidence, exchange):
    """The counter, or the sheet in its game, that a GM's challenge is against."""
    if exchange["round"]["caller_id"] not in evidence.gm_ids:
        return None
    defender = exchange["defender"]
    if not defender["character_id"]:
        return defender["counter_id"]
    sheet_id = defender["character_id"]
    return sheet_id if evidence.is_in(sheet_id, exchange["game_id"]) else None


def each_total_equals_its_history(evidence, books, report):
    sheets = evidence.rows("SELECT * FROM characters")
    # A sealed throw deals nothing if its enemy is removed before it is rated, and no row says when.
    counters = """SELECT * FROM counters WHERE NOT removed OR id NOT IN (
        SELECT defender_counter_id FROM exchanges WHERE was_sealed AND defender_counter_id)"""
    for owner in (*sheets, *evidence.rows(counters)):
        expected = books.points[owner["id"]].total
        said = f"{owner['name']} has {owner['points']} points, and should have {expected}"
        report.require(owner["points"] == expected, Flaw.POINTS, said)
    ledger = """SELECT owner_id, sum(after - before) AS strain FROM ledger
                WHERE tally = 'strain' GROUP BY owner_id"""
    by_ledger = {row["owner_id"]: row["strain"] for row in evidence.rows(ledger)}
    for sheet in sheets:
        three = sheet["strain"], by_ledger.get(sheet["id"], 0), books.strain[sheet["id"]].total
        said = f"{sheet['name']}'s sheet, ledger and history say {three}"
        report.require(len(set(three)) == 1, Flaw.STRAIN, said)


def each_amendment_says_what_it_turned(evidence, report):
    for number, said in evidence.turned.items():
        exchange = evidence.exchanges[number]
        succeeds = is_a_hit(exchange) != bool(exchange["is_check"] and is_strike(exchange))
        report.require(said[-1] == succeeds, Flaw.STALE, f"#{number} was amended to {said}")
        is_repeated = any(earlier == later for earlier, later in pairwise(said))
        report.require(not is_repeated, Flaw.DOUBLED, f"#{number} was amended to {said}")


def each_reveal_takes_its_damage_once(evidence, report):
    for card in evidence.posted["reveal"]:
        exchange = evidence.exchanges[card.number]
        for text in (each for each in card.versions if not reading.is_struck_out(each)):
            due = {damage(exchange)} if text == card.text else damages(evidence, exchange)
            dealt = reading.damage(text)
            report.require(dealt in due, Flaw.POINTS, f"{due} is due: {text}")
            if shift := reading.shift(text):
                report.require(shift[1] == max(0, shift[0] - dealt), Flaw.POINTS, text)
        report.counts["blows taken"] += bool(reading.shift(card.versions[0]))
