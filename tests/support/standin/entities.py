"""Users, servers and channels, and the JSON in which Discord describes them."""

from dataclasses import dataclass, field

from discord import Permissions

from tests.support.standin.snowflakes import timestamp

LONG_AGO = "2020-01-01T00:00:00+00:00"
TEXT, DM, GROUP_DM, THREAD = 0, 1, 3, 11
EVERYONE = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    use_application_commands=True,
    use_external_apps=True,
)
# All that an app may do where it is only a person's own.
ANSWERING = Permissions(attach_files=True, embed_links=True, mention_everyone=True)
GM = EVERYONE | Permissions(manage_guild=True, manage_messages=True)


@dataclass(eq=False)
class User:
    id: int
    name: str
    permissions: Permissions = EVERYONE
    roles: tuple[int, ...] = ()
    dms_open: bool = True
    has_app: bool = False  # added to their own account
    bot: bool = False
    dm: "Channel | None" = field(default=None, repr=False)

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": None,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def partial_member(self):
        return {
            "roles": [str(role) for role in self.roles],
            "joined_at": LONG_AGO,
            "flags": 0,
            "permissions": str(self.permissions.value),
        }

    def member(self):
        return {**self.partial_member(), "user": self.payload(), "deaf": False, "mute": False}


@dataclass(frozen=True)
class Role:
    id: int

    def payload(self):
        return {"id": str(self.id), "name": "A role", "permissions": "0", "position": 1}


@dataclass(eq=False)
class Guild:
    id: int
    name: str
    channels: list["Channel"] = field(default_factory=list, repr=False)
    removed: bool = False
    unavailable: bool = False
    blocked_words: tuple[str, ...] = ()  # AutoMod refuses a message that has one
    has_commands: bool = True  # if not, its interactions come through a member's own install

    def payload(self):
        everyone = {
            "id": str(self.id),
            "name": "@everyone",
            "permissions": str(EVERYONE.value),
            "position": 0,
        }
        return {"id": str(self.id), "name": self.name, "features": [], "roles": [everyone]}

    def gateway_payload(self, bot):
        active = [channel for channel in self.channels if not channel.archived]
        return {
            **self.payload(),
            "joined_at": LONG_AGO,
            "member_count": 1,
            "members": [bot.member()],
            "channels": [channel.payload() for channel in active if channel.type == TEXT],
            "threads": [channel.payload() for channel in active if channel.type == THREAD],
        }


@dataclass(eq=False)
class Channel:
    id: int
    type: int
    name: str = ""
    guild: Guild | None = None
    parent: "Channel | None" = None
    recipient: User | None = None
    app_permissions: Permissions = EVERYONE
    archived: bool = False
    locked: bool = False
    by_id: dict = field(default_factory=dict, repr=False)

    @property
    def lacks_app(self):
        """Whether the app comes here only through a person's own install."""
        return self.type == GROUP_DM or bool(self.guild and not self.guild.has_commands)

    @property
    def takes_posts(self):
        """Whether the bot can send a message to this channel of a server, besides its answers."""
        may = self.app_permissions
        may_speak = may.send_messages_in_threads if self.type == THREAD else may.send_messages
        is_member = self.guild and not (self.guild.removed or self.lacks_app)
        return bool(is_member and may.view_channel and may_speak and not self.locked)

    @property
    def messages(self):
        """What everyone in the channel can see, oldest first."""
        return list(self.by_id.values())

    def payload(self):
        common = {"id": str(self.id), "type": self.type}
        if self.type == DM:
            return {**common, "recipients": [self.recipient.payload()]}
        if self.type == GROUP_DM:
            return {**common, "name": self.name, "icon": None}
        common |= {"guild_id": str(self.guild.id), "name": self.name}
        if self.type == THREAD:
            return common | self._thread_fields()
        return {**common, "position": 0, "permission_overwrites": self._overwrites()}

    def _overwrites(self):
        """Make the permissions that the bot computes from its cache match `app_permissions`."""
        wanted, usual = self.app_permissions.value, EVERYONE.value
        if wanted == usual:
            return []
        allow, deny = str(wanted & ~usual), str(usual & ~wanted)
        return [{"id": str(self.guild.id), "type": 0, "allow": allow, "deny": deny}]

    def _thread_fields(self):
        return {
            "parent_id": str(self.parent.id),
            "owner_id": str(self.guild.id),
            "message_count": len(self.by_id),
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": timestamp(self.id),
            },
        }
