"""What the cogs need of the bot, and what each gives it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord.ext import commands

from bot.delivery.cards import Cards
from bot.delivery.dealer import Dealer
from cogs.ui.routes import Route


class TableBot(commands.AutoShardedBot):
    dealer: Dealer
    command_ids: dict[str, int]
    in_hand: set[asyncio.Task[Any]]  # the handlers that a shutdown waits for
    stopping: bool


Interaction = discord.Interaction[TableBot]

# Given the interaction, then the numbers in the custom_id, then a menu's choice.
Click = Callable[..., Awaitable[None]]


@dataclass(frozen=True)
class Feature:
    cogs: Sequence[Callable[[TableBot], commands.Cog]]
    cards: Cards
    clicks: Mapping[Route, Click]


class TableCog(commands.Cog):
    def __init__(self, bot: TableBot) -> None:
        self.bot = bot
        self.dealer = bot.dealer
        super().__init__()
