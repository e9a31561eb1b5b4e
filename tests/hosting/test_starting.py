"""What the host sees on starting the bot, rightly or wrongly."""

import ssl

import aiohttp
import pytest

from bot.hosting.serving import Unreachable, explained
from tests.support.scene import is_one_sentence
from tests.support.standin.commands import ENTRY_POINT


async def test_a_second_process_refuses_and_the_first_plays_on(scene):
    second = await scene.command_line()

    assert second.exit_code == 2
    assert is_one_sentence(second.log())
    assert "already running" in second.log()
    assert (await scene.challenge()).buttons


@pytest.mark.parametrize(("token", "why"), [("", "is not set"), ("not.the.token", "was rejected")])
async def test_a_missing_or_rejected_token_gets_one_sentence(unstarted, token, why):
    run = await unstarted.command_line(DISCORD_TOKEN=token)

    assert run.exit_code == 2
    assert is_one_sentence(run.log())
    assert f"DISCORD_TOKEN {why}" in run.log()


async def test_each_start_logs_the_invite_link_and_only_the_first_registers_commands(scene):
    await scene.bot.terminate()
    await scene.bot.start()

    assert len(scene.requests("put_commands")) == 1
    assert scene.bot.log().count(f"oauth2/authorize?client_id={scene.world.bot.id}") == 2


async def test_the_command_that_turning_on_activities_adds_is_kept(unstarted):
    launch = {"id": "7", "type": ENTRY_POINT, "name": "launch", "description": "Go", "handler": 2}
    unstarted.world.commands = [launch | {"application_id": str(unstarted.world.bot.id)}]
    await unstarted.bot.start()
    await unstarted.bot.terminate()
    await unstarted.bot.start()

    assert launch.items() <= unstarted.world.commands[0].items()
    assert [each.status for each in unstarted.requests("put_commands")] == [400, 200]
    assert (await unstarted.challenge()).buttons


async def test_the_debug_log_holds_no_token_and_no_secret_throw(scene):
    card = await scene.half_thrown()
    await scene.players.click(scene.ann, scene.ann.dm.messages[-1], "7")
    other = await scene.challenge()
    await scene.players.click(scene.bob, scene.bob.dm.messages[-1], "4")
    await scene.bot.terminate()

    log = scene.bot.log()
    secrets = [scene.world.token, *scene.world.interactions, card.buttons["7"], other.buttons["4"]]
    assert " DEBUG " in log
    assert [each for each in [*secrets, "threw", "throw=", "participants"] if each in log] == []


async def test_check_passes_beside_a_running_bot_without_a_gateway_login(scene):
    run = await scene.command_line("check")

    assert run.exit_code == 0
    assert [line[:2] for line in run.log().splitlines()] == ["ok"] * 3
    assert scene.standin.gateway.identifies == 1


async def test_check_names_both_a_bad_database_and_a_bad_token(unstarted):
    unstarted.bot.database.write_text("Not a database. " * 100)

    run = await unstarted.command_line("check", DISCORD_TOKEN="not.the.token")

    _, database, token = run.log().splitlines()
    assert run.exit_code == 2
    assert database.startswith("FIX")
    assert "is corrupt" in database
    assert token.startswith("FIX  DISCORD_TOKEN was rejected")


@pytest.mark.parametrize(
    ("application", "fix"),
    [
        ({"bot_require_code_grant": True}, "turn off Requires OAuth2 Code Grant"),
        ({"integration_types_config": {"1": {}}}, "turn on Guild Install"),
        ({"integration_types_config": {"0": {}, "1": {}}}, None),
    ],
)
async def test_check_fails_if_the_invite_link_cannot_work(unstarted, application, fix):
    unstarted.world.application |= application

    run = await unstarted.command_line("check")

    assert run.exit_code == (2 if fix else 0)
    assert (fix or "Invite it with") in run.log().splitlines()[-1]


def test_a_certificate_error_is_not_blamed_on_the_network():
    error = aiohttp.ClientConnectorCertificateError(None, ssl.SSLCertVerificationError())
    with pytest.raises(Unreachable, match="certificate") as raised, explained():
        raise error
    assert is_one_sentence(str(raised.value))
    assert "check the network" not in str(raised.value)
