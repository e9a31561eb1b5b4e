"""Who is acting and where, read from an interaction."""

from dataclasses import replace
from typing import Any, cast

import discord
from discord.abc import GuildChannel

from bot.delivery.message import Form, Menu, PeopleMenu
from bot.game import parties
from bot.game.parties import PartyForm
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person
from cogs.ui.base import Interaction
from cogs.ui.forms import open_form, picked
from cogs.ui.markup import display_name
from cogs.ui.routes import Route


def actor_of(interaction: Interaction) -> Actor:
    member, channel = interaction.user, interaction.channel
    if not isinstance(member, discord.Member) or channel is None:
        raise Refusal("That needs a server. Use it in the channel where you play.")
    thread = channel if isinstance(channel, discord.Thread) else None
    # A thread's payload has no category, and its parent's is known only from the cache.
    home = member.guild.get_channel(thread.parent_id) if thread else channel
    return Actor(
        id=member.id,
        guild_id=member.guild.id,
        channel_id=channel.id,
        home_id=thread.parent_id if thread else channel.id,
        # `member.roles` is empty where the bot is not a member. The server's id is @everyone's.
        role_ids=frozenset([member.guild.id, *member._roles]),
        manages_server=interaction.permissions.manage_guild,
        manages_channel=interaction.permissions.manage_messages,
        category_id=getattr(home, "category_id", None),
        private=thread is not None and thread.is_private(),
        owns_thread=thread is not None and thread.owner_id == member.id,
        seen=_seen(interaction, home if isinstance(home, GuildChannel) else None),
    )


def _seen(interaction: Interaction, home: GuildChannel | None) -> tuple[Person, ...]:
    """The user, and the members whom their options or form picked."""
    resolved = cast(dict[str, Any], interaction.data or {}).get("resolved", {})
    names = {
        int(user_id): display_name(resolved, user_id)
        for user_id in resolved.get("members", ())
        if not resolved["users"][user_id].get("bot")
    }
    names[interaction.user.id] = interaction.user.display_name
    named = {each.id: each for _, each in interaction.namespace if isinstance(each, discord.Member)}
    return tuple(_with_rights(Person(*each), named.get(each[0]), home) for each in names.items())


def _with_rights(
    person: Person, member: discord.Member | None, home: GuildChannel | None
) -> Person:
    if member is None or home is None:
        return person
    may = home.permissions_for(member)
    return replace(
        person, role_ids=frozenset(member._roles), manages=may.manage_guild or may.manage_messages
    )


def person_of(user: discord.User | discord.Member) -> Person:
    _require_player(user.id, is_bot=user.bot, is_member=isinstance(user, discord.Member))
    return Person(user.id, user.display_name)


def _require_player(user_id: int, *, is_bot: bool, is_member: bool) -> None:
    if is_bot:
        raise Refusal(f"<@{user_id}> is a bot, and can't do that. Choose a person.")
    if not is_member:
        raise Refusal(f"<@{user_id}> isn't in this server. Choose someone who is.")


async def ask_for_party(
    interaction: Interaction, title: str, route: Route, form: PartyForm, *more: Menu | PeopleMenu
) -> None:
    players = PeopleMenu(
        f"Players (up to {parties.LARGEST})", "party", most=parties.LARGEST, chosen=form.last_party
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
