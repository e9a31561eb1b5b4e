"""A round is told as it was played, and its summary stays a record of that."""

import pytest

from tests.support import games
from tests.support.lives import full_party, since
from tests.support.rounds import (
    CLOSE,
    HIT,
    LOST,
    MISS,
    ROPE,
    WON,
    add,
    fight,
    free_call,
    roll,
    summary,
    throw,
)
from tests.support.table import HOUR, labels, number_of, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def amend(table, result, **terms):
    said = await table.do(table.gm, "wid amend", number=number_of(result), **terms)
    assert not said.ephemeral, said.content
    return said


def line_of(message, name):
    """A character's lines in a summary, with the small print under them."""
    lines = message.embeds[0].description.replace("**", "").splitlines()
    at = next(at for at, each in enumerate(lines) if each[2:].startswith(name))
    return "\n".join([lines[at], *(each for each in lines[at + 1 : at + 2] if each[:2] == "-#")])


async def play_on(table):
    await table.wait(HOUR)
    await table.do(table.ann, "wid strain", add=20)
    await table.do(table.ann, "digits points", remove=1)
    await table.do(table.gm, "counter change", name="Ogre", remove=5)
    await add(table, "Troll", 7)


@pytest.mark.parametrize("game", ["wid", "digits"])
async def test_later_play_never_changes_a_summary(table, game):
    await games.start(table, table.gm, "The Deep")
    await add(table, "Ogre", 20)
    if game == "wid":
        await roll(table, table.ann, await table.call(table.ann), LOST)
    else:
        await throw(table, table.ann, await fight(table, table.ann, npc="Ogre"), HIT)
    told = summary(table)
    record = text(told)
    assert "Totals as of" not in record
    await play_on(table)
    second = await table.tap(table.gm, told, "Again")
    assert text(told) == record
    await table.tap(table.gm, second, "Cancel")
    assert (text(told), "Again" in labels(told)) == (record, True)
    await games.end(table, table.gm)
    assert text(told) == record


async def test_a_correction_redraws_a_summary_with_the_totals_that_its_round_would_have_left(table):
    await add(table, "Ogre", 20)
    result = await roll(table, table.ann, await table.call(table.ann), LOST)
    assert "Strain: 4" in text(summary(table))
    await play_on(table)
    await amend(table, result, harmless=True)
    assert "Strain: 0" in text(summary(table))
    assert "Ogre: 20/20" in text(summary(table))
    assert "Troll" not in text(summary(table))


async def test_a_void_redraws_a_summary_without_later_blows(table):
    await add(table, "Ogre", 20)
    card = await fight(table, table.ann, table.bob, npc="Ogre")
    blow = await throw(table, table.ann, card, HIT)
    await throw(table, table.bob, card, HIT)
    assert "Ogre: 13/20" in text(summary(table))
    await play_on(table)
    await table.do(table.gm, "game void", number=number_of(blow))
    assert "Ogre: 16/20" in text(summary(table))


async def test_a_helper_who_offered_before_the_call_opened_is_summarised_as_a_helper(table):
    await table.do(table.bob, "wid assist", player=table.ann)
    card = await free_call(table, table.ann, table.bob)
    await roll(table, table.ann, card, (*WON, 4), "Composure")
    if "Resolve now" in labels(card):
        await table.tap(table.gm, card, "Resolve now")
    assert "assisted Mara" in line_of(summary(table), "Bo")
    assert "passed" not in text(summary(table))


async def test_an_amended_attribute_is_marked_in_the_summary(table):
    card = await table.call(table.ann, table.bob)
    result = await roll(table, table.ann, card, WON)
    await roll(table, table.bob, card, WON)
    await amend(table, result, attribute="reasoning")
    assert "reasoning" in line_of(summary(table), "Mara").lower()
    assert "reasoning" not in line_of(summary(table), "Bo").lower()


@pytest.mark.parametrize("called", [False, True])
async def test_voiding_an_assisted_test_tells_the_helper(table, called):
    card = await table.call(table.ann) if called else None
    await table.do(table.bob, "wid assist", player=table.ann)
    dice = *WON, 4
    result = await (roll(table, table.ann, card, dice) if card else table.roll(table.ann, *dice))
    await table.do(table.bob, "wid strain", set=0)
    said = await table.do(table.gm, "game void", number=number_of(result))
    assert "bob" in table.pinged(said)
    assert any("help" in each and table.bob.mention in each for each in text(said).splitlines())


async def test_help_from_a_second_character_credits_that_sheet_alone(table):
    await table.create(table.bob, "Nell")
    await table.do(table.bob, "character use", character="Bo")
    card = await free_call(table, table.ann, table.bob)
    await table.do(table.bob, "wid assist", player=table.ann, character="Nell")
    await roll(table, table.ann, card, (*WON, 4), "Composure")
    (helped,) = (each for each in text(summary(table)).splitlines() if "assisted" in each)
    assert "Nell" in helped
    assert [await table.strain(name) for name in ("Bo", "Nell")] == [0, 1]


async def test_after_pass_a_test_on_other_terms_is_not_the_rounds(table):
    card = await free_call(table, table.ann, table.bob, hits_needed=2)
    await table.tap(table.ann, card, "Pass")
    result = await table.roll(table.ann, *LOST, harmless=True)
    assert f"#{number_of(card)}" not in text(result)
    assert await table.strain("Mara") == 0
    assert "passed" in text(card)


async def test_an_amendment_leaves_the_gear_that_still_applies(table):
    result = await table.roll(table.ann, *CLOSE)
    await amend(table, result, harmless=True)
    await table.tap(table.ann, result, ROPE)
    assert "Success" in result.content


async def test_an_amendment_that_gear_could_now_turn_brings_its_buttons(table):
    result = await table.roll(table.ann, *WON)
    assert labels(result) == []
    await amend(table, result, hits_needed=2)
    assert labels(result) == [ROPE]


async def test_an_amendment_does_not_reopen_gear_that_was_settled(table):
    result = await roll(table, table.ann, await table.call(table.ann), CLOSE)
    await table.tap(table.ann, result, "Keep it")
    await amend(table, result, harmless=True)
    assert labels(result) == []


async def test_undo_does_not_take_back_a_gms_amendment_of_gear(table):
    result = await table.roll(table.ann, *CLOSE, item="Rope")
    await amend(table, result, item_count=0)
    assert "Failure" in result.content
    assert "Undo" not in labels(result)


async def test_item_count_can_be_amended_after_fail_instead(table):
    result = await table.roll(table.ann, 4, 3, 1, 1, item="Rope")
    (safer,) = (each for each in labels(result) if each.startswith("Fail instead"))
    await table.tap(table.ann, result, safer)
    await amend(table, result, item_count=1)
    assert "Success" in result.content


async def test_items_that_a_sheet_lacks_are_counted_and_not_listed(table):
    await table.create(table.ann, "Nell")
    result = await table.roll(table.ann, 3, 3, 3, 3, character="Nell")
    said = await amend(table, result, item_count=2)
    assert "Success" in result.content
    assert "an item and an item" not in f"{text(result)} {text(said)}".lower()


@pytest.mark.parametrize("game", ["wid", "digits"])
async def test_a_summary_keeps_the_name_that_a_character_had(table, game):
    card = await (table.call(table.ann) if game == "wid" else fight(table, table.ann))
    await (
        roll(table, table.ann, card, WON) if game == "wid" else throw(table, table.ann, card, MISS)
    )
    told = summary(table)
    record = text(told)
    await table.do(table.ann, "character edit", name="Marah")
    await table.restart()
    await table.tap(table.gm, told, "Again")
    assert text(told) == record
    assert "Marah" in text(since(table, told)[-1])
