"""Pets and allies fight beside their players, at no cost in taps."""

import pytest

from tests.support import games
from tests.support.fights import (
    FENDED,
    STRUCK,
    add_players,
    aim,
    attack,
    attacked_by,
    cancel,
    change_round,
    companion,
    defend,
    details_of,
    line_of,
    next_round,
    pad_of,
    start_fight,
)
from tests.support.lives import delete_sheet, forget, points_of
from tests.support.rounds import HIT, MISS, add, arm_party, party, submit, summaries, summary
from tests.support.table import DAY, id_of, labels, text

BITES, SNAPS = (5, HIT), (5, MISS)  # the bot's throws for a companion, and against it


@pytest.fixture
async def table(table):
    await games.start(table, table.gm, "The Deep")
    await arm_party(table)
    await companion(table, table.ann)
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Rat", 20, damage=1)
    return table


@pytest.fixture
async def card(table):
    """The Ogre goes for Mara, and the Rat for her Wolf."""
    return await start_fight(table, table.ann, table.bob, deadline="1d")


async def resolve(table, card):
    await table.tap(table.gm, card, "Resolve now")
    return summary(table)


@pytest.mark.parametrize("instead", ["Pass", "Something else"])
async def test_if_its_player_does_not_attack_it_attacks_whoever_goes_for_it(table, card, instead):
    await table.tap(table.ann, card, instead)
    assert attacked_by(await resolve(table, card), "Wolf") == "Rat"


async def test_it_attacks_another_if_its_player_felled_their_target(table, card):
    await table.do(table.gm, "counter change", name="Ogre", set=1)
    await attack(table, table.ann, card, HIT, then=BITES)
    assert "Hits Rat for 2" in line_of(card, "Wolf")


async def test_it_finishes_the_round_in_which_its_player_falls_and_then_sits_out(table, card):
    await table.do(table.gm, "digits points", character="Mara", set=0)
    table.dice.next(*BITES, 5, STRUCK)
    await table.tap(table.bob, card, "Pass")
    assert line_of(summary(table), "Wolf").splitlines() == [
        "🐾 Wolf  6 → 5 of 6",
        "✅ Hits Rat for 2 (5 v 6)",
        "💥 Rat hits for 1 (5 v 6)",
    ]
    card = await next_round(table)
    assert ("🐾" in text(card), "Companions left out: Wolf." in text(card)) == (False, True)
    await table.do(table.gm, "digits points", character="Mara", set=1)
    await add_players(table, card, table.ann)
    assert ("🐾" in text(card), "Companions left out" in text(card)) == (True, False)


async def test_a_fallen_companion_pings_nobody_is_named_and_comes_back_healed(table, card):
    await table.do(table.gm, "digits points", character="Wolf", set=1)
    await defend(table, table.ann, await attack(table, table.ann, card, MISS, then=SNAPS))
    table.dice.next(FENDED, 5, STRUCK)
    await table.tap(table.bob, card, "Pass")
    assert (table.pinged(summary(table)), "Wolf is down." in text(summary(table))) == ({"gm"}, True)
    assert "1 → 0 of 6, down" in line_of(pad_of(table, table.ann), "Wolf")
    card = await next_round(table)
    assert "Companions left out: Wolf." in text(card)
    await table.do(table.gm, "digits points", character="Wolf", set=6)
    await resolve(table, card)
    await table.do(table.gm, "digits points", character="Mara", set=10)
    assert "🐾 Wolf" in text(await next_round(table))


async def test_a_fight_is_lost_though_a_companion_stands(table):
    await table.do(table.gm, "digits points", character="Mara", set=1)
    card = await start_fight(table, table.ann, enemies=["Ogre"], acts="enemies")
    await defend(table, table.ann, card, STRUCK)
    assert "The whole party is down." in text(summary(table))
    assert "Next round" not in labels(summary(table))


async def test_a_round_in_which_only_a_companion_is_attacked_waits_for_nobody(table):
    card = await start_fight(table, table.ann, enemies=["Ogre"], acts="enemies")
    await defend(table, table.ann, card, FENDED)
    table.dice.next(5, STRUCK)
    await change_round(table, table.ann, acts="enemies")
    assert (len(summaries(table)), await points_of(table, "Wolf")) == (2, "2/6")


async def test_it_stays_out_without_its_player_and_arrives_with_them(table):
    card = await start_fight(table, table.bob)
    assert "Wolf" not in text(card)
    await add_players(table, card, table.ann)
    await attack(table, table.ann, card, MISS, "Rat", then=BITES)
    assert "Hits Rat for 2" in line_of(card, "Wolf")


async def test_it_is_excused_with_its_player_and_comes_back_with_them(table, card):
    await table.tap(table.gm, await details_of(table, table.gm, card, "Mara (ann)"), "Mark away")
    await add_players(table, card, table.cat)
    assert line_of(card, "Wolf").endswith("Excused")
    await attack(table, table.ann, card, MISS, then=BITES)
    assert "Hits Ogre for 2" in line_of(card, "Wolf")


async def test_one_that_a_gm_excuses_is_out_of_the_whole_fight(table, card):
    shown = await details_of(table, table.gm, card, "Wolf (ann)")
    assert "GM" in await table.refused(table.stale(table.ann, card, id_of(shown, "Excuse")))
    await table.tap(table.gm, shown, "Excuse")
    assert line_of(await resolve(table, card), "Wolf") == "🐾 Wolf  6 of 6\n➖ Excused"
    assert "Wolf" not in text(await next_round(table))


async def test_an_enemy_that_is_aimed_at_it_stays_on_it(table, card):
    await aim(table, card, "Ogre", "Wolf (ann)")
    await table.do(table.gm, "counter change", name="Ogre", total=99, damage=1)
    for _ in range(2):
        await resolve(table, card)
        await table.do(table.gm, "digits points", character="Wolf", set=6)
        card = await next_round(table)
        assert "faces Ogre" in line_of(card, "Wolf")


async def test_its_voided_attack_is_made_again_as_the_round_ends(table, card):
    await attack(table, table.ann, card, MISS, then=BITES)
    await table.do(table.gm, "game void", number=3)
    assert "to defend" in line_of(card, "Mara")
    assert attacked_by(await resolve(table, card), "Wolf") == "Rat"


@pytest.mark.parametrize("how", ["deleted", "handed over"])
async def test_one_that_goes_in_mid_round_is_excused_and_its_player_fights_on(table, card, how):
    if how == "deleted":
        await delete_sheet(table, table.gm, "Wolf")
    else:
        await table.do(table.gm, "character edit", character="Wolf", player=table.bob)
    await defend(table, table.ann, await attack(table, table.ann, card, MISS))
    await attack(table, table.bob, card, MISS, "Rat", then=[FENDED])
    assert line_of(summary(table), "Wolf").endswith("➖ Excused")
    assert len(table.dice.rolled) == 3


async def test_a_sheet_that_is_made_a_companion_finishes_the_round_as_it_began(table, card):
    await table.do(table.bob, "character edit", character="Bo", companion=True)
    assert "Bo finishes this round as they began it." in text(card)
    await attack(table, table.bob, card, HIT, "Rat")
    assert "Hits Rat for 4" in line_of(await resolve(table, card), "Bo")


async def test_a_rename_shows_at_once_and_a_pause_holds_its_throws(table, card):
    await table.do(table.ann, "character edit", character="Wolf", name="Fang")
    await table.do(table.gm, "game pause")
    await table.wait(3 * DAY)
    assert all("🐾 Fang" in text(each) for each in (card, pad_of(table, table.ann)))
    await games.end(table, table.gm)
    assert (table.dice.rolled, labels(card)) == ([], [])


@pytest.mark.parametrize("is_forgotten", [False, True])
async def test_it_goes_with_a_player_who_goes(table, card, is_forgotten):
    if is_forgotten:
        await forget(table, table.ann)
    else:
        await table.do(table.gm, "game edit", remove_player=table.ann)
    await attack(table, table.bob, card, MISS, "Rat")
    assert (len(table.dice.rolled), "Wolf" in text(summary(table))) == (1, not is_forgotten)
    assert "🐾" not in text(await next_round(table))


async def test_a_player_with_only_a_companion_is_asked_for_a_character(table):
    eve = table.join("eve")
    await companion(table, eve, "Owl")
    card = await start_fight(table, eve, enemies=["Ogre"])
    form = await eve.click(card, label="5")
    assert "Owl" in text(await submit(eve, form, name="Owl", points="9"))
    await submit(eve, await eve.click(card, label="5"), name="Evie", points="9")
    assert [await points_of(table, each) for each in ("Owl", "Evie")] == ["6/6", "9/9"]
    assert attacked_by(card, "Owl") == "Ogre"


async def test_a_fourth_companion_is_left_out_by_name(table):
    for name in ("Hawk", "Mule", "Newt"):
        await companion(table, table.ann, name)
    card = await start_fight(table, table.ann)
    assert (text(card).count("🐾"), "Companions left out: Wolf." in text(card)) == (3, True)


async def test_a_round_has_15_fighters_with_players_first_and_names_who_is_left_out(table):
    await delete_sheet(table, table.ann, "Wolf")
    for who in party(table):
        for kind in ("Hawk", "Mule", "Newt"):
            await companion(table, who, f"{kind} {who.name}")
    card, eve = await start_fight(table, *party(table)), table.join("eve")
    assert (text(card).count("🐾"), "Companions left out: Newt dan." in text(card)) == (11, True)
    assert "at most 15 fighters" in text(await add_players(table, card, eve))
    await table.do(table.gm, "game excuse", player=table.bob)  # who may come back, with three
    assert "at most 15 fighters" in text(await add_players(table, card, eve))
    await table.tap(table.gm, await details_of(table, table.gm, card, "Newt ann (ann)"), "Excuse")
    await add_players(table, card, eve)
    assert "Pass" in labels(pad_of(table, eve))


async def test_a_player_is_not_added_twice_or_after_the_summary(table, card):
    assert "already has" in text(await add_players(table, card, table.ann))
    form = await table.gm.click(await table.tap(table.gm, card, "Details"), label="Add players")
    await resolve(table, card)
    attempt = table.gm.submit_modal(form, {"party": [table.cat]})
    assert "already over" in await table.refused(attempt)


async def test_a_pad_shows_the_attack_that_a_companion_makes_as_the_round_ends(table):
    card = await start_fight(table, table.ann, table.bob, acts="party")
    await table.tap(table.ann, card, "Pass")
    table.dice.next(*BITES)
    await table.tap(table.bob, card, "Pass")
    assert attacked_by(pad_of(table, table.ann), "Wolf") == "Ogre"


async def test_a_finished_pad_foretells_no_strike_on_a_companion(table, card):
    pad = await attack(table, table.ann, card, MISS, then=SNAPS)
    assert "faces Rat" in line_of(pad, "Wolf")
    await defend(table, table.ann, pad)
    await cancel(table, card)
    assert not any("faces" in text(each) for each in (pad, pad_of(table, table.ann)))


async def test_an_open_card_shows_the_points_of_one_that_is_made_again(table, card):
    await delete_sheet(table, table.gm, "Wolf")
    assert "6 of 6" not in line_of(card, "Wolf")
    await companion(table, table.ann)
    assert line_of(card, "Wolf") == "🐾 Wolf  6 of 6\n➖ Excused"


async def test_the_companions_of_two_forgotten_players_are_each_listed_once(table):
    await companion(table, table.bob, "Hawk")
    card = await start_fight(table, table.ann, table.bob, table.cat)
    for who in (table.ann, table.bob):
        await forget(table, who)
    await table.tap(table.gm, card, "Resolve now")
    assert text(summary(table)).count("🐾") == 2


@pytest.mark.parametrize("how", ["excused", "deleted", "handed over"])
async def test_one_that_goes_after_its_round_stays_out_if_a_void_reopens_that(table, how):
    await table.do(table.gm, "counter change", name="Ogre", set=1)
    card = await start_fight(table, table.ann, table.bob, enemies=["Ogre"])
    await aim(table, card, "Ogre", "Wolf (ann)")
    await attack(table, table.bob, card, HIT)
    if how == "excused":
        shown = await details_of(table, table.gm, summary(table), "Wolf (ann)")
        await table.tap(table.gm, shown, "Excuse")
    elif how == "deleted":
        await delete_sheet(table, table.gm, "Wolf")
    else:
        await table.do(table.gm, "character edit", character="Wolf", player=table.bob)
    await table.do(table.gm, "game void", number=2)
    assert line_of(card, "Wolf").splitlines()[1:] == ["➖ Excused"]
    await table.tap(table.ann, card, "Pass")
    assert line_of(summary(table), "Wolf").splitlines()[1:] == ["➖ Excused"]
