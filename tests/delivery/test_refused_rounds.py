"""Fights, quiet rounds and sealed throws in a channel that refuses their messages."""

import pytest

from tests.support import games
from tests.support.fights import STRUCK
from tests.support.lives import points_of
from tests.support.posts import rating
from tests.support.rounds import WON, add, quiet_call, quiet_roll, summaries
from tests.support.table import DAY, labels, text

UNKNOWN_CHANNEL, NO_ACCESS = 10003, 50001


@pytest.fixture
async def table(table):
    """Mara and Bo have 10 points each, and either can fell the Ogre with one hit."""
    await games.start(table, table.gm, "The Deep")
    for who, name in ((table.ann, "Mara"), (table.bob, "Bo")):
        await table.create(who, name, item="Rope")
        await table.arm(who, name, points=10, damage=3)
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
    await table.tap(table.gm, await table.do(table.gm, "waiting"), "#1 3 · 50%")
    assert await points_of(table, "Mara") == "6/10"
    table.mend_discord()
    await table.wait(DAY)
    assert "10/10 → 6/10" in text(table.dms(table.ann)[-1])
    assert table.saying("tap a rating") == []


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
