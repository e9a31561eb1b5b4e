"""Each thing that happened was said once, and as it happened."""

import json
from collections import Counter

from tests.support.audit import reading
from tests.support.audit.evidence import ROUND_CARDS, player_in, throws
from tests.support.audit.report import Flaw

_ROUNDS, _TESTS, _EXCHANGES = (
    f"SELECT channel_id, number FROM {each}" for each in ("rounds", "tests", "exchanges")
)
_LOUD = "NOT EXISTS (SELECT 1 FROM rounds WHERE rounds.id = call_id AND quiet)"
# Each query gives the place and number of every message of its kind that the table is owed.
_OWED = {
    "challenge": f"{_ROUNDS} WHERE kind = 'challenge'",
    "sealed throw": f"{_ROUNDS} WHERE kind = 'sealed_throw'",
    "reveal": f"{_EXCHANGES} WHERE id = round_id OR {_LOUD}",
    "round": f"{_ROUNDS} WHERE kind IN ('call', 'digits_call', 'fight_call')",
    "result": f"{_TESTS} WHERE {_LOUD}",
    "offer": f"SELECT channel_id, NULL FROM assists WHERE {_LOUD}",
    "voiding": f"{_TESTS} WHERE void UNION ALL {_EXCHANGES} WHERE void",
}
_PADS = """SELECT player_id, number, kind, state
           FROM participants JOIN rounds ON id = round_id
           WHERE kind NOT IN ('call', 'sealed_throw') AND player_id
             AND NOT (muted OR companion)"""
_CORRECTIONS = """SELECT tests.channel_id, tests.number, call_id AND cause = 'gear' AS in_a_round
                  FROM ledger JOIN tests ON character_id = owner_id AND tests.number = ledger.number
                  WHERE operation = 'correct' AND cause <> 'void'"""


def each_message_is_posted_once(evidence, report):
    for kind, sql in _OWED.items():
        owed = Counter(tuple(row.values()) for row in evidence.rows(sql))
        kinds = ROUND_CARDS if kind == "round" else [kind]
        _compare(kind, owed, _seen(e for each in kinds for e in evidence.posted[each]), report)
    for row in evidence.rows("SELECT kind, queue_id FROM messages WHERE owed"):
        report.require(False, Flaw.LOST, f"still owed: {row}")


def each_player_has_one_pad(evidence, report):
    """One whom its card did not call at first has none, nor one who was then down."""
    seen, owed = Counter((each.reader_id, each.number) for each in evidence.dms), Counter()
    cards = evidence.by_number(*ROUND_CARDS)
    for row in evidence.rows(_PADS):
        player_id, number = pad = row["player_id"], row["number"]
        if row["kind"] == "challenge" or pad in seen:
            owed[pad] = int(row["kind"] == "fight_call" or row["state"] != "spared")
        elif number in cards:
            first = cards[number].versions[0]
            is_called = player_id in reading.mentioned(first.splitlines()[0])
            owed[pad] = int(is_called and not reading.is_down(first, player_id))
        owed[pad] *= player_id not in evidence.closed_dms
    _compare("pad", owed, seen, report)


def each_correction_is_announced_once(evidence, report):
    """Gear used before its round's summary is not, and one to a deleted sheet leaves no entry."""
    made = evidence.rows(_CORRECTIONS)
    owed = Counter((row["channel_id"], row["number"]) for row in made if not row["in_a_round"])
    maybe = Counter((row["channel_id"], row["number"]) for row in made if row["in_a_round"])
    notices = evidence.posted["correction"]
    seen = _seen(each for each in notices if not reading.moved_no_strain(each.text))
    _compare("correction", owed + (maybe & seen - owed), seen, report)


def each_ending_has_one_summary(evidence, report):
    """Only a correction lets a call end again, and then its earlier summary no longer stands."""
    calls = _calls(evidence)
    summaries = evidence.posted["summary"]
    owed = {_place(each): each["endings"] - (each["status"] == "cancelled") for each in calls}
    _compare("summary", +Counter(owed), _seen(summaries), report)
    stale = _seen(each for each in summaries if reading.is_superseded(each.text))
    finished = Counter(_place(each) for each in calls if each["status"] == "done")
    _compare("summary that stands", finished, _seen(summaries) - stale, report)
    made = Counter(e.number for kind in ("voiding", "amendment") for e in evidence.posted[kind])
    corrections = Counter({_place(each): sum(made[e] for e in each["results"]) for each in calls})
    for _, number in stale - corrections:
        report.require(False, Flaw.DOUBLED, f"#{number} ended again without a correction")


def each_participant_has_one_result(evidence, report):
    """One who was excused, or passed, has none."""
    for number, call in evidence.rounds.items():
        if call["kind"] == "call":
            tests = (evidence.tests[each] for each in call["results"])
            got = [each["player_id"] for each in tests if not each["void"]]
        elif call["kind"] == "digits_call":
            made = (evidence.exchanges[each] for each in call["results"])
            got = [player_in(each)["player_id"] for each in made if not each["void"]]
        else:
            continue
        played = {
            seat["player_id"]
            for seat in call["participants"]
            if seat["state"] in ("answered", "absent")
        }
        is_right = len(got) == len(played & set(got))
        report.require(is_right, Flaw.DOUBLED, f"#{number} has results for {got}, not {played}")


def again_works_once(evidence, report):
    """So the rounds that it leads to make one chain. A late arrival makes a round its own first."""
    calls = _calls(evidence)
    sequels = {each["next_id"] for each in calls}
    for call in calls:
        is_first = call["first_id"] in (None, call["id"]) and call["options"].get("round", 1) == 1
        in_chain = is_first or call["id"] in sequels or call["status"] == "cancelled"
        report.require(in_chain, Flaw.DOUBLED, f"#{call['number']} forks its round")


def nothing_is_rolled_again(evidence, report):
    for card in evidence.posted["reveal"]:
        stored = throws(evidence.exchanges[card.number])
        for text in card.versions:
            report.require(reading.throws(text) == stored, Flaw.REROLLED, text)
    for card in evidence.posted["result"]:
        stored = json.loads(evidence.tests[card.number]["dice"])
        for text in card.versions:
            report.require(reading.dice(text) == stored, Flaw.REROLLED, text)


def confirmed_throws_are_stored(evidence, report):
    """Unless Cancel has wiped them."""
    confirmed = {
        (each.number, each.reader_id, throw)
        for each in evidence.shown
        for text in each.versions
        if each.reader_id and each.number and (throw := reading.own_throw(text))
    }
    report.counts["throws confirmed"] = len(confirmed)
    for number, player_id, throw in confirmed:
        if exchange := evidence.exchanges.get(number):
            round_, sides = exchange["round"], (exchange["attacker"], exchange["defender"])
        else:
            round_, sides = evidence.rounds[number], evidence.rounds[number]["participants"]
        stored = [(each["player_id"], each["throw"]) for each in sides]
        is_kept = (player_id, throw) in stored or round_["status"] == "cancelled"
        report.require(is_kept, Flaw.LOST, f"{player_id}'s throw of {throw} in #{number}")


def sealed_throws_are_stored(evidence, report):
    """Their confirmations bear no number, so each is matched by its player, place and throw."""
    confirmed = Counter(
        (each.reader_id, each.channel_id, throw)
        for each in evidence.shown
        if each.reader_id and not each.number and (throw := reading.own_throw(each.text))
    )
    report.counts["sealed throws confirmed"] = confirmed.total()
    stored = Counter(
        (seat["player_id"], each["channel_id"], seat["throw"])
        for each in evidence.rounds.values()
        if each["kind"] == "sealed_throw"
        for seat in each["participants"][:2]
    )
    unmatched = Counter((*each[:2], None) for each in (confirmed - stored).elements())
    for player_id, channel_id, _ in unmatched - stored:  # Cancel leaves a throw of None
        report.require(False, Flaw.LOST, f"{player_id}'s sealed throw in {channel_id}")


def _calls(evidence):
    return [each for each in evidence.rounds.values() if each["kind"].endswith("call")]


def _place(round_):
    return round_["channel_id"], round_["number"]


def _seen(messages):
    return Counter((each.channel_id, each.number) for each in messages)


def _compare(kind, owed, seen, report):
    report.counts[f"messages: {kind}"] = owed.total()
    for flaw, odd in ((Flaw.LOST, owed - seen), (Flaw.DOUBLED, seen - owed)):
        report.findings += [(flaw, f"{kind} #{n} in {place}") for place, n in odd.elements()]
