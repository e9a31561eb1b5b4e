"""Discord allows a bot 50 requests a second, so these counts set how many tables one can serve."""

from contextlib import contextmanager

import pytest

from tests.support.rounds import (
    CLOSE,
    HIT,
    WON,
    add,
    apply,
    arm_party,
    fight,
    party,
    quiet_call,
    quiet_roll,
    summary,
    throw,
)
from tests.support.table import DAY, labels

ANSWERS = ("/interactions/", "/webhooks/")  # exempt from the limit


@contextmanager
def costs(table, requests):
    before = len(table.env.http_requests)
    yield
    made = [f"{each.method} {each.path}" for each in table.env.http_requests[before:]]
    limited = [each for each in made if not each.partition(" ")[2].startswith(ANSWERS)]
    assert len(limited) == requests, limited


async def play_challenge(table, *, by_dm):
    card = await table.challenge()
    for player in (table.ann, table.bob):
        await table.tap(player, table.dms(player)[-1] if by_dm else card, "3")
    assert "Attacker wins" in table.last().content


@pytest.mark.parametrize(("by_dm", "requests"), [(True, 6), (False, 8)])
async def test_a_challenge_costs_at_most_eight_requests_once_dms_are_known(table, by_dm, requests):
    await play_challenge(table, by_dm=by_dm)
    await table.restart()  # discord.py forgets the DM channels, and the database must not
    with costs(table, requests):
        await play_challenge(table, by_dm=by_dm)


async def play_round(table, card, players, *, by_dm):
    for player in players:
        await throw(table, player, table.dms(player)[-1] if by_dm else card, HIT)
    assert "all are in" in table.last().content


@pytest.mark.parametrize("by_dm", [True, False])
@pytest.mark.parametrize("size", [1, 4])
async def test_a_digits_call_costs_at_most_four_requests_a_player_and_one(table, size, by_dm):
    players = party(table)[:size]
    await arm_party(table)
    await add(table, "Ogre", 999)
    await table.tap(table.gm, await fight(table, *players), "Cancel")
    await table.restart()
    with costs(table, 3 * size + 1):
        await play_round(table, await fight(table, *players, npc="Ogre"), players, by_dm=by_dm)
    with costs(table, 3 * size + 2):  # the last summary loses its Again
        card = await table.tap(table.gm, summary(table), "Again")
        await play_round(table, card, players, by_dm=by_dm)


@pytest.mark.parametrize("size", [1, 4, 10])
async def test_a_quiet_wid_round_costs_at_most_three_whatever_the_partys_size(table, size):
    players = [table.join(f"p{at}") for at in range(size)]
    for at, player in enumerate(players):
        await table.create(player, f"C{at}", item="Rope")
    await add(table, "Flood", 99)
    card = None
    for requests in (2, 3):  # the summary, the card shrinking, and the last summary's Again
        with costs(table, requests):
            if card:
                card = await table.tap(table.gm, summary(table), "Again")
            else:
                card = await quiet_call(table, *players, attribute="athleticism", danger="Flood")
            for player in players:
                await quiet_roll(table, player, card, WON)
            await apply(table)


async def test_a_test_that_ends_an_earlier_ones_buttons_costs_one(table):
    await table.create(table.ann, "Mara", item="Rope")
    earlier = await table.roll(table.ann, *CLOSE)
    with costs(table, 1):
        await table.roll(table.ann, *CLOSE)
    assert labels(earlier) == []


async def test_a_plain_test_costs_none(table):
    await table.create(table.ann, "Mara")
    with costs(table, 0):
        await table.roll(table.ann, 5, 4, 2, 1)


async def test_an_idle_bot_makes_none(table):
    await play_challenge(table, by_dm=True)
    with costs(table, 0):
        await table.wait(3 * DAY)
