"""A table for tests to play at: the real bot, on a SQLite file, in SimCord's Discord."""

import random
import re
import sqlite3
from collections import deque
from contextlib import asynccontextmanager, closing

import discord
from simcord import ChannelHandle, Env, InteractionResult, ResponseMessage, UserHandle
from simcord.backend.serializers import message_payload
from simcord.interactions import base_payload

from bot.client import create_bot

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
AUTOMOD = 200000  # the code of a message that it blocks


class Dice:
    """Gives the faces that a test has lined up, and then seeded ones."""

    def __init__(self):
        self.lined_up = deque()
        self.rolled = []
        self._random = random.Random(0)

    def next(self, *faces):
        self.lined_up.extend(faces)

    def __call__(self, sides):
        face = self.lined_up.popleft() if self.lined_up else self._random.randint(1, sides)
        assert 1 <= face <= sides
        self.rolled.append(face)
        return face


class Table:
    """A GM with Manage Server, four players, and one channel. Nobody has a character yet."""

    def __init__(self, env, database, dice):
        self.env, self.database, self.dice = env, database, dice
        self.guild = env.create_guild("The Lantern")
        self.channel = self.guild.create_text_channel("tavern")
        self.gm = self.join("gm", manage_guild=True)
        self.ann, self.bob, self.cat, self.dan = map(self.join, ("ann", "bob", "cat", "dan"))
        self.bot = UserHandle(env, env.backend.bot_user)

    def join(self, name, *, roles=(), **permissions):
        if permissions:
            granted = discord.Permissions(**permissions)
            roles = [*roles, self.guild.create_role(f"{name}'s role", permissions=granted)]
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    def thread(self, parent=None, *, private=False):
        kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
        made = self.env.backend.create_thread(
            (parent or self.channel).id, "scene", self.gm.id, type=kind.value
        )
        return ChannelHandle(self.env, self.guild, made)

    async def restart(self, *, down_for=0):
        await self.env.bot.close()
        self.env.backend.advance_clock(down_for)
        await self.env.restart_bot(create_bot(self.database, roll=self.dice))

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def do(self, who, command, /, *, where=None, **options):
        """Use a command that must work, and return its answer."""
        return answer(await who.slash(where or self.channel, command, **options))

    async def refuse(self, who, command, /, *, where=None, **options):
        """Use a command that must be refused privately and change nothing. Returns the words."""
        return await self.refused(who.slash(where or self.channel, command, **options))

    async def refused(self, attempt):
        before = self.rows(), self.public_ids()
        refusal = answer(await attempt)
        assert refusal.ephemeral, refusal.content
        assert (self.rows(), self.public_ids()) == before
        return text(refusal)

    async def create(self, who, name, /, *, best="reasoning", worst="athleticism", **options):
        """By default athleticism is rank 3, composure 2 and reasoning 1."""
        made = await self.do(who, "character create", name=name, best=best, worst=worst, **options)
        assert not made.ephemeral, made.content
        return made

    async def arm(self, who, name, /, **options):
        """Give a character points and damage, making them first if there is none of that name."""
        if self.query(
            "SELECT 1 FROM characters WHERE name = ? AND guild_id = ?", name, self.guild.id
        ):
            return await self.do(who, "character edit", character=name, **options)
        return await self.do(who, "character create", name=name, **options)

    async def roll(self, who, *faces, attribute="athleticism", **options):
        self.dice.next(*faces)
        result = await self.do(who, "wid test", attribute=attribute, **options)
        assert not result.ephemeral, result.content
        assert not self.dice.lined_up
        return result

    async def challenge(self, attacker=None, defender=None, *, by=None, rating=4, **options):
        """By default the GM sets Ann against Bob. Returns the card."""
        sides = {"attacker": attacker or self.ann, "defender": defender or self.bob}
        card = await self.do(by or self.gm, "digits challenge", rating=rating, **sides, **options)
        assert not card.ephemeral, card.content
        return card

    async def call(self, *party, by=None, where=None, attribute="athleticism", **options):
        """Call a party through the form, with each result posted. Returns the card."""
        by = by or self.gm
        form = await by.slash(where or self.channel, "wid call", attribute=attribute, **options)
        return answer(await by.submit_modal(form, {"party": list(party), "quiet": False}))

    async def tap(self, who, message, label):
        """Click a button, in a channel or a DM, and return its answer."""
        in_dm = self.env.backend.get_channel(message.channel_id).guild_id is None
        return answer(await (who.user if in_dm else who).click(message, label=label))

    async def at_once(self, message, *clicks):
        """Deliver (who, custom_id) clicks before any is handled, whether or not still shown."""
        backend, results = self.env.backend, []
        for who, custom_id in clicks:
            record, payload = base_payload(
                backend,
                type=discord.InteractionType.component.value,
                channel_id=message.channel_id,
                guild_id=backend.get_channel(message.channel_id).guild_id,
                user_id=who.id,
                data={"custom_id": custom_id, "component_type": 2},
            )
            record.source_message_id = message.id
            shown = message_payload(backend, backend.get_message(message.channel_id, message.id))
            backend.emit("INTERACTION_CREATE", payload | {"message": dict(shown)})
            results.append(InteractionResult(self.env, record))
        await self.env.settle()
        assert all(result.acknowledged for result in results)
        return results

    async def stale(self, who, message, custom_id):
        """Click a button that the player's screen still shows."""
        (result,) = await self.at_once(message, (who, custom_id))
        return result

    async def strain(self, name):
        sheet = await self.do(self.gm, "character show", character=name)
        return int(re.search(r"Strain: (\d+)", sheet.content)[1])

    def messages(self, where=None):
        """The bot's messages that everyone there can see, oldest first. They stay up to date."""
        stored = self.env.backend.messages.get((where or self.channel).id, {}).values()
        return [
            ResponseMessage(self.env, message)
            for message in stored
            if message.author_id == self.bot.id and not message.is_ephemeral
        ]

    def last(self, where=None):
        return self.messages(where)[-1]

    def dms(self, who):
        return self.messages(who.user.dm_channel)

    def saying(self, words, where=None):
        return [message for message in self.messages(where) if words in text(message)]

    def public_ids(self):
        channels = self.env.backend.messages.values()
        return [
            each.id for channel in channels for each in channel.values() if not each.is_ephemeral
        ]

    def pinged(self, message):
        """The names of those whom a message alerts."""
        stored = self.env.backend.get_message(message.channel_id, message.id)
        assert not stored.ping_role_ids
        assert not stored.mention_everyone
        return {self.env.backend.users[user_id].name for user_id in stored.ping_user_ids}

    def replies_to(self, message):
        reference = self.env.backend.get_message(message.channel_id, message.id).reference
        return int(reference["message_id"]) if reference else None

    def file(self, message):
        (attachment,) = message.attachments
        return self.env.backend.cdn.get(attachment.url)

    def fail_sends(self, where, code, *, status=403, times=None):
        path = f"/channels/{where.id}/messages"
        self.env.inject_error("POST", path, status=status, code=code, times=times)
        self.env.refusing |= {where.id}

    def close_dms(self, who):
        self.fail_sends(who.user.dm_channel, 50007)

    def mend_discord(self):
        self.env.backend.faults.clear()

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql, values).fetchall()

    def rows(self):
        """Every table's rows, by its name. They are quicker to read than a dump."""
        with closing(sqlite3.connect(self.database)) as connection:
            tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            return {
                name: connection.execute(f"SELECT * FROM {name}").fetchall()
                for name in ("sqlite_master", *(name for (name,) in tables))
            }

    def dump(self):
        with closing(sqlite3.connect(self.database)) as connection:
            return list(connection.iterdump())


class PromptEnv(Env):
    _checked = 0  # interactions
    refusing = frozenset()  # channels in which the bot may believe that it cannot post

    async def _settle_internal(self, **options):
        """SimCord would sleep for 50 ms before it looked again at a bot that is nearly done."""
        await super()._settle_internal(**options | {"idle": 0.005})
        new = [*self.backend.interactions.values()][self._checked :]
        self._checked += len(new)
        for each in (it for it in new if it.channel_id not in self.refusing):
            _require_no_orphan(self.backend, each)


@asynccontextmanager
async def seated(database):
    dice = Dice()
    env = PromptEnv(create_bot(database, roll=dice), shard_count=1, settle_timeout=60)
    await env.start()
    try:
        table = Table(env, database, dice)
        await env.settle()
        yield table
    finally:
        await env.shutdown()
        await env.bot.close()
    env.raise_errors()


def answer(result):
    """The response or, where that only says that the table is being told, what the table sees."""
    assert result.acknowledged
    env, tap, response = result._env, result._interaction, result.response
    here = f"https://discord.com/channels/{tap.guild_id}/{tap.channel_id}"
    if not (response and response.ephemeral and re.search(rf"{here}(\.|$| )", response.content)):
        return response
    for message in env.backend.messages[tap.channel_id].values():
        is_sent = message.author_id == env.backend.bot_user.id and not message.is_ephemeral
        if is_sent and message.id > tap.id:
            return ResponseMessage(env, message)
    return response


def _require_no_orphan(backend, tap):
    """Discord shows a public answer to a tap on a private message as a reply to a deleted one."""
    messages = backend.messages.get(tap.channel_id, {})
    source = messages.get(tap.source_message_id)
    if not (source and source.is_ephemeral and tap.guild_id):
        return
    if any(f"/channels/{tap.channel_id}/messages" in str(each) for each in backend.faults):
        return  # Discord refuses the bot's posts, whatever its permissions say
    sent = filter(None, map(messages.get, [tap.message_id, *tap.followup_ids]))
    if public := [each.content for each in sent if not each.is_ephemeral]:
        granted = backend.compute_permissions(tap.guild_id, backend.bot_user.id, tap.channel_id)
        may, kind = discord.Permissions(granted), backend.get_channel(tap.channel_id).type
        can_post = {0: may.send_messages, 11: may.send_messages_in_threads}.get(kind)
        assert not (may.view_channel and can_post), f"A reply to a private message: {public}"


def text(message):
    """All the words of a message, without its bold marks."""
    parts = [message.content, *(embed.description or "" for embed in message.embeds)]
    return "\n".join(parts).replace("**", "")


def controls(message):
    return [control for row in message.components for control in row["components"]]


def labels(message):
    return [control["label"] for control in controls(message) if "label" in control]


def id_of(message, label):
    return next(each["custom_id"] for each in controls(message) if each.get("label") == label)


def number_of(message):
    return int(re.match(r"\*\*#(\d+)", message.content)[1])
