"""Rounds and duels go on as the table expects after a void, a Cancel or a fall."""

import pytest

from tests.support.lives import forget, full_party, points_of, since
from tests.support.rounds import HIT, MISS, WON, add, fight, roll, summaries, summary, throw
from tests.support.table import labels, number_of, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def void(table, result):
    await table.do(table.gm, "game void", number=number_of(result))


async def test_voiding_the_killing_blow_asks_the_excused_again(table):
    await add(table, "Rat", 3)
    card = await fight(table, table.ann, table.bob, table.cat, npc="Rat")
    await table.do(table.gm, "game excuse", player=table.cat)
    blow = await throw(table, table.ann, card, HIT)
    first = summary(table)
    await void(table, blow)
    assert "Again" not in labels(first)
    assert "5" in labels(table.dms(table.bob)[-1])
    assert "5" not in labels(table.dms(table.cat)[-1])
    alerted = [each for each in since(table, first) if "bob" in table.pinged(each)]
    assert alerted or len(table.dms(table.bob)) == 2
    assert "Rat: 3/3 → 0/3" in text(await throw(table, table.bob, card, HIT))
    assert summary(table).id != first.id
    assert "1 of 1 hit" in text(summary(table))


@pytest.mark.parametrize("is_forgotten", [False, True])
async def test_voiding_the_killing_blow_does_not_ask_someone_who_has_gone(table, is_forgotten):
    await table.do(table.gm, "game start", name="The Deep")
    await add(table, "Rat", 3)
    card = await fight(table, table.ann, table.bob, npc="Rat")
    blow = await throw(table, table.ann, card, HIT)
    if is_forgotten:
        await forget(table, table.bob)
    else:
        await table.do(table.gm, "game edit", remove_player=table.bob)
    await void(table, blow)
    assert "Resolve now" not in labels(card)


async def test_voiding_the_killing_blow_of_a_round_that_has_gone_on_reopens_nothing(table):
    await add(table, "Rat", 3)
    card = await fight(table, table.ann, table.bob, npc="Rat")
    blow = await throw(table, table.ann, card, HIT)
    await table.do(table.gm, "counter change", name="Rat", set=3)
    await table.tap(table.gm, summary(table), "Again")
    await void(table, blow)
    assert "Resolve now" not in labels(card)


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


@pytest.mark.parametrize("how", ["a blow", "by hand", "removed"])
async def test_an_enemy_that_falls_while_its_call_is_open_deals_no_damage(table, how):
    await add(table, "Rat", 3, damage=2)
    strike = await fight(table, table.bob, npc="Rat", defend=True, deadline="1d")
    if how == "a blow":
        await throw(table, table.ann, await fight(table, table.ann, npc="Rat"), HIT)
    elif how == "by hand":
        await table.do(table.gm, "counter change", name="Rat", set=0)
    else:
        await table.do(table.gm, "counter remove", name="Rat")
    assert "5" not in labels(strike) + labels(table.dms(table.bob)[-1])
    assert number_of(strike) in map(number_of, summaries(table))
    assert await points_of(table, "Bo") == "10/10"


async def test_the_rest_of_a_group_still_strike_when_one_of_it_falls(table):
    await add(table, "Rat", 3, damage=2, count=2)
    strike = await fight(table, table.ann, table.bob, npc="Rat", defend=True)
    await table.do(table.gm, "counter change", name="Rat 1", set=0)
    await throw(table, table.bob, strike, HIT)
    assert len(summaries(table)) == 1
    assert [await points_of(table, name) for name in ("Mara", "Bo")] == ["10/10", "8/10"]


async def test_an_enemy_that_falls_while_its_challenge_is_open_deals_no_damage(table):
    await add(table, "Rat", 3, damage=2)
    card = await table.challenge(table.bot, table.bob, npc="Rat")
    await table.do(table.gm, "counter change", name="Rat", set=0)
    if "5" in labels(card):
        await throw(table, table.bob, card, HIT)
    assert await points_of(table, "Bo") == "10/10"
