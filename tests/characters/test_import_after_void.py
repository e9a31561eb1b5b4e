"""A result that is corrected while its character is deleted, and the file that brings them back."""

import pytest

from tests.support.lives import delete_sheet, full_party, import_sheets, points_of
from tests.support.rounds import HIT, LOST, add, fight, throw
from tests.support.sheet_files import offer
from tests.support.table import number_of, text


@pytest.fixture
async def table(table):
    await full_party(table)
    await add(table, "Ogre", 20, damage=4)
    return table


async def struck(table):
    card = await fight(table, table.ann, npc="Ogre", defend=True)
    return number_of(await throw(table, table.ann, card, HIT))


async def test_what_was_voided_meanwhile_is_left_off_the_sheet_and_the_preview_says_so(table):
    first, second = await struck(table), await struck(table)
    test = number_of(await table.roll(table.ann, *LOST))
    strain = await table.strain("Mara")
    file = await delete_sheet(table, table.ann, "Mara")
    for number in (first, test):
        await table.do(table.gm, "game void", number=number)

    preview = await offer(table, file, table.ann)
    assert f"Mara: strain {strain} → 0, since #{test} was corrected" in text(preview)
    assert f"Mara: points 2 → 6, since #{first} was corrected" in text(preview)
    await table.tap(table.ann, preview, "Import")
    assert (await points_of(table, "Mara"), await table.strain("Mara")) == ("6/10", 0)
    await table.do(table.gm, "game void", number=second)
    assert await points_of(table, "Mara") == "10/10"


async def test_an_amendment_and_a_helpers_void_count_too(table):
    await table.do(table.bob, "wid assist", player=table.ann)
    test = number_of(await table.roll(table.ann, *LOST, 1))
    assert 0 not in (await table.strain("Mara"), await table.strain("Bo"))
    maras, bos = (
        await delete_sheet(table, table.ann, "Mara"),
        await delete_sheet(table, table.bob, "Bo"),
    )
    await table.do(table.gm, "wid amend", number=test, harmless=True)
    await import_sheets(table, table.ann, maras)
    assert await table.strain("Mara") == 0
    await table.do(table.gm, "game void", number=test)
    await import_sheets(table, table.bob, bos)
    assert await table.strain("Bo") == 0


async def test_a_total_that_was_edited_in_the_file_is_kept(table):
    number = await struck(table)
    await delete_sheet(table, table.ann, "Mara")
    await table.do(table.gm, "game void", number=number)
    preview = await offer(table, "name,points\nMara,3/10", table.ann)
    assert "corrected" not in text(preview)
    await table.tap(table.ann, preview, "Import")
    assert await points_of(table, "Mara") == "3/10"


async def test_a_void_after_the_preview_asks_for_the_file_again(table):
    number = await struck(table)
    preview = await offer(table, await delete_sheet(table, table.ann, "Mara"), table.ann)
    await table.do(table.gm, "game void", number=number)
    assert "changed since" in await table.refused(table.ann.click(preview, label="Import"))
