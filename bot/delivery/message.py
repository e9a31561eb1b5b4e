"""Messages and forms as plain values, and how they are fitted to Discord's limits."""

import io
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.i18n import speaking, spoken, tr

CONTENT_LIMIT = 2000
DESCRIPTION_LIMIT = 4096
_ALL_EMBEDS_LIMIT = 6000
_MAX_CUSTOM_ID = 100

EVERYTHING = discord.Permissions(embed_links=True, attach_files=True)
TEXT_ONLY = discord.Permissions.none()


@dataclass(frozen=True)
class Picture:
    filename: str
    data: bytes
    description: str  # the alt text


@dataclass(frozen=True)
class Document:
    filename: str
    data: bytes


@dataclass(frozen=True)
class Button:
    label: str
    custom_id: str
    style: discord.ButtonStyle = discord.ButtonStyle.secondary


@dataclass(frozen=True)
class Menu:
    prompt: str
    custom_id: str
    labels: dict[str, str]  # by value
    least: int = 1
    most: int = 1
    chosen: Sequence[str] = ()
    as_radio: bool = False  # in a form, for 2 to 10 options that should all be on show


@dataclass(frozen=True)
class PeopleMenu:
    """A menu of the server's members, which Discord fills in."""

    prompt: str
    custom_id: str
    least: int = 1
    most: int = 1
    chosen: Sequence[int] = ()


@dataclass(frozen=True)
class TextBox:
    prompt: str
    custom_id: str
    text: str
    most: int  # characters
    required: bool = False
    is_tall: bool = False


@dataclass(frozen=True)
class Checkbox:
    prompt: str
    custom_id: str
    ticked: bool


Field = Menu | PeopleMenu | TextBox | Checkbox


@dataclass(frozen=True)
class Form:
    """A pop-up of up to five fields. Each one's custom_id is its name within the form."""

    title: str
    custom_id: str
    menus: Sequence[Field]


@dataclass(frozen=True)
class Message:
    """A message to send. A notification shows only its `content`.

    The first word of `content` must not depend on the card's state: after a failure, the sender
    uses it to recognise the message in the channel's history.
    """

    content: str
    embed: Sequence[str] = ()
    colour: int | None = None
    picture: Picture | None = None
    document: Document | None = None
    rows: Sequence[Sequence[Button | Menu]] = ()
    repost_if_deleted: bool = False  # set if play cannot go on without it
    language: str = field(default_factory=spoken)  # of any note that is added on its way


def for_sending(
    message: Message, may: discord.Permissions = EVERYTHING, pings: Iterable[int] = ()
) -> dict[str, Any]:
    """Keyword arguments for any of discord.py's ways to send."""
    files = []
    if picture := message.picture if may.attach_files else None:
        data = io.BytesIO(picture.data)
        files.append(discord.File(data, picture.filename, description=picture.description))
    if message.document:
        files.append(discord.File(io.BytesIO(message.document.data), message.document.filename))
    embeds = _embeds(message) if may.embed_links else []
    if embeds and picture:
        # An embed's image has a description of its own, which `set_image` cannot give.
        image = {"url": f"attachment://{picture.filename}", "description": picture.description}
        embeds[-1] = discord.Embed.from_dict({**embeds[-1].to_dict(), "image": image})
    return {
        "content": message.content if may.embed_links else _all_in_content(message),
        "embeds": embeds,
        "files": files,
        "view": _View(message.rows),
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=[*map(discord.Object, pings)]
        ),
    }


def for_editing(
    message: Message, may: discord.Permissions = EVERYTHING, pings: Iterable[int] = ()
) -> dict[str, Any]:
    """An edit alerts nobody. Its pings only keep the message highlighted for the same people."""
    arguments = for_sending(message, may, pings)
    arguments["attachments"] = arguments.pop("files")
    return arguments


def _pages(lines: Iterable[str], limit: int) -> list[str]:
    """Join whole lines into as few texts as fit the limit."""
    texts: list[str] = []
    for line in lines:
        if texts and len(texts[-1]) + 1 + len(line) <= limit:
            texts[-1] += f"\n{line}"
        else:
            texts.append(line)
    return texts


def _embeds(message: Message) -> list[discord.Embed]:
    embed = list(message.embed)
    if len("\n".join(embed)) > _ALL_EMBEDS_LIMIT:
        with speaking(message.language):
            cut = "-# " + tr("The rest is more than one message can hold.")
        embed = [*_pages(embed, _ALL_EMBEDS_LIMIT - len(cut) - 1)[0].split("\n"), cut]
    return [
        discord.Embed(description=text, colour=message.colour)
        for text in _pages(embed, DESCRIPTION_LIMIT)
    ]


def _all_in_content(message: Message) -> str:
    with speaking(message.language):
        cut = "\n-# " + tr("The rest needs the Embed Links permission.")
    first, *rest = _pages([message.content, *message.embed], CONTENT_LIMIT - len(cut))
    return first + cut if rest else first


def modal(form: Form) -> discord.ui.Modal:
    """The id ends with "#" and a checksum, since a phone may show an id's old contents again."""
    custom_id = f"{form.custom_id}#{zlib.crc32(repr(form).encode()):08x}"
    drawn = discord.ui.Modal(title=form.title, custom_id=custom_id[:_MAX_CUSTOM_ID])
    for menu in form.menus:
        drawn.add_item(discord.ui.Label(text=menu.prompt, component=_field(menu)))
    drawn.stop()  # its submit is routed like a click
    return drawn


def _field(field: Field) -> discord.ui.Item[Any]:
    match field:
        case Checkbox():
            return discord.ui.Checkbox(custom_id=field.custom_id, default=field.ticked)
        case TextBox():
            return discord.ui.TextInput(
                custom_id=field.custom_id,
                default=field.text or None,
                max_length=field.most,
                required=field.required,
                style=discord.TextStyle.long if field.is_tall else discord.TextStyle.short,
            )
        case Menu(as_radio=True):
            options = [
                discord.RadioGroupOption(label=label, value=value, default=value in field.chosen)
                for value, label in field.labels.items()
            ]
            return discord.ui.RadioGroup(custom_id=field.custom_id, options=options)
        case _:
            return _select(field)


class _View(discord.ui.View):
    """Rows of controls, written straight into the request: a pad of discord.py's items is slow."""

    def __init__(self, rows: Sequence[Sequence[Button | Menu]]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        # Clicks are routed by custom_id and checked against the database. A view that has stopped
        # is only a drawing, which discord.py does not keep.
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        action_row = discord.ComponentType.action_row.value
        return [{"type": action_row, "components": [*map(_item, row)]} for row in self._rows if row]


def _item(control: Button | Menu) -> dict[str, Any]:
    if isinstance(control, Menu):
        return _select(control, placeholder=control.prompt).to_component_dict()
    return {
        "type": discord.ComponentType.button.value,
        "style": control.style.value,
        "label": control.label,
        "custom_id": control.custom_id,
    }


def _select(menu: Menu | PeopleMenu, **placing: Any) -> discord.ui.Item[Any]:
    common: dict[str, Any] = placing | {
        "custom_id": menu.custom_id,
        "min_values": menu.least,
        "max_values": menu.most,
        "required": menu.least > 0,
    }
    if isinstance(menu, PeopleMenu):
        chosen = [discord.Object(user_id) for user_id in menu.chosen]
        return discord.ui.UserSelect(default_values=chosen, **common)
    options = [
        discord.SelectOption(label=label, value=value, default=value in menu.chosen)
        for value, label in menu.labels.items()
    ]
    return discord.ui.Select(options=options, **common)
