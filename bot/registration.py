"""Registers the slash commands with Discord, again only when they have changed."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot import i18n
from bot.delivery import failures
from cogs.ui.base import TableBot

log = logging.getLogger(__name__)

_LONGEST_TEXT = 100
_LONGEST_NAME = 32
_NAMES = (Location.command_name, Location.group_name, Location.parameter_name)
# Turning Activities on adds a command of this type, which Discord refuses to let an overwrite drop.
_ENTRY_POINT = 4
_ENTRY_POINT_DROPPED = 50240


class _Translator(app_commands.Translator):
    """Translates descriptions and choices. Names that are typed stay English.

    It has its own catalogues, so that they are freed when registration is over.
    """

    def __init__(self) -> None:
        others = [code for code in i18n.names() if code != i18n.ENGLISH]
        catalogues = {code: i18n.read_catalogue(code) for code in others}
        self._by_locale = {
            each: catalogues.get(i18n.nearest(each.value)) for each in discord.Locale
        }

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        catalogue = self._by_locale[locale]
        is_menu = isinstance(context.data, app_commands.ContextMenu)  # whose name is not typed
        if catalogue is None or (context.location in _NAMES and not is_menu):
            return None
        translated = catalogue.gettext(string.message)
        room = _LONGEST_NAME if is_menu else _LONGEST_TEXT
        return translated if translated != string.message and len(translated) <= room else None

    def all_of(self, texts: list[str]) -> dict[str, list[str]]:
        """Each locale's words for the texts."""
        known = {locale.value: each for locale, each in self._by_locale.items() if each}
        return {locale: [*map(each.gettext, texts)] for locale, each in known.items()}


def has_user_install(bot: TableBot) -> bool:
    """Whether the application can be added to an account, as the Developer Portal sets it."""
    return bot.application is not None and bot.application.user_integration_config is not None


async def register(bot: TableBot) -> dict[str, int]:
    """Register the commands if they have changed, and return each one's id by name."""
    if not has_user_install(bot):
        # Discord refuses every command if one asks for an install that the application lacks.
        for command in bot.tree.get_commands():
            command.allowed_installs = command.allowed_contexts = None  # the tree's own
    translator = _Translator()
    await bot.tree.set_translator(translator)
    try:
        return await _register(bot, translator)
    finally:
        # Left in place, it would also translate the names that an autocomplete suggests.
        await bot.tree.set_translator(None)


async def _register(bot: TableBot, translator: _Translator) -> dict[str, int]:
    # Not `get_translated_payload`, which would ask about every text in every locale at each start.
    payload = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    translations = translator.all_of([*_texts(payload)])
    described = json.dumps([bot.application_id, payload, translations], sort_keys=True)
    digest = hashlib.sha256(described.encode()).hexdigest()
    is_same = "SELECT 1 FROM notes WHERE name = 'commands' AND value = ?"
    if await bot.responder.play(lambda tx: tx.db.one(is_same, digest)):
        try:
            known = _ids(await bot.tree.fetch_commands())
        except discord.HTTPException as error:
            log.warning("Could not list the slash commands (%s)", failures.describe(error))
            return {}
        # Another program that used the same application may have replaced them.
        if known.keys() == {command["name"] for command in payload}:
            return known
    synced = await _sync(bot, translator)
    keep = "INSERT OR REPLACE INTO notes VALUES ('commands', ?)"
    await bot.responder.play(lambda tx: tx.db.write(keep, digest))
    log.info("Registered the slash commands")
    return _ids(synced)


async def _sync(bot: TableBot, translator: _Translator) -> list[app_commands.AppCommand]:
    try:
        return await bot.tree.sync()
    except discord.HTTPException as error:
        if error.code != _ENTRY_POINT_DROPPED or bot.application_id is None:
            raise
    # discord.py has no class for that command, so it goes back as Discord gave it.
    listed: list[Any] = await bot.http.get_global_commands(bot.application_id)
    payload = [each for each in listed if each["type"] == _ENTRY_POINT]
    for command in bot.tree.get_commands():
        payload.append(await command.get_translated_payload(bot.tree, translator))
    await bot.http.bulk_upsert_global_commands(bot.application_id, payload)
    return await bot.tree.fetch_commands()


def _ids(commands: list[app_commands.AppCommand]) -> dict[str, int]:
    return {each.name: each.id for each in commands if each.type.value != _ENTRY_POINT}


def _texts(parts: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """The names and descriptions of commands, and of their options and choices."""
    for part in parts:
        yield from (part[key] for key in ("name", "description") if part.get(key))
        yield from _texts([*part.get("options", ()), *part.get("choices", ())])
