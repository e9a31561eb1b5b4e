"""The demo in a terminal: a round of each game, and a duel."""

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
        await _digits_round(table, narrator)
        await _wid_round(table, narrator)
        await _duel(table, narrator)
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


async def _digits_round(table: Table, narrator: _Narrator) -> None:
    narrator.heading("A round of DIGITS")
    narrator.tell("The GM types /counter add.", (await table.add_troll()).message)
    card = await table.call_for_an_attack(table.ann, table.bob)
    narrator.tell("The GM types /digits call, and picks Ann and Bob.", card.message)
    await table.bob.click(card, label="Random")
    narrator.tell("Bob taps Random on the card.", _posted(table)[-1])
    pad = table.ann.user.dm_channel.history()[-1]
    narrator.tell("Ann has a DM:", pad)
    await table.ann.user.click(pad, label="7")
    reveal, summary = _posted(table)[-2:]
    narrator.tell("She taps 7 there, and the channel sees:", reveal)
    narrator.tell("The GM is pinged, once:", summary)


async def _wid_round(table: Table, narrator: _Narrator) -> None:
    narrator.heading("A round of We're in Danger")
    card = await table.call_for_a_leap(*table.players)
    narrator.tell("The GM types /wid call, and picks all three.", card.message)
    narrator.tell("Cat taps Athleticism.", (await _tap(table.cat, card, "Athleticism")).message)
    narrator.tell("Bob taps Assist.", (await _tap(table.bob, card, "Assist")).message)
    result = await _tap(table.ann, card, "Reasoning")
    narrator.tell("Ann taps Reasoning.", result.message)
    if _posted(table)[-1].id == result.id:  # no summary yet: her gear could turn a failure
        gear = _labels(result.message)[0]
        narrator.tell("She taps her first button.", (await _tap(table.ann, result, gear)).message)
    narrator.tell("The GM is pinged, once:", _posted(table)[-1])


async def _duel(table: Table, narrator: _Narrator) -> None:
    narrator.heading("A DIGITS duel")
    card = await table.challenge_ann()
    narrator.tell("The GM types /digits challenge.", card.message)
    secret = await _tap(table.gm, card, "Random")
    narrator.tell("The GM taps Random, and alone sees:", secret.message)
    await table.ann.click(card, label="Random")
    narrator.tell("Ann taps Random, and everyone sees:", _posted(table)[-1])


async def _tap(who: MemberActor, card: ResponseMessage, label: str) -> ResponseMessage:
    return answer(await who.click(card, label=label))


def _posted(table: Table) -> list[discord.Message]:
    """The channel's public messages, oldest first."""
    return [each for each in table.channel.history() if not each.flags.ephemeral]
