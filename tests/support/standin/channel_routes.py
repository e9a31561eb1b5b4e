"""The routes by which the bot speaks unasked: sends, edits, history, threads and DMs."""

import math
import time

from tests.support.standin.entities import THREAD
from tests.support.standin.errors import Refusal, invalid, refuse
from tests.support.standin.messages import EPHEMERAL, Message
from tests.support.standin.snowflakes import snowflake, timestamp


def open_dm(world, call):
    user = world.users.get(int(call.data["recipient_id"]))
    if user is None:
        raise refuse(Refusal.INVALID_RECIPIENT)
    return world.open_dm(user).payload()


def get_channel(world, call):
    return _channel(world, call).payload()


def send(world, call):
    channel = _channel(world, call)
    _check_may_send(channel, call)
    message = _earlier_send(world, call.data) or _create(world, channel, call)
    payload = message.payload()
    if "nonce" in call.data:
        payload["nonce"] = call.data["nonce"]
    return payload


def get_message(world, call):
    return _message(world, call).payload()


def edit(world, call):
    message = _message(world, call)
    if message.author is not world.bot:
        raise refuse(Refusal.NOT_THE_AUTHOR)
    return rewrite(message, call.data, call.files).payload()


def delete(world, call):
    message = _message(world, call)
    if message.author is not world.bot and not message.channel.app_permissions.manage_messages:
        raise refuse(Refusal.MISSING_PERMISSIONS)
    world.delete_message(message)


def start_thread(world, call):
    message = _message(world, call)
    if not message.channel.app_permissions.create_public_threads:
        raise refuse(Refusal.MISSING_PERMISSIONS)
    return world.add_thread(message.channel, call.data["name"], id=message.id).payload()


def edit_thread(world, call):
    thread = _managed_thread(world, call)
    (world.archive if call.data["archived"] else world.reopen)(thread)
    return thread.payload()


def delete_thread(world, call):
    thread = _managed_thread(world, call)
    world.delete_channel(thread)
    return thread.payload()


def history(world, call):
    channel = _channel(world, call)
    limit = int(call.query.get("limit", 50))
    if not 1 <= limit <= 100:
        raise invalid("limit", "Must be between 1 and 100.")
    if not channel.app_permissions.read_message_history:
        return []
    after = int(call.query.get("after", 0))
    before = int(call.query["before"]) if "before" in call.query else math.inf
    ids = sorted(id for id in channel.by_id if after < id < before)
    page = ids[:limit] if "after" in call.query else ids[-limit:]
    return [channel.by_id[id].payload() for id in reversed(page)]


def rewrite(message, data, files):
    """Edit a message, by whichever route the edit came."""
    if message.deleted:
        raise refuse(Refusal.UNKNOWN_MESSAGE)
    if not message.ephemeral:
        if message.channel.archived:
            raise refuse(Refusal.THREAD_ARCHIVED)
        _check_unlocked(message.channel)
    message.write(data, files)
    message.edited_at = timestamp(snowflake())
    return message


def _channel(world, call):
    channel = world.channels.get(int(call.path["channel"]))
    if channel is None:
        raise refuse(Refusal.UNKNOWN_CHANNEL)
    shut_out = channel.lacks_app or (channel.guild and channel.guild.removed)
    if shut_out or not channel.app_permissions.view_channel:
        raise refuse(Refusal.MISSING_ACCESS)
    return channel


def _managed_thread(world, call):
    thread = _channel(world, call)
    if thread.type != THREAD or not thread.app_permissions.manage_threads:
        raise refuse(Refusal.MISSING_PERMISSIONS)
    return thread


def _message(world, call):
    message = _channel(world, call).by_id.get(int(call.path["message"]))
    if message is None:
        raise refuse(Refusal.UNKNOWN_MESSAGE)
    return message


def _check_unlocked(channel):
    if channel.locked and not channel.app_permissions.manage_threads:
        raise refuse(Refusal.THREAD_LOCKED)


def _check_may_send(channel, call):
    if channel.recipient and not channel.recipient.dms_open:
        raise refuse(Refusal.DMS_CLOSED)
    _check_unlocked(channel)
    may = channel.app_permissions
    may_speak = may.send_messages_in_threads if channel.type == THREAD else may.send_messages
    if not may_speak or (call.files and not may.attach_files):
        raise refuse(Refusal.MISSING_PERMISSIONS)


def _earlier_send(world, data):
    """Nonces belong to the author, not the channel: a match may come from anywhere."""
    if not data.get("enforce_nonce") or data.get("nonce") not in world.nonces:
        return None
    sent_at, message = world.nonces[data["nonce"]]
    return message if time.monotonic() - sent_at < world.nonce_window else None


def _create(world, channel, call):
    message = Message(channel, world.bot, flags=call.data.get("flags", 0) & ~EPHEMERAL)
    message.reply_to = _reply_target(channel, call.data.get("message_reference"))
    message.write(call.data, call.files)
    world.publish(message)
    if call.data.get("nonce") is not None:
        world.nonces[call.data["nonce"]] = time.monotonic(), message
    return message


def _reply_target(channel, reference):
    if reference is None:
        return None
    if not channel.app_permissions.read_message_history:
        raise refuse(Refusal.REPLY_NEEDS_HISTORY)
    target = int(reference["message_id"])
    if target in channel.by_id:
        return target
    if reference.get("fail_if_not_exists", True):
        raise invalid("message_reference", "Unknown message")
    return None


ROUTES = [
    ("POST", "/users/@me/channels", open_dm),
    ("GET", "/channels/{channel}", get_channel),
    ("POST", "/channels/{channel}/messages", send),
    ("GET", "/channels/{channel}/messages", history),
    ("GET", "/channels/{channel}/messages/{message}", get_message),
    ("PATCH", "/channels/{channel}/messages/{message}", edit),
    ("DELETE", "/channels/{channel}/messages/{message}", delete),
    ("POST", "/channels/{channel}/messages/{message}/threads", start_thread),
    ("PATCH", "/channels/{channel}", edit_thread),
    ("DELETE", "/channels/{channel}", delete_thread),
]
