"""`digits-and-danger demo`, as a newcomer meets it."""

import asyncio
import os
import re
import signal
import socket
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.async_api import expect

from bot.demo import page, transcript
from bot.demo.plain import plain
from bot.demo.table import seated
from tests.browser import CHROMIUM, NO_CHROMIUM, PHONE, visit
from tests.table import DAY, Dice

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason=NO_CHROMIUM)

WITHOUT_SIMCORD = "import sys; sys.modules['simcord'] = None; import bot.__main__ as m; m.main()"


@asynccontextmanager
async def demo(folder, *options, python=("-m", "bot"), stdout=PIPE, **environment):
    """The command, with `folder` as both its working directory and its temporary one."""
    environment |= {"TMPDIR": str(folder), "PYTHONPATH": str(Path(__file__).parents[1])}
    command = sys.executable, *python, "demo", *options
    process = await asyncio.create_subprocess_exec(
        *command, cwd=folder, env=os.environ | environment, stdout=stdout, stderr=PIPE
    )
    try:
        async with asyncio.timeout(180):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()


async def address(process):
    return re.search(r"http://127\.0\.0\.1:\d+/\S+", (await process.stdout.readline()).decode())[0]


async def ending(process):
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


async def test_the_transcript_tells_a_round_of_each_game_with_the_dice_that_fell(capsys):
    dice = Dice()
    dice.next(10, 2, 7, 6, 1, 2, 3, 1, 2, 3, 4, 3, 5, 4)
    await transcript.play(dice)
    digits, wid, duel = re.split(r"\n=+\n", told := capsys.readouterr().out)[1:]
    assert "Bridge troll: 17/20 -> 11/20" in digits
    assert "2 of 2 hit, for 9 damage in all" in digits
    assert "Tobin (Bob) assists" in wid
    assert "Mira: Success, 1 strain" in wid
    assert "2 of 2 succeeded" in wid
    assert "Points: 10/10 -> 6/10" in duel
    assert not re.search(r"<[@#/t]|\*\*|-#|\\|https:", told)


async def test_the_transcript_reaches_its_summary_when_a_failure_waits_on_gear(capsys):
    dice = Dice()
    dice.next(10, 2, 7, 2, 2, 2, 2, 3, 3, 3, 3, 3)
    await transcript.play(dice)
    told = capsys.readouterr().out
    assert re.search(r"Mira tests reasoning: Failure.*1 of 2 succeeded", told, re.DOTALL)


async def test_the_transcript_suits_an_ascii_terminal_and_leaves_no_files(tmp_path):
    async with demo(tmp_path, "--transcript", PYTHONIOENCODING="ascii:strict") as process:
        status, told, errors = await ending(process)
    assert (status, errors) == (0, "")
    assert re.search(r"of 2 hit.*of 2 succeeded", told, re.DOTALL)
    assert not list(tmp_path.iterdir())


def test_plain_text_has_names_and_no_markup():
    markup = "**#1** ⚔️ **Zoë\\_2** (<@7>)\n> Jump!\n-# 4→5 · hit"
    assert plain(markup, {7: "Ann"}) == '#1 Zoe_2 (Ann)\n"Jump!"\n4->5 | hit'


async def test_without_its_extra_the_demo_says_how_to_install_it(tmp_path):
    async with demo(tmp_path, python=("-c", WITHOUT_SIMCORD)) as process:
        status, _, errors = await ending(process)
    (sentence,) = errors.splitlines()
    assert status == 2
    assert 'pip install ".[demo]"' in sentence


async def test_a_port_in_use_is_explained_in_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        async with demo(tmp_path, "--port", str(port)) as process:
            status, _, errors = await ending(process)
    (sentence,) = errors.splitlines()
    assert status == 2
    assert f"port {port} is taken" in sentence
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda each: each.name)
async def test_stopping_the_demo_is_quiet_and_leaves_no_files(tmp_path, stop):
    async with demo(tmp_path) as process:
        await address(process)
        assert list(tmp_path.glob("*/demo.db"))
        process.send_signal(stop)
        status, _, errors = await ending(process)
    assert (status, errors) == (0, "")
    assert not list(tmp_path.iterdir())


async def test_the_table_starts_today_and_each_round_is_one_tap_from_its_summary_days_later():
    dice = Dice()
    async with seated(dice) as table, page.opened(table):
        assert abs(table.env.now() - datetime.now(UTC)) < timedelta(minutes=1)
        said = table.channel.history(viewer=table.ann)
        assert "The Old Bridge" in said[0].content
        attack, leap = (each for each in said if "calls on" in each.content)
        await table.env.advance_time(3 * DAY)
        dice.next(7, 6, 6, 6, 6, 6)
        for card, label in ((attack, "7"), (leap, "Composure")):
            await table.ann.click(card, label=label)
            assert "all are in" in table.channel.history(viewer=table.gm)[-1].content
        table.env.raise_errors()


@needs_chromium
async def test_a_visitor_plays_a_round_of_each_game_by_tapping_on_a_phone(tmp_path):
    async with demo(tmp_path) as process, visit(await address(process), **PHONE) as visitor:
        leap = visitor.message("each in their own way")
        await expect(leap).to_contain_text("Mira (@Ann): to act")
        await expect(leap.locator("blockquote")).not_to_contain_text("Mira")
        await visitor.tap("Reasoning", on="each in their own way")
        await expect(visitor.message("Mira tests reasoning")).to_be_visible()
        if await visitor.message("Keep it").count():  # the dice are fair, and 1 roll in 32 fails
            await visitor.tap("Keep it", on="Mira tests reasoning")
        await expect(visitor.message("of 2 succeeded")).to_contain_text("Hits in all")

        await visitor.become("Ann's DMs")
        await expect(visitor.messages).to_contain_text("@GM")
        await visitor.tap("7", on="to attack Bridge troll")
        await expect(visitor.messages).to_contain_text("threw 7")

        await visitor.become("GM")
        await expect(visitor.message("of 2 hit")).to_be_in_viewport()
        reveal = visitor.message("Mira (@Ann) threw 7")
        await expect(reveal.get_by_role("img", name="A ring")).to_be_visible()
        await expect(visitor.message("of 2 hit")).to_contain_text(re.compile(r"troll: \d+/20"))
        await visitor.tap("Again", on="of 2 hit")
        await expect(visitor.message("calls on")).to_contain_text("Tobin (@Bob): to throw")
        await expect(visitor.message("<@")).to_have_count(0)
        assert await visitor.cut_off_buttons() == []

        process.terminate()
        status, _, errors = await ending(process)
    assert (status, errors) == (0, "")


@needs_chromium
async def test_a_players_dms_take_commands_and_stay_out_of_the_channel(tmp_path):
    async with demo(tmp_path) as process, visit(await address(process)) as visitor:
        await visitor.become("Ann's DMs")
        await visitor.type_command("waiting")
        await expect(visitor.message("all your servers")).to_be_visible()
        await visitor.become("Ann")
        await expect(visitor.message("each in their own way")).to_be_visible()
        await expect(visitor.message("all your servers")).to_have_count(0)


@needs_chromium
async def test_a_visitor_plays_both_games_by_typing(tmp_path):
    async with demo(tmp_path) as process, visit(await address(process)) as visitor:
        await visitor.type_command("wid test", attribute="reasoning")
        await expect(visitor.message("Mira tests reasoning")).to_be_visible()

        await visitor.become("GM")
        await visitor.type_command("digits challenge", attacker="Bob", rating="4")
        await visitor.tap("2", on="Waiting for @Bob and @GM")
        await expect(visitor.message("You threw 2")).to_be_visible()
        await visitor.become("Bob")
        await expect(visitor.message("You threw 2")).to_have_count(0)
        await visitor.tap("9", on="Waiting for @Bob")
        await expect(visitor.message("Attacker wins")).to_contain_text("Distance 4 at rating 4")


async def test_the_transcript_ends_quietly_when_its_reader_has_had_enough(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    async with demo(tmp_path, "--transcript", stdout=writer) as process:
        os.close(writer)
        _, errors = await process.communicate()
    assert (process.returncode, errors) == (0, b"")


@needs_chromium
async def test_the_address_without_its_token_says_where_to_find_the_rest(tmp_path):
    async with demo(tmp_path) as process, visit(await address(process)) as visitor:
        bare, token = visitor.page.url.split("#")
        await visitor.page.goto("about:blank")
        await visitor.page.goto(bare)
        await expect(visitor.page.get_by_text("whole address")).to_be_visible()
        assert token not in await visitor.page.content()
