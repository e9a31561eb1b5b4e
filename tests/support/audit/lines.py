"""Quiet rounds and fights, whose results are lines on a card and a summary."""

import json
from collections import Counter

from tests.support.audit import books, fight_lines, reading
from tests.support.audit.evidence import ROUND_CARDS, applied, companions, is_strike, throws
from tests.support.audit.report import Flaw

_OUT_OF_REACH = "excused", "skipped", "no_foe", "down"


def _messages(evidence):
    """Each card and summary of such a round, with the round."""
    for kind in (*ROUND_CARDS, "summary"):
        for card in evidence.posted[kind]:
            call = evidence.rounds[card.number]
            if call["quiet"] or call["kind"] == "fight_call":
                yield card, call


def each_line_tells_of_its_result(evidence, report):
    for card, call in _messages(evidence):
        for text in card.versions:
            if fight_lines.is_a_fights(text):
                _require_made(evidence, call, text, report)
                continue
            for number, blow in reading.blows(text).items():
                exchange = evidence.exchanges[number]
                stored = throws(exchange)[:: -1 if is_strike(exchange) else 1]
                report.require(blow.throws == stored, Flaw.REROLLED, f"#{number} on {text}")
                is_now = text == evidence.faces[card.number].text
                due = {books.damage(exchange)} if is_now else books.damages(evidence, exchange)
                report.require(blow.damage in due, Flaw.POINTS, f"#{number} deals {due}: {text}")
            for number, roll in reading.rolls(text).items():
                stored = json.loads(evidence.tests[number]["dice"])
                report.require(roll.fell == stored, Flaw.REROLLED, roll.line)
    for number, roll in evidence.rolls.items():
        outcome = books.scored(evidence.tests[number], roll)
        report.require(roll.succeeded == outcome.success, Flaw.STALE, roll.line)
    report.counts["quiet rolls"] = len(evidence.rolls)


def _require_made(evidence, call, text, report):
    for who, fighter in evidence.fighters(text):
        made = [
            _as_a_result(each, hits)
            for each in _exchanges_of(evidence, call, who)
            for hits in books.outcomes(evidence, each)
        ]
        for each in fighter.results:
            alike = [it for it in made if it[:2] == each[:2]]
            report.require(alike, Flaw.REROLLED, f"{each} on {text}")
            report.require(not alike or each in alike, Flaw.POINTS, f"{alike} is due: {text}")


def _exchanges_of(evidence, call, participant):
    made = (evidence.exchanges[each] for each in call["results"])
    return [each for each in made if each["position"] == participant["position"]]


def _as_a_result(exchange, hits):
    strike = is_strike(exchange)
    own_first = throws(exchange)[:: -1 if strike else 1]
    return fight_lines.Result(
        strike, own_first, books.damage_of_a_hit(exchange) * hits, hits != strike
    )


def each_result_that_stands_has_a_line(evidence, report):
    """A forgotten player's may have gone with them."""
    for card, call in _messages(evidence):
        if card is not evidence.faces[card.number]:
            continue
        if call["kind"] == "fight_call":
            for who, fighter in evidence.fighters(card.text):
                made = _exchanges_of(evidence, call, who)
                stand = [
                    _as_a_result(each, books.is_a_hit(each))
                    for each in sorted(made, key=is_strike)
                    if not each["void"]
                ]
                report.require(fighter.results == stand, Flaw.STALE, f"{stand} stand: {card.text}")
        elif not reading.names_someone_forgotten(card.text):
            listed = reading.blows(card.text).keys() | reading.rolls(card.text).keys()
            stand = {each for each in call["results"] if _stands(evidence, each)}
            report.require(listed == stand, Flaw.STALE, f"{stand} stand: {card.text}")


def _stands(evidence, number):
    return not (evidence.tests.get(number) or evidence.exchanges[number])["void"]


def apply_takes_the_hits_that_were_shown(evidence, report):
    for number, call in evidence.rounds.items():
        if applied(call) is not None:
            summaries = (each for each in evidence.posted["summary"] if each.number == number)
            shown = {reading.hits_in_all(text) for each in summaries for text in each.versions}
            report.require(applied(call) in shown, Flaw.POINTS, f"#{number} showed {shown}")
            report.counts["rounds applied"] += 1


def _fights(evidence):
    """Each round of a fight, with its attacks and its strikes."""
    for call in evidence.rounds.values():
        if call["kind"] == "fight_call":
            made = [evidence.exchanges[each] for each in call["results"]]
            yield call, [e for e in made if not is_strike(e)], [e for e in made if is_strike(e)]


def nobody_in_a_fight_acts_twice(evidence, report):
    """Each player has one attack that stands and one defence throw, and each enemy one strike."""
    for call, attacks, strikes in _fights(evidence):
        acts = Counter(f"seat {each['position']} attacks" for each in attacks if not each["void"])
        acts += Counter(f"{each['attacker']['counter_id']} strikes" for each in strikes)
        if call["endings"] == 1:  # after a void, the bot may have to defend afresh
            defences = {(each["position"], throws(each)[1]) for each in strikes}
            acts += Counter(f"seat {seat} defends" for seat, _ in defences)
        for act, times in acts.items():
            report.require(times == 1, Flaw.DOUBLED, f"in #{call['number']} {act} {times} times")
        report.counts["attacks in fights"] += len(attacks)
        report.counts["strikes"] += len(strikes)
        pets = {each["position"] for each in companions(call)}
        report.counts["attacks by companions"] += sum(e["position"] in pets for e in attacks)
        report.counts["strikes on companions"] += sum(e["position"] in pets for e in strikes)
        report.counts["something else"] += sum(each["is_check"] for each in attacks)


def each_standing_enemy_strikes_last(evidence, report):
    """One that a void has since raised was down at the time."""
    for call, attacks, strikes in _fights(evidence):
        number, aims = call["number"], dict(call["options"]["strikes"])
        aims = {} if call["options"]["acts"] == "party" else aims
        has_ended = call["endings"] > (call["status"] == "cancelled")
        report.require(has_ended or not strikes, Flaw.LEAKED, f"#{number}'s strikes came early")
        if call["status"] != "done":
            continue
        left = json.loads(call["record"])
        raised = {each["defender"]["counter_id"] for each in attacks if each["void"]}
        struck = {each["attacker"]["counter_id"]: each["position"] for each in strikes}
        for enemy_id, position in aims.items():
            seat, stood = call["participants"][position], left.get(str(enemy_id), {}).get("points")
            has_left = (call["game_id"], seat["player_id"]) in evidence.leavers
            if call["endings"] > 1 and enemy_id in struck:
                continue  # it may have struck at the earlier ending, and fallen since
            is_down = left.get(str(seat["character_id"]), {}).get("points") == 0
            if is_down and position not in struck.values():
                continue  # they fell before the strikes, which changes no state once they are done
            if stood and (enemy_id in raised or has_left or seat["state"] in _OUT_OF_REACH):
                continue
            is_right = struck.get(enemy_id) == (position if stood else None)
            flaw = Flaw.LOST if stood else Flaw.DOUBLED
            report.require(is_right, flaw, f"{enemy_id}'s strike at seat {position} in #{number}")
