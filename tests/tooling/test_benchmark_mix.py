"""The benchmark's play is still one that the bot accepts. Nothing is timed here."""

from tools.bench import rig, scenes


async def test_every_scene_of_the_mix_plays_before_and_after_a_quiet_round(tmp_path):
    async with rig.real(tmp_path, servers=1, playing=1) as table:
        await table.start()
        for scene in scenes.MIX:
            for each in (scene, scenes.quiet_round, scene, scenes.wid_round):
                assert await table.play_out(each)  # which checks each answer
        assert " ERROR " not in table.bot.log()
