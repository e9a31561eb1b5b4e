"""Time in which the bot could not take a tap counts against nobody."""

import shutil
import sqlite3
from contextlib import closing

import aiosqlite
import pytest

from bot.client import create_bot
from bot.db import backups
from tests.support.games import Pings
from tests.support.host import step_clock
from tests.support.rounds import summaries
from tests.support.table import DAY, HOUR, MINUTE, labels, text

pytestmark = pytest.mark.logs_errors


def fill_disk(monkeypatch):
    async def commit(connection):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(aiosqlite.Connection, "commit", commit)


async def stopped(table, monkeypatch, seconds):
    await table.restart(down_for=seconds)


async def killed(table, monkeypatch, seconds):
    """Nothing is saved as it goes."""
    with monkeypatch.context() as dying:
        fill_disk(dying)
        await table.env.bot.close()
    table.env.backend.advance_clock(seconds)
    await table.env.restart_bot(create_bot(table.database, roll=table.dice))


async def cut_off(table, monkeypatch, seconds):
    for event, then in (("shard_disconnect", seconds), ("shard_resumed", 0)):
        with table.env._bot_scope():
            table.env.bot.dispatch(event, 0)
        await table.wait(then)


async def disk_full(table, monkeypatch, seconds):
    with monkeypatch.context() as for_a_while:
        fill_disk(for_a_while)
        assert "nothing has changed" in await table.refuse(table.ann, "game away")
        await table.wait(seconds - 1)
    await table.wait(1)


async def asleep(table, monkeypatch, seconds):
    """A clock that is set forward looks the same."""
    step_clock(monkeypatch, seconds)
    await table.do(table.ann, "waiting")


async def frozen(table, monkeypatch, seconds):
    table.env.backend.advance_clock(seconds)
    await table.env.settle()


def deadline_on(message):
    return int(text(message).split("Deadline <t:")[1].split(":")[0])


@pytest.mark.parametrize("outage", [stopped, killed, cut_off, disk_full, asleep, frozen])
async def test_a_long_outage_moves_every_clock_by_its_length(table, monkeypatch, outage):
    await table.do(table.gm, "game settings", remind_after="10m")
    await table.wait(HOUR)
    card = await table.challenge(deadline="30m")
    pings, was = Pings(table), deadline_on(card)

    await outage(table, monkeypatch, 40 * MINUTE)

    assert deadline_on(card) == deadline_on(table.dms(table.ann)[0]) == was + 40 * MINUTE
    for alerted in ({"ann", "bob"}, {"gm"}):
        await table.wait(8 * MINUTE)
        assert pings() == []
        await table.wait(2 * MINUTE)
        assert pings() == [alerted]
    await table.wait(8 * MINUTE)
    assert not table.saying(" wins")
    await table.wait(2 * MINUTE)
    assert len(table.saying(" wins")) == 1


@pytest.mark.parametrize("outage", [stopped, killed, cut_off, disk_full, frozen])
async def test_a_short_outage_leaves_five_minutes_and_moves_nothing_else(
    table, monkeypatch, outage
):
    near, far = await table.challenge(deadline="5m"), await table.challenge(deadline="1d")
    was = deadline_on(far)

    await outage(table, monkeypatch, 10 * MINUTE)

    assert deadline_on(near) == int(table.env.now().timestamp()) + 5 * MINUTE
    assert deadline_on(far) == was
    await table.wait(3 * MINUTE)
    assert not table.saying(" wins")
    await table.wait(2 * MINUTE)
    again = await table.tap(table.gm, table.saying(" wins")[0], "Again")
    assert deadline_on(again) == int(table.env.now().timestamp()) + 5 * MINUTE


async def test_a_short_outage_does_not_bring_reminder_and_notice_together(table):
    await table.do(table.gm, "game settings", remind_after="5m")
    await table.challenge()
    pings = Pings(table)
    await table.restart(down_for=14 * MINUTE)
    assert pings() == [{"ann", "bob"}]
    await table.wait(5 * MINUTE)
    assert pings() == [{"gm"}]


async def test_a_player_rolls_for_themselves_after_thirty_hours_off(table):
    await table.create(table.ann, "Mara")
    card = await table.call(table.ann, deadline="1d")
    await table.restart(down_for=30 * HOUR)
    await table.restart()
    await table.wait(DAY - 2 * MINUTE)
    assert (table.dice.rolled, "Roll" in labels(card)) == ([], True)
    await table.wait(2 * MINUTE)
    assert len(summaries(table)) == 1


async def test_an_outage_that_ends_just_before_the_deadline_counts_too(table):
    card = await table.challenge(deadline="1d")
    was = deadline_on(card)
    await table.restart(down_for=DAY - MINUTE)
    assert deadline_on(card) == was + DAY - MINUTE


async def test_a_host_that_wakes_unasked_moves_the_clocks_by_itself(table, monkeypatch):
    card = await table.challenge(deadline="12h")
    was = deadline_on(card)
    step_clock(monkeypatch, 13 * HOUR)
    await table.wait(15 * MINUTE)
    assert deadline_on(card) == was + 13 * HOUR


async def test_a_call_made_on_waking_gets_only_its_own_time(table, monkeypatch):
    step_clock(monkeypatch, 13 * HOUR)
    await table.challenge(deadline="1h")
    await table.wait(HOUR)
    assert len(table.saying(" wins")) == 1


async def test_a_clock_that_is_put_right_takes_the_deadlines_back_with_it(table, monkeypatch):
    card = await table.challenge(deadline="2h")
    was = deadline_on(card)
    with monkeypatch.context() as for_a_while:
        step_clock(for_a_while, 400 * DAY)
        await table.wait(HOUR)
        assert deadline_on(card) == was + 400 * DAY
    await table.wait(HOUR)
    assert len(table.saying(" wins")) == 1


async def test_a_kill_after_idle_hours_is_no_long_outage(table, monkeypatch):
    card = await table.challenge(deadline="2d")
    was = deadline_on(card)
    await table.wait(9 * HOUR + 3 * MINUTE)
    await killed(table, monkeypatch, 10 * MINUTE)
    assert deadline_on(card) == was


async def test_held_clocks_backups_and_limits_on_keeping_data_do_not_move(table):
    await table.challenge(deadline="1h")
    await table.do(table.gm, "game pause", duration="9d")
    await table.gm.slash(table.channel, "wid call", attribute="composure")  # a draft
    await table.do(table.ann, "quick digits", rating=3)
    timers = table.query("SELECT * FROM timers")
    await table.restart(down_for=20 * MINUTE)
    assert table.query("SELECT * FROM timers") == timers
    await table.restart(down_for=DAY)
    assert len(backups.listed(table.database)) == 1


async def test_a_restored_backup_gives_back_the_time_since_it_was_made(table, tmp_path):
    card = await table.challenge(deadline="30h")
    was = deadline_on(card)
    await table.wait(DAY)
    copy = shutil.copy(backups.listed(table.database)[0], tmp_path / "copy")
    await table.tap(table.gm, card, "Cancel")
    await table.wait(10 * HOUR)
    await table.env.bot.close()
    with closing(sqlite3.connect(copy)) as old, closing(sqlite3.connect(table.database)) as new:
        old.backup(new)
    await table.restart()
    assert deadline_on(card) == was + 10 * HOUR


async def test_an_idle_bot_leaves_its_database_alone(table):
    await table.challenge(deadline="3d")
    await table.wait(HOUR)
    before = table.dump()
    await table.wait(20 * HOUR)
    assert table.dump() == before
