"""Somebody hears of a sealed throw, even at a table where no GM has called anything."""

import pytest

from tests.support import games
from tests.support.posts import rate, seal
from tests.support.rounds import add
from tests.support.table import DAY, text


@pytest.fixture
def owner(table):
    return table.env.backend.users[table.env.backend.guilds[table.guild.id].owner_id]


@pytest.fixture
async def keeper(table):
    """A GM by role, who has done nothing yet."""
    role = table.guild.create_role("Keepers")
    await table.do(table.gm, "game settings", gm_role=role)
    return table.join("keeper", roles=[role])


def private_thread(table):
    thread = table.thread(private=True)
    for each in (table.bot, table.ann):
        table.env.backend.add_thread_member(thread.id, each.id)
    return thread


async def forget(table, who):
    question = await table.do(who, "game forget")
    await table.stale(who, question, question.components[0]["components"][0]["custom_id"])


async def has_it_waiting(table, who, where=None):
    shown = text(await table.do(who, "waiting", where=where))
    assert ("sealed throw" in shown) == ("Waiting on you" in shown)
    return "sealed throw" in shown


async def test_the_owner_is_pinged_once_for_a_game_and_never_reminded(table, keeper, owner):
    first = await seal(table, table.ann)
    assert table.pinged(first) == {owner.name}
    assert f"<@{owner.id}>, tap a rating." in text(first)
    await table.tap(table.ann, await seal(table, table.ann), "Cancel")
    await table.restart()
    second, pings = await seal(table, table.bob), games.Pings(table)
    assert (table.pinged(second), "waits for a GM" in text(second)) == (set(), True)
    await table.wait(3 * DAY)
    assert pings() == []
    await rate(table, first, by=keeper)
    assert f"Rated by {keeper.mention}" in text(first)


async def test_a_private_thread_pings_neither_the_owner_nor_a_gm_outside_it(table, owner):
    thread = private_thread(table)
    assert table.pinged(await seal(table, table.ann, where=thread)) == set()
    assert table.pinged(await seal(table, table.ann)) == {owner.name}
    await add(table, "Ogre", 6)
    assert table.pinged(await seal(table, table.ann, where=thread)) == set()


async def test_the_owner_hears_when_a_games_only_gm_is_forgotten(table, owner):
    await seal(table, table.bob)
    keep = await games.own_game(table, table.dan, "Keep")
    await forget(table, table.dan)
    assert table.pinged(await seal(table, table.ann, where=keep)) == {owner.name}


@pytest.mark.parametrize("deed", ["counter", "call", "void"])
async def test_a_gm_who_has_acted_anywhere_in_the_game_is_pinged(table, keeper, deed):
    elsewhere = games.channel(table)
    if deed == "counter":
        await table.do(keeper, "counter add", name="Ogre", total=6, where=elsewhere)
    elif deed == "call":
        await table.challenge(table.bob, table.bot, by=keeper, where=elsewhere)
    else:
        await table.create(table.bob, "Bo")
        await table.roll(table.bob, 1, 1, 1, 1)
        await table.do(keeper, "game void", number=1)
    for pinged in [{"keeper"}] * 3 + [set()]:
        card = await seal(table, table.ann)
        assert table.pinged(card) == pinged
        await table.tap(table.ann, card, "Cancel")


async def test_having_acted_gives_no_rights_and_is_forgotten_with_them(table, keeper, owner):
    await table.do(keeper, "counter add", name="Ogre", total=6)
    await table.do(table.gm, "game settings", gm_role=table.guild.create_role("Others"))
    assert "Only a GM" in await table.refuse(keeper, "counter remove", name="Ogre")
    assert "keeper" not in await games.status(table)
    await forget(table, keeper)
    assert table.pinged(await seal(table, table.ann)) == {owner.name}


async def test_a_moderator_is_asked_only_in_their_own_channel(table, owner):
    theirs = games.channel(table, moderator=table.dan)
    await table.challenge(table.bob, table.bot, by=table.dan, where=theirs)
    assert table.pinged(await seal(table, table.ann)) == {owner.name}
    assert not await has_it_waiting(table, table.dan, theirs)
    assert table.pinged(await seal(table, table.ann, where=table.thread(theirs))) == {"dan"}


async def test_a_throw_whose_gm_is_forgotten_turns_to_another_who_has_acted(table, keeper):
    await table.do(keeper, "counter add", name="Ogre", total=6)
    await table.challenge(table.bob, table.bot)
    card = await seal(table, table.ann)
    await forget(table, table.gm)
    assert f"{keeper.mention}, tap a rating." in text(card)
    assert table.pinged(table.last()) == {"keeper"}


async def test_it_waits_on_every_gm_who_can_see_its_channel(table, keeper):
    blind = table.join("blind", manage_guild=True)
    await table.do(blind, "counter add", name="Ogre", total=6)
    card = await seal(table, table.ann, where=games.channel(table, hidden_from=blind))
    people = (table.gm, keeper, blind, table.bob)
    assert [await has_it_waiting(table, each) for each in people] == [True, True, False, False]
    await rate(table, card)
    assert not await has_it_waiting(table, keeper)


async def test_a_private_threads_throw_is_listed_only_there(table):
    thread = private_thread(table)
    await seal(table, table.ann, where=thread)
    assert not await has_it_waiting(table, table.gm)
    table.env.backend.add_thread_member(thread.id, table.gm.id)
    assert await has_it_waiting(table, table.gm, thread)
