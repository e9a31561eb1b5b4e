"""Counters and points are bookkeeping, and a hidden counter's figures are the GMs' secret."""

import re

import pytest

from tests.support.counters import all_that_was_shown, change, status
from tests.support.rounds import (
    CRITICAL,
    HIT,
    MISS,
    WON,
    add,
    arm_party,
    fight,
    roll,
    suggested,
    summary,
    throw,
)
from tests.support.table import answer, number_of, text


@pytest.fixture
async def table(table):
    await arm_party(table)
    return table


async def test_a_counter_stays_between_0_and_its_total_and_each_change_is_public(table):
    said = [await add(table, "Ogre", 20, damage=6)]
    for options in ({"remove": 6}, {"add": 99}, {"set": 3}, {"remove": 99}, {"set": 99}):
        said.append(await change(table, "ogre", **options))
    assert [re.search(r"Ogre: (.*)", text(each))[1] for each in said] == [
        "20/20, damage 6",
        "20/20 → 14/20",
        "14/20 → 20/20",
        "20/20 → 3/20",
        "3/20 → 0/20, down",
        "0/20 → 20/20",
    ]
    said.append(await table.do(table.gm, "counter remove", name="Ogre"))
    assert not any(each.ephemeral or table.pinged(each) for each in said)
    assert "Ogre" not in await status(table)


async def test_a_group_is_numbered_replaces_the_fallen_and_is_removed_whole(table):
    await add(table, "Goblin", 4, count=3)
    assert "Goblin 3: 4/4" in await status(table)
    for at in (1, 2, 3):
        await change(table, f"Goblin {at}", set=0)
    await add(table, "Goblin", 5, count=2)
    assert re.findall(r"Goblin \d: \d/\d", await status(table)) == [
        "Goblin 1: 5/5",
        "Goblin 2: 5/5",
    ]
    await table.do(table.gm, "counter remove", name="Goblin")
    assert "Goblin" not in await status(table)


async def test_bad_counters_and_each_limit_are_refused(table):
    async def adding(name, **options):
        return await table.refuse(table.gm, "counter add", name=name, total=5, **options)

    async def changing(name, **options):
        return await table.refuse(table.gm, "counter change", name=name, **options)

    await add(table, "Goblin", 4, count=12)
    await add(table, "Rat", 9999, count=12)
    assert "already has" in await adding("GOBLIN 2")
    assert "is a character" in await adding("mara")
    assert "blank" in await adding("\u200b")
    assert "at most 64" in await adding("x" * 65)
    assert "at most 62" in await adding("x" * 63, count=2)
    assert "at most 25" in await adding("Bat", count=2)
    await add(table, "Bat", 1)
    assert "at most 25" in await adding("Owl")
    assert "no counter" in await changing("Owl", add=1)
    assert "no counter" in await table.refuse(table.gm, "counter remove", name="Owl")
    assert "at most 60" in await changing("Bat", note="x" * 61)
    assert "exactly one" in await changing("Bat", add=1, set=1)
    assert "change nothing" in await changing("Bat")


async def test_discord_itself_holds_a_counters_count_and_total_to_their_limits(table):
    command = table.env.bot.tree.get_command("counter").get_command("add")
    limits = {each.name: (each.min_value, each.max_value) for each in command.parameters}
    assert (limits["count"], limits["total"]) == ((1, 12), (1, 9999))


async def test_only_a_gm_keeps_counters(table):
    await add(table, "Ogre", 20)
    for command, options in {"add": {"total": 1}, "change": {"set": 0}, "remove": {}}.items():
        refusal = await table.refuse(table.ann, f"counter {command}", name="Ogre", **options)
        assert "Only a GM" in refusal


async def test_npc_suggests_this_games_standing_counters_and_groups(table):
    other = table.guild.create_text_channel("other")
    await table.do(table.gm, "game start", name="Elsewhere", where=other)
    await add(table, "Dragon", 99, where=other)
    await add(table, "Ogre", 20)
    await add(table, "Goblin", 4, count=2)
    await change(table, "Goblin 1", set=0)
    assert await suggested(table, table.ann, "digits call", "npc") == ["Ogre", "Goblin", "Goblin 2"]
    assert await suggested(table, table.gm, "digits challenge", "npc") == ["Ogre", "Goblin 2"]


async def test_a_wid_round_shows_a_counter_and_never_moves_it(table):
    await table.create(table.ann, "Nell")
    await add(table, "The flood", 6)
    await roll(table, table.ann, await table.call(table.ann), WON)
    assert "The flood: 6/6" in text(summary(table))


async def test_a_hidden_counters_name_is_private_until_a_call_uses_it(table):
    added = await add(table, "Lurker", 7919, hidden=True)
    changed = await change(table, "Lurker", remove=1)
    assert (added.ephemeral, changed.ephemeral) == (True, True)
    assert "7919/7919 → 7918/7919" in text(changed)
    await status(table, table.ann)
    await status(table, public=True)
    await throw(table, table.ann, await fight(table, table.ann), HIT)
    assert "Lurker" not in all_that_was_shown(table, but=[added, changed])
    for command, option in (("digits call", "npc"), ("counter change", "name")):
        assert await suggested(table, table.ann, command, option) == []
        assert await suggested(table, table.gm, command, option) == ["Lurker"]

    await fight(table, table.ann, npc="Lurker")
    assert "Lurker: standing" in await status(table, table.ann)
    assert await suggested(table, table.ann, "digits call", "npc") == ["Lurker"]


async def test_only_a_gms_private_status_shows_a_hidden_counters_figures(table):
    await table.do(table.gm, "game start", name="The Deep")
    added = await add(table, "Lurker", 7919, damage=613, hidden=True)
    card = await fight(table, table.ann, table.bob, npc="Lurker")
    blow = await throw(table, table.ann, card, HIT)
    await throw(table, table.bob, card, HIT)
    await table.do(table.gm, "game void", number=number_of(blow))
    card = await fight(table, table.ann, npc="Lurker", defend=True)
    await throw(table, table.ann, card, MISS)
    duel = await table.do(table.gm, "digits challenge", attacker=table.ann, rating=3, npc="Lurker")
    await table.tap(table.ann, duel, "5")
    await table.tap(table.gm, duel, "6")
    duel = await table.tap(table.gm, table.last(), "Swap sides")
    await table.tap(table.ann, duel, "5")
    await table.tap(table.gm, duel, "10")
    await table.tap(table.gm, await table.call(table.ann), "Resolve now")
    await status(table, table.ann)
    await status(table, public=True)
    await table.do(table.gm, "game log")
    await table.do(table.gm, "game log", file=True)
    await table.do(table.gm, "waiting")
    secret = await table.do(table.gm, "game status")
    assert "Lurker: 7912/7919" in text(secret)
    await table.tap(table.gm, await table.do(table.gm, "game end"), "End game")
    assert re.findall(r"\b(?:79\d\d|613)\b", all_that_was_shown(table, but=[added, secret])) == []


async def test_felling_a_hidden_counter_by_hand_ends_the_round_and_shows_no_figure(table):
    added = await add(table, "Lurker", 7919, hidden=True)
    await fight(table, table.ann, npc="Lurker")
    changed = await change(table, "Lurker", remove=7919)
    assert changed.ephemeral
    assert "Lurker: down" in text(summary(table))
    assert "7919" not in all_that_was_shown(table, but=[added, changed])


async def test_a_counter_that_is_shown_gives_its_figure_and_not_its_past(table):
    await add(table, "Lurker", 30, hidden=True)
    shown = await change(table, "Lurker", set=12, hidden=False)
    assert not shown.ephemeral
    assert "Lurker: 12/30" in text(shown)
    assert (await change(table, "Lurker", hidden=True)).ephemeral
    assert "12" not in re.search(r"Lurker.*", await status(table, table.ann))[0]


async def test_points_and_damage_are_set_with_the_rights_of_any_other_line(table):
    edited = await table.do(table.gm, "character edit", character="mara", points=12, damage=6)
    assert "10/10 → 12/12" in text(edited)
    assert "3 → 6" in text(edited)
    assert "Ask them" in await table.refuse(table.bob, "character edit", character="Mara", points=1)
    refusal = await table.refuse(table.bob, "character create", name="Nell", player=table.ann)
    assert "Only a GM" in refusal
    made = await table.arm(table.gm, "Nell", player=table.ann, points=8)
    assert table.pinged(made) == {"ann"}
    assert "Points: 8/8" in text(await table.do(table.ann, "character show", character="Nell"))


async def test_a_character_without_ranks_is_told_how_to_add_them(table):
    card = await table.call(table.ann, table.bob)
    assert "`/character edit`" in await table.refuse(table.ann, "wid test", attribute="composure")
    assert "Set your ranks" in (await table.ann.click(card, label="Roll")).modal["title"]
    await table.do(table.ann, "character edit", best="reasoning", worst="athleticism")
    await roll(table, table.ann, card, WON)
    await table.tap(table.gm, card, "Resolve now")
    assert f"I skipped {table.bob.mention}" in summary(table).content


async def test_points_move_by_hand_between_0_and_the_total(table):
    hurt = await table.do(table.ann, "digits points", remove=3, reason="A fall")
    assert "Points: 10/10 → 7/10" in text(hurt)
    assert "A fall" in text(hurt)
    healed = await table.do(table.gm, "digits points", add=9, character="Mara")
    assert ("7/10 → 10/10" in text(healed), table.pinged(healed)) == (True, {"ann"})
    form = await table.gm.slash(table.channel, "digits points", remove=99, party=True)
    felled = answer(await table.gm.submit_modal(form, {"party": [table.ann, table.bob]}))
    assert text(felled).count("10/10 → 0/10, down") == 2
    assert "Ask them" in await table.refuse(table.bob, "digits points", add=1, character="Mara")
    assert "Only a GM" in await table.refuse(table.bob, "digits points", add=1, party=True)
    assert "exactly one" in await table.refuse(table.bob, "digits points")
    await table.create(table.bob, "Nell")
    assert "`/character edit`" in await table.refuse(table.bob, "digits points", add=1)


async def test_at_0_a_character_is_shown_as_down_and_cannot_be_called_to_attack(table):
    await table.do(table.ann, "digits points", set=0)
    assert "Points: 0/10, down" in await status(table)
    call = {"rating": 3, "player": table.ann}
    assert "is down" in await table.refuse(table.gm, "digits call", npc="Wolf", **call)
    assert ", down: to throw" in text(await table.do(table.gm, "digits call", **call))


async def test_a_void_gives_back_only_what_the_blow_still_costs(table):
    card = await fight(table, table.ann, defend=True, damage=3)
    blow = await throw(table, table.ann, card, CRITICAL)
    await table.do(table.ann, "digits points", add=4)
    await table.do(table.ann, "digits points", remove=1)
    notice = await table.do(table.gm, "game void", number=number_of(blow))
    assert "Points: 7/10 → 9/10" in text(notice)


async def test_a_private_threads_counter_shows_only_there_until_it_is_used_outside(table):
    gm, ann, vault = table.gm, table.ann, table.thread(private=True)
    await table.do(gm, "counter add", name="Traitor", total=9, where=vault)
    await table.do(gm, "digits call", rating=3, player=ann, npc="Traitor", where=vault)
    assert "Traitor: 9/9" in text(await table.do(gm, "game status", where=vault, public=True))

    await table.tap(gm, await table.do(gm, "wid call", player=ann), "Resolve now")
    await table.do(gm, "game status", public=True)
    assert table.saying("Traitor") == []
    assert await ann.autocomplete(table.channel, "digits call", "npc", "") == []

    await table.do(gm, "counter change", name="Traitor", remove=1)
    assert "Traitor: 8/9" in text(await table.do(ann, "game status"))


async def test_a_summary_leaves_out_the_counters_of_another_table_in_the_server(table):
    other = table.guild.create_text_channel("other")
    await table.do(table.gm, "counter add", name="Kraken", total=9, where=other)
    await table.do(table.gm, "counter add", name="Flood", total=6)
    await table.tap(table.gm, await table.do(table.gm, "wid call", player=table.ann), "Resolve now")
    assert "Flood: 6/6" in text(table.last())
    assert "Kraken" not in text(table.last())
    offered = await table.ann.autocomplete(table.channel, "digits call", "npc", "")
    assert [each["value"] for each in offered] == ["Flood"]
