"""A GM and two players with their characters, on a database that is thrown away afterwards."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
from simcord import Env, InteractionResult, MemberActor, ResponseMessage

from bot.client import create_bot, fair_roll
from bot.game.turn import Roll

# Seconds that SimCord allows the bot for one action. Its own five are too few for a busy laptop.
_PATIENCE = 30

_MIRA = {
    "name": "Mira",
    "best": "reasoning",
    "worst": "composure",
    "expertise": "Cartography",
    "item": "Rope",
    "second_item": "Lantern",
}
_TOBIN = {
    "name": "Tobin",
    "best": "composure",
    "worst": "athleticism",
    "expertise": "Field medicine",
    "item": "Crowbar",
    "second_item": "Flask",
}


class Table:
    def __init__(self, env: Env) -> None:
        self.env = env
        self.guild = env.create_guild("The Lantern")
        self.channel = self.guild.create_text_channel(
            "the-old-bridge", topic="Tap a number or Roll, then scroll down. Type /help for more."
        )
        gm_role = self.guild.create_role("GM", permissions=discord.Permissions(manage_guild=True))
        self.gm = self.guild.add_member(env.create_user("GM"), roles=[gm_role])
        self.ann = self.guild.add_member(env.create_user("Ann"))
        self.bob = self.guild.add_member(env.create_user("Bob"))

    @property
    def people(self) -> list[MemberActor]:
        return [self.ann, self.bob, self.gm]

    async def make_characters(self) -> None:
        """In a channel of their own, so that the game's opens on the game."""
        aside = self.guild.create_text_channel("characters")
        await self.env.settle()
        await self.ann.slash(aside, "character create", **_MIRA)
        await self.bob.slash(aside, "character create", **_TOBIN)

    async def challenge_ann(self) -> ResponseMessage:
        started = await self.gm.slash(
            self.channel,
            "digits challenge",
            attacker=self.ann,
            rating=3,
            npc="Bridge troll",
            stakes="Win, and the troll lets you cross.",
            damage=4,
        )
        return answer(started)

    async def call_for_a_leap(self, *party: MemberActor) -> ResponseMessage:
        form = await self.gm.slash(
            self.channel, "wid call", attribute="athleticism", reason="The planks give way. Jump!"
        )
        return answer(await self.gm.submit_modal(form, {"party": list(party)}))


def answer(result: InteractionResult) -> ResponseMessage:
    if result.response is None:
        raise RuntimeError("The bot did not answer.")
    return result.response


def catch_up(env: Env) -> None:
    """Bring SimCord's clock, which starts on a fixed day and stands still, to the real time."""
    env.backend.advance_clock(max(0.0, time.time() - env.now().timestamp()))


@asynccontextmanager
async def seated(roll: Roll = fair_roll) -> AsyncIterator[Table]:
    async with AsyncExitStack() as cleanup:
        folder = cleanup.enter_context(TemporaryDirectory(prefix="digits-and-danger-demo-"))
        bot = create_bot(Path(folder, "demo.db"), roll=roll)
        cleanup.push_async_callback(bot.close)  # SimCord leaves it open
        env = Env(bot, shard_count=1, settle_timeout=_PATIENCE)
        env.backend.bot_user.name = "Digits & Danger"
        catch_up(env)
        await env.start()
        cleanup.push_async_callback(env.shutdown)
        table = Table(env)
        await table.make_characters()
        yield table
