"""An open card shows the present, and a summary what its own round did."""

import pytest

from tests.support.fights import attack, start_fight
from tests.support.forgetting import forget
from tests.support.games import start
from tests.support.rounds import (
    CLOSE,
    HIT,
    LOST,
    MISS,
    WON,
    add,
    apply,
    arm_party,
    details,
    fight,
    menu,
    pick,
    quiet_call,
    quiet_roll,
    rank_party,
    roll,
    submit,
    summaries,
    summary,
    throw,
    void,
)
from tests.support.table import labels, text

NORTH, SOUTH = "Guardian of the North Gate", "Guardian of the South Gate"


@pytest.fixture
async def table(table):
    await start(table, table.gm, "The Deep")
    await rank_party(table)
    await arm_party(table)
    await add(table, "Ogre", 20, damage=4)
    return table


async def begin(table, kind):
    ann, bob = table.ann, table.bob
    if kind == "wid":
        return await quiet_call(table, ann, bob, attribute="athleticism")
    if kind == "call":
        return await fight(table, ann, bob, npc="Ogre")
    if kind == "fight":
        return await start_fight(table, ann, bob)
    if kind == "duel":
        return await table.challenge()
    await table.tap(ann, await table.do(ann, "digits throw", npc="Ogre"), "5")
    return table.last()


async def set_points(table, name, points):
    await table.do(table.gm, "digits points", character=name, set=points)


async def test_an_amended_summary_has_the_strain_that_its_round_would_have_left(table):
    await table.do(table.ann, "wid strain", set=1)
    card = await quiet_call(table, table.ann, attribute="athleticism")
    await quiet_roll(table, table.ann, card, (1, 2, 3, 3))
    await table.wait(3600)
    assert "1 → 5" in text(summary(table))
    await table.do(table.ann, "wid strain", add=10)
    await table.do(table.gm, "wid amend", number=2, attribute="composure")
    assert ("1 → 3" in text(summary(table)), await table.strain("Mara")) == (True, 13)
    assert "now" not in text(summary(table)).split()


async def test_an_open_round_shows_the_strain_after_an_amendment_of_an_earlier_test(table):
    await table.roll(table.ann, *LOST)
    card = await quiet_call(table, table.ann, table.bob, attribute="athleticism")
    await quiet_roll(table, table.ann, card, LOST)
    assert "8" in text(card).replace(table.ann.mention, "").splitlines()[1]
    await table.do(table.gm, "wid amend", number=1, harmless=True)
    assert "8" not in text(card).replace(table.ann.mention, "").splitlines()[1]


async def test_a_danger_that_a_void_raises_is_still_the_next_rounds(table):
    await add(table, "Flood", 1)
    card = await quiet_call(table, table.ann, attribute="athleticism", danger="Flood")
    await quiet_roll(table, table.ann, card, WON)
    await apply(table)
    second = await table.tap(table.gm, summary(table), "Again")
    assert "Flood" not in text(second)
    await table.do(table.gm, "game void", number=2)
    await apply(table)
    assert "against Flood" in text(second)
    await quiet_roll(table, table.ann, second, WON)
    assert "Apply 1 hit" in labels(summary(table))


@pytest.mark.parametrize("kind", ["wid", "call", "fight", "duel", "sealed"])
async def test_a_renamed_character_has_the_new_name_on_every_card(table, kind):
    card = await begin(table, kind)
    await table.do(table.ann, "character edit", name="Fern")
    shown = [card, *table.dms(table.ann)]
    assert all("Fern" in text(each) and "Mara" not in text(each) for each in shown)
    await table.tap(table.gm, card, labels(card)[0] if kind == "sealed" else "Resolve now")
    await table.wait(3600)
    ended = summary(table) if summaries(table) else table.saying("Distance")[-1]
    assert ("Fern" in text(ended), "Mara" in text(ended)) == (True, False)


@pytest.mark.parametrize("defend", [False, True])
async def test_a_renamed_enemy_has_the_new_name_on_a_calls_card_and_pad(table, defend):
    card = await fight(table, table.ann, npc="Ogre", defend=defend)
    await table.do(table.gm, "counter change", name="Ogre", rename="Troll")
    for each in (card, table.dms(table.ann)[-1]):
        assert ("Troll" in each.content, "Ogre" in text(each)) == (True, False)


@pytest.mark.parametrize("kind", ["wid", "call", "fight", "duel"])
async def test_a_changed_nickname_is_on_a_card_that_is_redrawn(table, kind):
    eve = table.join("eve")
    table.bob = eve
    card = await begin(table, kind)
    table.env.backend.get_member(table.guild.id, eve.id).nick = "Evelyn"
    await table.do(eve, "game away")
    await table.tap(table.ann, card, "Roll" if kind == "wid" else "5")
    shown = table.dms(table.ann)[-1] if kind == "duel" else card
    assert ("(Evelyn)" in text(shown), "(eve)" in text(shown)) == (True, False)


async def test_two_long_names_never_read_alike(table):
    for who, name in ((table.ann, NORTH), (table.bob, SOUTH)):
        await table.do(who, "character edit", name=name)
    await table.tap(table.gm, await fight(table, table.ann, table.bob, npc="Ogre"), "Resolve now")
    small_print = [each for each in text(summary(table)).splitlines() if "· Points" in each]
    assert [each.split(" · ")[0] for each in small_print] == [
        "-# Guardian…North Gate",
        "-# Guardian…South Gate",
    ]
    card = await quiet_call(table, table.cat, table.dan, attribute="athleticism")
    await table.do(table.ann, "wid assist", player=table.cat)
    await table.do(table.bob, "wid assist", player=table.dan)
    for name, helper in (("Cy", "North"), ("Dee", "South")):
        assert helper in labels(await details(table, table.gm, card, name))[0]


async def test_a_character_at_0_makes_no_attack_in_a_call_until_healed(table):
    card = await fight(table, table.ann, table.bob, table.cat, npc="Ogre")
    for name in ("Mara", "Bo"):
        await set_points(table, name, 0)
    assert "Mara is down" in await table.refused(table.ann.click(card, label="5"))
    assert labels(table.dms(table.ann)[-1]) == []
    await set_points(table, "Bo", 1)
    assert table.pinged(table.saying("🔔")[-1]) == {"bob"}
    await table.tap(table.gm, card, "Resolve now")
    assert table.query("SELECT attacker_name FROM exchanges ORDER BY number") == [("Bo",), ("Cy",)]
    assert f"Mara ({table.ann.mention}): down" in text(summary(table))
    assert "is down" in await table.refuse(
        table.gm, "digits call", rating=3, player=table.ann, npc="Ogre"
    )


@pytest.mark.parametrize("options", [{}, {"npc": "Ogre", "defend": True}])
async def test_a_character_at_0_can_be_called_to_a_check_or_a_defence(table, options):
    await set_points(table, "Mara", 0)
    card = await fight(table, table.ann, **options)
    assert ", down: to throw" in text(card)
    assert "Mara" in text(await throw(table, table.ann, card, MISS))


async def test_a_duel_says_that_its_defender_is_down_and_has_no_fallen_attacker(table):
    card = await table.challenge()
    await set_points(table, "Bo", 0)
    assert "Bo is down." in text(card)
    sides = {"attacker": table.bob, "defender": table.ann}
    assert "Bo is down" in await table.refuse(table.gm, "digits challenge", rating=3, **sides)


@pytest.mark.parametrize("kind", ["duel", "sealed"])
async def test_an_attack_whose_attacker_falls_is_cancelled_unseen(table, kind):
    card = await begin(table, kind)
    if kind == "duel":
        await table.tap(table.bob, card, "7")
    await set_points(table, "Mara", 0)
    assert "cancelled: Mara is down" in text(table.last())
    assert (labels(card), table.query("SELECT 1 FROM participants WHERE throw")) == ([], [])


@pytest.mark.parametrize("kind", ["call", "duel"])
async def test_a_sheet_that_is_handed_over_is_not_thrown_for_by_its_old_player(table, kind):
    card = await begin(table, kind)
    button = next(it["custom_id"] for row in card.components for it in row["components"])
    await table.do(table.gm, "character edit", character="Mara", player=table.dan)
    await table.refused(table.stale(table.ann, card, button))
    assert ("Cancelled" if kind == "duel" else "excused") in text(card)


async def test_a_paused_round_that_waits_for_gear_says_so(table):
    card = await quiet_call(table, table.ann, attribute="athleticism")
    await quiet_roll(table, table.ann, card, CLOSE)
    await table.do(table.gm, "game pause")
    assert "gear could still change a failure" in text(card)
    assert "still answer" not in text(card)


async def test_a_check_is_no_attack_in_its_form_its_picture_or_its_void(table):
    form = await table.gm.slash(table.channel, "digits call", rating=3)
    assert form.modal["title"] == "Who throws?"
    card = await submit(table.gm, form, party=[table.ann], quiet=False)
    reveal = await throw(table, table.ann, card, HIT)
    (picture,) = table.env.backend.get_message(reveal.channel_id, reveal.id).attachments
    assert "ttack" not in f"{text(reveal)} {picture['description']}"
    assert "voided this check" in (await table.do(table.gm, "game void", number=2)).content


async def test_a_redrawn_summary_has_no_totals_of_a_forgotten_player(table):
    await table.do(table.cat, "wid assist", player=table.ann)
    card = await table.call(table.ann, table.bob)
    await roll(table, table.ann, card, (*WON, 4))
    await roll(table, table.bob, card, WON)
    assert text(summary(table)).count("Strain") == 3
    for who in (table.bob, table.cat):
        await forget(table, who)
    await table.do(table.gm, "wid amend", number=2, harmless=True)
    assert text(summary(table)).count("Strain") == 1


async def test_the_log_says_only_sealed_of_a_throw_that_waits_in_a_round(table):
    await attack(table, table.bob, await start_fight(table, table.ann, table.bob), HIT)
    card = await begin(table, "sealed")
    assert "• Mara: sealed" in text(await table.do(table.cat, "game log"))
    assert "sealed" not in text(await table.do(table.cat, "game log", character="Bo"))
    await table.tap(table.gm, card, labels(card)[0])
    assert "sealed" not in text(await table.do(table.cat, "game log"))


async def test_a_summary_is_exact_after_voids_of_an_earlier_hit_and_of_its_own(table):
    await add(table, "Rat", 5)
    earlier = await throw(table, table.ann, await fight(table, table.ann, npc="Rat"), HIT)
    await table.tap(table.gm, summary(table), "Again")
    card = await fight(table, table.bob, table.cat, targets=["Rat", "Ogre"])
    await pick(table, table.bob, card, next(it for it in menu(card) if it.startswith("Rat")))
    own = await throw(table, table.bob, card, HIT)  # for 4, of which the Rat has only 2 to lose
    await void(table, earlier)
    await pick(table, table.cat, card, next(it for it in menu(card) if it.startswith("Ogre")))
    await throw(table, table.cat, card, MISS)
    over = summary(table)
    assert "Rat: 1/5" in text(over)
    await table.tap(table.gm, over, "Again")  # so that the next void reopens nothing

    await void(table, own)

    assert "Rat: 5/5" in text(over)
