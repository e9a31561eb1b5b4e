"""A DIGITS call: each of a party throws against the bot, and the GM gets one summary."""

import pytest

from tests.support import games
from tests.support.rounds import (
    CRITICAL,
    HIT,
    MISS,
    add,
    arm_party,
    fight,
    menu,
    party,
    pick,
    pings,
    summaries,
    summary,
    throw,
    values,
)
from tests.support.table import HOUR, controls, id_of, labels, number_of, text


@pytest.fixture
async def table(table):
    await arm_party(table)
    return table


async def test_each_gets_a_pad_and_each_exchange_is_revealed_at_once_to_nobodys_alarm(table):
    await add(table, "Ogre", 20)
    card = await fight(table, table.ann, table.bob, npc="ogre", stakes="The bridge")
    pad = table.dms(table.ann)[-1]
    assert "attack Ogre" in text(card)
    assert labels(pad) == labels(card)[:11] == [*map(str, range(1, 11)), "Random"]
    first = await throw(table, table.ann, pad, HIT)
    assert "Ogre: 20/20 → 17/20" in text(first)
    assert (labels(pad), summaries(table)) == ([], [])
    second = await throw(table, table.bob, card, CRITICAL)
    assert "Ogre: 17/20 → 9/20" in text(second)
    assert [number_of(each) for each in (card, first, second)] == [1, 2, 3]
    assert [(table.pinged(each), labels(each)) for each in (first, second)] == [(set(), [])] * 2
    assert (labels(table.dms(table.bob)[-1]), labels(card)) == ([], ["Details"])
    assert all("/20" not in text(table.dms(each)[-1]) for each in (table.ann, table.bob))

    assert [each.id for each in pings(table, table.gm)] == [summary(table).id]
    assert "2 of 2 hit, for 11 damage in all" in summary(table).content
    for said in (
        "The bridge",
        "Mara hits Ogre for 3 damage (#2)",
        "8 damage, critical",
        "Ogre: 9/20",
    ):
        assert said in text(summary(table))
    log = text(await table.do(table.gm, "game log"))
    assert "#2" in log
    assert "#3" in log


@pytest.mark.parametrize(("defend", "chance"), [(False, "hits 70%"), (True, "defends 30%")])
async def test_the_card_and_the_pad_state_the_players_chance(table, defend, chance):
    card = await table.do(
        table.gm, "digits call", rating=4, player=table.ann, defend=defend, npc="Wolf"
    )
    assert chance in text(card)
    assert chance in text(table.dms(table.ann)[-1])


async def test_a_throw_is_final_and_only_for_those_called(table):
    card = await fight(table, table.ann, table.bob)
    await throw(table, table.ann, card, MISS)
    assert "already thrown" in await table.refused(table.ann.click(card, label="1"))
    assert "weren't called" in await table.refused(table.cat.click(card, label="1"))


async def test_a_call_fixes_each_character_and_damage_as_it_opens(table):
    await add(table, "Ogre", 20)
    card = await fight(table, table.ann, npc="Ogre")
    await table.arm(table.ann, "Mara", damage=9)
    await table.arm(table.ann, "Nell", damage=7)
    reveal = await throw(table, table.ann, card, HIT)
    assert "3 damage" in text(reveal)
    assert "Mara" in text(reveal)


async def test_the_damage_option_replaces_the_attackers_own(table):
    await add(table, "Ogre", 20, damage=6)
    card = await fight(table, table.ann, npc="Ogre", damage=1)
    assert "20/20 → 19/20" in text(await throw(table, table.ann, card, HIT))
    card = await fight(table, table.ann, npc="Ogre", damage=2, defend=True)
    assert "Points: 10/10 → 6/10" in text(await throw(table, table.ann, card, CRITICAL))


async def test_a_players_call_only_shows_its_damage(table):
    await add(table, "Ogre", 20)
    card = await fight(table, table.ann, by=table.ann, npc="Ogre")
    reveal = await throw(table, table.ann, card, HIT)
    assert "3 damage" in text(reveal)
    assert "→" not in text(reveal)
    assert "Ogre: 20/20" in text(summary(table))
    assert table.pinged(summary(table)) == set()


async def test_a_player_without_dms_is_called_in_the_channel(table):
    await table.do(table.ann, "game notifications", dms=False)
    table.close_dms(table.bob)
    card = await fight(table, table.ann, table.bob, table.cat)
    assert (table.pinged(card), table.pinged(table.last())) == ({"ann"}, {"bob"})


async def test_against_a_group_each_first_picks_one(table):
    await add(table, "Goblin", 5, count=3)
    card = await fight(table, table.ann, table.bob, npc="Goblin")
    pad = table.dms(table.ann)[-1]
    assert list(menu(card)) == list(menu(pad)) == ["Goblin 1", "Goblin 2", "Goblin 3"]
    await pick(table, table.ann, pad, "Goblin 3")
    assert "Goblin 3" in pad.content
    assert "to throw at Goblin 3" in text(card)
    assert "Goblin 3: 5/5 → 2/5" in text(await throw(table, table.ann, pad, HIT))


@pytest.mark.parametrize("by_dm", [True, False])
async def test_a_throw_without_a_target_asks_for_one_and_then_throws_that_number(table, by_dm):
    await add(table, "Goblin", 5, count=2)
    card = await fight(table, table.ann, npc="Goblin")
    question = await table.tap(table.ann, table.dms(table.ann)[-1] if by_dm else card, "7")
    assert (question.ephemeral, table.dice.rolled) == (True, [])
    table.dice.next(7)
    await pick(table, table.ann, question, "Goblin 2")
    assert "threw 7" in text(table.saying("Goblin 2: 5/5 → 0/5, down")[0])
    assert (menu(question), labels(table.dms(table.ann)[-1])) == ({}, [])


async def test_whoever_loses_their_target_picks_again_and_an_old_menu_is_checked(table):
    await add(table, "Goblin", 3, count=3)
    card = await fight(table, table.ann, table.bob, table.cat, npc="Goblin")
    await pick(table, table.ann, card, "Goblin 1")
    await pick(table, table.bob, card, "Goblin 1")
    fallen = f"{controls(card)[0]['custom_id']}:{menu(card)['Goblin 1']}"
    await throw(table, table.ann, card, HIT)
    assert list(menu(card)) == list(menu(table.dms(table.cat)[-1])) == ["Goblin 2", "Goblin 3"]
    question = await table.tap(table.bob, card, "5")
    assert "Goblin 1 is down" in question.content
    assert list(menu(question)) == ["Goblin 2", "Goblin 3"]
    question = (await table.stale(table.cat, table.dms(table.cat)[-1], fallen)).response
    assert list(menu(question)) == ["Goblin 2", "Goblin 3"]


async def test_the_only_target_that_stands_needs_no_pick_and_is_named(table):
    await add(table, "Goblin", 3, count=2)
    await table.do(table.gm, "counter change", name="Goblin 1", set=0)
    for options in ({"npc": "Goblin"}, {"targets": ["Goblin 2"]}):
        card = await fight(table, table.ann, **options)
        pad = table.dms(table.ann)[-1]
        assert menu(card) == menu(pad) == {}
        assert "Goblin 2" in text(card)
        assert "Goblin 2" in pad.content
        assert "Goblin 2" in text(await throw(table, table.ann, pad, MISS))


async def test_the_absent_attack_the_first_and_when_none_stands_the_rest_are_excused(table):
    await add(table, "Goblin", 2, count=2)
    card = await fight(table, *party(table), npc="Goblin", deadline="1h")
    table.dice.next(5, HIT, 5, HIT)
    await table.wait(HOUR)
    for said in ("Mara hits Goblin 1", "Bo hits Goblin 2", "Goblin 2: 0/2, down"):
        assert said in text(summary(table))
    assert text(summary(table)).count("excused") == 2
    assert "at random" in text(table.dms(table.ann)[-1])
    assert "excused" in text(table.dms(table.dan)[-1])
    assert (labels(table.dms(table.dan)[-1]), labels(card)) == ([], ["Details"])


async def test_the_gms_form_offers_the_standing_counters_as_targets(table):
    await add(table, "Ogre", 20)
    await add(table, "Goblin", 3, count=3)
    await table.do(table.gm, "counter change", name="Goblin 1", set=0)
    form = await table.gm.slash(table.channel, "digits call", rating=3, choose_target=True)
    offered = values(form.modal["components"][1]["component"])
    assert list(offered) == ["Ogre", "Goblin 2", "Goblin 3"]
    card = await fight(table, table.ann, targets=["Ogre", "Goblin 3"])
    assert list(menu(card)) == ["Ogre", "Goblin 3"]


@pytest.mark.parametrize("by_name", [True, False])
async def test_a_target_that_a_void_raises_is_back_in_every_later_round(table, by_name):
    await add(table, "Goblin", 3, count=2)
    options = {"npc": "Goblin"} if by_name else {"targets": ["Goblin 1", "Goblin 2"]}
    card = await fight(table, table.ann, **options)
    await pick(table, table.ann, card, "Goblin 1")
    blow = await throw(table, table.ann, card, HIT)
    card = await table.tap(table.gm, summary(table), "Again")
    await table.do(table.gm, "game void", number=number_of(blow))
    assert list(menu(card)) == ["Goblin 1", "Goblin 2"]
    await table.tap(table.gm, card, "Resolve now")
    await table.do(table.gm, "counter change", name="Goblin 1", set=3)
    assert len(menu(await table.tap(table.gm, summary(table), "Again"))) == 2


async def test_one_npc_attacks_everyone_called(table):
    await add(table, "Ogre", 20, damage=6)
    card = await fight(table, table.ann, table.bob, npc="Ogre", defend=True)
    assert "Mara · Points: 10/10 → 0/10, down" in text(
        await throw(table, table.ann, card, CRITICAL)
    )
    await throw(table, table.bob, card, MISS)
    assert "1 of 2" in summary(table).content
    assert "Brought down: Mara" in text(summary(table))
    assert "Bo fends off Ogre" in text(summary(table))


async def test_a_group_takes_one_player_each_and_again_deals_them_afresh(table):
    await add(table, "Goblin", 3, count=3, damage=5)
    card = await fight(table, *party(table), npc="Goblin", defend=True)
    for at, player in enumerate(party(table)[:3], start=1):
        assert f"against Goblin {at}" in text(table.dms(player)[-1])
    assert table.dms(table.dan) == []
    assert "not attacked" in await table.refused(table.dan.click(card, label="5"))
    assert "10/10 → 0/10" in text(await throw(table, table.ann, card, CRITICAL))
    await table.do(table.gm, "counter change", name="Goblin 1", set=0)
    await throw(table, table.bob, card, MISS)
    await throw(table, table.cat, card, MISS)

    await table.do(table.gm, "counter change", name="Goblin 1", set=3)
    card = await table.tap(table.gm, summary(table), "Again")
    assert "Mara" not in text(card)
    for at, player in enumerate(party(table)[1:], start=1):
        assert f"against Goblin {at}" in text(table.dms(player)[-1])


async def test_a_void_gives_the_damage_back_and_redraws_every_card_but_reopens_nothing(table):
    await add(table, "Ogre", 6)
    card = await fight(table, table.ann, table.bob, npc="Ogre")
    first = await throw(table, table.ann, card, HIT)
    await throw(table, table.bob, card, HIT)
    assert "Brought down: Ogre" in text(summary(table))
    notice = await table.do(table.gm, "game void", number=number_of(first))
    assert "Ogre: 0/6 → 2/6" in text(notice)
    assert f"/{first.id})" in notice.content
    (told,) = summaries(table)
    assert "1 of 1 hit, for 4 damage" in told.content
    assert "Ogre: 2/6" in text(told)
    assert "down" not in text(told)
    assert all("void" in text(each).lower() for each in (first, card, table.dms(table.ann)[-1]))
    assert labels(card) == ["Details"]
    assert "already void" in await table.refuse(table.gm, "game void", number=number_of(first))
    assert "is a call" in await table.refuse(table.gm, "game void", number=number_of(card))


async def test_a_summary_leaves_out_those_who_fell_in_an_earlier_fight(table):
    await add(table, "Rat", 1)
    await table.do(table.gm, "counter change", name="Rat", set=0)
    await add(table, "Ogre", 20)
    await throw(table, table.ann, await fight(table, table.ann, npc="Ogre"), HIT)
    assert "Rat" not in text(summary(table))


async def test_two_who_strike_one_counter_at_the_same_moment_each_change_it_once(table):
    await add(table, "Ogre", 20)
    card = await fight(table, table.ann, table.bob, npc="Ogre")
    table.dice.next(HIT, HIT)
    five = id_of(card, "5")
    await table.at_once(card, (table.ann, five), (table.bob, five), (table.ann, five))
    assert len(table.saying("Distance")) == 2
    (told,) = summaries(table)
    assert "Ogre: 13/20" in text(told)


async def test_removing_the_targets_in_mid_round_ends_it(table):
    await add(table, "Goblin", 5, count=3)
    card = await fight(table, table.ann, table.bob, npc="Goblin")
    await pick(table, table.ann, card, "Goblin 1")
    blow = await throw(table, table.ann, card, HIT)
    await table.do(table.gm, "counter remove", name="Goblin 1")
    assert list(menu(card)) == ["Goblin 2", "Goblin 3"]
    await table.do(table.gm, "counter remove", name="Goblin")
    assert "excused" in text(summary(table))
    assert labels(table.dms(table.bob)[-1]) == []
    assert "removed" in await table.refused(table.gm.click(summary(table), label="Again"))
    assert "is gone" in text(await table.do(table.gm, "game void", number=number_of(blow)))


async def test_an_attacker_that_is_removed_strikes_nobody(table):
    await add(table, "Ogre", 20, damage=6)
    card = await fight(table, table.ann, table.bob, npc="Ogre", defend=True)
    assert "10/10 → 4/10" in text(await throw(table, table.ann, card, HIT))
    await table.do(table.gm, "counter remove", name="Ogre")
    assert labels(table.dms(table.bob)[-1]) == []
    assert "all are in" in summary(table).content
    assert "10/10" in text(await table.do(table.bob, "character show"))


async def test_a_target_that_is_unknown_or_fallen_is_refused(table):
    async def call(**options):
        return await table.refuse(table.gm, "digits call", rating=3, **options)

    assert "No counter is standing" in await call(choose_target=True)
    assert "attack Troll" in text(await fight(table, table.ann, npc="Troll"))
    await add(table, "Ogre", 20)
    await add(table, "Rat", 1)
    await table.do(table.gm, "counter change", name="Rat", set=0)
    assert "no counter called “Orge”" in await call(npc="Orge")
    assert "no counter called “Orge”" in await call(npc="Orge", player=table.ann)
    assert "Rat is down" in await call(npc="Rat")
    assert "Rat is down" in await call(npc="Rat", defend=True)
    assert "Leave out" in await call(choose_target=True, defend=True)
    assert "at most 64" in await call(npc="x" * 65)
    assert "at most 500" in await call(stakes="x" * 501)
    assert "is a bot" in await call(player=table.bot)
    assert "Only a GM" in await table.refuse(table.ann, "digits call", rating=3, choose_target=True)
    assert "Darts" in text(await fight(table, table.ann, npc="Darts", defend=True))


async def test_a_pad_stops_naming_a_target_that_has_fallen(table):
    await add(table, "Goblin", 3, count=3)
    card = await fight(table, table.ann, table.bob, npc="Goblin")
    pad = table.dms(table.bob)[-1]
    await pick(table, table.bob, pad, "Goblin 1")
    await pick(table, table.ann, card, "Goblin 1")
    await throw(table, table.ann, card, HIT)
    assert "attack Goblin.\nPick a target" in text(pad)
    assert list(menu(pad)) == ["Goblin 2", "Goblin 3"]

    await pick(table, table.bob, pad, "Goblin 2")
    await table.do(table.gm, "counter remove", name="Goblin 2")
    assert "attack Goblin 3.\nTap a number" in text(pad)


async def test_the_summary_of_a_players_call_says_why_no_points_moved(table):
    await add(table, "Ogre", 20)
    for caller, explained in (table.ann, True), (table.gm, False):
        card = await fight(table, table.ann, by=caller, npc="Ogre")
        await throw(table, table.ann, card, HIT)
        assert ("Only a GM's call takes damage off" in text(summary(table))) == explained


async def test_one_defender_was_hit(table):
    await throw(table, table.ann, await fight(table, table.ann, defend=True, npc="Wolf"), HIT)
    assert "1 of 1 was hit." in summary(table).content


async def outsiders(table):
    """The party's sheets are in the server's game. Returns a named game's place, with goblins."""
    keep = games.channel(table)
    await games.start(table, table.gm, "The Keep", keep)
    await add(table, "Goblin", 9, count=2, damage=2, where=keep)
    return keep


async def test_a_throw_asks_to_bring_in_a_sheet_that_is_not_in_the_game(table):
    keep = await outsiders(table)
    await fight(table, table.ann, where=keep, npc="Goblin", defend=True)
    pad = table.dms(table.ann)[-1]
    question = await table.tap(table.ann, pad, "5")
    assert "Mara isn't in The Keep. Bring them in?" in text(question)
    assert not table.dice.rolled

    table.dice.next(HIT)
    await games.bring_in(table, table.ann, question)
    assert "Mara (<@" in text(pad)
    assert "Mara · Points: 10/10 → 8/10" in text(table.saying("Distance", keep)[-1])

    await table.tap(table.gm, summaries(table, keep)[-1], "Again")
    assert "calls on Mara" in text(table.dms(table.ann)[-1])


async def test_the_target_and_the_number_outlast_the_question_of_who_throws(table):
    keep = await outsiders(table)
    card = await fight(table, table.ann, where=keep, npc="Goblin")
    question = await pick(table, table.ann, await table.tap(table.ann, card, "5"), "Goblin 2")
    table.dice.next(HIT)
    await games.bring_in(table, table.ann, question)
    reveal = text(table.saying("Distance", keep)[-1])
    assert "Goblin 2: 9/9 → 6/9" in reveal
    assert "threw 5 and Goblin 2" in reveal


async def test_a_player_may_throw_with_no_sheet_and_the_summary_says_so(table):
    keep = await outsiders(table)
    card = await fight(table, table.ann, where=keep, npc="Goblin", defend=True)
    question = await table.tap(table.ann, card, "5")
    table.dice.next(HIT)
    await table.tap(table.ann, question, "Throw with no character")
    assert "No character in play, so no points moved" in text(summaries(table, keep)[-1])
    assert "Mara" not in await games.status(table, where=keep)


async def test_a_sheet_brought_in_after_the_call_fills_its_empty_seat(table):
    keep = await outsiders(table)
    card = await fight(table, table.ann, table.bob, where=keep, npc="Goblin", defend=True)
    await table.do(table.ann, "character use", character="Mara", where=keep)
    await table.do(table.bob, "character use", character="Bo", where=keep)
    table.dice.next(HIT, 5, HIT)
    await table.tap(table.ann, card, "5")
    await table.tap(table.gm, card, "Resolve now")
    said = text(summaries(table, keep)[-1])
    assert "Mara · Points: 8/10" in said
    assert "Bo · Points: 8/10" in said


async def test_a_throw_asks_which_of_two_characters_when_neither_is_in_use(table):
    await table.arm(table.ann, "Wren", damage=4)
    room = games.channel(table)
    card = await fight(table, table.ann, where=room, npc="Ogre")
    question = await table.tap(table.ann, card, "5")
    assert "Which character?" in text(question)
    table.dice.next(HIT)
    await pick(table, table.ann, question, "Wren")
    assert "Wren hits Ogre for 4 damage" in text(summaries(table, room)[-1])
