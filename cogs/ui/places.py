"""Threads, channels and categories, as the person who is acting stands in them."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.delivery import answers
from bot.game.games.sight import Sight
from bot.game.refusal import Refusal
from bot.game.running import founding
from bot.game.running.places import Place
from cogs.ui import reach
from cogs.ui.acting import play
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.words import bold

# A channel option as Discord sent it. An archived thread is in no cache.
Picked = app_commands.AppCommandChannel | app_commands.AppCommandThread


def place_of(interaction: Interaction, picked: Picked | None) -> Place:
    """The place that an option names, or else this thread or channel."""
    actor = actor_of(interaction)
    if picked is None or picked.id == actor.channel_id:
        return Place(actor, {actor.home_id: actor.manages_channel})
    if reach.lacks_bot(interaction):
        raise Refusal(f"I can't see that place. {reach.invitation(interaction)}")
    member = interaction.user
    assert isinstance(member, discord.Member)
    thread = picked if isinstance(picked, app_commands.AppCommandThread) else None
    home = member.guild.get_channel(thread.parent_id if thread else picked.id)
    if home is None or not home.permissions_for(member).view_channel:
        raise Refusal("That isn't a place that you can see in this server. Pick one from the list.")
    there = replace(
        actor,
        channel_id=picked.id,
        home_id=home.id,
        category_id=home.category_id,
        manages_channel=home.permissions_for(member).manage_messages,
        private=picked.type is discord.ChannelType.private_thread,
        owns_thread=thread is not None and thread.owner_id == member.id,
    )
    homes = home.channels if isinstance(home, discord.CategoryChannel) else [home]
    return Place(there, {each.id: each.permissions_for(member).manage_messages for each in homes})


def sight_of(interaction: Interaction) -> Sight:
    """What the user may be shown privately."""
    member = interaction.user
    channels = member.guild.channels if isinstance(member, discord.Member) else ()
    readable = {each.id for each in channels if _may_read(each, member)}
    shared = shared_sight(interaction)
    return Sight(shared.channel_id, shared.home_ids | readable)


def shared_sight(interaction: Interaction) -> Sight:
    """What everyone here may be shown: this place and, in a thread, its channel's open ones."""
    actor = actor_of(interaction)
    return Sight(actor.channel_id, frozenset([actor.home_id]))


def _may_read(channel: discord.abc.GuildChannel, member: discord.User | discord.Member) -> bool:
    assert isinstance(member, discord.Member)
    may = channel.permissions_for(member)
    return may.view_channel and may.read_message_history


async def point_out_stray_post(interaction: Interaction) -> None:
    """After a call in a forum post of their own, tell a GM if it is in none of their games."""
    post = interaction.channel
    is_theirs = isinstance(post, discord.Thread) and post.owner_id == interaction.user.id
    if not is_theirs or not isinstance(getattr(post, "parent", None), discord.ForumChannel):
        return
    if stray := await play(interaction, founding.stray):
        games = " or ".join(map(bold, stray.game_names))
        how = "use" if stray.may_add else "ask a GM of the server to use"
        await answers.whisper(
            interaction,
            f"This post isn't part of {games}, whose party, counters and settings don't apply "
            f"here. To add it, {how} `/game start` here with that game's name.",
        )
