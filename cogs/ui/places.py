"""Threads, channels and categories, as the person who is acting stands in them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

import discord
from discord import app_commands

from bot.delivery import answers
from bot.game.games.sight import Sight
from bot.game.refusal import Refusal
from bot.game.running import founding
from bot.game.running.places import Place
from bot.game.text import shortened
from bot.game.turn import Person
from bot.language import marked, tr
from cogs.ui import reach
from cogs.ui.acting import play
from cogs.ui.base import Interaction
from cogs.ui.people import actor_of
from cogs.ui.words import bold, listed

# A channel option as Discord sent it. An archived thread is in no cache.
Picked = app_commands.AppCommandChannel | app_commands.AppCommandThread


def place_of(interaction: Interaction, picked: Picked | None) -> Place:
    """The place that an option names, or else this thread or channel."""
    actor = actor_of(interaction)
    if picked is None or picked.id == actor.channel_id:
        return Place(actor, {actor.home_id: actor.manages_channel})
    if reach.lacks_bot(interaction):
        raise reach.OutOfReach(
            marked("I can't see that place. {invitation}"), invitation=reach.invitation(interaction)
        )
    member = interaction.user
    assert isinstance(member, discord.Member)
    if member.guild.unavailable:
        raise Refusal("Discord hasn't sent me this server's channels yet. Try again in a moment.")
    thread = picked if isinstance(picked, app_commands.AppCommandThread) else None
    home = member.guild.get_channel(thread.parent_id if thread else picked.id)
    # The option's permissions are true even of a channel that the bot cannot view.
    if home is None or not picked.permissions.view_channel:
        raise Refusal("That isn't a place that you can see in this server. Pick one from the list.")
    there = replace(
        actor,
        channel_id=picked.id,
        home_id=home.id,
        category_id=home.category_id,
        manages_channel=picked.permissions.manage_messages,
        private=picked.type is discord.ChannelType.private_thread,
        owns_thread=thread is not None and thread.owner_id == member.id,
    )
    if not isinstance(home, discord.CategoryChannel):
        return Place(there, {home.id: there.manages_channel})
    rights = {each.id: each.permissions_for(member) for each in home.channels}
    if actor.home_id in rights:
        rights[actor.home_id] = interaction.permissions
    # Where the bot can view neither, a channel is taken to be as open as its category.
    judged = [each.id for each in home.channels if reach.can_view(each) or reach.can_view(home)]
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


async def warn_of_borrowed_sheets(interaction: Interaction, players: Iterable[Person]) -> None:
    """Before a call in a forum post that is in no game, stop once for each other game's sheet."""
    if not _forum_post(interaction):
        return
    if found := await play(interaction, founding.borrowed, [each.id for each in players]):
        raise Refusal(
            "This post is in no game, so I'd be using characters from elsewhere: {characters}. "
            "I've started nothing. `/game start` here puts the post in a game, or use your "
            "command again to go on with them.",
            characters=listed(f"{name} ({shortened(game, 24)})" for name, game in found.items()),
        )


async def point_out_stray_post(interaction: Interaction) -> None:
    """After a call in a forum post of their own, tell a GM if it is in none of their games."""
    post = _forum_post(interaction)
    if not post or post.owner_id != interaction.user.id:
        return
    if stray := await play(interaction, founding.stray):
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
        await answers.whisper(interaction, f"{apart} {how}")


def _forum_post(interaction: Interaction) -> discord.Thread | None:
    post = interaction.channel
    is_post = isinstance(post, discord.Thread) and isinstance(post.parent, discord.ForumChannel)
    return cast(discord.Thread, post) if is_post else None
