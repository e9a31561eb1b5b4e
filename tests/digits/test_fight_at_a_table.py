"""One fight with a pet, a healer, a latecomer, someone who vanishes, and a GM who slips."""

import pytest

from tests.support import games
from tests.support.fights import (
    STRUCK,
    Effort,
    add_players,
    aim,
    attack,
    choose,
    companion,
    defend,
    details_of,
    enemies_on,
    line_of,
    next_round,
    pad_of,
    start_fight,
)
from tests.support.lives import points_of
from tests.support.posts import rate, seal
from tests.support.rounds import CRITICAL, HIT, MISS, add, arm_party, party, submit, summary
from tests.support.table import labels, text


async def test_a_fight_in_which_all_that_a_real_table_does_happens(table):
    gm, (ann, bob, cat, dan) = table.gm, party(table)
    await arm_party(table)
    await companion(table, ann)
    await add(table, "Ogre", 30, damage=6)
    await add(table, "Goblin", 9, damage=2)
    card = await start_fight(table, ann, bob, cat, rating=5)
    alerts, effort = games.Pings(table), Effort(table)

    # The Ogre pins Bo, whose pad has all that he needs.
    await aim(table, card, "Ogre", "Bo (bob)")
    assert effort() == {"gm": "tap tap tap"}
    assert text(pad_of(table, bob)).splitlines()[1:3] == [
        "Going for you: Ogre.",
        "Tap a number to attack Ogre.",
    ]
    assert line_of(pad_of(table, bob), "Bo") == "Bo  10 of 10"
    assert enemies_on(pad_of(table, bob)) == ["Ogre  30 of 30", "Goblin  9 of 9"]

    # Mara is asked for a target, and her wolf attacks it too.
    await attack(table, ann, pad_of(table, ann), 8, "Ogre", then=(1, 2))
    assert (effort(), enemies_on(card)[0]) == ({"ann": "tap tap"}, "Ogre  30 → 25 of 30")

    # The GM meant "hard", and one form puts it right.
    form = await gm.click(await details_of(table, gm, card, "Mara (ann)"), label="Amend…")
    await submit(gm, form, rating="3", widely=True)
    assert (effort(), alerts()) == ({"gm": "tap tap tap form"}, [{"ann"}])
    assert enemies_on(card)[0] == "Ogre  30 → 28 of 30"
    assert "Chance to hit: 50%" in text(pad_of(table, bob))

    # Bo's attack is voided. He throws it again, and his defence stands.
    await defend(table, bob, await attack(table, bob, pad_of(table, bob), HIT))
    await table.tap(gm, await details_of(table, gm, card, "Bo (bob)"), "Void")
    assert (alerts(), enemies_on(card)[0]) == ([{"bob"}], "Ogre  30 → 28 of 30")
    assert labels(await attack(table, bob, pad_of(table, bob), CRITICAL)) == []
    assert effort() == {"bob": "tap tap tap", "gm": "tap tap tap"}

    # A thumb slips, Dee turns up, and the bot restarts.
    question = await table.tap(gm, card, "Cancel")
    assert "3 results will stand" in text(question)
    await table.tap(gm, question, "Keep")
    await add_players(table, card, dan)
    assert (effort(), alerts()) == ({"gm": "tap tap tap tap form"}, [])
    assert "Pass" in labels(pad_of(table, dan))
    await table.restart()

    # Cy heals, and Dee's sealed throw is her attack.
    await attack(table, cat, await table.tap(cat, pad_of(table, cat), "Something else"), HIT)
    table.dice.next(STRUCK, 5, STRUCK)
    await seal(table, dan, npc="Goblin")
    (sealed,), first = table.saying("has made a sealed throw"), summary(table)
    assert (effort(), alerts()) == ({"cat": "tap tap", "dan": "command tap"}, [{"gm"}, {"gm"}])
    assert line_of(first, "Dee") == "Dee  10 of 10\n✉️ Sealed"
    await rate(table, sealed, HIT)
    form = await gm.click(await details_of(table, gm, first, "Bo (bob)"), label="Points…")
    await submit(gm, form, amount="1")
    assert effort() == {"gm": "tap tap tap tap form"}
    assert text(first).splitlines()[1:] == [
        "Mara  10 of 10",
        "❌ Misses Ogre (5 v 8)",
        "🐾 Wolf  6 → 4 of 6",
        "✅ Hits Ogre for 2 (1 v 2)",
        "💥 Goblin hits for 2 (5 v 6)",
        "Bo  10 → 4 of 10",
        "✅ Hits Ogre for 8 (critical 5)",
        "💥 Ogre hits for 6 (5 v 6)",
        "Cy  10 of 10",
        "✅ Something else: success (5 v 6)",
        "Dee  10 of 10",
        "✅ Hits Goblin for 5 (5 v 6)",
        "🎯 Ogre  30 → 20 of 30",
        "🎯 Goblin  9 → 4 of 9",
    ]
    record = text(first)

    # Nobody picks a target or aims again. Cy has vanished, and Bo falls.
    alerts()
    card = await next_round(table)
    assert ("faces Ogre" in line_of(card, "Bo"), "Chance to hit: 50%" in text(card)) == (True, True)
    await attack(table, ann, pad_of(table, ann), MISS, then=(1, 6))
    await attack(table, dan, pad_of(table, dan), HIT)
    await defend(table, bob, await attack(table, bob, pad_of(table, bob), MISS))
    table.dice.next(STRUCK)
    await table.tap(gm, await details_of(table, gm, card, "Cy (cat)"), "Mark away")
    assert effort() == {"gm": "tap tap tap tap", "ann": "tap", "dan": "tap", "bob": "tap tap"}
    assert "bob" in table.pinged(summary(table))
    assert not {"ann", "dan"} & set().union(*alerts())
    assert "You are down" in text(pad_of(table, bob))
    assert line_of(pad_of(table, bob), "Bo").splitlines()[::2] == [
        "Bo  5 → 0 of 10, down",
        "💥 Ogre hits for 6 (5 v 6)",
    ]
    assert enemies_on(summary(table)) == ["Ogre  20 of 30", "Goblin  4 → 0 of 9, down"]

    card = await next_round(table)
    assert ("(bob) was down" in text(card), "(cat) was away" in text(card)) == (True, True)
    totals = [await points_of(table, each) for each in ("Mara", "Wolf", "Bo", "Cy", "Dee")]
    assert (totals, text(first)) == (["10/10", "4/6", "0/10", "10/10", "10/10"], record)


async def test_each_of_25_strikes_on_one_player_can_be_voided(table):
    await table.arm(table.ann, "Mara", points=99, damage=1)
    for name, count in (("Rat", 12), ("Bat", 12), ("Cat", 1)):
        await add(table, name, 3, count=count, damage=1)
    card = await start_fight(table, table.ann, acts="enemies")
    await defend(table, table.ann, card, *[STRUCK] * 25)
    shown = await table.tap(table.gm, summary(table), "Details")
    await table.tap(table.gm, await choose(table.gm, shown, "Choose a result", "Cat →"), "Void")
    assert await points_of(table, "Mara") == "75/99"


@pytest.mark.parametrize("language", ["en", "de"])
async def test_no_line_of_results_wraps_on_a_phone(table, language):
    await table.arm(table.ann, "Rosalind", points=20, damage=6)
    await table.arm(table.bob, "Tobin", points=12, damage=4)
    await companion(table, table.ann)
    await add(table, "Goblin", 12, count=3, damage=10)
    card = await start_fight(table, table.ann, table.bob)
    await table.tap(table.bob, card, "Something else")
    table.dice.next(10, 10, 10, 1, 10, 5, 10, 10, 1, 10, 10, 5)
    await table.tap(table.gm, card, "Resolve now")
    over = summary(table)
    await table.do(table.gm, "game settings", language=language)
    await table.do(table.gm, "game void", number=4)
    shown = over.embeds[0].description.replace("**", "").replace("~~", "").splitlines()
    assert [each for each in shown if len(each) > 40] == []
    assert len(shown) >= 12
    assert ("Something else" in text(over)) == (language == "en")
