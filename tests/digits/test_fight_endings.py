"""A fight against all that can befall it: voids, Cancel, departures, lost places and lost cards."""

import pytest

from tests.support import games
from tests.support.fights import (
    FENDED,
    STRUCK,
    attack,
    cancel,
    defend,
    line_of,
    next_round,
    pad_of,
    start_fight,
)
from tests.support.lives import delete_sheet, forget, ids, is_dead, points_of
from tests.support.rounds import HIT, MISS, add, arm_party, summaries, summary
from tests.support.table import DAY, HOUR, id_of, labels, text

NO_ACCESS = 50001


@pytest.fixture
async def card(table):
    """Round #1, in which an Ogre with 3 points goes for Mara."""
    await games.start(table, table.gm, "The Deep")
    await arm_party(table)
    await add(table, "Ogre", 3, damage=4)
    return await start_fight(table, table.ann, table.bob, deadline="1d")


async def mara_is_in(table, card):
    return await defend(table, table.ann, await attack(table, table.ann, card, MISS))


async def mara_is_struck(table, card):
    """The strike is #4."""
    await mara_is_in(table, card)
    await attack(table, table.bob, card, MISS, then=[STRUCK])


async def void(table, number):
    return await games.change(table, table.gm, "game void", number=number)


async def test_an_ending_leaves_no_button_and_no_strike(table, card):
    pad = await attack(table, table.ann, pad_of(table, table.ann), MISS)
    stale = [(table.ann, pad, ids(pad)[0]), (table.bob, card, id_of(card, "Pass"))]
    await games.end(table, table.gm)
    await table.wait(2 * DAY)
    assert [labels(each) for each in (card, pad, pad_of(table, table.bob))] == [[], [], []]
    assert [await is_dead(table, *each) for each in stale] == [True, True]
    assert (summaries(table), await points_of(table, "Mara")) == ([], "10/10")


async def test_an_ended_games_summary_goes_no_further_and_blocks_no_new_fight(table, card):
    await mara_is_struck(table, card)
    over, buttons = summary(table), ids(summary(table))
    await games.end(table, table.gm)
    assert labels(over) == []
    assert all([await is_dead(table, table.gm, over, each) for each in buttons])
    await add(table, "Rat", 3, damage=1)
    assert "Round 1." in text(await start_fight(table, table.ann))


async def test_a_pause_holds_the_deadline_of_a_round_that_opens_in_it(table, card):
    await table.do(table.gm, "game pause")
    await mara_is_struck(table, card)
    card = await next_round(table)
    await table.wait(5 * DAY)
    assert (len(summaries(table)), "Paused" in text(pad_of(table, table.bob))) == (1, True)
    await table.do(table.gm, "game pause", duration="off")
    assert "Paused" not in text(card) + text(pad_of(table, table.bob))
    await table.wait(DAY)
    assert len(summaries(table)) == 2


@pytest.mark.parametrize("then", [None, "Next round", "End fight"])
async def test_a_voided_strike_is_given_back_and_not_made_again(table, card, then):
    await mara_is_struck(table, card)
    over = summary(table)
    if then:
        await table.tap(table.gm, over, then)
    buttons = labels(over)
    assert "6/10 → 10/10" in await void(table, 4)
    assert line_of(over, "Mara").splitlines()[::2] == [
        "Mara  10 of 10",
        "~~Ogre hits for 4 (5 v 6)~~ void",
    ]
    assert (len(summaries(table)), labels(over)) == (1, buttons)


async def test_a_killing_blow_voided_before_the_summary_lets_its_enemy_strike(table, card):
    await table.tap(table.gm, card, "Cancel")
    await add(table, "Rat", 30)
    card = await start_fight(table, table.ann, table.bob, enemies=["Ogre", "Rat"])
    await attack(table, table.bob, card, HIT, "Ogre")
    assert "Going for you" not in text(pad_of(table, table.ann))
    await void(table, 3)
    assert "Going for you: Ogre." in text(pad_of(table, table.ann))
    await defend(table, table.ann, await attack(table, table.ann, card, MISS, "Ogre"))
    table.dice.next(5, MISS, STRUCK, 5, FENDED)  # Bo has his attack again
    await table.tap(table.gm, card, "Resolve now")
    assert await points_of(table, "Mara") == "6/10"


async def test_a_killing_blow_voided_after_the_summary_asks_the_excused_again(table, card):
    await attack(table, table.bob, card, HIT)
    first = summary(table)
    assert "No enemy is left standing." in text(first)
    assert line_of(first, "Mara") == "Mara  10 of 10\n➖ No target was left"
    await void(table, 2)
    assert ("no longer stands" in text(first), labels(first)) == (True, [])
    assert ("Pass" in labels(card), table.pinged(table.last())) == (True, {"ann"})
    pad = await attack(table, table.ann, pad_of(table, table.ann), MISS)
    await defend(table, table.ann, pad, STRUCK)
    assert (await points_of(table, "Mara"), labels(summary(table))[0]) == ("6/10", "Next round")


async def test_a_killing_blow_voided_once_all_had_attacked_brings_back_next_round(table, card):
    await mara_is_in(table, card)
    await attack(table, table.bob, card, HIT)
    assert "Next round" not in labels(summary(table))
    await void(table, 3)
    assert "is down" not in text(summary(table))
    assert "Ogre  3 of 3" in text(await next_round(table))


async def test_a_killing_blow_voided_after_end_fight_opens_nothing(table, card):
    await attack(table, table.bob, card, HIT)
    over = await table.tap(table.gm, summary(table), "End fight")
    assert "what took the damage is gone" in await void(table, 2)
    assert "The GM ended the fight." in text(over)
    assert (labels(over), labels(card), len(summaries(table))) == (["Details"], ["Details"], 1)


async def test_cancel_keeps_the_attacks_makes_no_strike_and_gives_back_next_round(table, card):
    await table.do(table.gm, "counter change", name="Ogre", total=20)
    await mara_is_struck(table, card)
    card = await next_round(table)
    await attack(table, table.bob, card, HIT)
    await cancel(table, card)
    assert line_of(card, "Bo").endswith("➖ Skipped")
    assert all("Cancelled." in text(pad_of(table, who)) for who in (table.ann, table.bob))
    assert await points_of(table, "Bo") == "10/10"
    card = await next_round(table)
    assert ("Round 2." in text(card), "Ogre  16 of 20" in text(card)) == (True, True)


async def remove(table, who):
    await table.do(table.gm, "game edit", remove_player=who)


async def lose_sheet(table, _):
    await delete_sheet(table, table.gm, "Mara")


@pytest.mark.parametrize("go", [remove, forget, lose_sheet])
@pytest.mark.parametrize("throws", [0, 1, 2])
async def test_nothing_waits_on_or_strikes_someone_who_has_gone(table, card, go, throws):
    pad = pad_of(table, table.ann)
    for _ in range(throws):
        table.dice.next(MISS)
        await table.tap(table.ann, pad, "5")
        table.dice.lined_up.clear()
    await go(table, table.ann)
    assert labels(pad) == []
    assert "faces" not in text(card)
    await attack(table, table.bob, card, MISS)
    assert len(table.dice.rolled) == 1 + bool(throws)
    assert go is not forget or "Mara" not in text(summary(table))
    assert "Round 2." in text(await next_round(table))


async def test_nobody_dodges_a_strike_by_leaving_and_one_who_leaves_later_sits_out(table, card):
    await mara_is_in(table, card)
    status = await table.do(table.ann, "game status")
    assert "#1" in await table.refused(table.ann.click(status, label="Leave"))
    await attack(table, table.bob, card, MISS, then=[STRUCK])
    await table.tap(table.ann, status, "Leave")
    card = await next_round(table)
    assert ("(ann) had left" in text(card), "faces Ogre" in line_of(card, "Bo")) == (True, True)


async def test_an_excused_players_enemy_does_not_strike_and_one_away_comes_back(table, card):
    await attack(table, table.ann, card, MISS)
    await table.do(table.gm, "game excuse", player=table.ann)
    await table.do(table.ann, "game away")
    await attack(table, table.bob, card, MISS)
    assert line_of(summary(table), "Mara") == "Mara  10 of 10\n❌ Misses Ogre (5 v 10)\n➖ Excused"
    card = await next_round(table)
    assert "(ann) was away" in text(card)
    await table.do(table.ann, "game away", duration="off")
    await defend(table, table.bob, await attack(table, table.bob, card, MISS), FENDED)
    assert "faces Ogre" in line_of(await next_round(table), "Mara")


async def test_a_player_cannot_delete_the_sheet_that_a_strike_is_coming_for(table, card):
    await mara_is_in(table, card)
    question = await table.do(table.ann, "character delete", character="Mara")
    if "Delete" in labels(question):
        question = await table.tap(table.ann, question, "Delete")
    assert "#1" in text(question)
    await attack(table, table.bob, card, MISS, then=[STRUCK])
    assert await points_of(table, "Mara") == "6/10"


async def test_a_round_in_a_deleted_place_is_finished_by_dm_and_blocks_no_new_fight(table, card):
    await table.tap(table.gm, card, "Cancel")
    cellar = table.thread()
    await start_fight(table, table.ann, where=cellar, deadline="1d")
    pad = await attack(table, table.ann, pad_of(table, table.ann), MISS)
    await games.delete(table, cellar)
    await defend(table, table.ann, pad, STRUCK)
    await table.wait(HOUR)
    assert await points_of(table, "Mara") == "6/10"
    assert "Round 1 is over" in table.dms(table.gm)[-1].content
    assert "faces Ogre" in text(await start_fight(table, table.ann, enemies=["Ogre"]))


async def test_a_fight_goes_on_when_a_game_starts_in_its_place(table):
    await arm_party(table)
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann, table.bob)
    await mara_is_in(table, card)
    await games.start(table, table.gm, "The Deep")
    await attack(table, table.bob, card, HIT, then=[STRUCK])
    assert await points_of(table, "Mara") == "6/10"
    assert "Ogre  16 of 20" in text(await next_round(table))


async def test_a_round_whose_place_leaves_its_game_ends_and_blocks_no_new_fight(table):
    hall = table.guild.create_category("hall")
    room = games.channel(table, category=hall)
    await games.start(table, table.gm, "The Deep", room, place=hall)
    await add(table, "Ogre", 20, damage=1, where=room)
    card = await start_fight(table, table.ann, where=room, acts="party")
    await games.move(table, room, None)
    await table.tap(table.ann, card, "Pass")
    (over,) = summaries(table, room)
    assert "/digits fight" in await table.refused(table.gm.click(over, label="Next round"))
    await add(table, "Rat", 3, damage=1, where=room)
    assert "faces Rat" in text(await start_fight(table, table.ann, where=room))


async def test_a_deleted_card_comes_back_at_the_next_throw(table, card):
    table.env.backend.delete_message(table.channel.id, card.id)
    await mara_is_in(table, pad_of(table, table.ann))
    (card,) = table.saying("Round 1.")
    await attack(table, table.bob, card, MISS, then=[STRUCK])
    assert await points_of(table, "Mara") == "6/10"


async def test_waiting_brings_back_a_deleted_summary(table, card):
    await mara_is_struck(table, card)
    said = text(summary(table))
    table.env.backend.delete_message(table.channel.id, summary(table).id)
    await table.do(table.gm, "waiting")
    assert (text(summary(table)), str(summary(table).id) in card.content) == (said, True)
    assert "Round 2." in text(await next_round(table))


async def test_a_refused_summary_reaches_the_gm_and_its_buttons_are_in_waiting(table, card):
    table.fail_sends(table.channel, NO_ACCESS)
    await mara_is_struck(table, card)
    await table.wait(HOUR)
    assert "Round 1 is over" in table.dms(table.gm)[-1].content
    assert "Ogre hits for 4" in text(card)
    listing = await table.do(table.gm, "waiting")
    table.mend_discord()
    await table.tap(table.gm, listing, "#1 Next round")
    await table.wait(HOUR)
    assert "Pass" in labels(table.saying("Round 2.")[0])


async def test_waiting_drops_a_fight_that_has_ended(table, card):
    await mara_is_struck(table, card)
    await table.tap(table.gm, summary(table), "End fight")
    assert "#1" not in text(await table.do(table.gm, "waiting"))


async def test_a_player_with_closed_dms_is_told_in_the_channel_and_plays_there(table, card):
    await table.tap(table.gm, card, "Cancel")
    table.close_dms(table.cat)
    card = await start_fight(table, table.cat)
    assert table.pinged(table.last()) == {"cat"}
    await defend(table, table.cat, await attack(table, table.cat, card, MISS), STRUCK)
    assert await points_of(table, "Cy") == "6/10"
