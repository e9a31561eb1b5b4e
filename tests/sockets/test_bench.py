"""The benchmark's seeded past and its scenes still fit the bot. Nothing here is timed."""

import pytest

from tests.bench import rig, scenes


@pytest.mark.parametrize("games", [0, 3])
async def test_every_scene_of_the_mix_plays_without_a_refusal(tmp_path, games):
    async with rig.real(tmp_path, servers=2, playing=1, games=games) as bot:
        bot.standin.world.answer_window = 30
        await bot.bot.start()
        for scene in scenes.MIX:
            assert await bot.play_out(scene)
        assert " ERROR " not in bot.bot.log()
