"""Which call a typed test or an offer of help is for. The bot never guesses."""

import pytest

from tests.support.rounds import WON, menu, pick, pings, rank_party, roll, summaries
from tests.support.table import DAY, HOUR, id_of, labels, text


@pytest.fixture
async def table(table):
    await rank_party(table)
    return table


def links_to(result, card):
    return f"/{card.channel_id}/{card.id}" in result.content


async def test_a_gms_call_sets_the_terms_and_the_result_says_so_where_they_differ(table):
    await table.call(table.ann, hits_needed=2)
    assert "not those typed" in (await table.roll(table.ann, 5, 5, 5, 5)).content
    await table.do(table.gm, "wid call", player=table.ann, hits_needed=2)
    result = await table.roll(table.ann, 5, 5, 5, 5, attribute="composure", hits_needed=2)
    assert "not those typed" not in result.content
    assert len(summaries(table)) == 2


async def test_the_rollers_own_call_sets_the_terms(table):
    await table.call(table.ann, by=table.ann, harmless=True)
    assert "Failure, no strain" in text(await table.roll(table.ann, 1, 1, 1, 1))


@pytest.mark.parametrize("by_gm", [False, True])
async def test_another_players_call_is_answered_only_on_the_terms_typed(table, by_gm):
    card = await table.call(table.ann, by=table.bob, hits_needed=6)
    roller = table.gm if by_gm else table.ann
    result = await table.roll(roller, *WON, character="Mara")
    assert "Success" in result.content
    assert links_to(result, card)
    assert summaries(table) == []
    await table.roll(roller, *WON, character="Mara", hits_needed=6)
    assert len(summaries(table)) == 1


async def test_a_test_by_another_character_or_attribute_or_place_says_the_call_waits(table):
    await table.create(table.gm, "Nell", player=table.ann)
    card = await table.call(table.ann, hits_needed=6)
    for options in ({"character": "Nell"}, {"attribute": "composure"}, {"where": table.thread()}):
        result = await table.roll(table.ann, *WON, **options)
        assert "Success" in result.content
        assert links_to(result, card)
    assert "to roll" in text(card)


async def test_a_result_links_to_a_digits_call_but_not_into_a_private_thread(table):
    secret = await table.call(table.ann, where=table.thread(private=True))
    card = await table.do(table.gm, "digits call", rating=3, player=table.ann)
    result = await table.roll(table.ann, *WON)
    assert links_to(result, card)
    assert str(secret.channel_id) not in result.content


async def test_a_test_that_two_calls_could_want_asks_which_and_rolls_once(table):
    first = await table.call(table.ann, reason="The ledge")
    await table.call(table.ann, reason="The rope")
    question = await table.do(table.ann, "wid test", attribute="athleticism")
    assert (question.ephemeral, table.dice.rolled) == (True, [])
    other = id_of(question, "#1 athleticism test: The ledge")
    result = await roll(table, table.ann, question, WON, "#2 athleticism test: The rope")
    assert "in #2" in text(result)
    assert links_to(result, first)
    second_tap = table.stale(table.ann, question, other)
    assert "already rolled" in await table.refused(second_tap)


async def test_an_assist_that_could_be_for_two_calls_asks_which(table):
    first, second = await table.call(table.ann), await table.call(table.ann, attribute="composure")
    question = await table.do(table.bob, "wid assist", player=table.ann)
    assert question.ephemeral
    await table.tap(table.bob, question, "#2 composure test")
    assert "assists" not in text(await roll(table, table.ann, first, WON))
    assert "assists" in text(await roll(table, table.ann, second, (*WON, 4)))


async def test_a_second_tap_on_assist_asks_before_it_helps_another(table):
    card = await table.call(table.ann, table.bob)
    await pick(table, table.cat, await table.tap(table.cat, card, "Assist"), "Mara (ann)")
    question = await table.tap(table.cat, card, "Assist")
    assert (question.ephemeral, list(menu(question))) == (True, ["Bo (bob)"])
    assert len(table.saying("to assist")) == 1


async def test_an_offer_is_in_waiting_until_it_lapses_after_thirty_days(table):
    offer = await table.do(table.bob, "wid assist", player=table.ann)
    await table.wait(30 * DAY - HOUR)
    await table.restart()
    for player in (table.ann, table.bob):
        assert str(offer.id) in text(await table.do(player, "waiting"))
    await table.wait(HOUR + 1)
    assert ("Lapsed" in offer.content, labels(offer)) == (True, [])
    assert "Nothing" in text(await table.do(table.ann, "waiting"))
    assert "assists" not in text(await table.roll(table.ann, *WON))


async def test_an_offer_ends_with_its_call_or_when_its_player_is_excused(table):
    card = await table.call(table.ann, table.bob, by=table.ann)
    offers = [
        await table.do(table.cat, "wid assist", player=each) for each in (table.ann, table.bob)
    ]
    await table.do(table.gm, "game excuse", player=table.ann)
    assert ["Lapsed" in each.content for each in offers] == [True, False]
    await table.tap(table.gm, card, "Resolve now")
    assert "Lapsed" in offers[1].content
    assert await table.strain("Cy") == 0


async def test_a_gm_can_withdraw_an_offer_and_a_bystander_cannot(table):
    offer = await table.do(table.bob, "wid assist", player=table.ann)
    assert "Only a GM" in await table.refused(table.cat.click(offer, label="Withdraw"))
    await table.tap(table.gm, offer, "Withdraw")
    assert "Withdrawn" in offer.content


async def test_offering_and_withdrawing_ten_times_pings_once_an_hour_for_each_helper(table):
    async def dither(helper):
        offer = await table.do(helper, "wid assist", player=table.ann)
        await table.tap(helper, offer, "Withdraw")
        return len(pings(table, table.ann))

    assert [await dither(table.bob) for _ in range(10)] == [1] * 10
    assert await dither(table.cat) == 2
    await table.wait(HOUR + 1)
    assert await dither(table.bob) == 3
