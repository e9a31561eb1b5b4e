"""Each thing that happened was said once, and as it happened."""

import json
from collections import Counter

from tests.audit import reading
from tests.audit.report import Flaw

_PROMPTS, _TESTS = "SELECT channel_id, number FROM prompts", "SELECT channel_id, number FROM tests"
# Each query gives the place and number of every message of its kind that the table is owed.
_OWED = {
    "challenge": f"{_PROMPTS} WHERE kind = 'challenge' AND call_id IS NULL",
    "reveal": f"{_PROMPTS} WHERE kind = 'challenge' AND status IN ('done', 'void')",
    "call": f"{_PROMPTS} WHERE kind = 'call'",
    "digits call": f"{_PROMPTS} WHERE kind = 'digits_call'",
    "result": _TESTS,
    "offer": "SELECT channel_id, NULL FROM offers",
    "voiding": f"{_TESTS} WHERE void UNION ALL {_PROMPTS} WHERE status = 'void'",
}
_PADS = """SELECT player_id, number FROM seats JOIN prompts ON id = prompt_id
           WHERE kind <> 'call' AND call_id IS NULL
             AND player_id AND NOT muted AND state <> 'spared'"""
_CORRECTIONS = """SELECT tests.channel_id, number, call_id AND cause = 'gear' AS in_a_round
                  FROM ledger JOIN tests USING (character_id, number)
                  WHERE operation = 'correct' AND cause <> 'void'"""


def each_message_is_posted_once(evidence, report):
    for kind, sql in _OWED.items():
        owed = Counter(tuple(row.values()) for row in evidence.rows(sql))
        _compare(kind, owed, _seen(evidence.posted[kind]), report)
    for row in evidence.rows("SELECT kind, lane FROM messages WHERE owed"):
        report.require(False, Flaw.LOST, f"still owed: {row}")


def each_player_has_one_pad(evidence, report):
    seats = (tuple(row.values()) for row in evidence.rows(_PADS))
    owed = Counter(seat for seat in seats if seat[0] not in evidence.closed_dms)
    _compare("pad", owed, Counter((each.reader_id, each.number) for each in evidence.dms), report)


def each_correction_is_announced_once(evidence, report):
    """Gear used before its round's summary is not, and one to a deleted sheet leaves no entry."""
    made = evidence.rows(_CORRECTIONS)
    owed = Counter((row["channel_id"], row["number"]) for row in made if not row["in_a_round"])
    maybe = Counter((row["channel_id"], row["number"]) for row in made if row["in_a_round"])
    notices = evidence.posted["correction"]
    seen = _seen(each for each in notices if not reading.moved_no_strain(each.text))
    _compare("correction", owed + (maybe & seen - owed), seen, report)


def each_ending_has_one_summary(evidence, report):
    """Only a void lets a call end again, and then its earlier summary no longer stands."""
    calls = [each for each in evidence.prompts.values() if each["kind"] != "challenge"]
    summaries = evidence.posted["summary"]
    owed = {_place(each): each["endings"] - (each["status"] == "cancelled") for each in calls}
    _compare("summary", +Counter(owed), _seen(summaries), report)
    stale = _seen(each for each in summaries if reading.is_superseded(each.text))
    finished = Counter(_place(each) for each in calls if each["status"] == "done")
    _compare("summary that stands", finished, _seen(summaries) - stale, report)
    voided = {each.number for each in evidence.posted["voiding"]}
    voids = Counter({_place(each): len(voided.intersection(each["results"])) for each in calls})
    for _, number in stale - voids:
        report.require(False, Flaw.DOUBLED, f"#{number} ended again without a void")


def each_seat_has_one_result(evidence, report):
    """One who was excused, or passed, has none."""
    for number, call in evidence.prompts.items():
        if call["kind"] == "call":
            tests = (evidence.tests[each] for each in call["results"])
            got = [each["player_id"] for each in tests if not each["void"]]
        elif call["kind"] == "digits_call":
            seats = (seat for each in call["results"] for seat in evidence.prompts[each]["seats"])
            got = [seat["player_id"] for seat in seats if seat["player_id"]]
        else:
            continue
        played = {
            seat["player_id"] for seat in call["seats"] if seat["state"] in ("answered", "absent")
        }
        is_right = len(got) == len(played & set(got))
        report.require(is_right, Flaw.DOUBLED, f"#{number} has results for {got}, not {played}")


def again_works_once(evidence, report):
    """So the rounds that it leads to make one chain."""
    calls = [each for each in evidence.prompts.values() if each["kind"] != "challenge"]
    sequels = {each["sequel_id"] for each in calls}
    for call in calls:
        in_chain = not call["origin_id"] or call["id"] in sequels or call["status"] == "cancelled"
        report.require(in_chain, Flaw.DOUBLED, f"#{call['number']} forks its round")


def nothing_is_rolled_again(evidence, report):
    for card in evidence.posted["reveal"]:
        stored = [seat["throw"] for seat in evidence.prompts[card.number]["seats"]]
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
        if each.reader_id and (throw := reading.own_throw(text))
    }
    report.counts["throws confirmed"] = len(confirmed)
    for number, player_id, throw in confirmed:
        prompt = evidence.prompts[number]
        stored = [(seat["player_id"], seat["throw"]) for seat in prompt["seats"]]
        is_kept = (player_id, throw) in stored or prompt["status"] == "cancelled"
        report.require(is_kept, Flaw.LOST, f"{player_id}'s throw of {throw} in #{number}")


def _place(prompt):
    return prompt["channel_id"], prompt["number"]


def _seen(messages):
    return Counter((each.channel_id, each.number) for each in messages)


def _compare(kind, owed, seen, report):
    report.counts[f"messages: {kind}"] = owed.total()
    for flaw, odd in ((Flaw.LOST, owed - seen), (Flaw.DOUBLED, seen - owed)):
        report.findings += [(flaw, f"{kind} #{n} in {place}") for place, n in odd.elements()]
