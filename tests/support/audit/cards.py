"""Every card shows what is stored. What ought to be open is for the machine's model to say."""

from tests.support.audit import cast, reading
from tests.support.audit.evidence import ROUND_CARDS, applied, awaited
from tests.support.audit.report import Flaw


def a_rounds_card_shows_whom_it_waits_on(evidence, report):
    rows = evidence.rows("SELECT game_id, player_id FROM members WHERE away")
    away = {tuple(row.values()) for row in rows}
    for number, card in evidence.by_number("challenge", *ROUND_CARDS).items():
        round_ = evidence.rounds[number]
        is_open, game_id = round_["status"] == "open", round_["game_id"]
        waits = {each: (game_id, each) in away for each in awaited(round_)}
        shown = "Cancel" in card.labels, evidence.waits_on(card.text)
        report.require(shown == (is_open, waits), Flaw.STALE, card.text)


def a_sealed_throw_has_its_ratings_until_it_ends(evidence, report):
    for card in evidence.posted["sealed throw"]:
        is_open = evidence.rounds[card.number]["status"] == "open"
        has_ratings = bool(set(card.labels) - {"Details"})
        report.require(has_ratings == is_open, Flaw.STALE, card.text)


def a_pad_has_its_buttons_while_they_work(evidence, report):
    """A challenge's keeps them until the reveal, to show its player their own throw."""
    for pad in evidence.dms:
        round_ = evidence.rounds[pad.number]
        is_awaited = pad.reader_id in awaited(round_)
        is_live = round_["status"] == "open" and (is_awaited or round_["kind"] == "challenge")
        asks = is_live and not reading.own_throw(pad.text)
        report.require((bool(pad.labels), asks) == (is_live, is_awaited), Flaw.STALE, pad.text)


def a_result_is_struck_out_once_void(evidence, report):
    void = {number for number, each in evidence.tests.items() if each["void"]}
    void |= {number for number, each in evidence.exchanges.items() if each["void"]}
    for number, card in evidence.by_number("result", "reveal").items():
        is_void = reading.is_struck_out(card.text)
        is_true = is_void == (number in void) and not (is_void and card.labels)
        can_keep = "Keep it" in card.labels
        report.require(
            is_true and can_keep == reading.is_not_final(card.text), Flaw.STALE, card.text
        )


def a_round_agrees_with_its_results(evidence, report):
    results = evidence.by_number("result", "reveal")
    summaries = [
        each for each in evidence.posted["summary"] if not reading.is_superseded(each.text)
    ]
    for card in (*evidence.posted["call"], *evidence.posted["digits call"], *summaries):
        call = evidence.rounds[card.number]
        if call["quiet"] or call["kind"] == "fight_call":
            continue  # `lines` reads those
        own = {number: results[number].text for number in call["results"] if number in results}
        stand = {number: text for number, text in own.items() if not reading.is_struck_out(text)}
        lines = reading.listed_results(card.text)
        listed = {number: line for number, line in lines.items() if not reading.is_struck_out(line)}
        is_true = listed.keys() == stand.keys() and all(
            _gist(call, listed[number]) == _gist(call, stand[number]) for number in stand
        )
        tally = sum(_is_a_win(call, text) for text in stand.values()), len(stand)
        report.require(is_true and reading.tally(card.text) in (None, tally), Flaw.STALE, card.text)


def only_its_own_corrections_change_a_summarys_totals(evidence, report):
    corrected = {*evidence.by_number("voiding", "correction"), *evidence.turned}
    for card in evidence.posted["summary"]:
        versions = map(cast.with_usual_names, card.versions)
        totals = [(reading.points(each), reading.strains(each)) for each in versions]
        is_kept = all(each == totals[0] for each in totals)
        is_kept |= any(map(reading.names_someone_forgotten, card.versions))
        call = evidence.rounds[card.number]
        is_kept |= any(each in evidence.rounds for each in call["results"])  # a sealed throw's
        is_corrected = corrected.intersection(call["results"]) or applied(call) is not None
        report.require(is_kept or is_corrected, Flaw.STALE, f"{totals} on {card.text}")


def _gist(call, text):
    if call["kind"] == "call":
        return reading.outcome(text), reading.is_not_final(text)
    return reading.damage(text)


def _is_a_win(call, text):
    return reading.outcome(text)[0] if call["kind"] == "call" else reading.attacker_wins(text)


def each_pause_has_one_resume_button(evidence, report):
    paused = sum(bool(game["pause_id"]) for game in evidence.games.values())
    buttons = sum("Resume" in card.labels for card in evidence.posted["pause"])
    report.require(buttons == paused, Flaw.STALE, f"{buttons} Resume buttons for {paused} pauses")


def no_open_round_has_lost_its_clock(evidence, report):
    """What a kill could do, and no card would show."""
    timers = {tuple(row.values()) for row in evidence.rows("SELECT subject_id, kind FROM timers")}
    for number, round_ in evidence.rounds.items():
        if round_["status"] == "open" and not evidence.games[round_["game_id"]]["pause_id"]:
            needs = {"deadline": round_["deadline_at"], "sum_up": not awaited(round_)}
            needs["sum_up"] &= round_["kind"] != "sealed_throw"  # which any GM can rate
            for kind in filter(needs.get, needs):
                report.require((round_["id"], kind) in timers, Flaw.HUNG, f"#{number}'s {kind}")
