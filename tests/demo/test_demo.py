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
from bot.demo.table import seated
from bot.demo.transcript import plain
from tests.support.browser import CHROMIUM, NO_CHROMIUM, PHONE, visit
from tests.support.table import DAY, Dice

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason=NO_CHROMIUM)

WITHOUT_SIMCORD = "import sys; sys.modules['simcord'] = None; import bot.__main__ as m; m.main()"


@asynccontextmanager
async def demo(folder, *options, python=("-m", "bot"), stdout=PIPE, **environment):
    """The command, with `folder` as both its working directory and its temporary one."""
    environment |= {"TMPDIR": str(folder), "PYTHONPATH": str(Path(__file__).parents[2])}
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


async def test_the_transcript_tells_each_scene_with_the_dice_that_fell(capsys):
    dice = Dice()
    dice.next(6, 1, 2, 3, 1, 2, 3, 4, 3)  # Wren's leap, and Mira's
    dice.next(8, 1, 2, 2, 9, 5)  # Tobin, his dog and Wren
    dice.next(10, 6, 8, 1, 1, 6)  # Mira's attack, and the strikes
    dice.next(5, 5, 4)  # against the sealed 4, and the duel
    await transcript.play(dice)
    story, fight, sealed, duel = re.split(r"\n=+\n", told := capsys.readouterr().out)[1:]
    assert re.search(r"Wren runs.*2 of 2 succeeded.*Apply 2 hits.*last pier", story, re.DOTALL)
    assert re.search(r"Biscuit 6 of 6\s+Hits Bridge troll for 1.*20 -> 13 of 20", story, re.DOTALL)
    assert re.search(r"Round 1 is over.*Mira 10 -> 6 of 10", fight, re.DOTALL)
    assert re.search(r"sealed throw.*Mira: Success.*threw 4", sealed, re.DOTALL)
    assert "Points: 6/10 -> 2/10" in duel
    assert not re.search(r"<[@#/t]|\*\*|-#|\\|https:", told)


async def test_the_story_reaches_its_summary_when_a_failure_waits_on_gear(capsys):
    dice = Dice()
    dice.next(2, 2, 2, 2, 3, 3, 3, 3, 3)
    await transcript.play(dice)
    told = capsys.readouterr().out
    assert re.search(r"Mira tests reasoning: Failure.*0 of 2 succeeded.*to fight", told, re.DOTALL)


async def test_the_transcript_suits_an_ascii_terminal_and_leaves_no_files(tmp_path):
    async with demo(tmp_path, "--transcript", PYTHONIOENCODING="ascii:strict") as process:
        status, told, errors = await ending(process)
    assert (status, errors) == (0, "")
    assert re.search(r"of 2 succeeded.*Round 1 is over", told, re.DOTALL)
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


async def test_the_table_starts_today_and_its_fight_waits_for_ann_days_later():
    async with seated(Dice()) as table, page.opened(table):
        assert abs(table.env.now() - datetime.now(UTC)) < timedelta(minutes=1)
        welcome, *_, fight = table.channel.history(viewer=table.ann)
        assert "The Old Bridge" in welcome.content
        assert "to fight" in fight.content
        await table.env.advance_time(3 * DAY)
        await table.ann.user.click(await table.attack_the_troll(table.ann, 2), label="7")
        assert "Round 1 is over" in table.channel.history(viewer=table.gm)[-1].content
        table.env.raise_errors()


@needs_chromium
async def test_a_visitor_on_a_phone_follows_the_steps_that_the_demo_prints(tmp_path):
    async with demo(tmp_path) as process, visit(await address(process), **PHONE) as visitor:
        fight = visitor.message("to fight")
        await expect(fight).to_be_in_viewport()
        await expect(fight.locator("blockquote")).not_to_contain_text("Mira")
        await visitor.tap("2", on="to fight")
        await visitor.tap("7", on="Tap a number to defend")

        await visitor.become("Ann's DMs")
        await expect(visitor.messages).to_contain_text("#the-old-bridge")
        await expect(visitor.messages).to_contain_text(
            re.compile(r"Bridge troll.*(2 v|critical 2)")
        )

        await visitor.become("GM")
        await visitor.tap("Next round", on="Round 1 is over")
        await expect(visitor.message("to fight")).to_contain_text("Round 2")
        await visitor.tap("Details", on="to fight")
        await visitor.tap("Add players", on="Add players")
        form = visitor.page.get_by_role("dialog")
        await form.get_by_role("combobox").click()
        await visitor.page.get_by_role("listbox").get_by_text("Dan", exact=True).first.click()
        await visitor.page.get_by_role("button", name="Apply", exact=True).click()
        await form.get_by_role("button", name="Submit").click()
        await visitor.settled()
        await visitor.become("Dan")
        await visitor.tap("5", on="to fight")
        await visitor.pick("Bridge troll", on="Whom do you attack")
        await expect(form).to_contain_text("Before your first throw")
        await visitor.page.keyboard.press("Escape")

        await visitor.become("GM")
        await visitor.tap("Again", on="of 2 succeeded")
        await expect(visitor.message("each in their own way")).to_contain_text("to act")

        await visitor.become("Ann")
        await visitor.type_command("digits throw")
        await visitor.tap("4", on="Only you can see this")
        await visitor.become("GM")
        await visitor.tap("3 · 50%", on="has made a sealed throw")
        rated = visitor.message("Mira (@Ann) threw 4")
        await rated.get_by_role("img", name="A ring").hover()
        await expect(rated.get_by_role("button", name="Download")).to_have_count(0)
        await expect(visitor.message(re.compile(r"<[@#]|\]\("))).to_have_count(0)
        assert await visitor.cut_off_buttons() == []

        process.terminate()
        status, _, errors = await ending(process)
    assert (status, errors) == (0, "")


@needs_chromium
async def test_the_send_arrow_is_on_a_phones_screen_whatever_the_command():
    async with (
        seated(Dice()) as table,
        page.opened(table) as preview,
        visit(preview.url, **PHONE) as visitor,
    ):
        for command in ("digits throw", "digits fight", "counter add"):
            await visitor.begin_command(command)
            await expect(visitor.page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)
            await visitor.page.locator(".command-context-close").click()


@needs_chromium
async def test_a_change_made_long_after_the_page_opened_reads_as_past():
    dice = Dice()
    async with seated(dice) as table, page.opened(table) as preview, visit(preview.url) as visitor:
        opened_at = preview.capture_time
        table.env.backend.advance_clock(DAY)
        dice.next(1, 5, 5, 1)
        await table.ann.slash(table.channel, "wid test", attribute="composure")
        async with asyncio.timeout(30):
            while preview.capture_time < opened_at + timedelta(days=1):
                await asyncio.sleep(0.1)
        await visitor.type_command("character show")
        await expect(visitor.messages.last).to_contain_text(re.compile(r"· (now|\d+ seconds? ago)"))


@needs_chromium
async def test_a_players_dms_take_commands_and_stay_out_of_the_channel(tmp_path):
    async with demo(tmp_path) as process, visit(await address(process)) as visitor:
        await visitor.become("Ann's DMs")
        await visitor.type_command("waiting")
        await expect(visitor.message("all your servers")).to_be_visible()
        await visitor.become("Ann")
        await expect(visitor.message("to fight")).to_be_visible()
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
