"""A round of We're in Danger: choosing how to act, gear, and the summary."""

import re

import pytest

from tests.support.rounds import (
    CLOSE,
    LOST,
    ROPE,
    WON,
    free_call,
    party,
    pick,
    pings,
    rank_party,
    roll,
    summaries,
    summary,
)
from tests.support.table import DAY, HOUR, MINUTE, id_of, labels, number_of, text


@pytest.fixture
async def table(table):
    await rank_party(table)
    return table


async def test_without_an_attribute_each_acts_in_their_own_way(table):
    card = await free_call(table, *party(table), reason="The flood")
    assert labels(card)[:5] == ["Athleticism", "Composure", "Reasoning", "Assist", "Pass"]
    await pick(table, table.cat, await table.tap(table.cat, card, "Assist"), "Bo (bob)")
    await table.tap(table.dan, card, "Pass")
    assert "tests reasoning" in text(await roll(table, table.ann, card, (5, 6, 2, 2), "Reasoning"))
    assert summaries(table) == []
    await roll(table, table.bob, card, (4, 1, 2, 3, 3), "Composure")
    (told,) = pings(table, table.gm)
    assert "2 of 2 succeeded" in told.content
    assert "3 hits in all" in told.content
    for said in ("The flood", "Bo: Success, 2 strain", "composure", "assisted Bo", "passed"):
        assert said in text(told)
    assert [line[-1] for line in text(told).splitlines() if "Strain: " in line] == list("0210")


async def test_a_helper_or_one_who_passed_may_still_roll_until_the_summary(table):
    card = await free_call(table, table.ann, table.bob, table.cat)
    await table.tap(table.cat, card, "Pass")
    await table.tap(table.ann, card, "Assist")
    await roll(table, table.ann, card, WON, "Athleticism")
    await table.roll(table.cat, *WON)
    await roll(table, table.bob, card, (*WON, 4), "Athleticism")
    assert "3 of 3 succeeded" in summary(table).content
    assert await table.strain("Mara") == 1


async def test_a_helper_who_withdraws_is_awaited_again(table):
    card = await free_call(table, table.ann, table.bob)
    await table.tap(table.ann, await table.tap(table.ann, card, "Assist"), "Withdraw")
    await roll(table, table.bob, card, WON, "Athleticism")
    assert summaries(table) == []
    assert "to act" in text(card)


async def test_at_the_deadline_the_absent_pass(table):
    card = await free_call(table, table.ann, table.bob, deadline="1h")
    await roll(table, table.ann, card, WON, "Athleticism")
    await table.wait(HOUR)
    assert "passed" in text(summary(table))
    assert len(table.dice.rolled) == 4


async def test_the_summary_waits_for_gear_and_a_tap_before_it_posts_nothing(table):
    card = await table.call(table.ann, table.bob)
    result = await roll(table, table.ann, card, CLOSE)
    assert all("not final" in text(each).lower() for each in (result, card))
    assert labels(result) == [ROPE, "Keep it"]
    posted = table.public_ids()
    await table.tap(table.ann, result, ROPE)
    assert "Mara: Success" in text(card)
    await table.tap(table.ann, result, "Undo")
    assert table.public_ids() == posted
    await roll(table, table.bob, card, LOST)
    assert summaries(table) == []
    assert labels(card) == ["Resolve now", "Cancel", "Details"]
    await table.tap(table.ann, result, ROPE)
    (told,) = pings(table, table.gm)
    assert "1 of 2 succeeded" in told.content
    assert "not final" not in text(told)


async def test_keep_it_ends_the_wait_and_the_gear_buttons(table):
    result = await roll(table, table.ann, await table.call(table.ann), CLOSE)
    rope = id_of(result, ROPE)
    assert "buttons are" in await table.refused(table.bob.click(result, label="Keep it"))
    await table.tap(table.ann, result, "Keep it")
    assert (labels(result), labels(summary(table))) == ([], ["Again", "Change…", "Details"])
    assert "Failure" in summary(table).content
    assert "settled" in await table.refused(table.stale(table.ann, result, rope))


async def test_the_wait_is_ten_minutes_from_the_last_roll_and_outlasts_a_restart(table):
    card = await table.call(table.ann, table.bob)
    await roll(table, table.ann, card, CLOSE)
    await table.wait(HOUR)
    await roll(table, table.bob, card, WON)
    await table.restart()
    await table.wait(9 * MINUTE)
    assert summaries(table) == []
    await table.wait(MINUTE + 1)
    assert "not final" in text(summary(table))
    assert "#2" in summary(table).content


@pytest.mark.parametrize("by_deadline", [True, False])
async def test_there_is_no_wait_for_gear_after_a_deadline_or_resolve_now(table, by_deadline):
    card = await table.call(table.ann, deadline="1h")
    table.dice.next(*CLOSE)
    await (table.wait(HOUR) if by_deadline else table.tap(table.gm, card, "Resolve now"))
    assert "not final" in text(summary(table))


async def test_the_wait_ends_when_no_gear_is_left_to_wait_for(table):
    card = await table.call(table.ann, table.bob)
    await roll(table, table.ann, card, CLOSE)
    await roll(table, table.bob, card, CLOSE)
    await table.roll(table.ann, *WON)
    await table.wait(1)
    assert summaries(table) == []
    await table.roll(table.bob, *WON)
    await table.wait(1)
    assert "0 of 2 succeeded" in summary(table).content


async def test_gear_used_days_later_redraws_the_tally_and_pings_the_caller_once(table):
    card = await table.call(*party(table))
    for player in party(table)[:3]:
        await roll(table, player, card, WON)
    result = await roll(table, table.dan, card, CLOSE)
    await table.wait(3 * DAY)
    assert "3 of 4 succeeded" in summary(table).content
    replies = []
    for label in (ROPE, "Undo", ROPE):
        await table.tap(table.dan, result, label)
        replies.append((table.replies_to(table.last()), table.pinged(table.last())))
    assert replies == [(result.id, {"gm"}), (result.id, set()), (result.id, set())]
    (told,) = summaries(table)
    assert "4 of 4 succeeded" in told.content
    assert "not final" not in text(told)


async def test_gear_that_only_saves_strain_is_told_without_a_ping(table):
    result = await roll(table, table.ann, await table.call(table.ann), (5, 3, 1, 1))
    await table.tap(table.ann, result, labels(result)[0])
    assert "strain 3 → 2" in text(table.last())
    assert len(pings(table, table.gm)) == 1
    assert "Strain: 2" in text(summary(table))


@pytest.mark.parametrize("label", ["Settle", "Again"])
async def test_the_gm_can_end_a_rounds_gear_buttons_before_narrating(table, label):
    result = await roll(table, table.ann, await table.call(table.ann), CLOSE)
    rope = id_of(result, ROPE)
    await table.wait(HOUR)
    told = summary(table)
    assert "GM" in await table.refused(table.ann.click(told, label=label))
    await table.tap(table.gm, told, label)
    assert (labels(result), "Settle" in labels(told)) == ([], False)
    assert not any("not final" in text(each).lower() for each in table.messages())
    assert "settled" in await table.refused(table.stale(table.ann, result, rope))


async def test_a_roll_made_for_the_absent_leaves_their_earlier_gear(table):
    earlier = await table.roll(table.ann, *CLOSE)
    await table.tap(table.gm, await table.call(table.ann), "Resolve now")
    await table.roll(table.gm, *WON, character="Mara")
    assert "Success" in text(await table.tap(table.ann, earlier, ROPE))


async def test_a_later_roll_takes_the_buttons_off_and_voiding_it_brings_them_back(table):
    earlier = await table.roll(table.ann, *CLOSE)
    later = await table.roll(table.ann, *CLOSE)
    assert (labels(earlier), labels(later)) == ([], [ROPE])
    await table.do(table.gm, "game void", number=number_of(later))
    assert (labels(earlier), labels(later)) == ([ROPE], [])
    assert "Success" in text(await table.tap(table.ann, earlier, ROPE))


async def test_gear_buttons_that_come_back_can_be_settled_from_their_summary(table):
    card = await table.call(table.ann, table.bob)
    strained = await roll(table, table.ann, card, (5, 3, 4, 4))
    later = await table.roll(table.ann, *WON)
    await roll(table, table.bob, card, WON)
    assert labels(summary(table)) == ["Again", "Change…", "Details"]
    await table.do(table.gm, "game void", number=number_of(later))
    assert labels(strained)
    await table.tap(table.gm, summary(table), "Settle")
    assert not labels(strained)


async def test_a_void_reopens_the_round_and_only_the_next_summary_stands(table):
    card = await table.call(table.ann)
    result = await roll(table, table.ann, card, LOST)
    first = summary(table)
    again = id_of(first, "Again")
    notice = await table.do(table.gm, "game void", number=number_of(result))
    assert re.findall(r"/(\d+)\)", notice.content) == [str(card.id)]
    assert "no longer stands" in first.content
    assert "open again" in await table.refused(table.stale(table.gm, first, again))
    await roll(table, table.ann, card, WON)
    assert "Success" in summary(table).content
    assert (labels(first), labels(summary(table))) == ([], ["Again", "Change…", "Details"])


async def test_a_void_after_again_marks_the_old_summary_and_reopens_nothing(table):
    card = await table.call(table.ann, table.bob)
    result = await roll(table, table.ann, card, LOST)
    await roll(table, table.bob, card, WON)
    await table.tap(table.gm, summary(table), "Again")
    await table.do(table.gm, "game void", number=number_of(result))
    assert "Failure" not in text(summary(table))
    assert "voided" in text(summary(table))
    assert labels(card) == ["Details"]


async def test_a_correction_puts_right_strain_now_on_the_test_that_was_helped(table):
    own = await table.roll(table.ann, *LOST)
    await table.do(table.ann, "wid assist", player=table.bob)
    helped = await table.roll(table.bob, 5, 5, 5, 5, 1)
    assert "Strain now: Bo 0, Mara 5" in text(helped)
    await table.do(table.gm, "game void", number=number_of(own))
    assert "Strain now: Bo 0, Mara 1" in text(helped)
    await table.do(table.ann, "wid strain", add=2)
    await table.do(table.gm, "wid amend", number=number_of(helped), hits_needed=4)
    assert "Strain now: Bo 1, Mara 3" in text(helped)


async def test_a_strain_alert_reaches_the_summary_or_else_a_named_games_gms(table):
    await table.do(table.gm, "game settings", strain_alert=4)
    assert table.pinged(await table.roll(table.cat, *LOST)) == set()
    await table.do(table.gm, "game start", name="The Deep")
    await roll(table, table.ann, await table.call(table.ann), LOST)
    (told,) = pings(table, table.gm)
    assert "Mara has reached the strain alert" in text(told)
    assert table.pinged(await table.roll(table.bob, *LOST)) == {"gm"}


async def test_gear_that_takes_strain_back_and_forth_over_the_alert_pings_no_gm(table):
    await table.do(table.gm, "game start", name="The Deep")
    await table.do(table.gm, "game settings", strain_alert=3)
    result = await table.roll(table.ann, 5, 3, 1, 1)
    for label in (labels(result)[0], "Undo") * 2:
        await table.tap(table.ann, result, label)
    assert [each.id for each in pings(table, table.gm)] == [result.id]


async def test_deleting_a_character_in_mid_round_hangs_nothing(table):
    card = await table.call(table.ann, table.bob, deadline="1h")
    await roll(table, table.bob, card, CLOSE)
    for deleter, name in ((table.gm, "Mara"), (table.bob, "Bo")):
        asked = await table.do(deleter, "character delete", character=name)
        await table.tap(deleter, asked, "Delete")
    assert "not final" not in text(summary(table))
    assert "excused" in text(summary(table))


async def test_a_call_on_one_player_does_not_say_each(table):
    card = await table.do(table.gm, "wid call", player=table.ann)
    assert card.content.endswith("to act in their own way.")


async def test_voiding_an_assisted_roll_gives_its_helper_their_turn_back(table):
    card = await free_call(table, table.ann, table.bob)
    await table.tap(table.bob, card, "Assist")
    await roll(table, table.ann, card, (*WON, 5), "Athleticism")
    await table.do(table.gm, "game void", number=2)
    assert text(card).count(": to act") == 2
    assert "bob" in table.pinged(table.last())

    await table.tap(table.bob, card, "Assist")
    await roll(table, table.ann, card, (*WON, 5), "Athleticism")
    assert "assisted Mara" in text(summary(table))


@pytest.mark.parametrize("has_rolled", [False, True])
async def test_a_helper_of_two_has_still_answered_when_one_roll_is_voided(table, has_rolled):
    card = await free_call(table, table.ann, table.bob, table.cat)
    await table.do(table.bob, "wid assist", player=table.ann)
    await table.do(table.bob, "wid assist", player=table.cat)
    await roll(table, table.ann, card, (*WON, 5), "Athleticism")
    if has_rolled:
        await roll(table, table.cat, card, (*WON, 5), "Athleticism")
    await table.do(table.gm, "game void", number=2)
    assert "🤝 Bo" in text(card)
