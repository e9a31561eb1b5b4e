"""What a card may claim: an open card the present, and a summary what its own round did.

These need the books to have been read after each action, so only the state machine runs them.
"""

import json

from tests.support.audit import cast, fight_lines, reading
from tests.support.audit.evidence import ROUND_CARDS
from tests.support.audit.report import Flaw


class Endings:
    """Each account's entries as each round ended."""

    def __init__(self, books):
        self._books, self._ended, self._just_ended = books, {}, []

    def read(self, evidence):
        """Read the books after an action. A change by hand is entered later, so note it then."""
        for ending, earlier in self._just_ended:
            self._ended[ending] = earlier, self._copy()
        earlier = self._copy()
        self._books.read(evidence)
        endings = ((number, each["endings"]) for number, each in evidence.rounds.items())
        self._just_ended = [(e, earlier) for e in endings if e[1] and e not in self._ended]

    def _copy(self):
        accounts = *self._books.points.values(), *self._books.strain.values()
        return {each: dict(each.entries) for each in accounts}

    def left_by(self, call, account, *, with_late=True):
        """The totals that a round may have left, with its own results as they now stand.

        There are several only if other results came in the same action as its end.
        A sealed throw that was rated since is late, and counts as its last result.
        An Apply that came since starts from the total that it met.
        """
        earlier, then = (e.get(account, {}) for e in self._ended[call["number"], call["endings"]])
        own = own_entries(call, account)
        if (number := call["number"]) in own.keys() - then.keys():
            return {account.replayed([("set", account.before[number]), own[number]])}
        late = [entry for number, entry in own.items() if with_late and number not in then]
        entries = [own.get(key, entry) for key, entry in then.items()]
        least = max([len(earlier), *(at + 1 for at, key in enumerate(then) if key in own)])
        return {account.replayed(entries[:at] + late) for at in range(least, len(entries) + 1)}


def own_entries(call, account):
    own = call["number"], *call["results"]
    return {number: entry for number, entry in account.entries.items() if number in own}


def names_are_current(evidence, card, report):
    round_ = evidence.rounds[card.number]
    names = evidence.involved_in(round_)
    for former in {*map(cast.other_name, names)} - {None, *names}:
        report.require(
            not reading.has_name(card.text, former), Flaw.STALE, f"{former}: {card.text}"
        )


def an_open_card_shows_the_present(evidence, report):
    for number, card in evidence.by_number("challenge", "sealed throw", *ROUND_CARDS).items():
        round_ = evidence.rounds[number]
        if round_["status"] != "open":
            continue
        names_are_current(evidence, card, report)
        owners = evidence.involved_in(round_)
        for tally, shown in (("points", reading.points), ("strain", reading.strains)):
            for name, figure in shown(card.text).items():
                is_true = name not in owners or owners[name][tally] == figure
                report.require(is_true, Flaw.STALE, f"{name}'s {tally}: {card.text}")
                report.counts["totals on open cards"] += 1
        if round_["kind"] == "fight_call":
            _require_all_who_fight(evidence, round_, card.text, report)


def _require_all_who_fight(evidence, round_, text, report):
    for who, fighter in evidence.fighters(text):
        if (sheet := evidence.owners.get(who["character_id"])) and not sheet["removed"]:
            shown = fighter.name, fighter.points and fighter.points[1:]
            due = sheet["name"], (sheet["points"], sheet["total_points"])
            report.require(shown == due, Flaw.STALE, f"{due}: {text}")
    enemies = (evidence.owners[each] for each in round_["options"]["counter_ids"])
    standing = {each["name"] for each in enemies if each["points"] and not each["removed"]}
    shown = {name for name, each in fight_lines.enemies(text).items() if each.stands}
    report.require(shown == standing, Flaw.STALE, f"{standing} stand: {text}")


def a_summary_shows_what_its_round_did(evidence, books, endings, report):
    for number, card in evidence.faces.items():
        if reading.kind(card) != "summary":
            continue
        call, text = evidence.rounds[number], cast.with_usual_names(card.text)
        ids = {
            cast.with_usual_names(name): e["id"] for name, e in evidence.involved_in(call).items()
        }
        for accounts, shown in ((books.points, reading.points), (books.strain, reading.strains)):
            for name in shown(text).keys() & ids.keys():
                due = endings.left_by(call, accounts[ids[name]])
                report.require(shown(text)[name] in due, Flaw.STALE, f"{name} had {due}: {text}")
                report.counts["totals on summaries"] += 1
        for name, points in fight_lines.points(text).items():
            account = books.points[ids.get(name)]
            own = own_entries(call, account)
            due = {account.before[each] for each in own}
            due |= set() if any(amount for _, amount in own.values()) else {points.after}
            if own and next(iter(own)) in evidence.rounds:  # a sealed throw, which may be late
                due |= endings.left_by(call, account, with_late=False)
            report.require(
                name not in ids or points.before in due,
                Flaw.STALE,
                f"{name} began with {due}: {text}",
            )
        if fight_lines.is_a_fights(text):
            _require_its_own_outcome(call, text, report)


def _require_its_own_outcome(call, text, report):
    """If a GM has removed every enemy, the round left none down, and so has won nothing."""
    left = json.loads(call["record"])
    had_enemies = any(str(each) in left for each in call["options"]["counter_ids"])
    is_won = had_enemies and not any(each.stands for each in fight_lines.enemies(text).values())
    party = (each for each in fight_lines.fighters(text) if each.mark != "🐾")
    is_anyone_up = any(each.points and each.points.after for each in party)
    allowed = ["won"] if is_won else [None] if is_anyone_up else [None, "lost"]
    report.require(fight_lines.outcome(text) in allowed, Flaw.STALE, text)
