"""A quiet round posts its card and its summary, and tells each player their result in private."""

import re

import pytest

from tests.support.fights import cancel
from tests.support.games import Pings, end, start
from tests.support.rounds import (
    CLOSE,
    CRITICAL,
    HIT,
    LOST,
    MISS,
    ROPE,
    WON,
    add,
    apply,
    arm_party,
    details,
    fight,
    menu,
    party,
    pick,
    quiet_call,
    quiet_roll,
    rank_party,
    shown_in,
    submit,
    summaries,
    summary,
)
from tests.support.table import DAY, MINUTE, labels, seated, text

EVERYONE = {"ann", "bob", "cat", "dan"}


def lines(message):
    return [each for each in text(message).splitlines() if each]


def line_of(message, name):
    (found,) = (each for each in lines(message) if each[2:].startswith(name))
    return found


def links_to(message, target):
    return f"/{target.id}" in text(message)


@pytest.fixture
async def card(table):
    """Ann and Bob are called to test athleticism, in a named game."""
    await start(table, table.gm, "Saltmarsh")
    await rank_party(table)
    return await quiet_call(table, table.ann, table.bob, attribute="athleticism", reason="Climb")


async def test_three_rounds_against_a_danger_take_seven_messages(table):
    gm, (ann, bob, cat, dan) = table.gm, party(table)
    await rank_party(table)
    before, pings = len(table.messages()), Pings(table)
    await add(table, "Flood", 20)
    card = await quiet_call(
        table, ann, bob, cat, dan, attribute="athleticism", danger="Flood", reason="The cellar"
    )
    for turn in range(3):
        if turn:
            card = await table.tap(gm, summary(table), "Again")
        assert pings() == [EVERYONE]
        await table.tap(ann, await quiet_roll(table, ann, card, CLOSE), ROPE)
        await quiet_roll(table, bob, card, WON)
        await table.restart()
        await quiet_roll(table, cat, card, LOST)
        table.dice.next(*WON)
        await table.tap(*((gm, card, "Resolve now") if turn == 1 else (dan, card, "Roll")))
        assert pings() == ([] if turn == 1 else [{"gm"}])  # nobody is pinged for their own tap
        await apply(table)

    posted = table.messages()[before:]
    assert (len(posted), sum(len(lines(each)) for each in posted)) == (7, 23)
    assert not any(each.attachments for each in posted)
    assert lines(summary(table)) == [
        f"#11 📜 <@{gm.id}>, all are in for athleticism. 3 of 4 succeeded, with 3 hits in all.",
        "✅ Mara: Success, 1 hit · strain 2 → 3 · 1 4→5 4 4 · with Rope (#12)",
        "✅ Bo: Success, 1 hit · no strain · 5 4 4 4 (#13)",
        "❌ Cy: Failure, 0 hits · strain 8 → 12 · 1 1 1 1 (#14)",
        "✅ Dee: Success, 1 hit · no strain · 5 4 4 4 (#15)",
        "🎯 Flood: 14/20 → 11/20",
    ]


async def test_a_digits_call_to_four_takes_two_messages(table):
    ann, bob, cat, dan = party(table)
    await arm_party(table)
    await add(table, "Ogre", 20)
    before, pings = len(table.messages()), Pings(table)
    card = await fight(table, ann, bob, cat, dan, npc="Ogre", stakes="The bridge", quiet=True)
    assert pings() == []  # each has a pad by DM
    table.dice.next(CRITICAL, HIT, MISS, 7, 1)
    (private,) = (await ann.click(card, label="5")).followups
    await table.tap(bob, table.dms(bob)[-1], "5")
    assert line_of(card, "Bo") == "✅ Bo hits Ogre for 4 damage · 5 against 6 · 14/20 → 10/20 (#3)"
    await table.restart()
    await table.tap(cat, card, "5")
    await table.tap(table.gm, card, "Resolve now")

    posted = table.messages()[before:]
    assert (len(posted), sum(len(lines(each)) for each in posted)) == (2, 8)
    assert not any(each.attachments for each in posted)
    assert pings() == []
    assert private.ephemeral
    for result in (private, *(table.dms(each)[-1] for each in (bob, dan))):
        assert ("Distance" in text(result), len(result.attachments)) == (True, 1)
    assert "5 against 10" in line_of(summary(table), "Cy")
    assert "thrown for them" in line_of(summary(table), "Dee")


async def play_both_games(table, quiet):
    """With an absent player, a helper, gear, a restart, a void and an amendment."""
    gm, (ann, bob, cat, dan) = table.gm, party(table)
    await rank_party(table)
    await arm_party(table)
    await add(table, "Flood", 9)
    form = await gm.slash(table.channel, "wid call", attribute="athleticism", danger="Flood")
    card = await submit(gm, form, party=[ann, bob, cat, dan], quiet=quiet)
    table.dice.next(*CLOSE)
    await table.tap(ann, card, "Roll")
    await table.tap(ann, await table.tap(ann, card, "Details"), ROPE)
    await table.do(cat, "wid assist", player=bob)
    await table.do(bob, "wid test", attribute="athleticism")
    await table.restart()
    await table.tap(cat, card, "Roll")
    await table.do(gm, "game void", number=4)
    await table.tap(gm, card, "Resolve now")
    await table.do(gm, "wid amend", number=3, expertise=True)
    await apply(table)

    card = await fight(table, ann, bob, cat, npc="Flood", defend=True, damage=2, quiet=quiet)
    table.dice.next(CRITICAL, HIT)
    await table.tap(ann, card, "5")
    await table.tap(bob, table.dms(bob)[-1], "5")
    await table.tap(gm, card, "Resolve now")
    await table.do(gm, "game void", number=8)
    log = table.file(await table.do(gm, "game log", file=True)).decode()
    return (
        table.dice.rolled,
        table.query("SELECT name, strain, points FROM characters ORDER BY name"),
        table.query("SELECT name, points FROM counters"),
        re.sub(r"https://\S+|\d{15,}", "", log),
    )


async def test_the_same_dice_give_the_same_totals_and_log_quiet_or_not(tmp_path):
    played = []
    for quiet in (False, True):
        async with seated(tmp_path / f"{quiet}.db") as table:
            played.append(await play_both_games(table, quiet))
    assert played[0] == played[1]
    assert "Mara" in played[0][-1]


async def test_the_game_remembers_its_gms_last_choice_and_again_keeps_its_rounds(table):
    ann, gm = table.ann, table.gm
    await rank_party(table)

    async def is_ticked(command="wid call", **options):
        return shown_in(await gm.slash(table.channel, command, **options))["quiet"]

    assert await is_ticked()
    await quiet_roll(table, ann, await quiet_call(table, ann, attribute="athleticism"), WON)
    first = summary(table)
    assert await is_ticked("digits call", rating=3)
    alone = await table.do(gm, "wid call", attribute="athleticism", player=ann)
    await quiet_roll(table, ann, alone, WON)

    await submit(ann, await ann.slash(table.channel, "wid call"), party=[ann], quiet=False)
    assert await is_ticked()
    await submit(gm, await gm.slash(table.channel, "wid call"), party=[ann], quiet=False)
    assert not await is_ticked()
    await quiet_roll(table, ann, await table.tap(gm, first, "Again"), WON)


async def test_a_result_is_a_line_on_the_card_and_a_full_card_for_its_player(table, card):
    result = await quiet_roll(table, table.ann, card, CLOSE)
    assert (
        line_of(card, "Mara") == "❔ Mara: Failure, 0 hits, not final · strain 0 → 1 · 1 4 4 4 (#2)"
    )
    assert (labels(result), len(result.attachments)) == ([ROPE, "Keep it"], 1)
    table.dice.next(*WON)
    typed = await table.do(table.bob, "wid test", attribute="athleticism", reason="By the ivy")
    assert (typed.ephemeral, len(typed.attachments)) == (True, 1)
    assert "“By the ivy”" in line_of(card, "Bo")
    assert "Details" in lines(card)[-2]
    assert table.last().id == card.id

    await table.tap(table.ann, result, "Keep it")
    assert labels(result) == []
    assert lines(card)[1:] == ["> Climb"]
    assert links_to(card, summary(table))
    log = text(await table.do(table.gm, "game log"))
    assert (log.count(str(summary(table).id)), log.count("\n• ")) == (1, 2)


async def test_a_failure_with_hits_says_how_many_were_needed(table):
    await rank_party(table)
    card = await quiet_call(table, table.ann, attribute="athleticism", hits_needed=3)
    await quiet_roll(table, table.ann, card, WON)
    assert "Failure, 1 hit of 3 needed" in line_of(summary(table), "Mara")


async def test_a_helper_is_not_pinged_and_their_strain_is_shown(table):
    ann, bob, cat, dan = party(table)
    await rank_party(table)
    card = await quiet_call(table, ann, bob, cat)
    pings = Pings(table)
    await table.do(cat, "wid assist", player=ann)
    await table.do(dan, "wid assist", player=bob)
    assert line_of(card, "Mara").endswith("Cy will assist")
    for who in (ann, bob):
        await quiet_roll(table, who, card, (*WON, 4), "Athleticism")
    assert pings() == [{"gm"}]
    assert line_of(summary(table), "Cy").endswith("assisted Mara · strain 0 → 1")
    assert "with Dee (strain 0 → 1)" in line_of(summary(table), "Bo")


async def test_someone_rolled_for_is_told_where_their_gear_is(table):
    await rank_party(table)
    await quiet_call(table, table.ann, table.bob, attribute="athleticism", deadline="1d")
    table.dice.next(*CLOSE, *WON)
    await table.wait(DAY + 1)
    assert table.pinged(summary(table)) == {"gm", "ann"}
    assert "Details" in summary(table).content
    await table.tap(table.ann, await table.tap(table.ann, summary(table), "Details"), ROPE)
    assert "Success" in line_of(summary(table), "Mara")
    assert ("changed the gear" in table.last().content, table.pinged(table.last())) == (
        True,
        {"gm"},
    )


async def test_the_answer_to_which_character_is_private_too(table):
    ann, room = table.ann, table.guild.create_text_channel("room")
    for name in ("Mara", "Twin"):
        await table.create(ann, name)
    card = await quiet_call(table, ann, table.bob, attribute="athleticism", where=room)
    question = await table.tap(ann, card, "Roll")
    (twin,) = (each for each in menu(question) if "Twin" in each)
    table.dice.next(*WON)
    result = await pick(table, ann, question, twin)
    assert (result.ephemeral, "Twin tests" in text(result)) == (True, True)
    assert "Success" in line_of(card, "Twin")
    assert len(table.messages(room)) == 1


async def finish(table, card):
    await quiet_roll(table, table.ann, card, LOST)
    await quiet_roll(table, table.bob, card, WON)


async def test_a_void_opens_the_card_again_until_the_next_summary(table, card):
    await finish(table, card)
    await table.do(table.gm, "game void", number=2)
    assert ("to roll" in line_of(card, "Mara"), "Success" in line_of(card, "Bo")) == (True, True)
    assert links_to(table.last(), card)
    await quiet_roll(table, table.ann, card, WON)
    assert links_to(card, summary(table))
    assert (len(summaries(table)), await table.strain("Mara")) == (1, 0)


async def test_a_voided_throw_is_not_mistaken_for_its_round(table):
    await arm_party(table)
    card = await fight(table, table.ann, table.bob, quiet=True)
    await table.tap(table.ann, card, "5")
    notice = await table.do(table.gm, "game void", number=2)
    assert "voided this exchange. The rest of #1 stands." in text(notice)
    assert links_to(notice, card)


async def test_the_card_keeps_the_results_while_its_summary_is_refused(table, card):
    table.fail_sends(table.channel, 50013)
    await finish(table, card)
    assert not summaries(table)
    assert "Failure" in line_of(card, "Mara")
    await table.restart()
    table.mend_discord()
    await table.wait(DAY)
    assert links_to(card, summary(table))


async def test_the_results_outlast_a_deleted_summary(table, card):
    await finish(table, card)
    table.env.backend.delete_message(table.channel.id, summary(table).id)
    await table.env.settle()
    assert "Failure, 4 strain" in text(await details(table, table.gm, card, "Mara"))


@pytest.mark.parametrize("how", ["Cancel", "the game ends"])
async def test_a_round_that_is_cut_short_keeps_its_results_on_its_card(table, card, how):
    result = await quiet_roll(table, table.ann, card, CLOSE)
    await (cancel(table, card) if how == "Cancel" else end(table, table.gm))
    assert "1 4 4 4 (#2)" in line_of(card, "Mara")
    assert labels(card) == (["Details"] if how == "Cancel" else [])
    if how != "Cancel":
        assert "not final" not in text(card)
        assert "settled" in await table.refused(table.ann.click(result, label=ROPE))


async def test_a_pause_holds_the_wait_for_gear(table, card):
    await table.do(table.gm, "game pause")
    result = await quiet_roll(table, table.ann, card, CLOSE)
    await quiet_roll(table, table.bob, card, WON)
    await table.wait(DAY)
    assert not summaries(table)
    await table.tap(table.ann, result, ROPE)
    assert "2 of 2 succeeded" in summary(table).content


async def delete_sheet(table):
    await table.tap(
        table.ann, await table.do(table.ann, "character delete", character="Mara"), "Delete"
    )


async def leave(table):
    await table.do(table.gm, "game edit", remove_player=table.ann)


async def forget(table):
    await table.tap(table.ann, await table.do(table.ann, "game forget"), "Forget me")


@pytest.mark.parametrize("go", [delete_sheet, leave, forget])
async def test_a_round_ends_without_the_gear_of_someone_who_goes(table, card, go):
    result = await quiet_roll(table, table.ann, card, CLOSE)
    await quiet_roll(table, table.bob, card, WON)
    await go(table)
    await table.wait(MINUTE)
    assert "not final" not in text(summary(table))
    assert links_to(card, summary(table))
    await table.refused(table.ann.click(result, label=ROPE))
    shown = await table.tap(table.gm, summary(table), "Details")
    theirs = await pick(table, table.gm, shown, next(iter(menu(shown))))
    assert ("Mara" in text(theirs) + text(summary(table))) == (go is not forget)
    assert any(str(table.ann.id) in row for row in table.dump()) == (go is not forget)


async def test_a_summary_invents_no_strain_before_for_a_change_outside_the_round(table, card):
    await quiet_roll(table, table.ann, card, LOST)
    await table.do(table.gm, "wid strain", character="Mara", add=2)
    await quiet_roll(table, table.bob, card, WON)
    assert "4 strain, 6 at the end" in line_of(summary(table), "Mara")


async def test_a_blow_loses_the_figures_that_an_earlier_blows_void_made_untrue(table):
    await arm_party(table)
    await add(table, "Ogre", 7)
    card = await fight(table, table.ann, table.bob, npc="Ogre", quiet=True)
    table.dice.next(HIT, HIT)
    for who in (table.ann, table.bob):
        await table.tap(who, card, "5")
    assert "4/7 → 0/7, down" in text(summary(table))
    await table.do(table.gm, "game void", number=2)
    assert "Ogre: 3/7" in text(summary(table))
    assert "down" not in text(summary(table))


async def test_unticking_the_box_in_a_games_first_call_is_remembered(table):
    await table.call(table.ann)
    assert not shown_in(await table.gm.slash(table.channel, "wid call"))["quiet"]
