"""A DIGITS call says at once what it will move, and its pads say what is true."""

import re

import pytest

from tests.support import games
from tests.support.lives import full_party
from tests.support.rounds import HIT, MISS, add, fight, menu, pick, summary, throw
from tests.support.table import DAY, answer, labels, text


@pytest.fixture
async def table(table):
    await full_party(table)
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Goblin", 3, damage=2, count=3)
    return table


async def opening(table, command, **options):
    """All that the GM reads in answer to a command, in public and in private."""
    mark = max(table.env.backend.messages[table.channel.id])
    await table.do(table.gm, command, rating=3, **options)
    stored = table.env.backend.messages[table.channel.id].values()
    new = (each for each in stored if each.id > mark)
    parts = (p for e in new for p in (e.content, *(x.get("description", "") for x in e.embeds)))
    return "\n".join(parts).replace("**", "")


def says_nothing_moves(said):
    return bool(re.search(r"(?i)no (damage|points|counter)|nothing|n[o']t move|moves no", said))


@pytest.mark.parametrize("defend", [False, True])
async def test_a_misspelt_npc_in_a_call_is_met_with_the_near_name(table, defend):
    said = await opening(table, "digits call", player=table.ann, npc="Orge", defend=defend)
    assert "Ogre" in said


@pytest.mark.parametrize("defend", [False, True])
async def test_a_misspelt_npc_in_a_challenge_is_met_with_the_near_name(table, defend):
    sides = [table.ann, table.bot][:: -1 if defend else 1]
    said = await opening(
        table, "digits challenge", attacker=sides[0], defender=sides[1], npc="Orge"
    )
    assert "Ogre" in said


@pytest.mark.parametrize("terms", [{}, {"defend": True}, {"defend": True, "damage": 3}])
async def test_two_names_in_npc_do_not_become_one_made_up_foe(table, terms):
    said = await opening(table, "digits call", player=table.ann, npc="Goblin, Ogre", **terms)
    assert not table.saying("Goblin, Ogre"), said


async def test_a_name_that_is_like_no_counter_is_just_a_name(table):
    card = await fight(table, table.ann, npc="Darts", defend=True, damage=3)
    assert "10/10 → 7/10" in text(await throw(table, table.ann, card, HIT))


async def test_a_call_says_that_hits_without_damage_move_no_counter(table):
    assert not says_nothing_moves(await opening(table, "digits call", player=table.ann, npc="Ogre"))
    await table.arm(table.ann, "Mara", damage=0)
    assert says_nothing_moves(await opening(table, "digits call", player=table.ann, npc="Ogre"))
    assert says_nothing_moves(
        await opening(table, "digits challenge", attacker=table.ann, defender=table.bot, npc="Ogre")
    )


async def test_a_call_says_that_an_attacker_without_damage_moves_no_points(table):
    said = await opening(table, "digits call", player=table.ann, npc="Darts", defend=True)
    assert says_nothing_moves(said)


async def test_a_call_says_that_damage_has_nothing_to_come_off(table):
    await table.arm(table.ann, "Mara", points=0)
    said = await opening(table, "digits call", player=table.ann, npc="Ogre", defend=True)
    assert says_nothing_moves(said)


async def test_a_call_with_no_npc_and_no_damage_is_a_skill_check(table):
    card = await fight(table, table.ann, table.bob, stakes="The climb")
    pad = table.dms(table.ann)[-1]
    said = [text(card), text(pad)]
    reveals = [await throw(table, table.ann, pad, HIT), await throw(table, table.bob, card, MISS)]
    said += map(text, (card, pad, *reveals, summary(table)))
    assert [each for each in said if re.search(r"(?i)attack|\bhits?\b|miss|damage", each)] == []
    assert re.search(r"(?i)succe", text(reveals[0]))
    assert re.search(r"(?i)fail", text(reveals[1]))
    assert "1 of 2 succeeded" in text(summary(table))


@pytest.mark.parametrize("ending", ["deadline", "Resolve now"])
@pytest.mark.parametrize("by_dm", [False, True])
async def test_a_number_that_was_tapped_before_a_target_is_the_one_thrown(table, ending, by_dm):
    card = await fight(table, table.ann, npc="Goblin", deadline="1d")
    await table.tap(table.ann, table.dms(table.ann)[-1] if by_dm else card, "7")
    assert "7" not in re.sub(r"<.*?>|\d+%", "", text(card))
    await table.restart()
    table.dice.next(2, 2)
    await (table.wait(DAY) if ending == "deadline" else table.tap(table.gm, card, ending))
    assert "threw 7" in text(table.saying("Distance")[-1])


async def test_a_pad_stops_offering_a_goblin_that_has_fallen(table):
    card = await fight(table, table.ann, table.bob, npc="Goblin")
    await pick(table, table.ann, card, "Goblin 1")
    await throw(table, table.ann, card, HIT)
    pad = table.dms(table.bob)[-1]
    assert list(menu(pad)) == ["Goblin 2", "Goblin 3"]
    await table.do(table.gm, "counter remove", name="Goblin 2")
    assert (menu(pad), "Goblin 3" in text(pad)) == ({}, True)


async def test_a_pad_names_its_game(table):
    await games.start(table, table.gm, "The Deep")
    await fight(table, table.ann, npc="Ogre")
    await table.challenge()
    assert ["The Deep" in text(each) for each in table.dms(table.ann)] == [True, True]


async def test_a_challenge_asks_about_a_sheet_that_is_outside_the_game(table):
    hall = games.channel(table)
    await games.start(table, table.gm, "The Heights", hall)
    card = await table.challenge(table.bot, table.ann, npc="Darts", damage=4, where=hall)
    question = answer(await table.ann.click(card, label="5"))
    assert any(each.startswith("Bring in") for each in labels(question)), question.content
    table.dice.next(HIT)
    await games.bring_in(table, table.ann, question)
    assert "10/10 → 6/10" in text(table.saying("Distance", hall)[-1])
