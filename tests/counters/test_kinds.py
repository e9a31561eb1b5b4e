"""A game remembers what its counters were added as, and keeps a hidden kind's secrets."""

import re

from tests.support.counters import all_that_was_shown, change, status
from tests.support.rounds import add, fight, suggested
from tests.support.table import text

SECRETS = {"damage": 613, "rating": 2, "attack_rating": 4, "note": "fears fire"}


async def again(table, name, **options):
    return await table.do(table.gm, "counter add", name=name, **options)


async def remove(table, name):
    return await table.do(table.gm, "counter remove", name=name)


async def kinds(table, who=None):
    return await suggested(table, who or table.gm, "counter add", "name")


async def test_what_is_left_out_is_as_it_was_last_time(table):
    assert "Give its `total`" in await table.refuse(table.gm, "counter add", name="Ogre")
    await add(table, "Ogre", 20, damage=6, rating=2, note="huge")
    await change(table, "Ogre", remove=5, damage=7, note="prone")
    await remove(table, "Ogre")
    await table.restart()
    assert (await kinds(table), await kinds(table, table.ann)) == (["Ogre"], [])
    assert "Ogre: 20/20, damage 7, rating 2 (huge)" in text(await again(table, "Ogre"))
    await remove(table, "Ogre")
    assert text(await again(table, "Ogre", total=9, damage=0, note="-")).strip() == (
        "🎯 Ogre: 9/9, rating 2"
    )


async def test_a_change_to_one_member_is_not_passed_on_and_a_rename_of_all_is(table):
    await add(table, "Goblin", 4, count=2)
    await change(table, "Goblin 2", total=12)
    await change(table, "Goblin", rename="Imp")
    assert await kinds(table) == ["Imp"]
    assert "Imp 3: 4/4" in text(await again(table, "Imp"))


async def test_only_the_last_50_kinds_are_kept(table):
    for at in range(51):
        await add(table, f"Beast{at}", 5)
        await remove(table, f"Beast{at}")
    assert (await kinds(table))[0] == "Beast50"
    assert "Give its `total`" in await table.refuse(table.gm, "counter add", name="Beast0")
    assert "5/5" in text(await again(table, "Beast1"))


async def test_a_hidden_kind_comes_back_hidden(table):
    private = [await add(table, "Lurker", 7919, count=2, hidden=True, **SECRETS)]
    await table.arm(table.ann, "Mara", points=10)
    await table.tap(table.gm, await fight(table, table.ann, npc="Lurker"), "Resolve now")
    private += [await again(table, "Lurker"), await remove(table, "Lurker")]
    private += [await again(table, "Lurker", total=7918), await table.do(table.gm, "game status")]
    await status(table, table.ann)
    await status(table, public=True)
    assert "7918/7918, damage 613, rating 2, attack rating 4 (fears fire)" in text(private[3])
    assert all(each.ephemeral for each in private)
    await remove(table, "Lurker")
    assert text(await add(table, "Lurker", 5, hidden=False)).strip() == "🎯 Lurker: 5/5"
    shown = all_that_was_shown(table, but=private)
    assert re.findall(r"\b(?:79\d\d|613|fears fire|attack rating)\b", shown) == []


async def test_a_kind_that_was_changed_in_hiding_comes_back_hidden(table):
    await add(table, "Ogre", 20)
    await change(table, "Ogre", hidden=True, damage=613)
    await remove(table, "Ogre")
    assert (await again(table, "Ogre")).ephemeral


async def test_those_who_join_a_group_that_was_shown_are_visible_without_its_old_note(table):
    await add(table, "Lurker", 30, count=2, hidden=True, note="fears fire")
    await change(table, "Lurker", hidden=False, note="-")
    joined = await again(table, "Lurker")
    assert (joined.ephemeral, joined.content) == (False, "🎯 **Lurker 3**: 30/30")


async def test_a_private_threads_kind_lends_nothing_unasked(table):
    vault = table.thread(private=True)
    await add(table, "Butler", 9, note="the traitor", where=vault)
    await table.do(table.gm, "counter remove", name="Butler", where=vault)
    assert (await add(table, "Butler", 9)).content == "🎯 **Butler**: 9/9"


async def test_kinds_go_when_their_game_ends(table):
    await table.do(table.gm, "game start", name="The Deep")
    await add(table, "Ogre", 20)
    assert len(table.query("SELECT * FROM counter_kinds")) == 1
    await table.tap(table.gm, await table.do(table.gm, "game end"), "End game")
    assert table.query("SELECT * FROM counter_kinds") == []
