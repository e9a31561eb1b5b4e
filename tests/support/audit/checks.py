"""Every check, in one run."""

from tests.support.audit import books as reckoning
from tests.support.audit import cards, lines, once, secrets

_CHECKS = (
    once.each_message_is_posted_once,
    once.each_player_has_one_pad,
    once.each_correction_is_announced_once,
    once.each_ending_has_one_summary,
    once.each_participant_has_one_result,
    once.again_works_once,
    once.nothing_is_rolled_again,
    once.confirmed_throws_are_stored,
    once.sealed_throws_are_stored,
    lines.each_line_tells_of_its_result,
    lines.each_result_that_stands_has_a_line,
    lines.apply_takes_the_hits_that_were_shown,
    lines.nobody_in_a_fight_acts_twice,
    lines.each_standing_enemy_strikes_last,
    reckoning.each_amendment_says_what_it_turned,
    reckoning.each_reveal_takes_its_damage_once,
    secrets.no_throw_shows_early,
    secrets.no_defence_or_sealed_throw_shows_early,
    secrets.only_a_gms_private_answers_show_what_is_hidden,
    cards.a_rounds_card_shows_whom_it_waits_on,
    cards.a_sealed_throw_has_its_ratings_until_it_ends,
    cards.a_pad_has_its_buttons_while_they_work,
    cards.a_result_is_struck_out_once_void,
    cards.a_round_agrees_with_its_results,
    cards.only_its_own_corrections_change_a_summarys_totals,
    cards.each_pause_has_one_resume_button,
    cards.no_open_round_has_lost_its_clock,
)


def run(evidence, books, report):
    for check in _CHECKS:
        check(evidence, report)
    books.read(evidence)
    reckoning.each_total_equals_its_history(evidence, books, report)
