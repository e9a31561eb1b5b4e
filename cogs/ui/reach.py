"""A command can arrive from where the bot cannot post. A game must not start there."""

from collections.abc import Callable

import discord

from bot.game.refusal import Refusal
from bot.language import marked, tr
from cogs.ui.base import Interaction
from cogs.ui.words import listed

NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    embed_links=True,
    attach_files=True,
)


class OutOfReach(Refusal):
    """A refusal whose facts are the bot's own markup, which must not be escaped."""

    def worded(self, escape: Callable[[str], str]) -> str:
        return super().worded(str)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=NEEDED)


def lacks_bot(interaction: Interaction) -> bool:
    """Whether it comes from a server that the bot is not in, where it can only answer."""
    guild_id = interaction.guild_id
    return guild_id is not None and interaction.client.get_guild(guild_id) is None


def can_view(channel: discord.abc.GuildChannel) -> bool:
    """If the bot cannot, Discord hides the channel's overwrites, and so who else can."""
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
    if lacks_bot(interaction):
        raise OutOfReach(
            marked("I couldn't post the result here later. {invitation}"),
            invitation=invitation(interaction),
        )
    may, channel = interaction.app_permissions, interaction.channel
    thread = channel if isinstance(channel, discord.Thread) else None
    # The history is for replies, and for checking after a fault whether a result was posted.
    held = {
        marked("View Channel"): may.view_channel,
        marked("Read Message History"): may.read_message_history,
    }
    if thread is None:
        held[marked("Send Messages")] = may.send_messages
    else:
        held[marked("Send Messages in Threads")] = may.send_messages_in_threads
    if thread and thread.locked:
        held[marked("Manage Threads (this thread is locked)")] = may.manage_threads
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        held[marked("Connect (to read this chat's history)")] = may.connect
    if missing := [f"**{tr(name)}**" for name, has in held.items() if not has]:
        raise OutOfReach(
            marked(
                "I couldn't post the result here later, because I lack {permissions}. "
                "Ask an admin to allow that, or play in another channel."
            ),
            permissions=listed(missing),
        )
    if (
        thread
        and thread.is_private()
        and not may.manage_threads
        and not await _is_in(interaction, thread)
    ):
        raise Refusal(
            "I'm not in this private thread, so I couldn't post the result later. "
            "Mention me here to add me, or give me **Manage Threads**, and try again."
        )


async def _is_in(interaction: Interaction, thread: discord.Thread) -> bool:
    if thread.me:
        return True
    try:
        await interaction.client.fetch_channel(thread.id)
    except (discord.Forbidden, discord.NotFound):
        return False
    return True
