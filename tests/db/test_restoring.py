"""A backup is put back, and Discord still shows what happened after it."""

import sqlite3
from contextlib import closing

import pytest

from bot.db import backups, schema
from tests.support.audit.reading import number
from tests.support.standin.faults import Fault


def keep(database):
    """What is replaced can still be read."""


def ruin(database):
    lose(database)
    database.write_text("Not a database. " * 100)


def lose(database):
    for each in database.parent.glob(f"{database.name}*"):
        each.unlink()


def begin_afresh(database):
    lose(database)
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(schema.migrations()[0])


async def back_up(scene):
    return await backups.make(scene.bot.database, now=0, label="manual")


async def restore(scene, backup, accident=keep):
    await scene.settled()
    await scene.bot.kill()
    accident(scene.bot.database)
    assert (await scene.command_line("restore", backup)).exit_code == 0
    await scene.restart_much_later()
    await scene.settled()


@pytest.mark.parametrize(
    ("accident", "next_number"), [(keep, 3), (ruin, 1002), (lose, 1002), (begin_afresh, 1002)]
)
async def test_no_number_is_used_twice_and_a_reopened_card_works(scene, accident, next_number):
    card = await scene.half_thrown()
    backup = await back_up(scene)
    await scene.finish(card)
    await scene.finish(await scene.half_thrown())
    await restore(scene, backup, accident)
    old_reveals = [each.content for each in scene.posted("reveal")]

    assert scene.bob.dm.messages[0].buttons
    scene.faults.once(Fault.HTTP_503, "send", channel=scene.channel)  # so the history is searched
    await scene.players.click(scene.bob, card, "7")
    await scene.settled()

    assert [each.content for each in scene.posted("reveal")][:-1] == old_reveals
    assert number((await scene.challenge()).content) == next_number


async def test_a_server_that_began_after_the_backup_counts_on_too(scene):
    backup = await back_up(scene)
    await scene.challenge()
    await restore(scene, backup)

    assert number((await scene.challenge()).content) == 2


async def test_a_void_that_the_restore_undid_is_no_longer_shown(scene):
    await scene.finish(await scene.half_thrown())
    await scene.settled()
    backup = await back_up(scene)
    await scene.players.slash(scene.gm, scene.channel, "game void", number=1)
    await scene.settled()
    [reveal] = scene.posted("reveal")
    assert "~~" in reveal.content

    await restore(scene, backup)

    assert "~~" not in reveal.content
