"""A fight's cards claim only what is so: open ones the present, and summaries their own round."""

import pytest

from tests.support import games
from tests.support.fights import (
    FENDED,
    STRUCK,
    aim,
    attack,
    defend,
    details_of,
    enemies_on,
    line_of,
    next_round,
    pad_of,
    start_fight,
    tap_for_pad,
    ticked,
)
from tests.support.posts import rate, seal
from tests.support.rounds import HIT, MISS, add, arm_party, menu, pick, submit, summary, throw
from tests.support.table import id_of, labels, text


@pytest.fixture
async def table(table):
    await arm_party(table)
    await add(table, "Ogre", 30, damage=10)
    return table


async def mara_falls(table, card=None):
    """The strike is #2, in a first round."""
    card = card or await start_fight(table, table.ann, acts="enemies")
    await defend(table, table.ann, card, STRUCK)
    return summary(table)


async def heal(table, points=10):
    await table.do(table.gm, "digits points", character="Mara", set=points)


@pytest.mark.parametrize("then", ["remove the Ogre", "heal", "start another"])
async def test_a_lost_fight_stays_lost(table, then):
    over = await mara_falls(table)
    shown = over.embeds[0].description
    if then == "remove the Ogre":
        await table.do(table.gm, "counter remove", name="Ogre")
    else:
        await heal(table)
    if then == "start another":
        await start_fight(table, table.ann)
    else:
        await table.tap(table.gm, over, "End fight")
    assert ("The fight is lost." in text(over), over.embeds[0].description) == (True, shown)


async def test_a_fight_whose_enemy_was_removed_in_mid_round_is_not_won(table):
    await start_fight(table, table.ann)
    await table.do(table.gm, "counter remove", name="Ogre")
    assert "The GM ended the fight." in text(await table.tap(table.gm, summary(table), "End fight"))


async def test_a_void_redraws_its_own_round_and_pad_as_if_it_had_gone_that_way(table):
    first, pad = await mara_falls(table), pad_of(table, table.ann)
    await heal(table)
    await defend(
        table, table.ann, await attack(table, table.ann, await next_round(table), MISS), STRUCK
    )
    second = text(summary(table))
    await table.do(table.gm, "game void", number=2)
    assert line_of(first, "Mara") == "Mara  10 of 10\n~~Ogre hits for 10 (5 v 6)~~ void"
    assert line_of(pad, "Mara") == line_of(first, "Mara")
    assert ("down" in text(first), text(summary(table))) == (False, second)


async def test_an_amendment_fells_someone_whose_round_has_moved_on(table):
    card = await start_fight(table, table.ann, table.bob, acts="enemies")
    await defend(table, table.ann, card, 8)
    first, card = summary(table), await next_round(table)
    form = await table.gm.click(
        await details_of(table, table.gm, first, "Mara (ann)"), label="Amend…"
    )
    await submit(table.gm, form, rating="5")
    assert "10 → 0 of 10, down" in line_of(first, "Mara")
    assert (line_of(card, "Mara"), labels(pad_of(table, table.ann))) == ("Mara  0 of 10, down", [])
    await table.do(table.gm, "game void", number=2)
    assert "Pass" in labels(pad_of(table, table.ann))


@pytest.mark.parametrize(
    ("command", "options"), [("counter change", {"set": 5}), ("counter add", {})]
)
async def test_next_round_comes_back_with_an_enemy(table, command, options):
    await table.do(table.gm, "counter change", name="Ogre", set=1)
    await attack(table, table.ann, await start_fight(table, table.ann), HIT)
    said = text(summary(table))
    assert "Next round" not in labels(summary(table))
    await table.do(table.gm, command, name="Ogre", **options)
    assert text(summary(table)) == said
    assert "faces Ogre" in text(await next_round(table))


async def test_next_round_goes_with_the_last_player_and_comes_back_with_them(table):
    await games.start(table, table.gm, "The Deep")
    await add(table, "Troll", 30, damage=1)
    await table.do(table.ann, "character use", character="Mara")
    card = await start_fight(table, table.ann, enemies=["Troll"])
    await table.tap(table.gm, card, "Resolve now")
    await table.do(table.gm, "game edit", remove_player=table.ann)
    assert "Next round" not in labels(summary(table))
    await table.tap(table.ann, await table.do(table.ann, "game status"), "Join")
    assert "Next round" in labels(summary(table))


async def test_an_open_card_follows_a_sealed_throw_and_a_duel(table):
    card = await start_fight(table, table.ann)
    await rate(table, await seal(table, table.bob, npc="Ogre"), HIT)
    assert enemies_on(card) == ["Ogre  26 of 30"]
    await throw(table, table.cat, await table.challenge(table.cat, table.bot, npc="Ogre"), HIT)
    assert enemies_on(card) == ["Ogre  24 of 30"]


async def test_a_rename_shows_on_the_card_the_pad_and_the_summary(table):
    card = await start_fight(table, table.ann)
    await table.do(table.ann, "character edit", character="Mara", name="Fern")
    await table.do(table.gm, "counter change", name="Ogre", rename="Troll")
    shown = [text(card), text(pad_of(table, table.ann))]
    await table.tap(table.gm, card, "Resolve now")
    for each in (*shown, text(summary(table))):
        assert [name in each for name in ("Fern", "Troll", "Mara", "Ogre")] == [1, 1, 0, 0]


async def test_two_long_names_never_read_alike(table):
    names = [f"Guardian of the {each} Gate" for each in ("North", "South")]
    for name in names:
        await add(table, name, 30, damage=1)
    card = await start_fight(table, table.ann, table.bob, enemies=names)
    shown = [enemies_on(card), enemies_on(pad_of(table, table.ann))]
    await table.tap(table.gm, card, "Resolve now")
    results = [line_of(summary(table), each) for each in ("Mara", "Bo")]
    for north, south in (*shown, enemies_on(summary(table)), results):
        assert ("North" in north, "South" in south) == (True, True)


async def test_someone_at_0_points_makes_no_attack_until_they_are_healed(table):
    card = await start_fight(table, table.ann, table.bob)
    await heal(table, 0)
    assert "Mara is down" in await table.refused(table.ann.click(card, label="5"))
    assert "You are down" in text(pad_of(table, table.ann))
    await heal(table)
    assert "Pass" in labels(pad_of(table, table.ann))
    await heal(table, 0)
    await table.tap(table.gm, card, "Resolve now")
    assert line_of(summary(table), "Mara") == "Mara  0 of 10, down"


@pytest.mark.parametrize("acts", ["both", "enemies"])
async def test_a_sheet_that_is_handed_over_is_not_thrown_for_by_its_old_player(table, acts):
    card = await start_fight(table, table.ann, table.bob, acts=acts)
    five = id_of(card, "5")
    await table.do(table.gm, "character edit", character="Bo", player=table.cat)
    if acts == "enemies":  # nobody was going for Bo, so the round has not excused him
        await aim(table, card, "Ogre", "Bo (bob)")
    await table.refused(table.stale(table.bob, card, five))
    assert not any(labels(each) for each in table.dms(table.bob))


async def test_something_else_is_a_check_at_the_fights_rating_and_can_be_taken_back(table):
    await table.do(table.gm, "counter change", name="Ogre", rating=1)
    await start_fight(table, table.ann, rating=4)
    pad = await table.tap(table.ann, pad_of(table, table.ann), "Something else")
    assert "Chance to succeed: 70%" in text(pad)
    assert "Chance to hit: 10%" in text(await table.tap(table.ann, pad, "Attack instead"))
    await table.tap(table.ann, pad, "Something else")
    await defend(table, table.ann, await attack(table, table.ann, pad, 8), FENDED)
    assert "Something else: success (5 v 8)" in line_of(summary(table), "Mara")
    assert enemies_on(summary(table)) == ["Ogre  30 of 30"]
    assert "to attack Ogre" in line_of(await next_round(table), "Mara")


async def test_a_new_enemy_is_told_whether_it_joins(table):
    async def note(name, **options):
        result = await table.gm.slash(table.channel, "counter add", name=name, total=3, **options)
        said = [each for each in (result.response, *result.followups) if each.ephemeral]
        return " ".join(map(text, said))

    assert await note("Rat", count=2, damage=1) == ""
    card = await start_fight(table, table.ann)
    assert "at its next round" in await note("Rat")
    assert "Change…" in await note("Bat")
    assert "Change…" in await note("Shade", hidden=True)
    await table.tap(table.gm, card, "Resolve now")
    await heal(table)
    assert list(menu(await next_round(table))) == ["Ogre", "Rat 1", "Rat 2", "Rat 3"]


async def test_the_form_ticks_no_danger_and_nobody_left_over_from_an_ended_fight(table):
    async def ticks():
        return ticked(await table.gm.slash(table.channel, "digits fight", rating=3))

    await add(table, "Flood", 6)
    assert await ticks() == ["Ogre"]
    await table.tap(table.gm, await mara_falls(table), "End fight")
    await add(table, "Rat", 3, damage=1)
    assert await ticks() == ["Rat"]


async def test_a_pad_is_redrawn_when_its_target_falls_and_not_when_another_does(table):
    await add(table, "Rat", 3, damage=1, count=3)
    await start_fight(table, table.ann, table.bob, acts="party")
    pads = [pad_of(table, who) for who in (table.ann, table.bob)]
    await pick(table, table.ann, pads[0], "Rat 1")
    await pick(table, table.bob, pads[1], "Rat 2")
    await table.do(table.gm, "counter change", name="Rat 1", set=0)
    assert ("Pick a target" in text(pads[0]), "Rat 1" in menu(pads[1])) == (True, True)
    assert "is down" in text(await pick(table, table.bob, pads[1], "Rat 1"))


async def test_a_player_whose_dms_are_closed_is_still_told_that_they_fell(table):
    table.close_dms(table.ann)
    card = await start_fight(table, table.ann, acts="enemies")
    table.dice.next(5, STRUCK)
    await table.tap(table.gm, card, "Resolve now")
    assert "ann" in table.pinged(summary(table))


async def test_nobody_is_pinged_about_falling_at_their_own_tap(table):
    assert table.pinged(await mara_falls(table)) == {"gm"}


@pytest.mark.parametrize("label", ["Pass", "Something else"])
async def test_a_private_pad_that_is_out_of_date_is_redrawn_at_its_tap(table, label):
    card = await start_fight(table, table.ann)
    pad = await tap_for_pad(table, table.ann, card, "Something else")
    await table.tap(table.ann, pad, "Attack instead")
    await table.tap(table.gm, card, "Resolve now")
    await table.ann.click(pad, label=label)
    assert (labels(pad), "(" in line_of(pad, "Mara")) == ([], True)
