"""The benchmark's seeded past and its scenes still fit the bot. Nothing here is timed."""

import pytest

from tests.support.standin.waiting import until
from tools.bench import heavy_past, rig, scenes


@pytest.mark.parametrize("games", [0, 3])
async def test_every_scene_of_the_mix_plays_without_a_refusal(tmp_path, games):
    async with rig.real(tmp_path, servers=2, playing=1, games=games) as bot:
        bot.standin.world.answer_window = 30
        await bot.bot.start()
        for scene in scenes.MIX:
            assert await bot.play_out(scene)
        assert " ERROR " not in bot.bot.log()


async def test_the_backlog_that_it_seeds_can_be_delivered(tmp_path):
    async with rig.real(tmp_path, servers=2, playing=1) as bot:
        heavy_past.owe(bot.bot.database, 3, 0)
        await bot.bot.start()
        channel = bot.tables[0].channel
        await until(lambda: sum("Strain alert" in each.content for each in channel.messages) == 3)
