"""Whole scenes, with a count of what they cost the GM and a check of every total."""

import re
from collections import Counter
from contextlib import contextmanager

from discord import InteractionType

from tests.support.rounds import (
    CLOSE,
    CRITICAL,
    HIT,
    LOST,
    MISS,
    ROPE,
    WON,
    add,
    arm_party,
    fight,
    free_call,
    menu,
    party,
    pick,
    pings,
    rank_party,
    roll,
    summaries,
    summary,
    throw,
)
from tests.support.table import DAY, labels, number_of, text

ACTS = {
    InteractionType.application_command.value: "commands",
    InteractionType.modal_submit.value: "forms",
    InteractionType.component.value: "taps",
}


@contextmanager
def costs_the_gm(table, **expected):
    """Count the GM's commands, forms, taps and pings, from what Discord saw."""

    def so_far():
        acts = table.env.backend.interactions.values()
        done = Counter(ACTS[each.type] for each in acts if each.user_id == table.gm.id)
        return done + Counter(pings=len(pings(table, table.gm)) + len(table.dms(table.gm)))

    before = so_far()
    yield
    assert dict(so_far() - before) == expected


def figures(message, label):
    """Each character's points or strain, from the line under their name."""
    found = re.findall(rf"(Mara|Bo|Cy|Dee)\b.*\n-# .*{label}: (\d+)", text(message))
    return {name: int(figure) for name, figure in found}


def counters(message):
    found = re.findall(r"(Ogre|Goblin \d|The flood): (\d+)/", text(message))
    return {name: int(figure) for name, figure in found}


async def check_totals(table, *, foes, points):
    """The status has every total, and the last summary all that still stand."""
    status = await table.do(table.ann, "game status")
    foes = dict(zip(("Ogre", "Goblin 1", "Goblin 2", "Goblin 3"), foes, strict=True))
    points = dict(zip(("Mara", "Bo", "Cy", "Dee"), points, strict=True))
    assert (counters(status), figures(status, "Points")) == (foes, points)
    told = counters(summary(table))
    assert {name: left for name, left in foes.items() if left}.items() <= told.items()
    assert told.items() <= foes.items()
    assert figures(summary(table), "Points").items() <= points.items()


async def attack(table, card, *blows):
    for player, target, against in blows:
        pad = pad_of(table, player, card)
        if len(menu(card)) > 1:
            await pick(table, player, pad, target)
        assert target in text(await throw(table, player, pad, against))


async def defend(table, card, *blows):
    for player, attacker, against in blows:
        reveal = await throw(table, player, card, against)
        assert f"{attacker} threw" in text(reveal)
    return reveal


def pad_of(table, player, card):
    return next(each for each in table.dms(player) if number_of(each) == number_of(card))


async def go_again(table, *cards):
    """The GM taps Again on each call's summary, before any player has to act."""
    told = {number_of(each): each for each in summaries(table)}
    return [await table.tap(table.gm, told[number_of(card)], "Again") for card in cards]


async def test_four_rounds_against_an_ogre_and_three_goblins(table):
    ann, bob, cat, dan = party(table)
    await arm_party(table)
    with costs_the_gm(table, commands=2):
        await add(table, "Ogre", 30, damage=4)
        await add(table, "Goblin", 5, damage=2, count=3)

    with costs_the_gm(table, commands=3, forms=3, pings=3):
        foes = ["Ogre", "Goblin 1", "Goblin 2", "Goblin 3"]
        ours = await fight(table, ann, bob, cat, dan, targets=foes, deadline="1d")
        ogres = await fight(table, ann, bob, npc="Ogre", defend=True)
        goblins = await fight(table, ann, bob, cat, dan, npc="Goblin", defend=True)
        await defend(table, ogres, (ann, "Ogre", HIT), (bob, "Ogre", MISS))
        await defend(table, goblins, (ann, "Goblin 1", HIT), (bob, "Goblin 2", HIT))
        await defend(table, goblins, (cat, "Goblin 3", MISS))
        await attack(table, ours, (ann, "Goblin 1", HIT), (bob, "Goblin 1", HIT))
        await attack(table, ours, (cat, "Ogre", MISS), (dan, "Ogre", CRITICAL))
    await check_totals(table, foes=(20, 0, 5, 5), points=(4, 8, 10, 10))

    with costs_the_gm(table, taps=3, pings=3):  # Dan is absent, and Mara falls
        ours, ogres, goblins = await go_again(table, ours, ogres, goblins)
        await attack(table, ours, (ann, "Goblin 2", HIT), (bob, "Ogre", HIT))
        await defend(table, ogres, (ann, "Ogre", HIT), (bob, "Ogre", MISS))
        await defend(table, goblins, (ann, "Goblin 2", MISS), (bob, "Goblin 3", CRITICAL))
        await attack(table, ours, (cat, "Goblin 2", HIT))
        table.dice.next(5, HIT)
        await table.wait(DAY)
    await check_totals(table, foes=(11, 0, 0, 5), points=(0, 4, 10, 10))

    with costs_the_gm(table, taps=3, pings=3):  # the bot restarts
        ours, ogres, goblins = await go_again(table, ours, ogres, goblins)
        await defend(table, ogres, (bob, "Ogre", MISS))
        await defend(table, goblins, (bob, "Goblin 3", HIT))
        await attack(table, ours, (bob, "Ogre", HIT))
        await table.restart()
        await attack(table, ours, (cat, "Goblin 3", CRITICAL), (dan, "Goblin 3", HIT))
    await check_totals(table, foes=(7, 0, 0, 0), points=(0, 2, 10, 10))

    with costs_the_gm(table, taps=2, commands=1, pings=2):  # the GM voids the ogre's blow
        ours, ogres = await go_again(table, ours, ogres)
        blow = await defend(table, ogres, (bob, "Ogre", HIT))
        await table.do(table.gm, "game void", number=number_of(blow))
        await attack(table, ours, (bob, "Ogre", HIT), (cat, "Ogre", MISS), (dan, "Ogre", HIT))
    await check_totals(table, foes=(0, 0, 0, 0), points=(0, 2, 10, 10))
    assert "Brought down: Ogre" in text(summary(table))
    assert len(summaries(table)) == 11


async def test_a_trap_is_one_command_its_form_and_one_ping(table):
    await arm_party(table)
    with costs_the_gm(table, commands=1, forms=1, pings=1):
        card = await fight(table, *party(table), npc="Darts", defend=True, damage=3)
        for player, against in zip(party(table), (HIT, MISS, CRITICAL, MISS), strict=True):
            await throw(table, player, table.dms(player)[-1], against)
    assert labels(card) == ["Details"]
    assert "2 of 4 were hit, for 9 damage in all" in summary(table).content
    assert figures(summary(table), "Points") == {"Mara": 7, "Bo": 10, "Cy": 4, "Dee": 10}


async def test_three_rounds_against_a_danger(table):
    ann, bob, cat, dan = party(table)
    await rank_party(table)
    await add(table, "The flood", 9)

    async def narrate(*, hits, danger, strain):
        """Check the summary, and count its hits against the Danger."""
        assert f"{hits} hits in all" in summary(table).content
        assert counters(summary(table)) == {"The flood": danger}
        assert tuple(figures(summary(table), "Strain").values()) == strain
        with costs_the_gm(table, commands=1):
            await table.do(table.gm, "counter change", name="The flood", remove=hits)

    with costs_the_gm(table, commands=1, forms=1, pings=1):
        card = await free_call(table, ann, bob, cat, dan, deadline="1d")
        await pick(table, cat, await table.tap(cat, card, "Assist"), "Bo (bob)")
        await roll(table, ann, card, (5, 1, 2, 2), "Reasoning")
        await roll(table, bob, card, (4, 4, 1, 2, 3), "Composure")
        await roll(table, dan, card, LOST, "Athleticism")
    await narrate(hits=3, danger=9, strain=(1, 1, 1, 4))

    with costs_the_gm(table, taps=1, pings=1):  # gear turns a failure before the summary
        card = await table.tap(table.gm, summary(table), "Again")
        close = await roll(table, ann, card, CLOSE, "Athleticism")
        await roll(table, bob, card, WON, "Athleticism")
        await table.tap(cat, card, "Pass")
        await roll(table, dan, card, (6, 6, 1, 3), "Reasoning")
        await table.tap(ann, close, ROPE)
    await narrate(hits=4, danger=6, strain=(2, 1, 1, 4))

    with costs_the_gm(table, taps=1, pings=1):  # Dan is absent, and gear saves strain afterwards
        card = await table.tap(table.gm, summary(table), "Again")
        await table.tap(ann, await roll(table, ann, card, CLOSE, "Athleticism"), "Keep it")
        strained = await roll(table, bob, card, (5, 3, 1, 1), "Athleticism")
        await roll(table, cat, card, WON, "Composure")
        await table.wait(DAY)
        await table.tap(bob, strained, labels(strained)[0])
    await narrate(hits=2, danger=2, strain=(3, 3, 1, 4))
    assert counters(await table.do(ann, "game status")) == {"The flood": 0}
    assert [await table.strain(name) for name in ("Mara", "Bo", "Cy", "Dee")] == [3, 3, 1, 4]
