"""Makes sure that every interaction is answered, in the right language, whatever goes wrong."""

import asyncio
import functools
import logging
import re
import sqlite3
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import ExitStack
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import discord
from discord import InteractionType, app_commands

from bot.core.errors import UserError
from bot.delivery import acknowledging, answers
from bot.delivery.message import Message
from bot.games import languages
from bot.i18n import ENGLISH, N_, nearest, speaking, tr
from cogs.ui import people, routes
from cogs.ui.base import Click, Interaction, TableBot
from cogs.ui.people import actor_of
from cogs.ui.routes import Route
from cogs.ui.words import filled_in

# The command, and the first word of the routes, that belong to no game wherever they are used.
_GAMELESS = "quick"
_LINK_TO_A_SERVER = re.compile(r"https://discord\.com/channels/(\d+)/")

log = logging.getLogger(__name__)

P = ParamSpec("P")
Cog = TypeVar("Cog")

APOLOGY = N_("Sorry, something went wrong on my side. It's in my log for whoever hosts me.")
NOT_SAVED = N_(
    "Sorry, I couldn't save that, so nothing has changed. Try again in a moment, "
    "and if it keeps happening tell whoever hosts me."
)
RESTARTING = N_("I'm restarting, so nothing has changed. Try again in a minute.")
UNKNOWN = N_("I don't know that one any more. `/help` shows what I can do.")


async def _language_of(interaction: Interaction, subject_id: int | None = None) -> str:
    """The language of the game that a tapped control's subject is in, or else of the channel."""
    bot, data = interaction.client, cast(dict[str, Any], interaction.data)
    own = nearest(interaction.locale.value)
    if data.get("name", data.get("custom_id", "")).partition(":")[0] == _GAMELESS:
        return own
    guild_id = interaction.guild_id or _server_of_dm(interaction)
    if guild_id and bot.languages.is_all_english(guild_id):
        return ENGLISH
    if interaction.guild_id and not bot.stopping:
        actor = actor_of(interaction)
        return await bot.responder.play(lambda tx: languages.of_action(tx, actor, subject_id))
    if subject_id and not bot.stopping:
        return await bot.responder.play(lambda tx: languages.of_subject(tx, subject_id)) or own
    return own


def _server_of_dm(interaction: Interaction) -> int | None:
    """A card in a DM links to its game, which saves a query. A private list may link to many."""
    card = interaction.message
    link = _LINK_TO_A_SERVER.search(card.content) if card and not card.flags.ephemeral else None
    return int(link[1]) if link else None


async def handle(interaction: Interaction, work: Callable[[], Awaitable[None]]) -> None:
    """Does the work of a command, button, menu or form, and sees that it is answered in time."""
    bot, task = interaction.client, asyncio.current_task()
    assert task is not None
    bot.handlers.add(task)
    with bot.acknowledger.watching(interaction), ExitStack() as until_answered:
        try:
            _, numbers = clicked(interaction) or (None, [])
            until_answered.enter_context(speaking(await _language_of(interaction, *numbers[:1])))
            await _work_or_refuse(interaction, work)
        except Exception as error:
            # The interaction is not logged: a button's id may be a secret throw.
            log.exception("An interaction failed")
            apology = NOT_SAVED if isinstance(error, sqlite3.Error) else APOLOGY
            await answers.ephemeral(interaction, tr(apology))
        finally:
            bot.handlers.discard(task)


async def _work_or_refuse(interaction: Interaction, work: Callable[[], Awaitable[None]]) -> None:
    try:
        if interaction.client.stopping:
            raise UserError(RESTARTING)
        await work()
    except UserError as error:
        await answers.ephemeral(interaction, _error_message(interaction, error))


def _error_message(interaction: Interaction, error: UserError) -> Message:
    for questions in interaction.client.questions:
        if (draw := questions.get(type(error))) and (message := draw(interaction, error)):
            return message
    return Message(error.worded(filled_in))


def _guarded(
    command: Callable[Concatenate[Cog, Interaction, P], Awaitable[None]],
) -> Callable[Concatenate[Cog, Interaction, P], Coroutine[Any, Any, None]]:
    @functools.wraps(command)
    async def run(cog: Cog, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def work() -> None:
            await _replace_mentions(interaction, kwargs)
            await command(cog, interaction, *args, **kwargs)

        await handle(interaction, work)

    return run


async def _replace_mentions(interaction: Interaction, options: dict[str, Any]) -> None:
    """Turn mentions in free text into names. Options with suggestions are skipped, except `npc`."""
    command = interaction.command
    for option in command.parameters if isinstance(command, app_commands.Command) else ():
        is_free = not option.autocomplete or option.name == "npc"
        if isinstance(typed := options.get(option.name), str) and is_free:
            options[option.name] = await people.as_seen(interaction, typed)


def guard_all(tree: app_commands.CommandTree[TableBot]) -> None:
    """Puts every command behind `handle`, so that none can forget it."""
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command):
            # discord.py has hooks before a command and after its failure, but none around it.
            command._callback = _guarded(command.callback)
    for menu in tree.get_commands(type=discord.AppCommandType.message):
        menu._callback = functools.partial(_on_message, menu.callback)


async def _on_message(
    command: Callable[..., Awaitable[None]], interaction: Interaction, message: discord.Message
) -> None:
    await handle(interaction, lambda: command(interaction, message))


def suggests(
    suggest: Callable[[Interaction, str], Awaitable[list[str]]],
) -> Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]:
    """Makes an autocomplete. Label and value are the same, since Discord may submit either."""

    async def complete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        if interaction.client.stopping or interaction.client.acknowledger.busy:
            return []
        try:
            async with asyncio.timeout(acknowledging.PATIENCE):  # it cannot be deferred
                with speaking(await _language_of(interaction)):
                    texts = await suggest(interaction, typed)
        except (UserError, TimeoutError):
            return []
        except Exception:
            log.exception("An autocomplete failed")
            return []
        return [app_commands.Choice(name=text, value=text) for text in dict.fromkeys(texts)]

    return complete


def clicked(interaction: Interaction) -> tuple[Route, list[int]] | None:
    """The route of one of our buttons, menus or forms, with its numbers and a menu's choices."""
    data = cast(dict[str, Any], interaction.data)
    try:
        return routes.parse(":".join([data.get("custom_id", ""), *data.get("values", ())]))
    except ValueError:
        return None


async def route(interaction: Interaction, clicks: Mapping[Route, Click]) -> None:
    """Call the handler of a button, menu or form. It is found by its custom_id alone."""

    async def work() -> None:
        if (click := clicked(interaction)) is None:
            raise UserError(UNKNOWN)
        # An id before a slash is a step that comes first, and does not answer.
        for first in cast(dict[str, Any], interaction.data)["custom_id"].split("/")[:-1]:
            step, numbers = routes.parse(first)
            await clicks[step](interaction, *numbers)
        await clicks[click[0]](interaction, *click[1])

    if interaction.type in (InteractionType.component, InteractionType.modal_submit):
        await handle(interaction, work)
