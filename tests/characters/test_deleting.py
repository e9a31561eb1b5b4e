"""A sheet that is deleted in mid-play, and one that comes back."""

import pytest

from tests.support import games
from tests.support.lives import delete_sheet, full_party, import_sheets, points_of
from tests.support.rounds import HIT, MISS, WON, add, fight, roll, summaries, summary, throw
from tests.support.table import answer, id_of, labels, number_of, text


@pytest.fixture
async def table(table):
    await games.start(table, table.gm, "The Deep")
    await full_party(table)
    await add(table, "Ogre", 20, damage=4)
    return table


async def strike(table, *players):
    return await fight(table, *players, npc="Ogre", defend=True)


async def call(table, *players):
    return await table.call(*players)


async def duel(table, player):
    return await table.challenge(table.bot, player, npc="Ogre")


@pytest.mark.parametrize("ask", [strike, call, duel])
@pytest.mark.parametrize("asked_first", [False, True])
async def test_a_player_cannot_delete_a_sheet_that_is_awaited(table, ask, asked_first):
    if asked_first:
        question = await table.do(table.ann, "character delete", character="Mara")
    card = await ask(table, table.ann)
    if not asked_first:
        question = await table.do(table.ann, "character delete", character="Mara")
    if "Delete" in labels(question):
        question = answer(await table.stale(table.ann, question, id_of(question, "Delete")))
    assert question.ephemeral
    assert f"#{number_of(card)}" in text(question)
    assert await points_of(table, "Mara") == "10/10"


async def test_the_blow_lands_and_then_the_sheet_can_go(table):
    card = await strike(table, table.ann, table.bob)
    await throw(table, table.ann, card, HIT)
    assert await points_of(table, "Mara") == "6/10"
    assert b"Mara" in await delete_sheet(table, table.ann, "Mara")


async def test_a_players_other_sheet_can_go_while_a_call_waits(table):
    await table.create(table.ann, "Nell")
    await table.do(table.ann, "character use", character="Mara")
    await strike(table, table.ann)
    assert b"Nell" in await delete_sheet(table, table.ann, "Nell")
    assert summaries(table) == []


@pytest.mark.parametrize("ask", [strike, call])
async def test_a_gms_delete_excuses_the_sheet(table, ask):
    card = await ask(table, table.ann, table.bob)
    await delete_sheet(table, table.gm, "Mara")
    assert all(labels(pad) == [] for pad in table.dms(table.ann))
    await (
        throw(table, table.bob, card, MISS) if ask is strike else roll(table, table.bob, card, WON)
    )
    assert "excused" in text(summary(table))


async def test_a_gms_delete_cancels_a_challenge_that_waits_on_the_sheet(table):
    card = await duel(table, table.ann)
    await delete_sheet(table, table.gm, "Mara")
    assert labels(card) == labels(table.dms(table.ann)[-1]) == []


async def test_an_imported_sheet_is_in_each_of_its_games_again(table):
    hall = games.channel(table)
    await games.start(table, table.gm, "The Heights", hall)
    await table.do(table.ann, "character use", character="Mara", where=hall)
    data = await delete_sheet(table, table.ann, "Mara")
    await import_sheets(table, table.ann, data, games.channel(table))
    assert "Mara" in await games.status(table)
    assert "Mara" in await games.status(table, where=hall)


async def test_no_other_sheet_rolls_unasked_for_one_that_came_back(table):
    await table.create(table.ann, "Nell")
    await table.do(table.ann, "character use", character="Mara")
    await table.roll(table.ann, *WON)
    await import_sheets(table, table.ann, await delete_sheet(table, table.ann, "Mara"))
    said = await table.do(table.ann, "wid test", attribute="composure")
    assert said.ephemeral or "Mara" in said.content, said.content


async def test_a_void_gives_points_back_to_a_sheet_that_came_back(table):
    blow = await throw(table, table.ann, await strike(table, table.ann), HIT)
    await import_sheets(table, table.ann, await delete_sheet(table, table.ann, "Mara"))
    assert await points_of(table, "Mara") == "6/10"
    await table.do(table.gm, "game void", number=number_of(blow))
    assert await points_of(table, "Mara") == "10/10"


async def test_a_void_gives_nothing_to_a_sheet_that_was_made_afresh_under_the_name(table):
    blow = await throw(table, table.ann, await strike(table, table.ann), HIT)
    await delete_sheet(table, table.ann, "Mara")
    await table.arm(table.ann, "Mara", points=10)
    await table.do(table.ann, "digits points", remove=5)
    await table.do(table.gm, "game void", number=number_of(blow))
    assert await points_of(table, "Mara") == "5/10"


async def test_a_sheet_does_not_come_back_into_a_game_that_has_ended_or_that_it_left(table):
    await table.roll(table.ann, *WON)
    data = await delete_sheet(table, table.ann, "Mara")
    await table.do(table.gm, "game edit", add_place=games.channel(table))
    await games.end(table, table.gm)
    await games.start(table, table.gm, "The Heights")
    await import_sheets(table, table.ann, data, games.channel(table))
    assert "Mara" not in await games.status(table)
