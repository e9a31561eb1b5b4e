"""The sheets and the log that ending a game hands over."""

import re
import threading

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.characters import sheet_files
from bot.db.sql import Sql
from tests.support.games import HITS, channel, end, obfuscate, start
from tests.support.log import (
    OPEN_TO_ALL,
    channel_denying,
    duel,
    names_of,
    numbers_in,
    private_thread,
    rows_of,
)
from tests.support.table import text


@pytest.fixture
def category(table):
    """Cat moderates it."""
    made, may = table.guild.create_category("campaign"), discord.Permissions(manage_messages=True)
    table.env.backend.set_overwrite(
        made.id, Overwrite(table.cat.id, type=1, allow=may.value, deny=0)
    )
    return made


async def test_an_ending_says_first_what_its_log_will_lack_and_why(table, category):
    cat = table.cat
    here, unviewable = (channel(table, moderator=cat, category=category) for _ in range(2))
    await start(table, cat, "Salt", here, place=category)
    await table.create(table.ann, "Mara", where=here)
    await table.roll(table.ann, *HITS, where=here)
    assert "lack" not in text(await table.do(cat, "game end", where=here))

    closed = channel(table, hidden_from=cat, category=category)
    secret = table.thread(here, private=True)
    table.env.backend.add_thread_member(secret.id, table.ann.id)
    for where in (unviewable, unviewable, closed, secret):
        await table.roll(table.ann, *HITS, where=where)
    await obfuscate(table, unviewable)

    asked = text(await table.do(cat, "game end", where=here))
    assert "will lack 4 results" in asked
    assert "I lack View Channel, so I can't tell whether you may read it (2)" in asked
    assert "whose history you can't read (1)" in asked
    assert "may be private (1)" in asked
    await end(table, cat, here)


async def end_game(table, who, where=None):
    """Returns the message with the sheets, and the one about the log."""
    question = await table.do(who, "game end", where=where)
    ending = await who.click(question, label="End game")
    (log,) = ending.followups
    assert log.ephemeral
    return ending.response, log


@pytest.fixture
async def places(table):
    """A result in each kind of place in a game that Ann helps to run, and two outside it."""
    places = {
        "tavern": table.channel,
        "thread": table.thread(),
        "private": private_thread(table, table.gm, table.ann, table.bob, table.cat),
        "road": table.guild.create_text_channel("road"),
        "vault": channel_denying(table, "vault", table.ann, "view_channel"),
        "past": channel_denying(table, "past", table.ann, "read_message_history"),
        "rival": table.guild.create_text_channel("rival"),
        "lobby": table.guild.create_text_channel("lobby"),
    }
    places["vault_thread"] = table.thread(places["vault"])
    for name in ("tavern", "road", "vault", "past"):
        await table.do(table.gm, "game start", name="Saltmarsh", where=places[name])
    await table.do(table.gm, "game edit", add_gm=table.ann)
    await table.do(table.gm, "game start", name="Rival", where=places["rival"])
    for place in places.values():
        await duel(table, place)
    return places


async def test_ending_a_game_hands_over_its_sheets_and_its_log(table):
    await duel(table, table.guild.create_text_channel("lobby"))
    await table.do(table.gm, "game start", name="Saltmarsh")
    await table.create(table.ann, "Mara")
    await table.roll(table.ann)
    await duel(table, table.thread())
    await table.tap(table.ann, await table.challenge(), "7")

    sheets, log = await end_game(table, table.gm)
    assert [row["name"] for row in rows_of(table, sheets)] == ["Mara"]
    assert numbers_in(table, log) == [2, 3]
    assert "left out" not in log.content


async def test_an_ending_reads_its_sheets_in_pieces_and_writes_them_off_the_loop(
    table, monkeypatch
):
    await table.do(table.gm, "game start", name="Saltmarsh")
    guards = [f"Guard {at}" for at in range(5)]
    for name in guards:
        await table.create(table.ann, name)
    sizes, threads, query, write = [], [], Sql.batches, sheet_files.write

    async def count(*arguments):
        async for rows in query(*arguments):
            sizes.append(sum("wounds" in row for row in rows))
            yield rows

    def record(sheets):
        threads.append(threading.current_thread())
        return write(sheets)

    monkeypatch.setattr("bot.db.sql._BATCH_SIZE", 2)
    monkeypatch.setattr(Sql, "batches", count)
    monkeypatch.setattr(sheet_files, "write", record)
    sheets, _ = await end_game(table, table.gm)

    assert [row["name"] for row in rows_of(table, sheets)] == guards
    assert (max(sizes), threading.main_thread() in threads) == (2, False)


@pytest.mark.parametrize(
    ("where", "readable"),
    [("tavern", OPEN_TO_ALL), ("private", f"{OPEN_TO_ALL} private"), ("past", OPEN_TO_ALL)],
)
async def test_an_ended_games_log_holds_only_what_the_ender_may_read(
    table, places, where, readable
):
    _, log = await end_game(table, table.ann, places[where])
    assert names_of(places, numbers_in(table, log)) == set(readable.split())
    count, left_out = log.content.splitlines()
    assert f"{len(readable.split())} results" in count
    assert "left out" in left_out
    assert not re.search(r"\d", left_out)


async def test_what_an_ending_left_out_can_still_be_had_in_its_place(table):
    await table.do(table.gm, "game start", name="Saltmarsh")
    secret = private_thread(table, table.gm, table.bob)
    await duel(table, secret)
    _, log = await end_game(table, table.gm)
    assert "left out" in log.content
    assert not log.attachments
    assert numbers_in(table, await table.do(table.gm, "game log", file=True, where=secret)) == [1]


async def test_a_game_ends_and_its_sheets_arrive_though_its_log_is_too_large(table, monkeypatch):
    monkeypatch.setattr("bot.results.log_file.MAX_BYTES", 50)
    await table.do(table.gm, "game start", name="Saltmarsh")
    await table.create(table.ann, "Mara")
    await table.roll(table.ann)

    sheets, log = await end_game(table, table.gm)
    assert [row["name"] for row in rows_of(table, sheets)] == ["Mara"]
    assert "too large" in log.content
    assert "`/game log file:True`" in log.content
    assert table.saying("ended Saltmarsh")
