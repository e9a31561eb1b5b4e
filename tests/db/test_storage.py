"""The disk fills, the file is locked or damaged, and a backup is put back."""

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from bot.db import backups, schema
from tests.support.scene import is_one_sentence
from tests.support.standin.waiting import until

needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux has it")

DIE_MID_TRANSACTION = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.executescript(
    "PRAGMA cache_size = 1; BEGIN; CREATE TABLE half AS SELECT zeroblob(1000000);"
)
os._exit(0)
"""


@contextmanager
def locked(bot):
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full(bot):
    """Every commit goes to the end of the write-ahead log, which now cannot grow."""
    soft, hard = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    size = Path(f"{bot.database}-wal").stat().st_size
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (size, hard))
    yield
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (soft, hard))


def everything(bot):
    with closing(sqlite3.connect(backups.read_only(bot.database), uri=True)) as connection:
        return list(connection.iterdump())


def scribble_on_a_table(path):
    with path.open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 4096)


def scribble_on_the_schema(path):
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE notes", b"CREATE \xff\xfeBLE notes"))


def upgrade(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 999;")


@pytest.mark.parametrize("trouble", [locked, pytest.param(full, marks=needs_prlimit)])
async def test_a_throw_that_cannot_be_saved_changes_nothing_and_works_later(scene, trouble):
    card = await scene.half_thrown()
    before = everything(scene.bot)

    with trouble(scene.bot):
        refused = await scene.finish(card)

    assert refused.message.ephemeral
    assert "nothing has changed" in refused.content
    assert everything(scene.bot) == before
    assert refused.token not in scene.bot.log()
    assert card.buttons["3"] not in scene.bot.log()
    await scene.finish(card)
    await scene.settled()
    assert len(scene.posted("reveal")) == 1


@needs_prlimit
async def test_a_reveal_that_a_full_disk_kept_off_the_record_is_not_sent_again(scene):
    scene.world.nonce_window = 0
    card = await scene.half_thrown()
    scene.faults.stall(scene.channel)
    await scene.finish(card)
    await scene.stalled("send")

    with full(scene.bot):
        scene.faults.release(scene.channel)
        await until(lambda: f"Delivery to {scene.channel.id} failed" in scene.bot.log())
    await scene.settled()

    assert len(scene.posted("reveal")) == 1


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (scribble_on_a_table, "is corrupt"),
        (scribble_on_the_schema, "is corrupt"),
        (upgrade, "newer release"),
    ],
)
async def test_an_unusable_database_is_refused_and_left_untouched(unstarted, change, why):
    database = unstarted.bot.database
    await schema.prepare(database, now=0)
    change(database)
    before = database.read_bytes()

    run = await unstarted.command_line()

    assert run.exit_code == 2
    assert is_one_sentence(run.log())
    assert why in run.log()
    assert database.read_bytes() == before
    assert not unstarted.standin.requests


@pytest.mark.parametrize("left", [None, b""])
async def test_a_lost_database_is_not_begun_again_beside_its_backups(unstarted, left):
    database = unstarted.bot.database
    await schema.prepare(database, now=0)
    backup = await backups.make(database, now=0, label="daily")
    database.unlink()
    if left is not None:
        database.write_bytes(left)

    run = await unstarted.command_line()

    assert (run.exit_code, is_one_sentence(run.log())) == (2, True)
    assert f"restore {backup}`, or to begin afresh, move the folder {backup.parent}" in run.log()
    assert not unstarted.standin.requests
    assert f"FIX  {run.log()}" in (await unstarted.command_line("check")).log()
    backup.parent.rename(database.with_name("elsewhere"))
    await unstarted.bot.start()


async def test_each_start_logs_the_databases_full_path_and_whether_it_is_new(unstarted):
    bot = unstarted.standin.bot(unstarted.bot.directory, env={"DATABASE_PATH": "games.db"})
    for which in ("new", "existing"):
        await bot.start()
        await bot.terminate()
        assert bot.log().count(f"the {which} database {bot.directory.resolve() / 'games.db'}") == 1


@pytest.mark.parametrize("command", [[], ["check"], ["backup"], ["restore", "../backup.db"]])
async def test_a_folder_in_the_databases_place_is_named_and_nothing_is_touched(unstarted, command):
    folder = unstarted.bot.directory / "data" / "games.db"
    folder.mkdir(parents=True)
    await schema.prepare(unstarted.bot.directory / "backup.db", now=0)

    run = await unstarted.command_line(*command, DATABASE_PATH=folder)

    assert (run.exit_code, is_one_sentence(run.log())) == (2, True)
    assert f"{folder} is a folder" in run.log()
    assert [*folder.parent.rglob("*")] == [folder]


@needs_prlimit
async def test_a_start_on_a_full_disk_says_so_and_may_be_tried_again(scene):
    await scene.bot.terminate()
    env = {"DATABASE_PATH": scene.bot.database, "PYTHONDONTWRITEBYTECODE": 1}
    run = scene.standin.bot(scene.bot.directory / "full", env=env).spawn()
    resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (1000, 1000))

    assert await run.wait() == 1
    assert is_one_sentence(run.log())
    assert "space" in run.log()


async def test_what_a_killed_restore_left_behind_goes_at_the_next_start(unstarted):
    database = unstarted.bot.database
    left = [Path(f"{database}.incoming") / "backup", database.parent / ".unfinished-a" / "copy"]
    for each in left:
        each.parent.mkdir()
        each.touch()

    await unstarted.bot.start()

    assert not [each for each in left if each.parent.exists()]


async def test_a_kill_while_the_database_is_being_made_does_not_bar_the_next_start(unstarted):
    bot = unstarted.bot
    subprocess.run([sys.executable, "-c", DIE_MID_TRANSACTION, bot.database], check=True)
    assert Path(f"{bot.database}-journal").exists()

    await bot.start()

    assert (await unstarted.challenge()).buttons


async def test_a_backup_made_in_play_can_be_restored_and_played_on(scene):
    card = await scene.half_thrown()
    assert (await scene.command_line("backup")).exit_code == 0
    [backup] = backups.listed(scene.bot.database)
    later = await scene.challenge()
    await scene.bot.kill()

    assert (await scene.command_line("restore", backup)).exit_code == 0
    await scene.bot.start()
    await scene.finish(card)
    await scene.settled()

    assert scene.throws() == [7, 3]
    assert len(scene.posted("reveal")) == 1
    assert "no longer have that game" in (await scene.finish(later)).content


async def test_what_a_restored_backup_had_yet_to_send_is_not_posted_again(scene):
    card = await scene.half_thrown()
    scene.faults.stall(scene.channel)
    await scene.finish(card)
    await scene.stalled("send")
    scene.faults.stall_route("callback")
    scene.players.slash(scene.gm, scene.channel, "game void", number=1)
    await scene.stalled("callback")
    backup = await backups.make(scene.bot.database, now=0, label="manual")
    scene.world.answer_window = 0  # so the correction is sent, and begins as the reveal does
    scene.faults.clear()
    await scene.settled()
    posted = scene.channel.messages
    await scene.bot.kill()

    await scene.command_line("restore", backup)
    await scene.restart_much_later()
    await scene.settled()

    assert len(scene.posted("voiding")) == 1
    assert scene.channel.messages == posted


def test_an_sqlite_that_could_corrupt_an_upgrade_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 4))
    with pytest.raises(schema.UnusableDatabase, match=r"3\.35\.5"):
        schema.inspect(tmp_path / "new.db")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 5))
    assert schema.inspect(tmp_path / "new.db") == 0
