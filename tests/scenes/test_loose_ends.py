"""Fights, quiet rounds and sealed throws, where two things befall them, or one goes unheard."""

import pytest

from tests.support import games
from tests.support.fights import STRUCK, aim, attack, defend, pad_of, start_fight
from tests.support.lives import delete_sheet, import_sheets, points_of
from tests.support.posts import rate, rating, seal, write
from tests.support.rounds import (
    HIT,
    WON,
    add,
    fight,
    menu,
    quiet_call,
    quiet_roll,
    summaries,
    summary,
    throw,
)
from tests.support.table import DAY, labels, text

UNKNOWN_CHANNEL, NO_ACCESS = 10003, 50001


@pytest.fixture
async def table(table):
    """Mara and Bo have 10 points each, and either can fell the Ogre with one hit."""
    await games.start(table, table.gm, "The Deep")
    for who, name in ((table.ann, "Mara"), (table.bob, "Bo")):
        await table.create(who, name, item="Rope")
        await table.do(who, "digits character", name=name, points=10, damage=3)
    await add(table, "Ogre", 3, damage=4)
    return table


async def test_a_place_whose_deletion_went_unheard_is_let_go_at_the_first_refusal(table):
    cellar = games.channel(table)
    await games.start(table, table.gm, "The Deep", cellar)
    await add(table, "Rat", 5, where=cellar)
    await table.do(table.bob, "wid assist", player=table.cat, where=cellar)
    await table.call(table.ann, where=cellar)
    assert str(cellar.id) in await games.status(table)

    table.fail_sends(cellar, UNKNOWN_CHANNEL, status=404)
    await table.wait(DAY)

    assert "call is cancelled" in table.dms(table.gm)[-1].content
    assert table.query("SELECT id FROM assists WHERE status = 'open'") == []
    assert "9/9" in text(await add(table, "Rat", 9))
    assert str(cellar.id) not in await games.status(table)


async def replace_sheet(table, who, name):
    await delete_sheet(table, who, name)
    await table.do(who, "digits character", name="Heir", points=8, damage=1)


@pytest.mark.parametrize("kind", ["fight", "call"])
async def test_someone_asked_again_after_deleting_their_sheet_throws_as_their_new_one(table, kind):
    if kind == "fight":
        card = await start_fight(table, table.ann, table.bob)
        await attack(table, table.bob, card, HIT)
    else:
        card = await fight(table, table.ann, table.bob, npc="Ogre")
        await throw(table, table.bob, card, HIT)
    await replace_sheet(table, table.ann, "Mara")
    await write(table, table.gm)
    await table.wait(DAY)
    await table.do(table.gm, "game void", number=2)
    assert "Mara" not in text(card)
    if kind == "fight":
        await defend(table, table.ann, await attack(table, table.ann, card, HIT), STRUCK)
        assert await points_of(table, "Heir") == "4/8"
    else:
        await throw(table, table.ann, card, HIT)
    assert "2/3" in text(summary(table))


async def test_an_enemy_turned_on_someone_who_deleted_their_sheet_strikes_their_new_one(table):
    card = await start_fight(table, table.ann, table.bob, acts="enemies")
    await replace_sheet(table, table.bob, "Bo")
    _, bob = menu(await table.tap(table.gm, card, "Details"))
    await aim(table, card, "Ogre", bob)
    await defend(table, table.bob, card, STRUCK)
    assert await points_of(table, "Heir") == "4/8"


async def test_a_fight_that_a_void_reopens_in_a_pause_is_held_too(table):
    card = await start_fight(table, table.ann, table.bob, deadline="1d")
    await attack(table, table.bob, card, HIT)
    await table.do(table.gm, "game pause")
    await table.do(table.gm, "game void", number=2)
    await table.wait(5 * DAY)
    assert all("Paused" in text(each) for each in (card, pad_of(table, table.ann)))
    await table.do(table.gm, "game pause", duration="off")
    assert "Pass" in labels(card)
    await table.wait(DAY)
    assert "thrown for them" in text(summary(table))


async def test_a_void_reopens_no_fight_of_a_game_that_has_ended(table):
    card = await start_fight(table, table.ann, table.bob, deadline="1d")
    await attack(table, table.bob, card, HIT)
    await games.end(table, table.gm)
    await games.change(table, table.gm, "game void", number=2)
    assert [labels(each) for each in (card, summary(table), pad_of(table, table.ann))] == [[]] * 3


async def test_a_sealed_throws_damage_goes_back_to_a_sheet_that_came_back(table):
    await rate(table, await seal(table, table.ann, npc="Ogre", defend=True), STRUCK)
    file = await delete_sheet(table, table.ann, "Mara")
    await table.wait(DAY)
    await import_sheets(table, table.ann, file)
    assert await points_of(table, "Mara") == "6/10"
    await table.do(table.gm, "game void", number=1)
    assert await points_of(table, "Mara") == "10/10"


async def test_a_refused_sealed_throw_is_told_by_dm_and_rated_once_it_is_posted(table):
    pad = await table.do(table.ann, "digits throw", npc="Ogre", defend=True)
    table.fail_sends(table.channel, NO_ACCESS)
    await table.tap(table.ann, pad, "5")
    assert all("sealed throw" in text(table.dms(who)[-1]) for who in (table.gm, table.ann))
    table.mend_discord()
    await table.wait(DAY)
    (card,) = table.saying("has made a sealed throw")
    table.dice.next(STRUCK)
    await table.tap(table.gm, card, rating(card))
    assert await points_of(table, "Mara") == "6/10"


async def test_a_sealed_throw_whose_card_is_refused_is_rated_from_waiting(table):
    pad = await table.do(table.ann, "digits throw", npc="Ogre", defend=True)
    table.fail_sends(table.channel, NO_ACCESS)
    await table.tap(table.ann, pad, "5")
    assert labels(await table.do(table.ann, "waiting"))[-1:] == ["#1 Cancel"]
    assert "#1 Resolve now" not in labels(await table.do(table.ann, "waiting"))
    table.dice.next(STRUCK)
    told = await table.tap(table.gm, await table.do(table.gm, "waiting"), "#1 3 · 50%")
    assert (told.ephemeral, table.pinged(told)) == (False, {"ann"})
    assert await points_of(table, "Mara") == "6/10"
    table.mend_discord()
    await table.wait(DAY)
    assert [each.id for each in table.saying("#1 ")] == [told.id]


async def test_a_quiet_round_with_no_card_and_a_shut_channel_loses_no_result(table):
    card = await quiet_call(table, table.ann, table.bob, attribute="athleticism", deadline="1d")
    await quiet_roll(table, table.ann, card, WON)
    table.env.backend.delete_message(table.channel.id, card.id)
    table.fail_sends(table.channel, NO_ACCESS)
    table.dice.next(*WON)
    await table.wait(2 * DAY)
    assert "2 of 2 succeeded" in text(table.dms(table.gm)[-1])
    table.mend_discord()
    await table.do(table.gm, "waiting")
    (posted,) = summaries(table)
    assert ("2 of 2 succeeded" in text(posted), "Again" in labels(posted)) == (True, True)
