"""A GM, three players and a newcomer, on a database that is thrown away afterwards."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import discord
from simcord import Env, InteractionResult, MemberActor, ResponseMessage

from bot.client import create_bot, fair_roll
from bot.core.transaction import Roll

# Seconds that SimCord allows the bot for one action. Its own five are too few for a busy laptop.
_PATIENCE = 30

_SHEETS: list[dict[str, Any]] = [
    {"name": "Mira", "best": "reasoning", "worst": "composure", "item": "Rope"},
    {"name": "Tobin", "best": "composure", "worst": "athleticism", "expertise": "Field medicine"},
    {"name": "Wren", "best": "athleticism", "worst": "reasoning"},
]
_TROLL = "Bridge troll"


class Table:
    def __init__(self, env: Env) -> None:
        self.env = env
        self.guild = env.create_guild("The Lantern")
        self.aside = self.guild.create_text_channel("characters")
        self.channel = self.guild.create_text_channel(
            "the-old-bridge", topic="Ann, the fight waits on you"
        )
        gm_role = self.guild.create_role("GM", permissions=discord.Permissions(manage_guild=True))
        self.gm = self.guild.add_member(env.create_user("GM"), roles=[gm_role])
        self.ann = self.guild.add_member(env.create_user("Ann"))
        self.bob = self.guild.add_member(env.create_user("Bob"))
        self.cat = self.guild.add_member(env.create_user("Cat"))
        self.dan = self.guild.add_member(env.create_user("Dan"))  # who has no sheet yet
        self.players = [self.ann, self.bob, self.cat]
        self.people = [*self.players, self.dan, self.gm]

    async def make_characters(self) -> None:
        """Start the game, and make its party in a second channel, so that the first stays short."""
        await self.env.settle()
        for place in (self.channel, self.aside):
            await self.gm.slash(place, "game start", name="The Old Bridge")
        for player, sheet in zip(self.players, _SHEETS, strict=True):
            await player.slash(self.aside, "character create", points=10, damage=3, **sheet)
        dog: dict[str, Any] = {"name": "Biscuit", "points": 6, "damage": 1, "companion": True}
        await self.bob.slash(self.aside, "character create", **dog)

    async def play_all_but_ann(self) -> ResponseMessage:
        """A quiet round among story posts, and then a fight. Returns the fight's card."""
        await self.gm.send(self.channel, "Halfway over the gorge, the old bridge starts to groan.")
        await self._add("Collapse", 6)
        reason = "The planks give way. What do you do?"
        leap = await self._call("wid call", danger="Collapse", reason=reason)
        await self.cat.send(self.channel, "Wren runs for the far side, and does not look down.")
        await self.cat.click(leap, label="Athleticism")
        await self.bob.send(self.channel, "Tobin holds the rail still for Mira.")
        await self.bob.click(leap, label="Assist")
        await self.ann.send(self.channel, "Mira looks for the beams that will bear her.")
        (result,) = (await self.ann.click(leap, label="Reasoning")).followups
        if "Not final" in result.content:  # the summary would wait for her gear
            await self.ann.click(result, label="Keep it")

        await self.gm.send(self.channel, "You end in a heap on the last pier. It is occupied.")
        await self._add(_TROLL, 20, damage=4)
        await self._add("Goblin", 3, damage=2, count=3)
        stakes = "A troll and three goblins want their toll."
        fight = await self._call("digits fight", rating=3, stakes=stakes)
        for player, number in ((self.bob, 8), (self.cat, 3)):
            pad = await self.attack_the_troll(player, number)
            await player.user.click(pad, label="Random")  # to defend
        return fight

    async def attack_the_troll(self, player: MemberActor, number: int) -> ResponseMessage:
        """On the pad in their DMs, which is returned."""
        pad = player.user.dm_channel.history()[-1]
        rows = (row for row in pad.components if isinstance(row, discord.ActionRow))
        (menu,) = (it for row in rows for it in row.children if isinstance(it, discord.SelectMenu))
        await player.user.select(pad, [it.value for it in menu.options if it.label == _TROLL])
        return answer(await player.user.click(pad, label=str(number)))

    async def challenge_ann(self) -> ResponseMessage:
        terms: dict[str, Any] = {"attacker": self.gm, "defender": self.ann, "npc": _TROLL}
        terms |= {"rating": 3, "stakes": "It grabs at Mira from below."}
        return answer(await self.gm.slash(self.channel, "digits challenge", **terms))

    async def _add(self, name: str, total: int, **options: int) -> None:
        await self.gm.slash(self.aside, "counter add", name=name, total=total, **options)

    async def _call(self, command: str, **options: Any) -> ResponseMessage:
        """Call the three players, against whichever enemies the form has ticked."""
        form = await self.gm.slash(self.channel, command, **options)
        filled: dict[str, Any] = {"party": self.players, "quiet": True}
        for part in (form.modal or {})["components"]:
            if (field := part["component"])["custom_id"] == "enemies":
                enemies = [each["value"] for each in field["options"] if each["default"]]
                filled |= {"enemies": enemies, "acts": "both"}
        return answer(await self.gm.submit_modal(form, filled))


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
