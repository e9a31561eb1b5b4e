import re

import pytest
from simcord.backend.serializers import guild_create_payload

from tests.support.table import DAY, text


@pytest.fixture
async def played(table):
    await table.create(table.ann, "Mara")
    await table.roll(table.ann, 1, 1, 1, 1)
    await table.tap(table.gm, await table.challenge(), "Resolve now")
    await table.call(table.ann)
    return table


def stored(table):
    kept = ('INSERT INTO "notes"', 'INSERT INTO "sqlite_sequence"')
    return [
        line
        for line in table.dump()
        if line.startswith("INSERT") and not line.startswith(kept) and "back_up" not in line
    ]


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_servers_data_goes_30_days_after_the_bot_is_removed(played, while_down):
    if while_down:
        played.env.backend.subscribers.clear()
    played.env.backend.remove_guild(played.guild.id)
    await played.restart()
    await played.wait(15 * DAY)
    await played.restart()
    await played.wait(14 * DAY)
    assert played.query("SELECT name FROM characters") == [("Mara",)]
    await played.wait(DAY + 60)
    assert stored(played) == []


async def test_a_server_that_took_the_bot_back_while_it_was_down_keeps_its_data(played):
    played.env.backend.emit("GUILD_DELETE", {"id": str(played.guild.id)})
    await played.env.settle()
    await played.restart(down_for=40 * DAY)
    assert await played.strain("Mara") == 4


async def test_a_server_is_kept_unless_discord_says_that_the_bot_is_out(played):
    played.env.backend.emit("GUILD_DELETE", {"id": str(played.guild.id)})
    for _ in range(3):
        await played.wait(11 * DAY)
    assert played.query("SELECT strain FROM characters") == [(4,)]


async def test_an_outage_deletes_nothing(played):
    played.env.backend.emit("GUILD_DELETE", {"id": str(played.guild.id), "unavailable": True})
    # So that nothing but the word "unavailable" tells this from a removal.
    played.env.inject_error("GET", "/guilds/*", status=404, code=10004, times=None)
    for _ in range(3):
        await played.wait(11 * DAY)
    assert played.query("SELECT strain FROM characters") == [(4,)]


async def test_nobody_is_chased_or_rolled_for_in_a_server_that_the_bot_has_left(played):
    await played.call(played.ann, deadline="2d")
    played.env.backend.remove_guild(played.guild.id)
    dms, dice = len(played.dms(played.ann)), len(played.dice.rolled)
    await played.wait(5 * DAY)
    assert (len(played.dms(played.ann)), len(played.dice.rolled)) == (dms, dice)


async def test_a_call_has_the_time_that_it_had_left_once_the_bot_is_invited_back(table):
    await table.create(table.ann, "Mara")
    card, backend = await table.call(table.ann, deadline="2d"), table.env.backend
    await table.wait(DAY // 2)
    server = dict(guild_create_payload(backend, backend.guilds[table.guild.id]))
    backend.emit("GUILD_DELETE", {"id": server["id"]})
    await table.wait(5 * DAY)
    backend.emit("GUILD_CREATE", server)
    await table.wait(DAY + DAY // 4)
    assert not table.dice.rolled
    due_in = int(re.search(r"<t:(\d+):R>", text(card))[1]) - table.env.now().timestamp()
    assert due_in == pytest.approx(DAY // 4, abs=60)
    await table.wait(DAY // 4 + 60)
    assert table.dice.rolled


async def test_a_restart_is_not_taken_for_a_removal(played):
    await played.restart()
    assert played.query("SELECT * FROM timers WHERE kind = 'purge_server'") == []
