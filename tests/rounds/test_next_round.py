"""When a round or a duel can go on to another."""

import pytest

from tests.support.lives import full_party, points_of
from tests.support.rounds import MISS, WON, fight, roll, summaries, summary, throw, void
from tests.support.table import labels


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def play(table, game, card=None):
    """Ann answers a round that calls her and Bob. Returns its card and her result."""
    if game == "wid":
        card = card or await table.call(table.ann, table.bob, harmless=True)
        return card, await roll(table, table.ann, card, WON)
    card = card or await fight(table, table.ann, table.bob)
    return card, await throw(table, table.ann, card, MISS)


@pytest.mark.parametrize("game", ["wid", "digits"])
@pytest.mark.parametrize("voided", [False, True])
async def test_a_next_round_that_is_cancelled_with_no_result_gives_again_back(table, game, voided):
    card, _ = await play(table, game)
    await table.tap(table.gm, card, "Resolve now")
    told = summary(table)
    for _ in range(2):
        second = await table.tap(table.gm, told, "Again")
        assert "Again" not in labels(told)
        if voided:
            await void(table, (await play(table, game, second))[1])
        await table.tap(table.gm, second, "Cancel")
    third = await table.tap(table.gm, told, "Again")
    assert table.bob.mention in third.content
    assert len(summaries(table)) == 1


@pytest.mark.parametrize("game", ["wid", "digits"])
async def test_a_cancelled_round_with_a_result_has_gone_on(table, game):
    card, _ = await play(table, game)
    await table.tap(table.gm, card, "Resolve now")
    second, _ = await play(table, game, await table.tap(table.gm, summary(table), "Again"))
    await table.tap(table.gm, second, "Cancel")
    assert "Again" not in labels(summary(table))


@pytest.mark.parametrize("label", ["Again", "Swap sides"])
async def test_a_duel_does_not_go_on_with_a_character_at_zero(table, label):
    await table.do(table.bob, "digits points", set=3)
    card = await table.challenge(table.ann, table.bob)
    await table.tap(table.ann, card, "5")
    await table.tap(table.bob, card, "6")
    reveal = table.last()
    assert await points_of(table, "Bo") == "0/10"
    assert "Bo" in await table.refused(table.gm.click(reveal, label=label))
    await table.do(table.bob, "digits points", add=1)
    assert not (await table.tap(table.gm, reveal, label)).ephemeral
