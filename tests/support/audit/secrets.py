"""No throw shows before its reveal, and no hidden counter's figure at all."""

from tests.support.audit import cast, reading
from tests.support.audit.report import Flaw


def no_throw_shows_early(evidence, report):
    for each in evidence.shown:
        round_ = evidence.rounds.get(each.number)
        is_secret = each.number not in evidence.exchanges
        if is_secret and (round_ is None or round_["kind"] != "challenge"):
            continue
        report.require(not (is_secret and each.has_file), Flaw.LEAKED, f"a picture: {each.text}")
        for text in each.versions:
            if is_secret or reading.awaits_a_throw(text):
                is_public = each.reader_id is None
                leaks = reading.shows_a_throw(text) or (is_public and reading.own_throw(text))
                report.require(not leaks, Flaw.LEAKED, text)


def no_defence_or_sealed_throw_shows_early(evidence, report):
    """Until it is revealed, a throw is in nothing but its own player's confirmation."""
    for each in evidence.shown:
        round_ = evidence.rounds.get(each.number)
        if not round_ or round_["kind"] not in ("fight_call", "sealed_throw"):
            continue
        is_card = reading.kind(each) in ("fight", "sealed throw")
        for text in map(reading.without_reveals, each.versions):
            leaks = reading.shows_a_throw(text) or (not each.reader_id and reading.own_throw(text))
            if is_card and (round_["kind"] == "fight_call" or reading.is_sealed(text)):
                leaks = leaks or reading.stray_numbers(text)
            report.require(not leaks, Flaw.LEAKED, text)
        if round_["kind"] == "sealed_throw" and each.number not in evidence.exchanges:
            report.require(not each.has_file, Flaw.LEAKED, f"a picture: {each.text}")


def only_a_gms_private_answers_show_what_is_hidden(evidence, report):
    for each in evidence.shown:
        if each.is_dm or each.reader_id not in evidence.gm_ids:
            for text in (*each.versions, *each.labels):
                leaks = reading.shows_a_hidden_figure(text) or cast.LURKER in text
                report.require(not leaks, Flaw.LEAKED, text)
