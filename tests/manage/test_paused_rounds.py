"""In a pause no clock of the game runs, every open card says so, and buttons work."""

import pytest

from tests.support.lives import full_party, not_final
from tests.support.rounds import MISS, ROPE, WON, fight, roll, summaries, throw
from tests.support.table import DAY, HOUR, MINUTE, labels, text


@pytest.fixture
async def table(table):
    await full_party(table)
    return table


async def pause(table):
    await table.do(table.gm, "game pause")


async def resume(table):
    await table.do(table.gm, "game pause", duration="off")


async def test_the_wait_for_gear_keeps_the_time_that_it_had_left(table):
    await not_final(table, table.ann)
    await table.wait(4 * MINUTE)
    await pause(table)
    await table.wait(DAY)
    await table.restart(down_for=HOUR)
    await resume(table)
    await table.wait(5 * MINUTE)
    assert summaries(table) == []
    await table.wait(2 * MINUTE)
    assert len(summaries(table)) == 1


async def test_a_wait_for_gear_that_begins_in_a_pause_starts_at_its_end(table):
    await pause(table)
    await table.wait(HOUR)
    await not_final(table, table.ann)
    await table.wait(DAY)
    await resume(table)
    await table.wait(9 * MINUTE)
    assert summaries(table) == []
    await table.wait(2 * MINUTE)
    assert len(summaries(table)) == 1


async def test_one_players_gear_in_a_pause_does_not_end_the_wait_for_anothers(table):
    card = await table.call(table.ann, table.bob)
    first, _ = [await roll(table, who, card, (1, 4, 4, 4)) for who in (table.ann, table.bob)]
    await pause(table)
    await table.wait(DAY)
    await table.tap(table.ann, first, "Keep it")
    assert summaries(table) == []


async def test_gear_that_is_used_in_a_pause_ends_the_wait(table):
    _, result = await not_final(table, table.ann)
    await pause(table)
    await table.tap(table.ann, result, ROPE)
    assert len(summaries(table)) == 1


async def test_a_later_roll_in_a_pause_ends_the_wait_for_gear_that_is_gone(table):
    await not_final(table, table.ann)
    await pause(table)
    await table.roll(table.ann, *WON, attribute="reasoning")
    await table.wait(1)
    assert len(summaries(table)) == 1


@pytest.mark.parametrize("made_in_the_pause", [False, True])
async def test_an_offers_thirty_days_do_not_count_a_pause(table, made_in_the_pause):
    if made_in_the_pause:
        await pause(table)
    offer = await table.do(table.bob, "wid assist", player=table.ann)
    await pause(table)
    await table.wait(45 * DAY)
    assert labels(offer) == ["Withdraw"]
    await resume(table)
    await table.wait(29 * DAY)
    assert labels(offer) == ["Withdraw"]
    await table.wait(2 * DAY)
    assert labels(offer) == []


@pytest.mark.parametrize("deadline", ["off", "2d"])
async def test_every_open_card_and_pad_says_so_until_the_game_resumes(table, deadline):
    async def open_all():
        return [
            await table.call(table.ann, deadline=deadline),
            await fight(table, table.bob, deadline=deadline),
            table.dms(table.bob)[-1],
            await table.challenge(table.cat, table.dan, deadline=deadline),
            table.dms(table.cat)[-1],
            table.dms(table.dan)[-1],
        ]

    cards = [*await open_all(), (await not_final(table, table.dan))[0]]
    await pause(table)
    cards += await open_all()
    assert [text(each) for each in cards if "paused" not in text(each).lower()] == []
    await resume(table)
    assert [text(each) for each in cards if "paused" in text(each).lower()] == []


async def test_a_card_that_is_finished_in_a_pause_does_not_speak_of_it(table):
    card = await fight(table, table.bob)
    await pause(table)
    await throw(table, table.bob, card, MISS)
    assert "paused" not in f"{text(card)} {text(table.dms(table.bob)[-1])}".lower()
