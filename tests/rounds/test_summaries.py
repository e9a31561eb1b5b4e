"""A summary stays a record of its own round."""

import pytest

from tests.support import games
from tests.support.lives import full_party, since
from tests.support.rounds import HIT, LOST, MISS, WON, add, amend, fight, roll, summary, throw
from tests.support.table import HOUR, labels, number_of, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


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


@pytest.mark.parametrize("game", ["wid", "digits"])
async def test_a_summary_that_is_redrawn_changes_only_a_renamed_characters_name(table, game):
    card = await (table.call(table.ann) if game == "wid" else fight(table, table.ann))
    await (
        roll(table, table.ann, card, WON) if game == "wid" else throw(table, table.ann, card, MISS)
    )
    told = summary(table)
    record = text(told)
    await table.do(table.ann, "character edit", name="Marah")
    await table.restart()
    await table.tap(table.gm, told, "Again")
    assert text(told) == record.replace("Mara", "Marah")
    assert "Marah" in text(since(table, told)[-1])
