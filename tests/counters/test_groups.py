"""Groups of counters: their names at each table, and changing one or all of them."""

import json
import re
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.db import schema
from cogs.counters import counter_change
from tests.support.counters import all_that_was_shown, change, status
from tests.support.rounds import HIT, add, arm_party, fight, menu, summary, throw
from tests.support.table import number_of, text


@pytest.fixture
async def table(table):
    await arm_party(table)
    return table


def groups(table):
    rows = table.query("SELECT name, group_name FROM counters WHERE NOT removed ORDER BY position")
    return [tuple(row) for row in rows]


async def test_a_counter_named_like_a_member_is_in_the_group(table):
    await add(table, "Rat", 2, count=3)
    await table.do(table.gm, "counter remove", name="Rat 2")
    await add(table, "rat 2", 2)
    await add(table, "Room 101", 5)
    assert "rat 2" in str(menu(await fight(table, table.ann, npc="Rat")))
    await table.do(table.gm, "counter remove", name="Rat")
    assert groups(table) == [("Room 101", "")]


async def test_a_new_group_takes_in_those_named_like_its_members(table):
    await add(table, "Rat 1", 2)
    await add(table, "Rat", 2, count=2)
    assert groups(table) == [("Rat 1", "Rat"), ("Rat 2", "Rat"), ("Rat 3", "Rat")]


async def test_a_standing_group_is_numbered_on_from_its_highest_in_one_line(table):
    await add(table, "Bandit", 4, count=2, damage=2, rating=3, attack_rating=4, note="mounted")
    await change(table, "Bandit 2", set=0)
    more = await table.do(table.gm, "counter add", name="bandit", count=2)
    assert more.content == (
        "🎯 **Bandit 3** to **Bandit 4**: 4/4 each, damage 2, rating 3, attack rating 4 (mounted)"
    )
    assert "Bandit 5: 9/9, damage 2" in text(await add(table, "Bandit", 9))
    assert "Bandit 2: 0/4, down" in await status(table)


async def test_a_members_number_must_fit_in_its_name(table):
    await add(table, "x" * 62, 4, count=9)
    assert "at most 61" in await table.refuse(table.gm, "counter add", name="x" * 62)


@pytest.fixture
def moderated(table):
    """Two channels of the server's own game, each with a moderator of its own."""

    def room(name):
        who = table.join(f"{name}-mod")
        rights = {who: discord.PermissionOverwrite(manage_messages=True)}
        return who, table.guild.create_text_channel(name, overwrites=rights)

    return room("east"), room("west")


async def test_two_tables_can_use_the_same_names(table, moderated):
    (eve, east), (wes, west) = moderated
    await table.do(eve, "counter add", name="Goblin", total=4, count=2, damage=7, where=east)
    assert "Give its `total`" in await table.refuse(wes, "counter add", name="Goblin", where=west)
    added = await table.do(wes, "counter add", name="Goblin", total=9, count=2, where=west)
    assert added.content == "🎯 **Goblin 1** to **Goblin 2**: 9/9 each"

    hurt = await table.do(table.gm, "counter change", name="Goblin", remove=1, where=west)
    assert ("9/9 → 8/9" in text(hurt), "4/4" in text(hurt)) == (True, False)
    assert "More than one channel" in await table.refuse(table.gm, "counter remove", name="Goblin")
    assert f"Goblin 2: 4/4 · damage 7 · <#{east.id}>" in await status(table)
    await table.do(wes, "counter remove", name="Goblin", where=west)
    assert table.query("SELECT count(*) FROM counters WHERE points = 4 AND NOT removed")[0][0] == 2


async def test_a_moderator_is_not_told_to_remove_another_tables_counters(table, moderated):
    (eve, east), (wes, west) = moderated
    for name in ("Rat", "Bat"):
        await table.do(eve, "counter add", name=name, total=4, count=12, where=east)
    refusal = await table.refuse(wes, "counter add", name="Imp", total=1, count=2, where=west)
    assert "at most 25" in refusal
    assert "`/game start`" in refusal
    await table.do(wes, "game start", name="West", where=west)
    assert "Imp: 1/1" in text(await table.do(wes, "counter add", name="Imp", total=1, where=west))


async def test_a_counter_whose_place_was_deleted_gives_way_to_a_namesake(table):
    await table.do(table.gm, "game start", name="The Deep")
    await add(table, "Ogre", 20)
    await add(table, "Rat", 2, count=3)
    await fight(table, table.ann, npc="Ogre")
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("UPDATE counters SET parent_id = 0")
    await add(table, "Ogre", 9)
    assert summary(table)
    await add(table, "Rat", 2, count=2)
    assert groups(table) == [("Ogre", ""), ("Rat 1", "Rat"), ("Rat 2", "Rat")]


async def test_status_shows_24_counters_with_the_longest_names(table):
    names = [f"{at:x<63}y" for at in range(10, 34)]
    for name in names:
        await add(table, name, 9999)
    shown = await status(table, table.ann)
    assert [name for name in names if name not in shown] == []


async def test_counters_that_no_message_can_hold_are_listed_in_a_file(table):
    names = [f"{at:_<64}" for at in range(10, 35)]
    for name in names:
        await add(table, name, 9999, note="*" * 60)
    shown = await table.do(table.ann, "game status")
    assert "The file lists them all" in text(shown)
    listed = table.file(shown)
    assert listed.decode().splitlines() == [f"{name}: 9999/9999 ({'*' * 60})" for name in names]


async def test_a_hidden_group_is_shown_at_once_without_its_past(table):
    added = await add(table, "Lurker", 30, count=3, hidden=True, note="asleep")
    hurt = await change(table, "Lurker 2", remove=8)
    shown = await change(table, "Lurker", hidden=False, rename="Ghoul", note="-")
    assert shown.content.splitlines()[:2] == ["🎯 **Ghoul 1, 3**: 30/30", "**Ghoul 2**: 22/30"]
    assert not shown.ephemeral
    assert not re.search("Lurker|asleep", all_that_was_shown(table, but=[added, hurt]))


async def test_a_change_to_a_group_tells_the_table_only_of_its_visible_members(table):
    await add(table, "Goblin", 7919, count=2)
    await change(table, "Goblin 2", hidden=True)
    answer = await change(table, "Goblin", remove=1, note="burning")
    assert answer.ephemeral
    assert "Goblin 1 to Goblin 2: 7919/7919 → 7918/7919" in text(answer)
    assert text(table.last()).startswith("🎯 Goblin 1: 7919/7919 → 7918/7919 (no note → burning)")
    assert "Goblin 1: 7918/7919 (burning) · Goblin 2: standing" in await status(table, table.ann)


async def test_each_trait_shows_before_and_after_and_can_be_cleared(table):
    await add(table, "Ogre", 20, damage=6, rating=2, note="@everyone")
    said = await change(table, "Ogre", damage=0, rating=3, attack_rating=4, note="prone")
    assert "20/20, damage 6 → none, rating 2 → 3, attack rating none → 4" in text(said)
    assert "@everyone" not in said.content
    assert "Ogre: 20/20 (prone) · rating 3, attack rating 4" in await status(table)
    assert "rating" not in await status(table, table.ann)
    assert "(prone → no note)" in text(await change(table, "Ogre", note="-"))
    assert "change nothing" in await table.refuse(table.gm, "counter change", name="Ogre", note="-")


async def test_a_total_below_the_figure_brings_the_figure_down_and_says_so(table):
    await add(table, "Ogre", 20)
    assert "20/20 → 24/30" in text(await change(table, "Ogre", total=30, remove=6))
    assert "24/30 → 24/40" in text(await change(table, "Ogre", total=40))
    assert "24/40 → 10/10" in text(await change(table, "Ogre", total=10))


async def test_a_rename_moves_a_counter_between_groups_and_never_onto_a_name_in_use(table):
    await add(table, "Goblin", 4, count=3)
    await add(table, "Rat", 2, count=2)
    await add(table, "Ogre", 20)
    await add(table, "Bat 7", 1)
    before = groups(table)
    for name, rename, why in (
        ("Ogre", "goblin", "already has"),
        ("Ogre", "Rat 2", "already has"),
        ("Goblin 1", "Goblin", "already has"),
        ("Goblin", "Rat", "already has"),
        ("Goblin", "Ogre", "already has"),
        ("Goblin", "Bat", "already has"),
        ("Goblin", "Mara", "is a character"),
        ("Goblin", "x" * 63, "at most 62"),
        ("Ogre", "\u200b", "blank"),
    ):
        assert why in await table.refuse(table.gm, "counter change", name=name, rename=rename)
    assert groups(table) == before

    assert "Goblin 2 is now Chief." in text(await change(table, "Goblin 2", rename="Chief"))
    assert "Goblin 1, 3 are now Imp 1, 3." in text(await change(table, "Goblin", rename="Imp"))
    await change(table, "Ogre", rename="Rat 5")
    assert dict(groups(table)) == {
        **{"Imp 1": "Imp", "Chief": "", "Imp 3": "Imp", "Bat 7": ""},
        **{"Rat 1": "Rat", "Rat 2": "Rat", "Rat 5": "Rat"},
    }


async def test_felling_a_whole_group_by_hand_ends_the_round_once(table):
    await add(table, "Goblin", 4, count=3)
    await fight(table, table.ann, npc="Goblin")
    await change(table, "Goblin", set=0)
    assert "Goblin 3: 0/4, down" in text(summary(table))
    assert len(table.saying("all are in")) == 1


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("by_hand", "overridden"), [({"set": 9}, True), ({"add": 99}, True), ({"remove": 1}, False)]
)
async def test_a_void_says_when_a_change_by_hand_left_nothing_to_give_back(
    table, hidden, by_hand, overridden
):
    await add(table, "Ogre", 20, hidden=hidden)
    blow = await throw(table, table.ann, await fight(table, table.ann, npc="Ogre"), HIT)
    await change(table, "Ogre", **by_hand)
    notice = text(await table.do(table.gm, "game void", number=number_of(blow)))
    assert ("Ogre gets nothing back, because of a later change by hand" in notice) == overridden
    assert ("/20" in notice) != hidden
    assert ("gets the damage back" in notice) == (hidden and not overridden)


async def test_a_void_does_not_blame_a_change_by_hand_that_came_first(table):
    await add(table, "Ogre", 20)
    await change(table, "Ogre", set=4)
    card = await fight(table, table.ann, table.bob, npc="Ogre")
    blow = await throw(table, table.ann, card, HIT)
    await throw(table, table.bob, card, HIT)
    notice = text(await table.do(table.gm, "game void", number=number_of(blow)))
    assert ("Ogre: 0/20, down" in notice, "by hand" in notice) == (True, False)


def test_an_unsent_announcement_of_format_2_is_drawn():
    figures = {"by_id": 1, "points": 2, "total": 4, "damage": 3, "hidden": False}
    unsent = [
        figures | {"what": "changed", "names": ["Ogre"], "before": 4},
        figures | {"what": "added", "names": ["Rat 1", "Rat 2"]},
    ]
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("".join(schema.migrations()[:2]))
        database.executemany(
            """INSERT INTO messages (guild_id, channel_id, lane, kind, facts, pings, is_card,
                                     is_fallback, nonce, created_at)
               VALUES (1, 1, 1, 'counter', ?, '[]', 0, 0, '', 0)""",
            [(json.dumps(each),) for each in unsent],
        )
        database.executescript("".join(schema.migrations()[2:]))
        rows = database.execute("SELECT facts FROM messages ORDER BY id").fetchall()
    changed, added = (counter_change(json.loads(facts)) for (facts,) in rows)
    assert changed.content == "🎯 **Ogre**: 4/4 → 2/4\n-# By <@1>"
    assert added.content == "🎯 **Rat 1** to **Rat 2**: 2/4 each, damage 3"
