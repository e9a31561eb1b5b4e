"""Who is acting and where, read from an interaction."""

from typing import Any, cast

import discord

from bot.delivery.message import Field, Form, PeopleMenu
from bot.game import parties, scopes
from bot.game.parties import PartyForm
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Person
from bot.language import tr
from cogs.ui.base import Interaction
from cogs.ui.forms import open_form, picked
from cogs.ui.markup import display_name
from cogs.ui.routes import Route

_MANAGING = discord.Permissions(manage_guild=True, manage_messages=True).value


def actor_of(interaction: Interaction) -> Actor:
    member, channel = interaction.user, interaction.channel
    if not isinstance(member, discord.Member) or channel is None:
        raise Refusal("That needs a server. Use it in the channel where you play.")
    thread = channel if isinstance(channel, discord.Thread) else None
    may = interaction.permissions
    return Actor(
        id=member.id,
        guild_id=member.guild.id,
        channel_id=channel.id,
        home_id=thread.parent_id if thread else channel.id,
        # `member.roles` is empty where the bot is not a member. The server's id is @everyone's.
        role_ids=frozenset([member.guild.id, *member._roles]),
        manages_server=may.manage_guild,
        manages_channel=may.manage_messages,
        category_id=_category_of(interaction, thread.parent_id)
        if thread
        else getattr(channel, "category_id", None),
        private=thread is not None and thread.is_private(),
        owns_thread=thread is not None and thread.owner_id == member.id,
        seen=_seen(interaction),
    )


def _category_of(interaction: Interaction, channel_id: int) -> int | None:
    """For a thread's channel, which an interaction does not describe, so only the cache knows."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    if guild and (channel := guild.get_channel(channel_id)):
        return channel.category_id
    return scopes.UNKNOWN_CATEGORY if guild and guild.unavailable else None


def _seen(interaction: Interaction) -> tuple[Person, ...]:
    """The user, and the members whom their options or form picked."""
    user = interaction.user
    resolved = cast(dict[str, Any], interaction.data or {}).get("resolved", {})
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
    home = channel.parent if isinstance(channel, discord.Thread) else channel
    return isinstance(home, discord.abc.GuildChannel) and any(
        home.permissions_for(each).value & _MANAGING
        for _, each in interaction.namespace
        if isinstance(each, discord.Member) and each.id == user_id
    )


def person_of(user: discord.User | discord.Member) -> Person:
    _require_player(user.id, is_bot=user.bot, is_member=isinstance(user, discord.Member))
    return Person(user.id, user.display_name)


def _require_player(user_id: int, *, is_bot: bool, is_member: bool) -> None:
    if is_bot:
        raise Refusal("{user} is a bot, and can't do that. Choose a person.", user=Mention(user_id))
    if not is_member:
        raise Refusal("{user} isn't in this server. Choose someone who is.", user=Mention(user_id))


async def ask_for_party(
    interaction: Interaction, title: str, route: Route, form: PartyForm, *more: Field
) -> None:
    players = PeopleMenu(
        tr("Players (up to {most})", most=parties.LARGEST),
        "party",
        most=parties.LARGEST,
        chosen=form.last_party,
    )
    await open_form(interaction, Form(title, route.id(form.draft_id), [players, *more]))


def party_of(interaction: Interaction) -> list[Person]:
    """The players picked in the form that `ask_for_party` showed."""
    if party := people_of(interaction, "party"):
        return party
    raise Refusal("Nobody was picked. Run the command again and pick at least one player.")


def people_of(interaction: Interaction, custom_id: str) -> list[Person]:
    """The players picked in one of a submitted form's menus."""
    resolved = cast(dict[str, Any], interaction.data).get("resolved", {})
    party = []
    for user_id in picked(interaction, custom_id):
        user, member = resolved["users"][user_id], resolved.get("members", {}).get(user_id)
        _require_player(int(user_id), is_bot=user.get("bot", False), is_member=member is not None)
        party.append(Person(int(user_id), display_name(resolved, user_id)))
    return party
