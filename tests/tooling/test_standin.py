"""The stand-in keeps to Discord's behaviour, as a bare discord.py bot meets it."""

import asyncio
import json
import signal
import subprocess
import sys

import pytest
import yarl
from discord import Permissions

from tests.support.standin.entities import GM
from tests.support.standin.errors import ApiError
from tests.support.standin.faults import Fault, Faults
from tests.support.standin.interactions import Answer
from tests.support.standin.launch import is_loopback
from tests.support.standin.limits import check_message
from tests.support.standin.probe import PICTURE
from tests.support.standin.process import BASELINE, ROOT
from tests.support.standin.server import StandIn
from tests.support.standin.waiting import until

PROBE = "tests.support.standin.probe:main"


class Table:
    def __init__(self, standin):
        self.standin = standin
        self.world, self.players, self.faults = standin.world, standin.players, standin.faults
        self.channel = self.world.add_channel(self.world.add_guild())
        self.ann = self.world.add_user("Ann", permissions=GM)
        self.bob = self.world.add_user("Bob")

    def slash(self, command, **options):
        return self.players.slash(self.ann, self.channel, command, **options)

    async def rest(self, action, where=None, **options):
        if where:
            options["where"] = str(where.id)
        return json.loads((await self.slash(f"rest {action}", **options)).content)

    def statuses(self, route):
        return [request.status for request in self.standin.requests if request.route == route]

    async def refusal(self, code):
        return await until(lambda: next((r for r in self.standin.requests if r.code == code), None))


@pytest.fixture
async def empty_table():
    async with StandIn() as standin:
        standin.rate_limits.turn_off()
        # A busy machine must not turn these into timed tests.
        standin.world.answer_window = 30
        yield Table(standin)


@pytest.fixture
async def table(empty_table, tmp_path):
    await empty_table.standin.bot(tmp_path, PROBE).start()
    return empty_table


async def test_players_use_commands_buttons_menus_and_forms(table):
    players, ann, bob = table.players, table.ann, table.bob
    started = await table.slash("answer card", player=bob, rating=2, harmless=True, stakes="Rope")
    card = started.message
    assert card.content == "['Bob', 2, True, 'Rope'] [True, True]"
    assert [(file.data, file.description) for file in card.attachments] == [(PICTURE, "Dice")]
    assert started.latency > 0

    assert (await players.click(bob, card, "Update")).answer is Answer.UPDATE
    assert (card.content, len(card.attachments)) == ("Bob", 1)
    assert (await players.choose(ann, card, bob)).content == "Bob"
    assert (await players.submit(await players.click(bob, card, "Form"), [ann])).content == "Ann"
    assert (await players.click(bob, card, "Defer")).answer is Answer.DEFERRED_UPDATE
    await until(lambda: card.content == "Deferred")
    assert card.buttons == {}

    typed = await players.autocomplete(ann, table.channel, "answer card", "stakes", stakes="ro")
    assert typed.data["choices"] == [{"name": "RO", "value": "ro"}]
    with pytest.raises(ValueError, match="does not take"):
        table.slash("answer now", rating=2)


async def test_a_persons_own_install_allows_only_a_few_answers(table):
    group = table.world.add_group_dm()
    for action in ("send", "history", "channel"):
        assert await table.rest(action, group) == "403 50001"
    with pytest.raises(ValueError, match="not offered"):
        table.players.slash(table.ann, group, "answer now")

    table.channel.guild.has_commands = False
    assert await table.rest("send", table.channel) == "403 50001"
    chatter = await table.slash("answer chatter")
    await table.refusal(40094)
    assert (chatter.message.ephemeral, len(chatter.followups)) == (False, 5)
    table.ann.permissions = Permissions(use_application_commands=True)
    assert (await table.slash("answer now")).message.ephemeral


async def test_an_interaction_is_answered_once_and_in_time(table):
    later = await table.slash("answer later")
    await until(lambda: later.followups)
    assert (later.content, later.message.ephemeral) == ("First", True)

    table.faults.once(Fault.ACCEPT_THEN_500, "callback")
    await table.slash("answer now")
    assert (await table.refusal(40060)).status == 400

    table.world.answer_window = 0
    assert (await table.slash("answer now")).answer is None
    assert (await table.refusal(10062)).status == 404
    assert [message.content for message in table.channel.messages] == ["Second", "Now"]


async def test_nonces_remove_duplicates_for_a_while_and_history_hides_them(table):
    channel = table.channel
    for number in range(110):
        table.world.add_message(channel, f"Chatter {number}", author=table.bob)
    first = await table.rest("send", channel, nonce="n")
    assert await table.rest("send", channel, nonce="n") == first
    table.world.nonce_window = 0
    assert await table.rest("send", channel, nonce="n") > first
    seen = await table.rest("history", channel)
    assert seen == {"count": 112, "newest": "Hello", "mine": True, "nonce": None, "answers": None}

    answered = await table.slash("answer now")
    assert (await table.rest("history", channel))["answers"] == answered.id


async def test_threads_archive_and_lock_and_things_get_deleted(table):
    world = table.world
    thread = world.add_thread(table.channel)
    card = str(await table.rest("send", thread))
    world.archive(thread)
    assert await table.rest("edit", thread, message=card) == "400 50083"
    assert await table.rest("reply", thread, to=card, strict=True) == int(card)
    assert await table.rest("edit", thread, message=card) == "Edited"
    assert [file.filename for file in thread.messages[0].attachments] == ["new.png"]
    assert await table.rest("send", thread, text="x" * 2001) == "400 50035"

    world.delete_message(thread.messages[0])
    assert await table.rest("edit", thread, message=card) == "404 10008"
    assert await table.rest("reply", thread, to=card, strict=True) == "400 50035"
    assert await table.rest("reply", thread, to=card, strict=False) is None

    world.archive(thread, locked=True)
    assert await table.rest("send", thread) == "403 160005"
    assert await table.rest("channel", thread) == "scene"
    world.delete_channel(thread)
    assert await table.rest("send", thread) == "404 10003"


async def test_dms_carry_buttons_unless_they_are_closed(table):
    assert await table.rest("dm", player=table.bob) == "Psst"
    [dm] = table.bob.dm.messages
    assert (await table.players.click(table.bob, dm, "Update")).content == "Bob"
    table.ann.dms_open = False
    assert await table.rest("dm", player=table.ann) == "403 50007"
    assert table.statuses("open_dm") == [200, 200]


async def test_faults_strike_before_or_after_a_message_is_accepted(table):
    channel = table.channel
    table.faults.once(Fault.HTTP_503, "send")
    assert await table.rest("send", channel) == "503 0"
    assert channel.messages == []
    table.faults.once(Fault.ACCEPT_THEN_DROP, "send")
    assert await table.rest("send", channel) == "dropped"
    assert len(channel.messages) == 1
    table.faults.once(Fault.HTTP_429, "send")
    assert await table.rest("send", channel) == channel.messages[1].id
    assert table.statuses("send") == [503, 200, 429, 200]


async def test_a_stalled_channel_holds_up_no_other(table):
    stuck = table.world.add_channel(table.channel.guild)
    table.faults.stall(stuck)
    held = table.slash("rest send", where=str(stuck.id))
    await until(lambda: table.statuses("send") == [None])
    assert await table.rest("send", table.channel) == table.channel.messages[0].id
    assert stuck.messages == []
    table.faults.release(stuck)
    assert (await held).content == str(stuck.messages[0].id)


async def test_the_bot_can_pace_itself_by_the_rate_limit_headers(table):
    table.standin.rate_limits.per_channel = 2, 0.2
    for _ in range(5):
        await table.rest("send", table.channel)
    assert table.statuses("send") == [200] * 5


async def test_a_dropped_gateway_is_resumed_with_what_was_missed(table):
    gateway = table.standin.gateway
    await table.slash("answer now")
    gateway.drop()
    assert (await table.slash("answer now")).content == "Now"
    assert (gateway.identifies, gateway.resumes) == (1, 1)
    assert table.statuses("callback") == [200, 200]


async def test_an_outage_is_not_a_removal(table):
    other = table.world.add_guild("Other")
    table.world.begin_outage(other)
    assert await table.rest("guild", which=str(other.id)) == "outage"
    table.world.restore_guild(other)
    assert await table.rest("guild", which=str(other.id)) == [True, "Other"]
    table.world.remove_guild(other)
    assert await table.rest("guild", which=str(other.id)) == "404 10004"


async def test_the_baseline_survives_a_kill_and_answers_a_burst(empty_table, tmp_path):
    standin = empty_table.standin
    bot = await standin.bot(tmp_path, BASELINE).start()
    assert await bot.kill() == -signal.SIGKILL
    await bot.start()
    standin.requests.clear()
    standin.rate_limits.per_second = 1
    burst = await asyncio.gather(*[empty_table.slash("wid test") for _ in range(500)])
    assert [each.content for each in burst] == ["Done."] * 500
    assert standin.limited_requests() == []
    assert bot.rss() > 10 * 2**20
    assert "Traceback" not in bot.log()
    assert await bot.terminate() == -signal.SIGTERM


async def test_a_wrong_token_cannot_log_in(empty_table, tmp_path):
    bot = empty_table.standin.bot(tmp_path, BASELINE, env={"DISCORD_TOKEN": "wrong"})
    with pytest.raises(RuntimeError, match="LoginFailure"):
        await bot.start()
    assert empty_table.statuses("login") == [401]


@pytest.mark.parametrize(("allowed", "scope", "channels"), [(5, "user", 1), (50, "global", 51)])
def test_one_request_too_many_gets_a_429(monkeypatch, allowed, scope, channels):
    monkeypatch.setattr("time.monotonic", lambda: 1.0)
    limits = StandIn().rate_limits
    for number in range(allowed):
        limits.admit("send", 1 + number % channels)
    with pytest.raises(ApiError) as refused:
        limits.admit("send", 1 + allowed % channels)
    assert (refused.value.status, refused.value.headers["X-RateLimit-Scope"]) == (429, scope)


def test_a_seed_fixes_the_random_faults():
    def draws(seed):
        faults = Faults({"send"})
        faults.randomly(seed, {Fault.HTTP_500: 0.2, Fault.HTTP_503: 0.2}, routes={"send"})
        return [faults.draw("send", 1) for _ in range(50)]

    assert draws(1) == draws(1) != draws(2)
    assert set(draws(1)) == {None, Fault.HTTP_500, Fault.HTTP_503}


@pytest.mark.parametrize(
    "message",
    [
        {"embeds": [{"description": "x" * 4097}]},
        {"embeds": [{"description": "x" * 3001}] * 2},
        {"components": [{"components": [{"type": 2, "label": "x" * 81}]}]},
        {"components": [{"components": [{"type": 2, "custom_id": "twice"}] * 2}]},
    ],
)
def test_embeds_and_components_have_limits(message):
    with pytest.raises(ApiError, match="Invalid Form Body"):
        check_message(message, {})


def test_the_launcher_takes_only_loopback_addresses():
    assert is_loopback(yarl.URL("http://127.0.0.1:8000"))
    for address in ("http://192.0.2.1", "http://localhost", "http://127.0.0.1@example.invalid", ""):
        assert not is_loopback(yarl.URL(address))


def test_the_launcher_adds_nothing_to_the_bots_memory():
    script = (
        "import sys, discord; before = set(sys.modules); import tests.support.standin.launch;"
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert loaded.split() == [
        "tests",
        "tests.support",
        "tests.support.standin",
        "tests.support.standin.launch",
    ]
