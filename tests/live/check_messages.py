"""What the bot's recovery from a fault relies on, and how Discord counts a message's length."""

import secrets

import discord
import pytest

from tests.live.report import describe

UNKNOWN_MESSAGE, INVALID_FORM, THREAD_ARCHIVED = 10008, 50035, 50083
DMS_CLOSED = (50007, 50278)
DIE = "🎲"  # one code point, two UTF-16 units and four bytes


async def check_nonce(live):
    """A send that repeats a nonce posts nothing new."""
    once = {"nonce": secrets.token_hex(12), "enforce_nonce": True}
    first, second = [await live.send("Sent twice, and shown once.", **once) for _ in range(2)]
    assert first["id"] == second["id"], "It was posted twice."


async def check_own_messages(live):
    """The bot reads its own messages in the history, without the Message Content intent."""
    flags = live.bot.application.flags
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        pytest.skip("Turn off Message Content Intent in the Developer Portal. The bot needs none.")
    words = "The bot will look for this."
    sent = await live.send(words)
    found = [each["content"] for each in await live.history() if each["id"] == sent["id"]]
    assert found, "The history does not have the message."
    assert found == [words], "The history has the message without its text."


async def check_deleted_message(live):
    """A reply to a deleted message is posted, and an edit of one is refused as unknown."""
    gone = await live.send("This will be deleted.")
    await live.delete(gone)
    reference = {"message_id": gone["id"], "fail_if_not_exists": False}
    await live.send("A reply to a deleted message.", message_reference=reference)
    await _expect(UNKNOWN_MESSAGE, "An edit of a deleted message", live.edit(gone, "Edited."))


async def check_dm(live):
    """A DM reaches the application's owner, and can be edited."""
    application = live.bot.application
    owner_id = application.team.owner_id if application.team else application.owner.id
    try:
        dm = await live.bot.create_dm(discord.Object(owner_id))
        sent = await live.send("`make live` is checking DMs, and will delete this.", to=dm.id)
    except discord.HTTPException as error:
        if error.code in DMS_CLOSED:
            pytest.skip(f"The owner takes no DMs from the bot (code {error.code}).")
        raise
    words = "`make live` has checked DMs, and will delete this."
    assert (await live.edit(sent, words))["content"] == words, "The edit changed nothing."


async def check_archived_thread(live):
    """An archived thread refuses an edit, until a send reopens it."""
    may = live.permissions
    if not (may.create_public_threads and may.send_messages_in_threads and may.manage_threads):
        pytest.skip(
            "To make a thread and delete it, the bot needs Create Public Threads, "
            "Send Messages in Threads and Manage Threads in this channel."
        )
    thread = await live.start_thread(await live.send("A thread starts here."), "make live")
    card = await live.send("This will be edited.", to=thread)
    await live.bot.http.edit_channel(thread, archived=True)
    await _expect(THREAD_ARCHIVED, "An edit in an archived thread", live.edit(card, "Too soon."))
    await live.send("This reopens the thread.", to=thread)
    await live.edit(card, "Edited.")


async def check_length(live):
    """An emoji counts as one character, of a message's 2,000 and an embed's 4,096."""
    sent = await live.send(DIE * 2000, embeds=[{"description": DIE * 4096}])
    kept = len(sent["content"]), len(sent["embeds"][0]["description"])
    assert kept == (2000, 4096), f"Discord kept {kept[0]} and {kept[1]} of them."
    await _expect(INVALID_FORM, "A message of 2,001", live.send(DIE * 2001))


async def _expect(code, attempt, request):
    try:
        await request
    except discord.HTTPException as error:
        if error.code == code:
            return
        outcome = describe(error)
    else:
        outcome = "It was accepted."
    raise AssertionError(f"{attempt} should be refused with code {code}. {outcome}")
