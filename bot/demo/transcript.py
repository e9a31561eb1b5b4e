"""The demo in a terminal: one round of each game."""

import asyncio
import os
import sys
import textwrap

import discord
from simcord import MemberActor, ResponseMessage

from bot.client import fair_roll
from bot.demo.plain import plain
from bot.demo.table import Table, answer, seated
from bot.game.turn import Roll

_WIDTH = 79


def run() -> None:
    try:
        asyncio.run(play())
        sys.stdout.flush()
    except BrokenPipeError:  # a reader such as `head` has had enough
        # Python flushes again as it exits, and would report that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


async def play(roll: Roll = fair_roll) -> None:
    async with seated(roll) as table:
        narrator = _Narrator(table)
        await _digits(table, narrator)
        await _assisted_test(table, narrator)
        table.env.raise_errors()


class _Narrator:
    def __init__(self, table: Table) -> None:
        self._names = {person.id: person.name for person in table.people}

    def heading(self, title: str) -> None:
        print(f"{title}\n{'=' * len(title)}\n")

    def tell(self, deed: str, message: discord.Message) -> None:
        """What someone did, and under it what the bot said."""
        print(deed)
        for line in plain("\n".join(_parts(message)), self._names).splitlines():
            print(textwrap.fill(line, _WIDTH, initial_indent="    ", subsequent_indent="      "))
        print()


def _parts(message: discord.Message) -> list[str]:
    rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
    buttons = [each for row in rows for each in row.children if isinstance(each, discord.Button)]
    parts = [
        message.content,
        *(embed.description for embed in message.embeds),
        *(f"(Picture: {each.description})" for each in message.attachments),
        " ".join(f"[{each.label}]" for each in buttons),
    ]
    return [part for part in parts if part]


async def _digits(table: Table, narrator: _Narrator) -> None:
    narrator.heading("DIGITS")
    card = await table.challenge_ann()
    narrator.tell("The GM types /digits challenge.", card.message)
    narrator.tell("The GM taps Random, and alone sees:", await _tap(table.gm, card, "Random"))
    narrator.tell("Ann taps Random, and alone sees:", await _tap(table.ann, card, "Random"))
    narrator.tell("Everyone sees:", table.channel.history(viewer=table.bob)[-1])


async def _assisted_test(table: Table, narrator: _Narrator) -> None:
    narrator.heading("We're in Danger")
    offer = await table.bob.slash(table.channel, "wid assist", player=table.ann)
    narrator.tell("Bob types /wid assist.", answer(offer).message)
    result = await table.ann.slash(
        table.channel, "wid test", attribute="athleticism", reason="The planks give way. Jump!"
    )
    narrator.tell("Ann types /wid test.", answer(result).message)


async def _tap(who: MemberActor, card: ResponseMessage, label: str) -> discord.Message:
    return answer(await who.click(card, label=label)).message
