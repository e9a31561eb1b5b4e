"""A message, and what a send or an edit does to it."""

from dataclasses import dataclass, field

from tests.support.standin.entities import Channel, User
from tests.support.standin.errors import Refusal, refuse
from tests.support.standin.limits import BUTTON, check_message
from tests.support.standin.snowflakes import snowflake, timestamp

EPHEMERAL, LOADING = 1 << 6, 1 << 7
DEFAULT, REPLY, COMMAND_ANSWER = 0, 19, 20


@dataclass
class Attachment:
    id: int
    filename: str
    description: str | None
    data: bytes = field(repr=False)

    def payload(self):
        # No CDN is modelled, so the address is one that cannot be fetched.
        url = f"attachment://{self.filename}"
        return {
            "id": str(self.id),
            "filename": self.filename,
            "description": self.description,
            "size": len(self.data),
            "url": url,
            "proxy_url": url,
        }


@dataclass(eq=False)
class Message:
    channel: Channel = field(repr=False)
    author: User = field(repr=False)
    id: int = field(default_factory=snowflake)
    content: str = ""
    embeds: list = field(default_factory=list)
    components: list = field(default_factory=list, repr=False)
    attachments: list[Attachment] = field(default_factory=list)
    flags: int = 0
    reply_to: int | None = None
    interaction: object = field(default=None, repr=False)
    edited_at: str | None = None
    deleted: bool = False
    versions: list[str] = field(default_factory=list, repr=False)  # each text it has shown

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def text(self):
        return "\n".join([self.content, *(each.get("description", "") for each in self.embeds)])

    @property
    def controls(self):
        return [control for row in self.components for control in row.get("components", ())]

    @property
    def buttons(self):
        """The `custom_id` of each button that can be clicked, by its label."""
        return {
            control.get("label"): control["custom_id"]
            for control in self.controls
            if control["type"] == BUTTON and "custom_id" in control and not control.get("disabled")
        }

    def write(self, data, files):
        """Take the fields that a request names, or none of them if it is refused."""
        check_message(data, files)
        content = (data.get("content", self.content) or "").strip()
        embeds = data.get("embeds", self.embeds) or []
        components = data.get("components", self.components) or []
        attachments = self._attachments_after(data.get("attachments"), files)
        if not (content or embeds or components or attachments):
            raise refuse(Refusal.EMPTY_MESSAGE)
        blocked = self.channel.guild.blocked_words if self.channel.guild else ()
        if any(word in f"{content} {embeds}" for word in blocked):
            raise refuse(Refusal.BLOCKED_BY_AUTOMOD)
        self.content, self.embeds = content, embeds
        self.components, self.attachments = components, attachments
        self.flags &= ~LOADING
        self.versions.append(self.text)

    def _attachments_after(self, listed, files):
        """A listed id keeps an old file or describes an upload; with no list, all old ones stay."""
        described = {int(entry["id"]): entry.get("description") for entry in listed or ()}
        kept = [old for old in self.attachments if listed is None or old.id in described]
        return kept + [
            Attachment(snowflake(), filename, described.get(index), data)
            for index, (filename, data) in files.items()
        ]

    def payload(self):
        payload = {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": DEFAULT,
            "author": self.author.payload(),
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": [attachment.payload() for attachment in self.attachments],
            "flags": self.flags,
            "timestamp": timestamp(self.id),
            "edited_timestamp": self.edited_at,
            "mentions": [],
            "mention_roles": [],
        }
        if self.reply_to:
            reference = {"message_id": str(self.reply_to), "channel_id": str(self.channel.id)}
            payload |= {"type": REPLY, "message_reference": reference}
        if self.interaction:
            payload |= self._answer_fields()
        return payload

    def _answer_fields(self):
        application = str(self.author.id)
        return {
            "type": REPLY if self.reply_to else COMMAND_ANSWER,
            "application_id": application,
            "webhook_id": application,
            "interaction_metadata": self.interaction.metadata(),
        }
