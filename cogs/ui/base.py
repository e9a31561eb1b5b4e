"""What the cogs need of the bot, and what each gives it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord
from discord.ext import commands

from bot.core.errors import UserError
from bot.delivery.acknowledging import Acknowledger
from bot.delivery.cards import Cards
from bot.delivery.message import Message
from bot.delivery.responder import Responder
from bot.games.languages import Languages
from cogs.ui.routes import Route


class TableBot(commands.AutoShardedBot):
    responder: Responder
    languages: Languages
    acknowledger: Acknowledger
    command_ids: dict[str, int]
    handlers: set[asyncio.Task[Any]]  # those that are running. A shutdown waits for them
    stopping: bool
    questions: Sequence["Questions"]


Interaction = discord.Interaction[TableBot]

# Given the interaction, then the numbers in the custom_id, then a menu's choice.
Click = Callable[..., Awaitable[None]]

# Draws a kind of refusal as a private message of its own, such as a question with buttons.
# A function that returns None leaves it to another feature's, or to the refusal's plain words.
Questions = Mapping[type[UserError], Callable[[Interaction, Any], Message | None]]


@dataclass(frozen=True)
class Feature:
    cogs: Sequence[Callable[[TableBot], commands.Cog]]
    cards: Cards
    clicks: Mapping[Route, Click]
    questions: Questions = field(default_factory=dict)


class TableCog(commands.Cog):
    def __init__(self, bot: TableBot) -> None:
        self.bot = bot
        self.responder = bot.responder
        super().__init__()
