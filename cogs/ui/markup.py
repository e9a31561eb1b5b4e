"""Turns what Discord's box made of a mention, channel, role or emoji back into what was seen."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

import discord

from bot.delivery import failures
from bot.language import tr
from cogs.ui.base import Interaction

_MENTION = re.compile(r"<(@!?|@&|#)([0-9]{15,20})>")
_EMOJI = re.compile(r"<a?(:\w{2,32}:)[0-9]{15,20}>")
_COMMAND = re.compile(r"<(/[\w -]{1,100}):[0-9]{15,20}>")
# Each costs a rate-limited request, and is needed only when the interaction does not name them.
_MOST_FETCHED = 10


async def as_seen(interaction: Interaction, typed: str) -> str:
    """The result is plain text, to be escaped like any other, so it pings nobody."""
    if "<" not in typed:
        return typed
    resolved = cast(dict[str, Any], interaction.data).get("resolved", {})
    people = await _people(interaction, resolved, typed)

    def seen(mention: re.Match[str]) -> str:
        sign, found = mention.groups()
        if sign == "#":
            return f"#{_channel(interaction, resolved, found) or tr('unknown')}"
        if sign == "@&":
            return f"@{_role(interaction, resolved, found) or tr('unknown-role')}"
        return f"@{people.get(found) or tr('unknown-user')}"

    return _MENTION.sub(seen, _COMMAND.sub(r"\1", _EMOJI.sub(r"\1", typed)))


def display_name(resolved: Mapping[str, Any], user_id: str) -> str:
    """From the users and members that an interaction's payload describes."""
    user, member = resolved["users"][user_id], resolved.get("members", {}).get(user_id, {})
    return str(member.get("nick") or user.get("global_name") or user["username"])


async def _people(
    interaction: Interaction, resolved: Mapping[str, Any], typed: str
) -> dict[str, str]:
    names = {user_id: display_name(resolved, user_id) for user_id in resolved.get("users", ())}
    names[str(interaction.user.id)] = interaction.user.display_name
    mentioned = (found for sign, found in _MENTION.findall(typed) if sign in ("@", "@!"))
    unnamed = [each for each in dict.fromkeys(mentioned) if each not in names]
    if guild := _joined(interaction):
        for user_id in unnamed[:_MOST_FETCHED]:
            with suppress(*failures.MISHAPS):
                names[user_id] = (await guild.fetch_member(int(user_id))).display_name
    return names


def _role(interaction: Interaction, resolved: Mapping[str, Any], role_id: str) -> str | None:
    if described := resolved.get("roles", {}).get(role_id):
        return str(described["name"]).removeprefix("@")
    guild = _joined(interaction)
    role = guild.get_role(int(role_id)) if guild else None
    return role.name.removeprefix("@") if role else None


def _channel(interaction: Interaction, resolved: Mapping[str, Any], channel_id: str) -> str | None:
    """An id can be typed by hand, so a channel is named only if the player could see it."""
    if described := resolved.get("channels", {}).get(channel_id):
        sees = discord.Permissions(int(described.get("permissions", 0))).view_channel
        return described.get("name") if sees else None
    guild, member = _joined(interaction), interaction.user
    channel = guild.get_channel_or_thread(int(channel_id)) if guild else None
    if channel is None or not isinstance(member, discord.Member):
        return None
    if channel.id == interaction.channel_id:
        return channel.name
    if isinstance(channel, discord.Thread) and (channel.is_private() or channel.parent is None):
        return None
    return channel.name if channel.permissions_for(member).view_channel else None


def _joined(interaction: Interaction) -> discord.Guild | None:
    return interaction.client.get_guild(interaction.guild_id or 0)
