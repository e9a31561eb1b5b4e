"""Threads close, messages and channels are deleted, and servers go down."""

from tests.support.scene import PURGES
from tests.support.standin.waiting import until


def reveals_by_dm(scene):
    return [
        sum("couldn't post this" in each.content for each in player.dm.messages)
        for player in (scene.ann, scene.bob)
    ]


def assert_both_learnt_the_result_by_dm(scene):
    """Bob threw last, so his pad tells him, and nothing alerts him to his own tap."""
    assert reveals_by_dm(scene) == [1, 0]
    assert "Defender wins" in scene.bob.dm.messages[-1].content


async def test_a_reveal_reopens_an_archived_thread_and_its_card_is_then_edited(scene):
    thread = scene.world.add_thread(scene.channel)
    card = await scene.challenge(thread)
    scene.world.archive(thread)
    await scene.players.click(scene.ann, scene.ann.dm.messages[-1], "7")
    await until(lambda: any(each.code == 50083 for each in scene.requests("edit")))

    await scene.finish_by_dm()
    await scene.settled()

    assert len(scene.posted("reveal", thread)) == 1
    assert not card.buttons


async def test_a_reveal_for_a_locked_thread_reaches_each_player_by_dm(scene):
    thread = scene.world.add_thread(scene.channel)
    await scene.half_thrown(thread)
    scene.world.archive(thread, locked=True)

    await scene.finish_by_dm()
    await until(lambda: any(reveals_by_dm(scene)))

    assert_both_learnt_the_result_by_dm(scene)
    assert not scene.posted("reveal", thread)


async def test_a_deleted_card_is_posted_again_while_play_needs_it(scene):
    scene.world.delete_message(await scene.challenge())

    await scene.players.click(scene.ann, scene.ann.dm.messages[-1], "7")
    await scene.settled()
    [card] = scene.posted("challenge")
    scene.world.delete_message(card)
    await scene.finish_by_dm()
    await scene.settled()

    assert scene.channel.messages == scene.posted("reveal")
    assert len(scene.channel.messages) == 1


async def test_a_challenge_in_a_deleted_channel_ends_by_dm(scene):
    await scene.half_thrown()
    scene.world.delete_channel(scene.channel)

    await scene.finish_by_dm()
    await scene.settled()

    assert_both_learnt_the_result_by_dm(scene)


async def test_an_outage_never_starts_deletion_even_across_a_restart(scene):
    left, left_unseen = (scene.world.add_guild() for _ in range(2))
    card = await scene.half_thrown()
    for guild in (left, left_unseen):
        await scene.challenge(scene.world.add_channel(guild))

    # Each real removal shows that the bot has dealt with the outage before it.
    scene.world.begin_outage(scene.guild)
    scene.world.remove_guild(left)
    assert await until(lambda: scene.rows(PURGES)) == [{"subject_id": left.id}]
    await scene.bot.kill()
    scene.world.remove_guild(left_unseen)
    await scene.bot.start()
    await until(lambda: len(scene.rows(PURGES)) > 1)
    assert {row["subject_id"] for row in scene.rows(PURGES)} == {left.id, left_unseen.id}

    scene.world.restore_guild(scene.guild)
    await scene.finish(card)
    await until(lambda: scene.posted("reveal"))


async def test_a_removal_while_the_gateway_was_down_is_noticed_on_reconnecting(scene):
    left = scene.world.add_guild()
    await scene.challenge()
    await scene.challenge(scene.world.add_channel(left))
    scene.standin.gateway.drop(resumable=False)
    scene.world.remove_guild(left)
    assert await until(lambda: scene.rows(PURGES), timeout=60) == [{"subject_id": left.id}]


async def test_no_deadline_fires_for_a_server_that_removed_the_bot_while_it_was_down(scene):
    left = scene.world.add_guild()
    for channel in (scene.world.add_channel(left), scene.channel):
        sides = {"attacker": scene.ann, "defender": scene.bob}
        await scene.players.slash(
            scene.gm, channel, "digits challenge", rating=2, deadline="1h", **sides
        )
    await scene.settled()
    await scene.bot.kill()
    scene.world.remove_guild(left)

    await scene.start_as("tests.support.altered:two_hours_fast_with_no_grace")
    await until(lambda: scene.posted("reveal"))
    await until(lambda: scene.rows(PURGES))

    assert scene.rows("SELECT guild_id FROM rounds WHERE status = 'open'") == [
        {"guild_id": left.id}
    ]
