"""A server that installed the commands without the bot user, or only knows a member's install."""

import pytest

from tests.support.scene import PURGES
from tests.support.standin.entities import Role
from tests.support.standin.waiting import until

GM_ROLE = 77


@pytest.fixture
async def botless(unstarted):
    """Ann has a character, and a restart has since found that the bot has left her server."""
    scene = unstarted
    await scene.bot.start()
    ranks = {"best": "reasoning", "worst": "composure"}
    await scene.players.slash(scene.ann, scene.channel, "character create", name="Mara", **ranks)
    await scene.settled()
    await scene.bot.terminate()
    scene.guild.removed = True
    await scene.bot.start()
    await until(lambda: scene.rows(PURGES))
    return scene


async def restart_and_catch_up(scene):
    """Another server's removal shows when the bot has looked at them all."""
    other = scene.world.add_guild()
    await scene.challenge(scene.world.add_channel(other))
    await scene.bot.terminate()
    scene.world.remove_guild(other)
    await scene.bot.start()
    await until(lambda: {"subject_id": other.id} in scene.rows(PURGES))


async def test_playing_through_the_servers_own_install_keeps_its_data(botless):
    await botless.players.slash(botless.ann, botless.channel, "character show")

    await until(lambda: not botless.rows(PURGES))
    await restart_and_catch_up(botless)
    assert {"subject_id": botless.guild.id} not in botless.rows(PURGES)


async def test_a_server_that_never_had_the_bot_keeps_its_data(unstarted):
    scene = unstarted
    scene.guild.removed = True
    await scene.bot.start()
    ranks = {"best": "reasoning", "worst": "composure"}
    await scene.players.slash(scene.ann, scene.channel, "character create", name="Mara", **ranks)
    await scene.settled()

    await restart_and_catch_up(scene)

    assert {"subject_id": scene.guild.id} not in scene.rows(PURGES)


async def test_playing_through_a_members_own_install_does_not(botless):
    botless.guild.has_commands = False

    await botless.players.slash(botless.ann, botless.channel, "help")
    await botless.players.slash(botless.ann, botless.channel, "waiting")
    await botless.bot.terminate()

    assert botless.rows(PURGES)


async def test_a_refusal_and_help_say_what_inviting_the_bot_adds(botless):
    refused = await botless.start_challenge()
    helped = await botless.players.slash(botless.ann, botless.channel, "help")
    elsewhere = botless.world.add_channel(botless.world.add_guild())

    for answer in (refused, helped):
        assert answer.message.ephemeral
        assert "reminders" in answer.content
        assert f"oauth2/authorize?client_id={botless.world.bot.id}" in answer.content
    assert not botless.rows("SELECT 1 FROM rounds")
    assert "oauth2" not in (await botless.players.slash(botless.ann, elsewhere, "help")).content


async def test_the_gm_role_works_there(botless):
    players, channel = botless.players, botless.channel
    keeper = botless.world.add_user("Kit", roles=(GM_ROLE,))
    await players.slash(botless.gm, channel, "game settings", gm_role=Role(GM_ROLE))

    refused = await players.slash(botless.bob, channel, "wid strain", character="Mara", add=1)
    allowed = await players.slash(keeper, channel, "wid strain", character="Mara", add=2)

    assert (refused.message.ephemeral, allowed.message.ephemeral) == (True, False)
    assert botless.rows("SELECT strain FROM characters") == [{"strain": 2}]
