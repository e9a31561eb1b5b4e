"""Threads, channels and categories: what the bot and the person who is acting can do in them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

import discord
from discord import app_commands

from bot.core.errors import Phrase, UserError
from bot.core.text import shortened
from bot.core.transaction import Person
from bot.delivery import answers
from bot.games.games import Visibility
from bot.i18n import N_, tr
from bot.manage import editing
from bot.manage.places import Place
from cogs.ui.acting import Act, act
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.words import bold, listed

NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    embed_links=True,
    attach_files=True,
)

# A channel option as Discord sent it. An archived thread is in no cache.
Picked = app_commands.AppCommandChannel | app_commands.AppCommandThread


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=NEEDED)


def lacks_bot(interaction: Interaction) -> bool:
    """Whether it comes from a server that the bot is not in, where it can only answer."""
    guild_id = interaction.guild_id
    return guild_id is not None and interaction.client.get_guild(guild_id) is None


def can_view(channel: discord.abc.GuildChannel) -> bool:
    """Whether the bot can view a channel. If not, Discord also hides who else can."""
    return channel.permissions_for(channel.guild.me).view_channel


def invitation(interaction: Interaction) -> str:
    """What inviting the bot would add, for a server that lacks it."""
    return tr(
        "I'm not a member of this server, so I can only answer commands here. Someone with "
        "Manage Server can [invite me](<{link}>) to add challenges, calls, reminders and "
        "deadlines.",
        link=invite_link(interaction.application_id),
    )


async def require_reach(interaction: Interaction) -> None:
    """Refuse to start anything here whose result the bot could not post later."""
    if lacks_bot(interaction):
        invite = Phrase(invitation(interaction))
        raise UserError("I couldn't post the result here later. {invitation}", invitation=invite)
    may, channel = interaction.app_permissions, interaction.channel
    thread = channel if isinstance(channel, discord.Thread) else None
    # The history is for replies, and for checking after a fault whether a result was posted.
    held = {
        N_("View Channel"): may.view_channel,
        N_("Read Message History"): may.read_message_history,
    }
    if thread is None:
        held[N_("Send Messages")] = may.send_messages
    else:
        held[N_("Send Messages in Threads")] = may.send_messages_in_threads
    if thread and thread.locked:
        held[N_("Manage Threads (this thread is locked)")] = may.manage_threads
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        held[N_("Connect (to read this chat's history)")] = may.connect
    if missing := [f"**{tr(name)}**" for name, has in held.items() if not has]:
        raise UserError(
            "I couldn't post the result here later, because I lack {permissions}. "
            "Ask an admin to allow that, or play in another channel.",
            permissions=Phrase(listed(missing)),
        )
    if thread and thread.is_private() and not may.manage_threads and not thread.me:
        try:  # the cache may not know that the bot is in it
            await interaction.client.fetch_channel(thread.id)
        except (discord.Forbidden, discord.NotFound):
            raise UserError(
                "I'm not in this private thread, so I couldn't post the result later. "
                "Mention me here to add me, or give me **Manage Threads**, and try again."
            ) from None


def place_of(interaction: Interaction, picked: Picked | None) -> Place:
    """The place that an option names, or else this thread or channel."""
    actor = actor_of(interaction)
    if picked is None or picked.id == actor.channel_id:
        return Place(actor, {actor.parent_id: actor.manages_channel})
    if lacks_bot(interaction):
        invite = Phrase(invitation(interaction))
        raise UserError("I can't see that place. {invitation}", invitation=invite)
    member = interaction.user
    assert isinstance(member, discord.Member)
    if member.guild.unavailable:
        raise UserError("Discord hasn't sent me this server's channels yet. Try again in a moment.")
    thread = picked if isinstance(picked, app_commands.AppCommandThread) else None
    parent = member.guild.get_channel(thread.parent_id if thread else picked.id)
    # The option's permissions are true even of a channel that the bot cannot view.
    if parent is None or not picked.permissions.view_channel:
        raise UserError(
            "That isn't a place that you can see in this server. Pick one from the list."
        )
    there = replace(
        actor,
        channel_id=picked.id,
        parent_id=parent.id,
        category_id=parent.category_id,
        manages_channel=picked.permissions.manage_messages,
        private=picked.type is discord.ChannelType.private_thread,
        owns_thread=thread is not None and thread.owner_id == member.id,
    )
    if not isinstance(parent, discord.CategoryChannel):
        return Place(there, {parent.id: there.manages_channel})
    rights = {each.id: each.permissions_for(member) for each in parent.channels}
    if actor.parent_id in rights:
        rights[actor.parent_id] = interaction.permissions
    # Where the bot can view neither, a channel is taken to be as open as its category.
    judged = [each.id for each in parent.channels if can_view(each) or can_view(parent)]
    return Place(
        there,
        {channel_id: may.manage_messages for channel_id, may in rights.items()},
        frozenset(each for each in judged if not rights[each].view_channel),
    )


def complete_threads(interaction: Interaction) -> None:
    """Give a command's threads the fields that discord.py needs and Discord may leave out."""
    resolved = cast(dict[str, Any], interaction.data).get("resolved", {})
    for each in resolved.get("channels", {}).values():
        if "thread_metadata" in each:
            cached = interaction.guild.get_thread(int(each["id"])) if interaction.guild else None
            each.setdefault("owner_id", cached.owner_id if cached else 0)
            each.setdefault("member_count", 0)
            each.setdefault("message_count", 0)


def visibility_of(interaction: Interaction, *, public: bool = False) -> Visibility:
    """The channels whose results may be shown: this one, and in private all that the user reads."""
    actor, member = actor_of(interaction), interaction.user
    assert isinstance(member, discord.Member)
    needed = discord.Permissions(view_channel=True, read_message_history=True)
    others = () if public else member.guild.channels
    readable = (each.id for each in others if each.permissions_for(member) >= needed)
    return Visibility(actor.channel_id, frozenset([actor.parent_id, *readable]))


async def start_round(interaction: Interaction, party: Iterable[Person], opening: Act[Any]) -> None:
    """Run an action that opens a round for some players, with the checks on this place."""
    await require_reach(interaction)
    await _warn_of_borrowed_sheets(interaction, party)
    await opening.post()
    await _point_out_stray_post(interaction)


async def _warn_of_borrowed_sheets(interaction: Interaction, players: Iterable[Person]) -> None:
    """In a forum post that is in no game, refuse once before a call uses another game's sheet."""
    if not _forum_post(interaction):
        return
    if found := await act(interaction, editing.borrowed, [each.id for each in players]).run():
        raise UserError(
            "This post is in no game, so I'd be using characters from elsewhere: {characters}. "
            "I've started nothing. `/game start` here puts the post in a game, or use your "
            "command again to go on with them.",
            characters=listed(f"{name} ({shortened(game, 24)})" for name, game in found.items()),
        )


async def _point_out_stray_post(interaction: Interaction) -> None:
    """After a call in a forum post of their own, tell a GM if it is in none of their games."""
    post = _forum_post(interaction)
    if not post or post.owner_id != interaction.user.id:
        return
    if stray := await act(interaction, editing.stray).run():
        games, *others = map(bold, stray.game_names)
        for other in others:
            games = tr("{one} or {other}", one=games, other=other)
        apart = tr(
            "This post isn't part of {games}, whose party, counters and settings don't apply here.",
            games=games,
        )
        if stray.may_add:
            how = tr("To add it, use `/game start` here with that game's name.")
        else:
            how = tr(
                "To add it, ask a GM of the server to use `/game start` here with that game's name."
            )
        await answers.ephemeral(interaction, f"{apart} {how}")


def _forum_post(interaction: Interaction) -> discord.Thread | None:
    post = interaction.channel
    is_post = isinstance(post, discord.Thread) and isinstance(post.parent, discord.ForumChannel)
    return cast(discord.Thread, post) if is_post else None
