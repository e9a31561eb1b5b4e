"""A challenge's damage, its reveal, and carrying a fight on with Again and Swap sides."""

import re

import discord
import pytest

from cogs.ui import words
from tests.support.rounds import add, arm_party
from tests.support.table import id_of, labels, number_of, text


@pytest.fixture
async def table(table):
    await arm_party(table)
    return table


async def play(table, card, attacker, defender, *, wins=True):
    await table.tap(attacker, card, "5")
    await table.tap(defender, card, "6" if wins else "10")
    return table.saying("🏆")[-1]


async def against(table, npc, **options):
    """The GM has Mara attack an NPC of theirs."""
    return await table.challenge(table.ann, table.gm, npc=npc, **options)


async def test_again_on_an_old_reveal_does_not_fork_the_fight(table):
    first = await play(table, await table.challenge(), table.ann, table.bob)
    card = await table.tap(table.gm, first, "Again")
    assert "#2" in await table.refused(table.gm.click(first, label="Swap sides"))
    second = await play(table, card, table.ann, table.bob)
    for label in ("Again", "Swap sides"):
        assert "gone on as #2" in await table.refused(table.gm.click(first, label=label))
    again = id_of(second, "Again")
    await table.at_once(second, (table.gm, again), (table.gm, again))
    assert number_of(table.last()) == 3


async def test_a_fight_goes_on_from_its_last_reveal_if_the_next_was_cancelled(table):
    reveal = await play(table, await table.challenge(), table.ann, table.bob)
    await table.tap(table.gm, await table.tap(table.gm, reveal, "Again"), "Cancel")
    assert number_of(await table.tap(table.gm, reveal, "Again")) == 3


async def test_again_keeps_the_same_characters_and_refuses_if_one_is_gone(table):
    reveal = await play(table, await table.challenge(), table.ann, table.bob)
    await table.arm(table.ann, "Nell")
    card = await table.tap(table.gm, reveal, "Again")
    assert "Mara" in card.content
    reveal = await play(table, card, table.ann, table.bob)
    await table.do(table.gm, "character edit", character="Bo", player=table.cat)
    assert "Bo is" in await table.refused(table.gm.click(reveal, label="Again"))
    asked = await table.do(table.ann, "character delete", character="Mara")
    await table.tap(table.ann, asked, "Delete")
    assert "Mara is deleted" in await table.refused(table.gm.click(reveal, label="Swap sides"))


async def test_again_refuses_once_the_counter_is_down_or_removed(table):
    await add(table, "Rat", 3)
    reveal = await play(table, await against(table, "Rat"), table.ann, table.gm)
    assert "Rat: 3/3 → 0/3, down" in text(reveal)
    assert "Rat is down" in await table.refused(table.gm.click(reveal, label="Again"))
    await table.do(table.gm, "counter remove", name="Rat")
    assert "Rat is" in await table.refused(table.gm.click(reveal, label="Again"))


async def test_a_reveal_names_its_winner_and_is_red_when_the_monster_wins(table):
    card, seen = await against(table, "Ogre", stakes="The bridge"), []
    sides = [table.ann, table.gm]
    for wins, label in ((True, "Again"), (False, "Swap sides"), (True, "Again"), (False, "Again")):
        reveal = await play(table, card, *sides, wins=wins)
        seen.append((re.search(r"Won by (\w+)", text(reveal))[1], reveal.embeds[0].colour.value))
        card = await table.tap(table.gm, reveal, label)
        sides = sides[::-1] if label == "Swap sides" else sides
    mara, ogre = ("Mara", words.GOOD), ("Ogre", words.BAD)
    assert seen == [mara, ogre, ogre, mara]


async def test_swapped_the_damage_is_the_new_attackers_own_where_it_has_one(table):
    await add(table, "Ogre", 20, damage=6)
    await add(table, "Rat", 20)
    for npc, left in (("Ogre", "10/10 → 4/10"), ("Rat", "4/10 → 3/10")):
        reveal = await play(table, await against(table, npc, damage=1), table.ann, table.gm)
        assert f"{npc}: 20/20 → 19/20" in text(reveal)
        card = await table.tap(table.gm, reveal, "Swap sides")
        assert left in text(await play(table, card, table.gm, table.ann))


async def test_a_gms_challenge_takes_its_damage_and_a_players_only_shows_it(table):
    shown = await play(table, await table.challenge(by=table.ann), table.ann, table.bob)
    assert ("3 damage" in text(shown), "→" in text(shown)) == (True, False)
    taken = await play(table, await table.challenge(), table.ann, table.bob)
    assert "Points: 10/10 → 7/10" in text(taken)
    notice = await table.do(table.gm, "game void", number=number_of(taken))
    assert "Points: 7/10 → 10/10" in text(notice)
    assert f"/{taken.id})" in notice.content
    assert labels(taken) == []


async def test_a_challenge_on_a_group_or_on_a_misspelt_or_fallen_counter_is_refused(table):
    async def refusal(npc):
        options = {"attacker": table.ann, "rating": 3, "npc": npc}
        return await table.refuse(table.gm, "digits challenge", **options)

    await add(table, "Goblin", 3, count=2)
    await table.do(table.gm, "counter change", name="Goblin 1", set=0)
    assert "such as Goblin 2" in await refusal("Goblin")
    assert "is down" in await refusal("Goblin 1")
    assert "no counter called “Gobiln 2”" in await refusal("Gobiln 2")
    assert "Darts" in (await table.challenge(table.gm, table.ann, npc="Darts", damage=2)).content


async def test_a_pad_stops_asking_for_a_throw_that_was_made_on_the_card(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "5")
    pad = table.dms(table.ann)[-1]
    assert "Tap a number" not in pad.content
    assert "You threw 5" in text(pad)


async def test_whoever_throws_last_is_not_pinged_about_it(table):
    reveal = await play(table, await table.challenge(), table.ann, table.bob)
    assert table.pinged(reveal) == {"ann", "gm"}
    reveal = await play(table, await against(table, "Ogre"), table.ann, table.gm)
    assert table.pinged(reveal) == {"ann"}


async def test_a_caller_who_takes_part_gets_their_pad_without_a_notification(table):
    await table.challenge(by=table.ann)
    await table.do(table.ann, "digits call", rating=3, player=table.ann)
    pads = [*table.dms(table.ann), *table.dms(table.bob)]
    silent = discord.MessageFlags.suppress_notifications.flag
    assert [bool(each.flags.value & silent) for each in pads] == [True, True, False]
