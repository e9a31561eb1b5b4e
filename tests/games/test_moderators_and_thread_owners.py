"""What moderating a category or owning a thread allows, also where Discord hides a channel."""

import discord
import pytest
from simcord.backend.models import Overwrite

from tests.support.games import HITS, channel, end, game_at, obfuscate, own_game, post, start


@pytest.fixture
def category(table):
    """Cat moderates it."""
    made, may = table.guild.create_category("campaign"), discord.Permissions(manage_messages=True)
    table.env.backend.set_overwrite(
        made.id, Overwrite(table.cat.id, type=1, allow=may.value, deny=0)
    )
    return made


async def test_a_moderator_starts_a_game_in_a_category_that_the_bot_cannot_view(table, category):
    rooms = [channel(table, moderator=table.cat, category=category) for _ in range(2)]
    await obfuscate(table, category, *rooms)
    await start(table, table.cat, "Salt", rooms[0], place=category)
    assert await game_at(table, rooms[1]) == "Salt"


@pytest.mark.parametrize("from_the_bot_too", [False, True])
async def test_a_moderator_cannot_claim_a_channel_hidden_in_their_category(
    table, category, from_the_bot_too
):
    room = channel(table, moderator=table.cat, category=category)
    staff = channel(table, hidden_from=table.cat, category=category)
    if from_the_bot_too:
        await obfuscate(table, staff)
    refusal = await table.refuse(table.cat, "game start", name="Salt", place=category, where=room)
    assert "can't view" in refusal
    await start(table, table.cat, "Salt", room)
    assert "can't view" in await table.refuse(
        table.cat, "game edit", add_place=category, where=room
    )

    await start(table, table.gm, "Staff", staff)
    await table.do(table.cat, "game edit", add_place=category, where=room)
    assert await game_at(table, channel(table, category=category)) == "Salt"


async def test_a_thread_is_never_played_in_the_wrong_game_while_its_server_is_a_stub(
    table, category
):
    room = channel(table, category=category)
    thread = post(table, room, table.ann)
    await table.create(table.ann, "Mara", where=thread)
    guild = table.env.bot.get_guild(table.guild.id)

    async def as_stub(attempt):
        channels, guild._channels, guild.unavailable = guild._channels, {}, True
        result = await attempt
        guild._channels, guild.unavailable = channels, False
        return result

    await as_stub(table.roll(table.ann, *HITS, where=thread))
    await start(table, table.gm, "Salt", place=category)
    refusal = await as_stub(
        table.refuse(table.ann, "wid test", attribute="composure", where=thread)
    )
    assert "Try again in a moment" in refusal
    await as_stub(table.roll(table.ann, *HITS, where=room))
    assert table.query("SELECT count(*) FROM tests WHERE game_id = guild_id") == [(0,)]


async def pester(table, caller, player, where, times=5):
    for _ in range(times):
        await table.challenge(player, caller, by=caller, where=where)


async def test_owning_a_thread_wins_no_more_alerts_to_a_stranger(table):
    cat, dan = table.cat, table.dan
    where = await own_game(table, cat, "Salt")
    await table.create(cat, "Bait", player=dan, where=where)
    await pester(table, cat, dan, where)
    assert len(table.dms(dan)) == 3

    await end(table, cat, where)
    await pester(table, cat, dan, await own_game(table, cat, "Pepper"))
    await pester(table, cat, dan, table.channel)
    assert len(table.dms(dan)) == 3


async def test_a_threads_owner_alerts_their_own_players_as_any_gm_does(table):
    where = post(table, table.guild.create_forum_channel("games"), table.cat)
    await table.tap(table.ann, await start(table, table.cat, "Salt", where), "Join")
    await table.create(table.bob, "Bo", where=where)
    for player in (table.ann, table.bob):
        await pester(table, table.cat, player, where)
        assert len(table.dms(player)) == 5


async def test_a_picked_thread_needs_no_owner_or_counts(table, monkeypatch):
    thread, emit = post(table, table.channel, table.cat), table.env.backend.emit

    def as_documented(event, payload):
        for each in payload.get("data", {}).get("resolved", {}).get("channels", {}).values():
            for field in ("owner_id", "member_count", "message_count"):
                del each[field]
        emit(event, payload)

    await table.env.settle()
    monkeypatch.setattr(table.env.backend, "emit", as_documented)
    assert "Only a GM" in await table.refuse(table.bob, "game start", name="Salt", place=thread)
    await start(table, table.cat, "Salt", place=thread)
    assert await game_at(table, thread) == "Salt"
