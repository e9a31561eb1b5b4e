"""A sealed throw takes the place of its player's attack in an open round."""

import pytest

from tests.support import games
from tests.support.fights import (
    FENDED,
    STRUCK,
    attack,
    attacked_by,
    defend,
    details_of,
    enemies_on,
    line_of,
    next_round,
    pad_of,
    start_fight,
)
from tests.support.lives import delete_sheet, forget, points_of
from tests.support.posts import rate, seal
from tests.support.rounds import HIT, MISS, add, arm_party, summaries, summary
from tests.support.table import labels, text


@pytest.fixture
async def card(table):
    """Round #1. The Ogre goes for Mara, and the Rat for Bo."""
    await games.start(table, table.gm, "The Deep")
    await arm_party(table)
    await add(table, "Ogre", 3, damage=4)
    await add(table, "Rat", 20, damage=1)
    return await start_fight(table, table.ann, table.bob)


@pytest.fixture
async def sealed(table, card):
    """Mara's, #2, which would fell the Ogre."""
    return await seal(table, table.ann, npc="Ogre")


async def finish(table, card, *strikes):
    await defend(table, table.bob, await attack(table, table.bob, card, MISS), *strikes)
    return summary(table)


async def mara_is_struck(table, card):
    await defend(table, table.ann, pad_of(table, table.ann))
    return await finish(table, card, STRUCK, FENDED)


async def test_rated_early_it_is_the_attack_and_the_fallen_do_not_strike(table, card, sealed):
    assert "takes the place of their attack in #1" in text(sealed)
    assert "✉️ Sealed" in line_of(card, "Mara")
    assert "Tap a number to defend" in text(pad_of(table, table.ann))
    await rate(table, sealed, HIT)
    assert labels(pad_of(table, table.ann)) == []
    over = await finish(table, card, FENDED)
    assert line_of(over, "Mara") == "Mara  10 of 10\n✅ Hits Ogre for 3 (5 v 6)"


async def test_rated_late_it_held_nothing_up_and_undoes_no_strike(table, card, sealed):
    over = await mara_is_struck(table, card)
    assert line_of(over, "Mara").splitlines()[1] == "✉️ Sealed"
    assert "#2" not in text(await table.do(table.bob, "game log")).replace("sealed (#2)", "")
    await rate(table, sealed, HIT)
    assert line_of(over, "Mara").splitlines() == [
        "Mara  10 → 6 of 10",
        "✅ Hits Ogre for 3 (5 v 6)",
        "💥 Ogre hits for 4 (5 v 6)",
    ]
    assert enemies_on(await next_round(table)) == ["Rat  20 of 20"]


async def test_details_says_only_that_it_is_sealed(table, card, sealed):
    assert text(await details_of(table, table.gm, card, "Mara (ann)")).endswith(": sealed")


@pytest.mark.parametrize("how", ["cancelled", "voided"])
async def test_an_open_round_gives_the_attack_back_and_keeps_the_defence(table, card, sealed, how):
    await defend(table, table.ann, pad_of(table, table.ann))
    if how == "cancelled":
        await table.tap(table.ann, sealed, "Cancel")
    else:
        await rate(table, sealed, HIT)
        await table.do(table.gm, "game void", number=2)
    assert "Sealed" not in text(card)
    assert labels(await attack(table, table.ann, pad_of(table, table.ann), MISS)) == []
    await finish(table, card, STRUCK, FENDED)
    assert await points_of(table, "Mara") == "6/10"


async def test_a_second_one_after_a_void_is_shown_as_sealed(table, card, sealed):
    await rate(table, sealed, MISS)
    await table.do(table.gm, "game void", number=2)
    await seal(table, table.ann, npc="Ogre")
    assert "✉️ Sealed" in line_of(card, "Mara")


@pytest.mark.parametrize("how", ["cancelled", "its thrower falls"])
async def test_cancelled_after_the_round_it_is_no_pass_and_opens_nothing(table, card, sealed, how):
    await table.do(table.gm, "digits points", character="Mara", set=9 if how == "cancelled" else 1)
    over = await mara_is_struck(table, card)
    if how == "cancelled":
        await table.tap(table.ann, sealed, "Cancel")
    assert line_of(over, "Mara").splitlines()[1] == "➖ Throw cancelled"
    assert ("No throw was revealed" in text(sealed), labels(over)[0]) == (True, "Next round")


@pytest.mark.parametrize("kind", ["a defence", "elsewhere", "after the attack"])
async def test_any_other_sealed_throw_leaves_the_round_alone(table, card, kind):
    if kind == "after the attack":
        await attack(table, table.ann, card, MISS)
    shown, where = text(card), table.thread() if kind == "elsewhere" else None
    sealed = await seal(table, table.ann, npc="Ogre", defend=kind == "a defence", where=where)
    assert ("takes the place" in text(sealed), text(card)) == (False, shown)


async def test_its_enemy_is_the_next_rounds_target(table, card):
    await rate(table, await seal(table, table.ann, npc="Rat"), MISS)
    await mara_is_struck(table, card)
    await table.tap(table.gm, await next_round(table), "Resolve now")
    assert attacked_by(summary(table), "Mara") == "Rat"


async def test_it_outlasts_its_rounds_cancelling(table, card, sealed):
    await table.tap(table.gm, card, "Cancel")
    await rate(table, sealed, HIT)
    assert "Ogre: 3/3 → 0/3" in text(sealed)


@pytest.mark.parametrize("how", ["forgotten", "removed", "deleted", "ended"])
async def test_nothing_waits_on_a_thrower_who_has_gone(table, card, sealed, how):
    await defend(table, table.bob, await attack(table, table.bob, card, MISS))
    if how == "forgotten":
        await forget(table, table.ann)
    elif how == "removed":
        await table.do(table.gm, "game edit", remove_player=table.ann)
    elif how == "deleted":
        await delete_sheet(table, table.gm, "Mara")
    else:
        await games.end(table, table.gm)
    assert (len(summaries(table)), labels(sealed)) == (how != "ended", [])
    assert "Sealed" not in "".join(map(text, [card, *summaries(table)]))


async def test_a_throw_by_a_players_other_character_leaves_the_fighters_attack(table, card):
    await table.arm(table.ann, "Wren", points=5, damage=9)
    await table.do(table.ann, "character use", character="Wren")

    sealed = await seal(table, table.ann, npc="Ogre")

    assert ("Wren" in text(sealed), "takes the place" in text(sealed)) == (True, False)
    assert "to attack" in line_of(card, "Mara")
