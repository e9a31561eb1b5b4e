"""A GM and three players in a named game, on a database that is thrown away afterwards."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
# Without gear her roll is final at once, so the round waits on nobody but Ann.
_WREN = {"name": "Wren", "best": "athleticism", "worst": "reasoning"}

_GAME = "The Old Bridge"
_TROLL = "Bridge troll"


class Table:
    def __init__(self, env: Env) -> None:
        self.env = env
        self.guild = env.create_guild("The Lantern")
        self.channel = self.guild.create_text_channel(
            "the-old-bridge", topic="Ann: scroll up to #1 and #3"
        )
        gm_role = self.guild.create_role("GM", permissions=discord.Permissions(manage_guild=True))
        self.gm = self.guild.add_member(env.create_user("GM"), roles=[gm_role])
        self.ann = self.guild.add_member(env.create_user("Ann"))
        self.bob = self.guild.add_member(env.create_user("Bob"))
        self.cat = self.guild.add_member(env.create_user("Cat"))

    @property
    def players(self) -> list[MemberActor]:
        return [self.ann, self.bob, self.cat]

    @property
    def people(self) -> list[MemberActor]:
        return [*self.players, self.gm]

    async def make_characters(self) -> None:
        """Start the game, and make its party in a second channel, so that the first stays short."""
        aside = self.guild.create_text_channel("characters")
        await self.env.settle()
        for place in (self.channel, aside):
            await self.gm.slash(place, "game start", name=_GAME)
        for player, sheet in zip(self.players, (_MIRA, _TOBIN, _WREN), strict=True):
            await player.slash(aside, "character create", **sheet)
            await player.slash(aside, "digits character", name=sheet["name"], points=10, damage=3)

    async def add_troll(self) -> ResponseMessage:
        added = await self.gm.slash(self.channel, "counter add", name=_TROLL, total=20, damage=4)
        return answer(added)

    async def call_for_an_attack(self, *party: MemberActor) -> ResponseMessage:
        stakes = "It blocks the way across."
        return await self._call("digits call", party, rating=4, npc=_TROLL, stakes=stakes)

    async def call_for_a_leap(self, *party: MemberActor) -> ResponseMessage:
        return await self._call("wid call", party, reason="The planks give way. What do you do?")

    async def challenge_ann(self) -> ResponseMessage:
        started = await self.gm.slash(
            self.channel,
            "digits challenge",
            attacker=self.gm,
            defender=self.ann,
            rating=3,
            npc=_TROLL,
            stakes="It grabs at Mira from below.",
        )
        return answer(started)

    async def _call(
        self, command: str, party: Sequence[MemberActor], **options: Any
    ) -> ResponseMessage:
        form = await self.gm.slash(self.channel, command, **options)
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
