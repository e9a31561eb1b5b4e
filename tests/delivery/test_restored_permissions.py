"""A card that Discord refused is posted as soon as the bot may post again."""

import discord
import pytest
from simcord.backend import serializers
from simcord.backend.models.channel import Overwrite, OverwriteType
from simcord.intents import EVENT_INTENTS

from tests.support.rounds import WON
from tests.support.table import DAY

NO_ACCESS = 50001
REGAINED = discord.Permissions(send_messages_in_threads=True).value


def set_overwrite(table, target_id, **bits):
    table.env.backend.set_overwrite(
        table.channel.id, Overwrite(target_id, OverwriteType.ROLE, **bits)
    )


async def refused_summary(table, where):
    """Leaves the summary waiting, with its timed retries used up."""
    await table.create(table.ann, "Mara")
    card = await table.call(table.ann, where=where)
    table.fail_sends(where, NO_ACCESS)
    table.dice.next(*WON)
    await table.tap(table.gm, card, "Resolve now")
    await table.wait(10 * DAY)
    table.mend_discord()


async def is_posted(table, where):
    await table.env.settle()
    return bool(table.saying("📜", where))


async def test_a_thread_gets_its_card_when_its_channel_allows_the_bot_again(table):
    thread = table.thread()
    await refused_summary(table, thread)
    set_overwrite(table, table.guild.id, deny=REGAINED)
    assert not await is_posted(table, thread)

    set_overwrite(table, table.guild.id, allow=REGAINED)
    assert await is_posted(table, thread)


@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_card_is_posted_when_a_role_of_the_bot_gains_a_permission(table, in_thread):
    where = table.thread() if in_thread else table.channel
    await refused_summary(table, where)
    change = {"permissions": discord.Permissions.all().value}
    table.env.backend.edit_role(table.guild.id, table.guild.create_role("Players").id, change)
    assert not await is_posted(table, where)

    table.env.backend.edit_role(table.guild.id, table.guild.id, change)  # @everyone
    assert await is_posted(table, where)


async def test_a_card_is_posted_when_the_bot_is_given_a_role(table, monkeypatch):
    # Discord tells a bot of changes to itself without the members intent. SimCord does not.
    monkeypatch.delitem(EVENT_INTENTS, "GUILD_MEMBER_UPDATE")
    await refused_summary(table, table.channel)
    role = table.guild.create_role("Bots")
    assert not await is_posted(table, table.channel)

    table.env.backend.add_member_role(table.guild.id, table.bot.id, role.id)
    assert await is_posted(table, table.channel)


async def test_a_change_in_another_server_retries_nothing(table):
    await refused_summary(table, table.channel)
    other = table.env.create_guild("Elsewhere")
    await table.env.settle()
    table.env.backend.edit_role(
        other.id, other.id, {"permissions": discord.Permissions.all().value}
    )
    assert not await is_posted(table, table.channel)


async def test_a_card_is_posted_when_its_archived_thread_is_unlocked(table):
    thread, backend = table.thread(), table.env.backend

    async def update(**state):
        payload = dict(serializers.thread_payload(backend, backend.get_channel(thread.id)))
        payload["thread_metadata"] = {**payload["thread_metadata"], **state}
        backend.emit("THREAD_UPDATE", payload)
        await table.env.settle()

    await refused_summary(table, thread)
    table.fail_sends(thread, 160005)
    await update(archived=True, locked=True)  # which takes it out of discord.py's cache
    await table.wait(DAY)
    table.mend_discord()
    await update(archived=False, locked=False)
    assert await is_posted(table, thread)
