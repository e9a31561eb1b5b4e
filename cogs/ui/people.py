"""Who is acting and where, read from an interaction."""

from typing import Any, cast

import discord

from bot.game import parties
from bot.game.parties import PartyForm
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person
from cogs.ui.base import Interaction
from cogs.ui.routes import Route


def actor_of(interaction: Interaction) -> Actor:
    member, channel = interaction.user, interaction.channel
    if not isinstance(member, discord.Member) or channel is None:
        raise Refusal("That needs a server. Use it in the channel where you play.")
    return Actor(
        id=member.id,
        guild_id=member.guild.id,
        channel_id=channel.id,
        home_id=channel.parent_id if isinstance(channel, discord.Thread) else channel.id,
        role_ids=frozenset(role.id for role in member.roles),
        manages_server=interaction.permissions.manage_guild,
        manages_channel=interaction.permissions.manage_messages,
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
    interaction: Interaction, title: str, route: Route, form: PartyForm
) -> None:
    modal = discord.ui.Modal(title=title, custom_id=route.id(form.draft_id))
    players: discord.ui.UserSelect[discord.ui.Modal] = discord.ui.UserSelect(
        custom_id="party",
        max_values=parties.LARGEST,
        required=True,
        default_values=[discord.Object(user_id) for user_id in form.last_party],
    )
    modal.add_item(discord.ui.Label(text=f"Players (up to {parties.LARGEST})", component=players))
    modal.stop()  # its submit is routed like a click
    await interaction.response.send_modal(modal)


def party_of(interaction: Interaction) -> list[Person]:
    """The players picked in the form that `ask_for_party` showed."""
    data = cast(dict[str, Any], interaction.data)
    resolved = data.get("resolved", {})
    party = []
    for user_id in data["components"][0]["component"]["values"]:
        user, member = resolved["users"][user_id], resolved.get("members", {}).get(user_id)
        _require_player(user_id, is_bot=user.get("bot", False), is_member=member is not None)
        party.append(
            Person(int(user_id), member.get("nick") or user.get("global_name") or user["username"])
        )
    if not party:
        raise Refusal("Nobody was picked. Run the command again and pick at least one player.")
    return party
