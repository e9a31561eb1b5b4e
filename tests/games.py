"""Places and moves for the scenes that play named games."""

from simcord import ChannelHandle


def post(table, forum, owner):
    """A forum post, or a public thread, that `owner` made."""
    made = table.env.backend.create_thread(forum.id, "scene", owner.id)
    return ChannelHandle(table.env, table.guild, made)
