"""A player who is away is marked, and is not reminded."""

import pytest

from tests.support.games import Pings, change, form_party, own_game, status
from tests.support.table import DAY, HOUR, text
from tests.support.waiting import EVERY_KIND, act, wid_call


@pytest.fixture(autouse=True)
async def sheets(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")


@EVERY_KIND
async def test_someone_away_is_marked_and_not_reminded_until_they_play(table, call):
    card, other = await call(table), await wid_call(table)
    pings = Pings(table)

    await change(table, table.ann, "game away")

    assert all("away" in text(each) for each in (card, other, await call(table)))
    pings()
    await table.wait(DAY)
    assert pings() == [{"bob"}] * 3
    await act(table, table.ann, card)
    assert "away" not in text(other)
    assert "away" not in await status(table)


@pytest.mark.parametrize("how", ["off", "time", "test"])
async def test_someone_away_keeps_their_place_in_the_form(table, how):
    await table.call(table.ann, table.bob)
    await change(table, table.ann, "game away", duration="2h")
    assert await form_party(table, table.gm) == ["bob"]
    await table.call(table.bob)

    if how == "off":
        assert "is back" in await change(table, table.ann, "game away", duration="off")
    elif how == "time":
        await table.restart(down_for=2 * HOUR)
    else:
        await table.roll(table.ann, attribute="reasoning")

    assert sorted(await form_party(table, table.gm)) == ["ann", "bob"]


async def test_away_is_from_one_game_and_only_ones_own_roll_there_ends_it(table):
    other = await own_game(table, table.cat, "Cat's")
    await table.create(table.ann, "Nell", where=other)
    await change(table, table.ann, "game away", duration="1h")
    await change(table, table.ann, "game away")

    assert "away" not in await status(table, where=other)
    await table.roll(table.ann, where=other)
    await table.roll(table.gm, character="Mara")
    await table.tap(table.gm, await table.call(table.ann), "Resolve now")
    await table.wait(2 * HOUR)

    assert "away" in await status(table)
