"""What exists on this Discord, and the changes that people other than the bot make to it."""

from tests.support.standin.entities import DM, GROUP_DM, TEXT, THREAD, Channel, Guild, User
from tests.support.standin.gateway import Gateway
from tests.support.standin.limits import BUTTON
from tests.support.standin.messages import Message
from tests.support.standin.snowflakes import snowflake

# Fixed, so that a database made against one stand-in can be played on against another.
BOT_ID = 1_000_000_000_000_000_001


class World:
    def __init__(self, shards):
        self.token = "stand-in.token.for-tests"
        self.nonce_window = 120.0
        self.answer_window = 3.0
        self.token_lifetime = 900.0
        self.bot = User(BOT_ID, "Digits & Danger", bot=True)
        self.users = {}
        self.guilds = {}
        self.channels = {}
        self.commands = []
        self.application = {}
        self.interactions = {}  # by token
        self.nonces = {}
        self.gateway = Gateway(self, shards)

    def joined(self):
        return [guild for guild in self.guilds.values() if not guild.removed]

    def add_user(self, name, *, id=None, **traits):
        user = User(id or snowflake(), name, **traits)
        self.users[user.id] = user
        return user

    def add_guild(self, name="The table", *, id=None):
        guild = Guild(id or snowflake(), name)
        self.guilds[guild.id] = guild
        self.gateway.dispatch(guild, "GUILD_CREATE", guild.gateway_payload(self.bot))
        return guild

    def remove_guild(self, guild):
        guild.removed = True
        self.gateway.dispatch(guild, "GUILD_DELETE", {"id": str(guild.id)})

    def begin_outage(self, guild):
        guild.unavailable = True
        self.gateway.dispatch(guild, "GUILD_DELETE", {"id": str(guild.id), "unavailable": True})

    def restore_guild(self, guild):
        """End an outage, or invite the bot back."""
        payload = guild.gateway_payload(self.bot)
        if not guild.removed:
            payload["unavailable"] = False
        guild.removed = guild.unavailable = False
        self.gateway.dispatch(guild, "GUILD_CREATE", payload)

    def add_channel(self, guild, name="play", *, id=None, **traits):
        channel = Channel(id or snowflake(), TEXT, name, guild, **traits)
        return self._open(channel, "CHANNEL_CREATE")

    def add_thread(self, parent, name="scene", *, id=None):
        thread = Channel(id or snowflake(), THREAD, name, parent.guild, parent)
        thread.app_permissions = parent.app_permissions
        return self._open(thread, "THREAD_CREATE")

    def open_dm(self, user, *, id=None):
        if user.dm is None:
            user.dm = Channel(id or snowflake(), DM, recipient=user)
            self.channels[user.dm.id] = user.dm
        return user.dm

    def add_group_dm(self, name="friends", *, id=None):
        group = Channel(id or snowflake(), GROUP_DM, name)
        self.channels[group.id] = group
        return group

    def allow_user_install(self):
        self.application["integration_types_config"] = {"0": {}, "1": {}}

    def archive(self, thread, *, locked=False):
        thread.archived, thread.locked = True, locked
        self.gateway.dispatch(thread.guild, "THREAD_UPDATE", thread.payload())

    def reopen(self, thread):
        thread.archived = False
        self.gateway.dispatch(thread.guild, "THREAD_UPDATE", thread.payload())

    def delete_channel(self, channel):
        for thread in [each for each in channel.guild.channels if each.parent is channel]:
            self.delete_channel(thread)
        del self.channels[channel.id]
        channel.guild.channels.remove(channel)
        event = "THREAD_DELETE" if channel.type == THREAD else "CHANNEL_DELETE"
        self.gateway.dispatch(channel.guild, event, channel.payload())

    def add_message(self, channel, content, *, author=None, buttons=None, id=None):
        """Put a message in place: a player's chatter, or a card that the bot posted earlier."""
        controls = [
            {"type": BUTTON, "style": 2, "label": label, "custom_id": custom_id}
            for label, custom_id in (buttons or {}).items()
        ]
        rows = [{"type": 1, "components": controls[i : i + 5]} for i in range(0, len(controls), 5)]
        message = Message(channel, author or self.bot, id or snowflake(), content, components=rows)
        self.publish(message)
        return message

    def publish(self, message):
        if message.ephemeral:
            return
        if message.channel.archived:
            self.reopen(message.channel)
        message.channel.by_id[message.id] = message

    def delete_message(self, message):
        message.deleted = True
        message.channel.by_id.pop(message.id, None)

    def _open(self, channel, event):
        self.channels[channel.id] = channel
        channel.guild.channels.append(channel)
        self.gateway.dispatch(channel.guild, event, channel.payload())
        return channel
