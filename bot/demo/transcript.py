"""The demo in a terminal: a quiet round, a fight, a sealed throw and a duel."""

import asyncio
import os
import re
import sys
import textwrap
import time
import unicodedata
from collections.abc import Mapping

import discord

from bot.client import fair_roll
from bot.core.transaction import Roll
from bot.demo.table import Table, answer, seated

_MENTION = re.compile(r"<[@#](\d+)>")
_MOMENT = re.compile(r"<t:(\d+):\w>")
_LINK = re.compile(r"\[([^\]]+)\]\(<?https:[^)]+\)")
_QUOTE = re.compile(r"^> (.*)", re.MULTILINE)
_MARKS = re.compile(r"\\(.)|\*\*|~~|`|^-# ", re.MULTILINE)
_IN_ASCII = str.maketrans({"→": "->", "·": "|"})

_WIDTH = 79


def plain(markup: str, names: Mapping[int, str]) -> str:
    text = _MENTION.sub(lambda match: names[int(match[1])], markup)
    text = _MOMENT.sub(_local_time, _LINK.sub(r"\1", text))
    text = _MARKS.sub(r"\1", _QUOTE.sub(r'"\1"', text)).translate(_IN_ASCII)
    # What has no ASCII form is an emoji, and no card leaves its meaning to one.
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _local_time(moment: re.Match[str]) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(int(moment[1])))


def run() -> None:
    try:
        asyncio.run(play())
        sys.stdout.flush()
    except BrokenPipeError:  # a reader such as `head` has had enough
        # Python flushes again as it exits, and would report that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


async def play(roll: Roll = fair_roll) -> None:
    async with seated(roll) as table:
        for scene in (_story_so_far, _fight, _sealed_throw, _duel):
            await scene(table, _Narrator(table))
        table.env.raise_errors()


class _Narrator:
    def __init__(self, table: Table) -> None:
        self._names = {person.id: person.name for person in table.people}
        self._names |= {each.id: f"#{each.name}" for each in (table.channel, table.aside)}

    def heading(self, title: str) -> None:
        print(f"{title}\n{'=' * len(title)}\n")

    def tell(self, action: str, message: discord.Message) -> None:
        """What someone did, and under it what was said."""
        print(action)
        for line in plain("\n".join(_parts(message)), self._names).splitlines():
            print(textwrap.fill(line, _WIDTH, initial_indent="    ", subsequent_indent="      "))
        print()


def _parts(message: discord.Message) -> list[str]:
    parts = [
        message.content,
        *(embed.description for embed in message.embeds),
        *(f"(Picture: {each.description})" for each in message.attachments),
        " ".join(f"[{label}]" for label in _labels(message)),
    ]
    return [part for part in parts if part]


def _labels(message: discord.Message) -> list[str]:
    rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
    controls = (each for row in rows for each in row.children)
    return [each.label for each in controls if isinstance(each, discord.Button) and each.label]


async def _story_so_far(table: Table, narrator: _Narrator) -> None:
    narrator.heading("The story so far, as Ann sees it")
    await table.play_all_but_ann()
    for message in table.channel.history(viewer=table.ann):
        to_whom = ", to Ann alone" if message.flags.ephemeral else ""
        narrator.tell(f"{message.author.name}{to_whom}:", message)


async def _fight(table: Table, narrator: _Narrator) -> None:
    narrator.heading("Ann's turn in the fight")
    pad = await table.attack_the_troll(table.ann, 2)
    narrator.tell("In her DMs, she picks the troll and taps 2.", pad.message)
    await table.ann.user.click(pad, label="7")
    narrator.tell("She taps 7 to defend, and the GM is pinged, once:", _posted(table)[-1])


async def _sealed_throw(table: Table, narrator: _Narrator) -> None:
    narrator.heading("A sealed throw")
    pad = await table.ann.slash(table.channel, "digits throw", stakes="Mira slips past the troll.")
    await table.ann.click(answer(pad), label="4")
    card = _posted(table)[-1]
    narrator.tell("Ann types /digits throw, and taps 4. The channel sees:", card)
    await table.gm.click(card, label=_labels(card)[2])
    narrator.tell("The GM rates it 3, and the card becomes:", _posted(table)[-1])


async def _duel(table: Table, narrator: _Narrator) -> None:
    narrator.heading("A DIGITS duel")
    card = await table.challenge_ann()
    narrator.tell("The GM types /digits challenge.", card.message)
    secret = answer(await table.gm.click(card, label="Random"))
    narrator.tell("The GM taps Random, and alone sees:", secret.message)
    await table.ann.click(card, label="Random")
    narrator.tell("Ann taps Random, and everyone sees:", _posted(table)[-1])


def _posted(table: Table) -> list[discord.Message]:
    """The channel's public messages, oldest first."""
    return [each for each in table.channel.history() if not each.flags.ephemeral]
