"""Whole fights: what they cost a table, and that their totals come out right."""

import re
import textwrap

import pytest

from tests.support import games
from tests.support.fights import (
    FENDED,
    STRUCK,
    aim,
    attack,
    change_round,
    choose,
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
from tests.support.lives import points_of
from tests.support.rounds import (
    CRITICAL,
    HIT,
    MISS,
    add,
    arm_party,
    menu,
    party,
    pick,
    pings,
    summaries,
    summary,
)
from tests.support.table import DAY, HOUR, labels, number_of, text


@pytest.fixture
async def table(table):
    await arm_party(table)
    return table


def limited_requests(table):
    return sum(
        not it.path.startswith(("/interactions/", "/webhooks/")) for it in table.env.http_requests
    )


async def totals(table):
    return [await points_of(table, name) for name in ("Mara", "Bo", "Cy", "Dee")]


def on_a_phone(message):
    """Its lines as they wrap at 40 characters."""
    said = re.sub(r"<@\d+>", "@player", re.sub(r"\(<https[^)]*\)|-# ", "", text(message)))
    return [part for line in said.splitlines() for part in textwrap.wrap(line, 40)]


async def visit(table, who, on, target, against):
    """All of one player's part in a round, at one sitting. The last one's brings the strikes."""
    if menu(on) and f"Tap a number to attack {target}." not in text(pad_of(table, who)):
        await pick(table, who, on, target)
    table.dice.next(against, *[FENDED] * 4)
    pad = await tap_for_pad(table, who, on, "5")
    if labels(pad):
        await table.tap(who, pad, "5")
    table.dice.lined_up.clear()


# A change of target redraws the card, and the pad of anyone who is struck is redrawn at the end.
@pytest.mark.parametrize(("by_dm", "costs"), [(True, [20, 17, 18, 10]), (False, [20, 17, 18, 11])])
async def test_four_rounds_against_an_ogre_and_three_goblins(table, by_dm, costs):
    await table.tap(table.gm, await table.challenge(table.ann, table.bob), "Cancel")
    await table.tap(table.gm, await table.challenge(table.cat, table.dan), "Cancel")
    await table.restart()  # their DM channels are known, to the database alone
    earlier, dms = len(table.messages()), [len(table.dms(who)) for who in party(table)]
    alerts = games.Pings(table)

    await add(table, "Ogre", 30, damage=4)
    await add(table, "Goblin", 3, damage=2, count=3)
    plan = [
        [("Goblin 1", MISS), ("Ogre", HIT), ("Ogre", MISS), ("Ogre", HIT)],
        [("Goblin 1", HIT), ("Ogre", HIT), ("Ogre", HIT), ("Goblin 2", MISS)],
        [("Goblin 2", HIT), ("Goblin 3", HIT), ("Ogre", MISS), ("Ogre", HIT)],
        [("Ogre", HIT), ("Ogre", MISS), ("Ogre", HIT), ("Ogre", HIT)],
    ]
    requests = []
    for at, attacks in enumerate(plan):
        before = limited_requests(table)
        card = await (next_round(table) if at else start_fight(table, *party(table), stakes="Go"))
        for who, (target, against) in zip(party(table), attacks, strict=True):
            assert len(summaries(table)) == at
            await table.wait(HOUR)
            await visit(table, who, pad_of(table, who) if by_dm else card, target, against)
        assert len(summaries(table)) == at + 1
        requests.append(limited_requests(table) - before)
    assert "The fight is won." in text(await table.tap(table.gm, summary(table), "End fight"))

    posted = table.messages()[earlier:]
    assert alerts() == [{"gm"}] * 4
    assert [len(table.dms(who)) - had for who, had in zip(party(table), dms, strict=True)] == [
        4
    ] * 4
    assert len(posted) <= 10
    assert sum(len(on_a_phone(each)) for each in posted) <= 90
    results = [each for it in summaries(table) for each in it.embeds[0].description.splitlines()]
    assert max(len(each.replace("**", "")) for each in results) <= 40
    assert not any(each.attachments for each in posted)
    assert requests == costs
    assert max(requests) <= 20


async def test_every_total_of_a_fight_in_which_everything_happens(table):
    gm, (ann, bob, cat, dan) = table.gm, party(table)
    await add(table, "Ogre", 20, damage=5)
    await add(table, "Goblin", 3, damage=2, count=2)

    # Bo passes and Dee is absent. Goblin 2 is aimed at Mara, who falls.
    card = await start_fight(table, ann, bob, cat, dan, deadline="1d")
    await defend(table, ann, await attack(table, ann, pad_of(table, ann), HIT, "Ogre"))
    await defend(table, bob, await tap_for_pad(table, bob, card, "Pass"), number=2)
    await attack(table, cat, card, CRITICAL, "Ogre")
    await aim(table, card, "Goblin 2", "Mara (ann)")
    table.dice.next(1, 2, CRITICAL, 3, FENDED)  # Dee and the Ogre, and then three strikes
    await table.wait(DAY)
    first = summary(table)
    assert text(first).splitlines()[1:] == [
        "Mara  10 → 0 of 10, down",
        "✅ Hits Ogre for 3 (5 v 6)",
        "💥 Ogre hits for 10 (critical 5)",
        "🛡️ Goblin 2 misses (5 v 10)",
        "Bo  10 → 8 of 10",
        "➖ Passed",
        "💥 Goblin 1 hits for 2 (2 v 3)",
        "Cy  10 of 10",
        "✅ Hits Ogre for 4 (critical 5)",
        "Dee  10 of 10",
        "✅ Hits Ogre for 5 (1 v 2)",
        "-# thrown for them",
        "🎯 Ogre  20 → 8 of 20",
        "🎯 Goblin 1  3 of 3",
        "🎯 Goblin 2  3 of 3",
    ]
    assert first.content.endswith(f"**Mara** ({ann.mention}) is down.")
    assert table.pinged(first) == {"gm", "ann"}
    assert await totals(table) == ["0/10", "8/10", "10/10", "10/10"]
    record = text(first)

    # Mara sits out, a goblin joins, and the round outlasts a pause and a restart.
    await table.do(gm, "counter add", name="Goblin")
    card = await next_round(table)
    assert "faces Ogre and Goblin 3" in line_of(card, "Dee")
    await defend(table, dan, await attack(table, dan, card, HIT, "Goblin 3"))
    pad = await attack(table, bob, pad_of(table, bob), HIT, "Ogre")
    await table.do(gm, "game pause")
    assert all("Paused" in text(each) for each in (card, pad))
    await table.restart(down_for=3 * DAY)
    await defend(table, bob, pad)
    await table.do(gm, "game pause", duration="off")
    await defend(table, cat, await attack(table, cat, card, MISS, "Ogre"), STRUCK, STRUCK, FENDED)
    assert await totals(table) == ["0/10", "6/10", "10/10", "5/10"]
    assert enemies_on(summary(table)) == [
        "Ogre  8 → 4 of 20",
        "Goblin 1  3 of 3",
        "Goblin 2  3 of 3",
        "Goblin 3  3 → 0 of 3, down",
    ]
    assert "(ann) was down" in text(summary(table))

    # The Ogre's strike is voided, and Mara is healed and comes back.
    assert "Ogre hits for 5" in line_of(summary(table), "Dee")
    shown = await details_of(table, gm, summary(table), "Dee (dan)")
    await table.tap(gm, await choose(gm, shown, "Choose a result", "Ogre → Dee"), "Void")
    assert line_of(summary(table), "Dee").splitlines()[::2] == [
        "Dee  10 of 10",
        "~~Ogre hits for 5 (5 v 6)~~ void",
    ]
    await table.do(gm, "digits points", character="Mara", add=4)
    card = await next_round(table)
    await attack(table, ann, card, HIT, "Goblin 1")
    await attack(table, bob, card, HIT, "Ogre")
    await attack(table, dan, card, HIT)
    assert await totals(table) == ["4/10", "6/10", "10/10", "10/10"]
    assert labels(summary(table)) == ["Change…", "End fight", "Details"]
    await table.tap(gm, summary(table), "End fight")
    assert "🎯" not in await games.status(table)
    assert (text(first), len(pings(table, gm))) == (record, 3)


async def test_each_exchange_is_at_its_own_rating_and_the_pad_gives_the_chances(table):
    await add(table, "Ogre", 20, rating=1, attack_rating=5)
    await add(table, "Rat", 20, count=3)
    card = await start_fight(
        table, table.ann, enemies=["Ogre", "Rat: all 3"], rating=2, enemy_rating=4
    )
    pad = pad_of(table, table.ann)
    assert "Chance to hit: 10% (Ogre) · 30% (the rest)" in text(card)
    assert "Chance to hit: 10%" in text(pad).splitlines()
    assert "Chance to defend: 10% (Ogre) · 30% (the rest)" in text(pad)
    assert "No damage is set for Ogre, Rat 1, Rat 2 and Rat 3." in text(card)
    await defend(table, table.ann, await attack(table, table.ann, pad, MISS, "Rat 1"))
    shown = text(await table.tap(table.ann, summary(table), "Details"))
    assert re.findall(r"at rating (\d)", shown) == ["2", "5", "4", "4", "4"]


async def test_random_makes_both_throws_and_one_defence_meets_every_strike(table):
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann)
    table.dice.next(1, 2, 7, 8)
    await table.tap(table.ann, card, "Random")
    assert re.findall(r"\d+ v \d+", text(summary(table))) == ["1 v 2", "7 v 8"]
    assert "thrown for them" not in text(summary(table))

    await add(table, "Rat", 3, damage=1, count=2)
    card = await change_round(table, table.ann, enemies=["Ogre", "Rat: all 2"], acts="enemies")
    await defend(table, table.ann, card, 1, 2, 3, number=9)
    assert re.findall(r"(\d+) v (\d+)", text(summary(table))) == [("9", it) for it in "123"]


async def test_the_bot_attacks_the_picked_target_or_their_attacker_and_says_once_what_it_threw(
    table,
):
    await add(table, "Rat", 30, damage=1, count=4)
    card = await start_fight(table, table.ann, table.bob, table.cat)
    await pick(table, table.ann, card, "Rat 3")
    await attack(table, table.cat, card, MISS, "Rat 2")
    await table.tap(table.gm, card, "Resolve now")
    mara, bo, cy = (line_of(summary(table), name) for name in ("Mara", "Bo", "Cy"))
    assert ("Rat 3" in mara.splitlines()[1], "Rat 2" in bo.splitlines()[1]) == (True, True)
    assert (mara.count("thrown for them"), "defence thrown for them" in cy) == (1, True)


async def test_only_the_party_acts_in_a_first_round_and_then_both_sides(table):
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann, acts="party")
    assert labels(await attack(table, table.ann, card, HIT)) == []
    assert await points_of(table, "Mara") == "10/10"
    assert "faces Ogre" in text(await next_round(table))


async def test_whoever_an_ambush_is_aimed_at_makes_their_own_defence(table):
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann, table.bob, acts="enemies")
    assert table.dms(table.bob) == []
    await aim(table, card, "Ogre", "Bo (bob)")
    assert (table.pinged(table.last()), labels(pad_of(table, table.ann))) == ({"bob"}, [])
    await defend(table, table.bob, card, STRUCK)
    assert (await totals(table))[:2] == ["10/10", "6/10"]


async def test_the_bot_defends_for_someone_who_had_finished_when_an_enemy_turned_on_them(table):
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann, table.bob)
    await attack(table, table.bob, card, MISS)
    await aim(table, card, "Ogre", "Bo (bob)")
    assert "Going for you" not in text(pad_of(table, table.ann))
    await attack(table, table.ann, card, MISS, then=(5, STRUCK))
    said = line_of(summary(table), "Bo").splitlines()
    assert (said[0], said[-1]) == ("Bo  10 → 6 of 10", "-# defence thrown for them")


async def test_a_lost_fight_says_so_and_goes_on_through_change_once_someone_is_healed(table):
    await add(table, "Ogre", 20, damage=10)
    await defend(table, table.ann, await start_fight(table, table.ann, acts="enemies"), STRUCK)
    assert "The whole party is down." in text(summary(table))
    assert "Next round" not in labels(summary(table))
    await table.do(table.gm, "digits points", character="Mara", add=1)
    assert "Next round" in labels(summary(table))
    card = await change_round(table, table.ann, acts="enemies", stakes="The last stand")
    assert "> The last stand" in text(card)
    await defend(table, table.ann, card, STRUCK)
    assert "The fight is lost." in text(await table.tap(table.gm, summary(table), "End fight"))


async def test_a_new_member_of_a_group_joins_but_no_stranger_nor_one_left_out(table):
    await add(table, "Rat", 30, count=2)
    card = await start_fight(table, table.ann, enemies=["Rat 1"], acts="party")
    await add(table, "Rat", 30)
    await add(table, "Ogre", 20)
    await attack(table, table.ann, card, MISS)
    assert list(menu(await next_round(table))) == ["Rat 1", "Rat 3"]


async def test_a_split_party_fights_in_two_threads_without_sharing_its_goblins(table):
    await games.start(table, table.gm, "The Deep")
    await add(table, "Goblin", 30, count=2, damage=1)
    await table.tap(table.gm, await start_fight(table, table.ann, acts="party"), "Resolve now")
    cellar = table.thread()
    await add(table, "Goblin", 30, count=2, where=cellar)
    form = await table.gm.slash(cellar, "digits fight", rating=3)
    assert ticked(form) == ["Goblin 3", "Goblin 4"]
    card = await start_fight(table, table.bob, where=cellar, acts="party")
    assert list(menu(await next_round(table))) == ["Goblin 1", "Goblin 2"]
    await table.tap(table.gm, card, "Resolve now")
    card = await table.tap(table.gm, summaries(table, cellar)[-1], "Next round")
    assert list(menu(card)) == ["Goblin 3", "Goblin 4"]


async def test_a_player_who_changes_character_fights_the_next_round_as_the_new_one(table):
    await add(table, "Ogre", 20, damage=4)
    card = await start_fight(table, table.ann)
    pad = await attack(table, table.ann, card, HIT)
    await table.arm(table.ann, "Nell", points=6, damage=1)
    await table.do(table.ann, "character use", character="Nell")
    await defend(table, table.ann, pad, STRUCK)
    await defend(
        table, table.ann, await attack(table, table.ann, await next_round(table), HIT), STRUCK
    )
    assert [await points_of(table, name) for name in ("Mara", "Nell")] == ["6/10", "2/6"]
    assert enemies_on(summary(table)) == ["Ogre  17 → 16 of 20"]


async def test_a_new_fight_ends_the_old_and_an_unticked_box_posts_each_exchange(table):
    await add(table, "Rat", 3, count=2, damage=1)
    await attack(table, table.ann, await start_fight(table, table.ann, acts="party"), HIT, "Rat 1")
    old = summary(table)
    card = await start_fight(table, table.ann, quiet=False)
    assert ("The GM ended the fight." in text(old), labels(old)) == (True, ["Details"])
    assert "Rat 1" not in await games.status(table)
    await defend(table, table.ann, await attack(table, table.ann, card, MISS), STRUCK)
    reveals = [number_of(each) - number_of(card) for each in table.saying("Distance ")]
    assert reveals == [1, 2]
