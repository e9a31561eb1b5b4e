"""Reads from an interaction who is acting and where, and whom they picked or mentioned."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

import discord

from bot.core.errors import Mention, UserError
from bot.core.transaction import Actor, Person
from bot.delivery import failures
from bot.delivery.message import Field, Form, PeopleMenu
from bot.games import contexts, parties
from bot.games.parties import PartyForm
from bot.i18n import tr
from cogs.ui.base import Interaction
from cogs.ui.forms import open_form, picked
from cogs.ui.routes import Route

_MANAGING = discord.Permissions(manage_guild=True, manage_messages=True).value

_MENTION = re.compile(r"<(@!?|@&|#)([0-9]{15,20})>")
_EMOJI = re.compile(r"<a?(:\w{2,32}:)[0-9]{15,20}>")
_COMMAND = re.compile(r"<(/[\w -]{1,100}):[0-9]{15,20}>")
# Each costs a rate-limited request, and is needed only when the interaction does not name them.
_MAX_FETCHED = 10


def actor_of(interaction: Interaction) -> Actor:
    member, channel = interaction.user, interaction.channel
    if not isinstance(member, discord.Member) or channel is None:
        raise UserError("That needs a server. Use it in the channel where you play.")
    thread = channel if isinstance(channel, discord.Thread) else None
    may = interaction.permissions
    return Actor(
        id=member.id,
        guild_id=member.guild.id,
        channel_id=channel.id,
        parent_id=thread.parent_id if thread else channel.id,
        # `member.roles` is empty where the bot is not a member. The server's id is @everyone's.
        role_ids=frozenset([member.guild.id, *member._roles]),
        manages_server=may.manage_guild,
        manages_channel=may.manage_messages,
        category_id=_category_of(interaction),
        private=thread is not None and thread.is_private(),
        owns_thread=thread is not None and thread.owner_id == member.id,
        seen=_seen(interaction),
    )


def _category_of(interaction: Interaction) -> int | None:
    """An interaction does not describe a thread's channel, so only the cache knows its category."""
    here, guild = interaction.channel, _cached_guild(interaction)
    if not isinstance(here, discord.Thread):
        return getattr(here, "category_id", None)
    if guild and (channel := guild.get_channel(here.parent_id)):
        return channel.category_id
    return contexts.UNKNOWN_CATEGORY if guild and guild.unavailable else None


def _seen(interaction: Interaction) -> tuple[Person, ...]:
    """The user, and the members whom their options or form picked."""
    user = interaction.user
    resolved = _resolved(interaction)
    others = (
        Person(
            int(user_id),
            display_name(resolved, user_id),
            frozenset(map(int, member["roles"])),
            _manages(interaction, int(user_id), member.get("permissions")),
        )
        for user_id, member in resolved.get("members", {}).items()
        if int(user_id) != user.id and not resolved["users"][user_id].get("bot")
    )
    return *others, Person(user.id, user.display_name)


def _manages(interaction: Interaction, user_id: int, permissions: str | None) -> bool:
    """Discord sends a picked member's permissions here, though it does not promise to."""
    if permissions is not None:
        return bool(int(permissions) & _MANAGING)
    channel = interaction.channel
    parent = channel.parent if isinstance(channel, discord.Thread) else channel
    return isinstance(parent, discord.abc.GuildChannel) and any(
        parent.permissions_for(each).value & _MANAGING
        for _, each in interaction.namespace
        if isinstance(each, discord.Member) and each.id == user_id
    )


def person_of(user: discord.User | discord.Member) -> Person:
    _require_player(user.id, is_bot=user.bot, is_member=isinstance(user, discord.Member))
    return Person(user.id, user.display_name)


async def member_of(interaction: Interaction, user_id: int) -> Person:
    """Ask Discord for a player by their name in this server. It is "" if Discord will not say."""
    if guild := _cached_guild(interaction):
        try:
            return person_of(await guild.fetch_member(user_id))
        except failures.TRANSIENT_ERRORS as error:
            has_left = isinstance(error, discord.NotFound)
            _require_player(user_id, is_bot=False, is_member=not has_left)
    return Person(user_id, "")


def _require_player(user_id: int, *, is_bot: bool, is_member: bool) -> None:
    user = Mention(user_id)
    if is_bot:
        raise UserError("{user} is a bot, and can't do that. Choose a person.", user=user)
    if not is_member:
        raise UserError("{user} isn't in this server. Choose someone who is.", user=user)


async def ask_for_party(
    interaction: Interaction, title: str, route: Route, form: PartyForm, *more: Field
) -> None:
    prompt = tr("Players (up to {most})", most=parties.LARGEST)
    players = PeopleMenu(prompt, "party", most=parties.LARGEST, chosen=form.last_party)
    await open_form(interaction, Form(title, route.id(form.form_id), [players, *more]))


def party_of(interaction: Interaction) -> list[Person]:
    """The players picked in the form that `ask_for_party` showed."""
    if party := people_of(interaction, "party"):
        return party
    raise UserError("Nobody was picked. Run the command again and pick at least one player.")


def people_of(interaction: Interaction, custom_id: str) -> list[Person]:
    """The players picked in one of a submitted form's menus."""
    resolved = _resolved(interaction)
    party = []
    for user_id in picked(interaction, custom_id):
        user, member = resolved["users"][user_id], resolved.get("members", {}).get(user_id)
        _require_player(int(user_id), is_bot=user.get("bot", False), is_member=member is not None)
        party.append(Person(int(user_id), display_name(resolved, user_id)))
    return party


async def as_seen(interaction: Interaction, typed: str) -> str:
    """Replace mentions, emoji and commands with the plain text that the player saw."""
    if "<" not in typed:
        return typed
    people = await _names_of_mentioned(interaction, typed)

    def seen(mention: re.Match[str]) -> str:
        sign, found = mention.groups()
        if sign == "#":
            return f"#{_channel_name(interaction, found) or tr('unknown')}"
        if sign == "@&":
            return f"@{_role_name(interaction, found) or tr('unknown-role')}"
        return f"@{people.get(found) or tr('unknown-user')}"

    return _MENTION.sub(seen, _COMMAND.sub(r"\1", _EMOJI.sub(r"\1", typed)))


def display_name(resolved: Mapping[str, Any], user_id: str) -> str:
    """From the users and members that an interaction's payload describes."""
    user, member = resolved["users"][user_id], resolved.get("members", {}).get(user_id, {})
    return str(member.get("nick") or user.get("global_name") or user["username"])


async def _names_of_mentioned(interaction: Interaction, typed: str) -> dict[str, str]:
    resolved = _resolved(interaction)
    names = {user_id: display_name(resolved, user_id) for user_id in resolved.get("users", ())}
    names[str(interaction.user.id)] = interaction.user.display_name
    mentioned = (found for sign, found in _MENTION.findall(typed) if sign in ("@", "@!"))
    unnamed = [each for each in dict.fromkeys(mentioned) if each not in names]
    if guild := _cached_guild(interaction):
        for user_id in unnamed[:_MAX_FETCHED]:
            with suppress(*failures.TRANSIENT_ERRORS):
                names[user_id] = (await guild.fetch_member(int(user_id))).display_name
    return names


def _role_name(interaction: Interaction, role_id: str) -> str | None:
    if described := _resolved(interaction).get("roles", {}).get(role_id):
        return str(described["name"]).removeprefix("@")
    guild = _cached_guild(interaction)
    role = guild.get_role(int(role_id)) if guild else None
    return role.name.removeprefix("@") if role else None


def _channel_name(interaction: Interaction, channel_id: str) -> str | None:
    """An id can be typed by hand, so a channel is named only if the player could see it."""
    if described := _resolved(interaction).get("channels", {}).get(channel_id):
        sees = discord.Permissions(int(described.get("permissions", 0))).view_channel
        return described.get("name") if sees else None
    guild, member = _cached_guild(interaction), interaction.user
    channel = guild.get_channel_or_thread(int(channel_id)) if guild else None
    if channel is None or not isinstance(member, discord.Member):
        return None
    if channel.id == interaction.channel_id:
        return channel.name
    if isinstance(channel, discord.Thread) and (channel.is_private() or channel.parent is None):
        return None
    return channel.name if channel.permissions_for(member).view_channel else None


def _cached_guild(interaction: Interaction) -> discord.Guild | None:
    return interaction.client.get_guild(interaction.guild_id or 0)


def _resolved(interaction: Interaction) -> Any:
    """The users, members, roles and channels that the interaction's payload describes."""
    return cast(dict[str, Any], interaction.data or {}).get("resolved", {})
