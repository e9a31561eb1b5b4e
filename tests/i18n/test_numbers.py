"""Numbers are written as the game's language writes them."""

import re

import pytest

from tests.support.lives import full_party
from tests.support.rounds import HIT, WON, add, fight, throw
from tests.support.table import text


@pytest.fixture
async def table(table):
    await full_party(table)
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Goblin", 30, damage=2, count=2)
    return table


@pytest.mark.parametrize(("language", "half"), [("en", "0.5"), ("de", "0,5"), ("pt-BR", "0,5")])
async def test_what_is_expected_has_the_languages_decimal_mark(table, language, half):
    await throw(table, table.ann, await fight(table, table.ann), HIT)
    await table.roll(table.ann, *WON)
    if language != "en":
        await table.do(table.gm, "game settings", language=language)
    stats = text(await table.do(table.ann, "game stats"))
    odds = text(await table.do(table.ann, "wid odds", attribute="athleticism"))
    assert half in stats
    assert [bool(re.search(r"\d\.\d", each)) for each in (stats, odds)] == [language == "en"] * 2
