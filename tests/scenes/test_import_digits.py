"""Sheet files of characters who have points, or no ranks."""

import pytest

from tests.scenes.test_import import HEADER, bring_in, export, offer, refusal
from tests.table import text


async def sheet(table, name):
    return text(await table.do(table.gm, "character show", character=name))


async def test_a_character_without_ranks_is_exported_without_them(table):
    await table.do(table.ann, "digits character", name="Brick")
    exported = await export(table)
    assert f"Brick,{table.ann.mention},,,," in exported.decode()
    assert "nothing to do" in await refusal(table, exported)


async def test_a_character_without_ranks_comes_back_from_their_file_without_them(table):
    await table.do(table.ann, "digits character", name="Brick")
    question = await table.do(table.ann, "character delete", character="Brick")
    copy = table.file(await table.tap(table.ann, question, "Delete"))
    assert copy == table.file(table.last())
    assert "• no ranks" in text(await bring_in(table, copy, table.ann))
    assert "No ranks" in await sheet(table, "Brick")


async def test_a_file_without_rank_columns_leaves_ranks_as_they_are(table):
    await table.create(table.ann, "Mara")
    await bring_in(table, "name,item\nMara,Rope\nBrick,Club")
    assert "Reasoning: rank 1" in await sheet(table, "Mara")
    assert "No ranks" in await sheet(table, "Brick")


async def test_a_file_gives_ranks_and_takes_them_away_in_plain_sight(table):
    await table.create(table.ann, "Mara")
    await table.do(table.bob, "digits character", name="Brick")
    preview = await offer(table, f"{HEADER}\nMara,,-,\nBrick,1,2,3")
    assert "Reasoning: rank 1 → none" in text(preview)
    assert "Reasoning: none → rank 3" in text(preview)
    await table.tap(table.gm, preview, "Import")
    assert "no ranks" in await table.refuse(table.ann, "wid test", attribute="composure")
    await table.roll(table.bob, 2, 2, 3, 5)


@pytest.mark.parametrize("ranks", ["1,2,", ",,3", "1,-,3", "1"])
async def test_ranks_are_all_three_or_none(table, ranks):
    said = await refusal(table, f"{HEADER}\nMara,{ranks}")
    assert "Row 2, athleticism, composure, reasoning: Give all three ranks, or none" in said
