"""Messages and forms as plain values, and how they are fitted to Discord's limits."""

import io
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.core.text import shortened
from bot.i18n import speaking, spoken, tr

# Discord's limits, in characters.
_MAX_CONTENT, _MAX_EMBED, _MAX_ALL_EMBEDS, _MAX_ALT_TEXT = 2000, 4096, 6000, 1024
_MAX_BUTTON_LABEL, _MAX_OPTION_LABEL, _MAX_PLACEHOLDER, _MAX_FORM_LABEL = 80, 100, 150, 45
_MAX_CUSTOM_ID = 100
# And in numbers of controls.
_MAX_ROWS, _MAX_IN_ROW, _MAX_OPTIONS = 5, 5, 25

_SHORT_LINE = 300  # to make room, a line this short is left out, and never cut
_NOTES_AT_END = re.compile(r"(\n-# .*){0,4}\Z")
# What must not be cut in two: an escape, a mention or time, a link, code, or a double mark.
_PIECE = re.compile(r"\\.|<[@#/t][^<>]*>|\[[^\[\]]*\]\([^()]*\)|`[^`]*`|\*\*|~~|.")
_CLOSING_MARKS = {"**": "**", "~~": "~~", "\N{FIRST STRONG ISOLATE}": "\N{POP DIRECTIONAL ISOLATE}"}

EVERYTHING = discord.Permissions(embed_links=True, attach_files=True, read_message_history=True)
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
    rows: Sequence[Sequence[Button | Menu | PeopleMenu]] = ()
    repost_if_deleted: bool = False  # set if play cannot go on without it
    language: str = field(default_factory=spoken)  # of any note that is added on its way


def for_sending(
    message: Message, may: discord.Permissions = EVERYTHING, pings: Iterable[int] = ()
) -> dict[str, Any]:
    """Keyword arguments for any of discord.py's ways to send."""
    files = []
    if picture := message.picture if may.attach_files else None:
        alt_text = shortened(picture.description, _MAX_ALT_TEXT)
        files.append(discord.File(io.BytesIO(picture.data), picture.filename, description=alt_text))
    if message.document:
        files.append(discord.File(io.BytesIO(message.document.data), message.document.filename))
    embeds = _embeds(message) if may.embed_links else []
    if embeds and picture:
        # An embed's image has a description of its own, which `set_image` cannot give.
        image = {"url": f"attachment://{picture.filename}", "description": alt_text}
        embeds[-1] = discord.Embed.from_dict({**embeds[-1].to_dict(), "image": image})
    content = message.content if may.embed_links else _all_in_content(message)
    return {
        "content": _fitted(content, _MAX_CONTENT),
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


def _fitted(text: str, limit: int) -> str:
    """Cut the longest lines until the text fits. Then leave out the last ones, except for notes."""
    while len(text) > limit and len(longest := max(text.split("\n"), key=len)) > _SHORT_LINE:
        room = max(_SHORT_LINE, len(longest) - (len(text) - limit))
        text = text.replace(longest, _cut_line(longest, room), 1)
    if len(text) <= limit:
        return text
    end = "\n…" + next(_NOTES_AT_END.finditer(text))[0]
    return _pages(text.split("\n"), limit - len(end))[0] + end


def _cut_line(line: str, limit: int) -> str:
    """The start of a line and an ellipsis, with all markup whole and closed."""
    kept, closing = "", ""
    for piece in _PIECE.findall(line):
        if piece in _CLOSING_MARKS.values() and closing.startswith(piece):
            to_close = closing.removeprefix(piece)
        else:
            to_close = _CLOSING_MARKS.get(piece, "") + closing
        if len(kept) + len(piece) + len(to_close) >= limit:
            break
        kept, closing = kept + piece, to_close
    return f"{kept}…{closing}"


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
    embed = [_fitted(each, _MAX_EMBED) for each in message.embed]
    if len("\n".join(embed)) > _MAX_ALL_EMBEDS:
        with speaking(message.language):
            cut = "-# " + tr("The rest is more than one message can hold.")
        embed = [*_pages(embed, _MAX_ALL_EMBEDS - len(cut) - 1)[0].split("\n"), cut]
    pages = _pages(embed, _MAX_EMBED)
    return [discord.Embed(description=text, colour=message.colour) for text in pages]


def _all_in_content(message: Message) -> str:
    with speaking(message.language):
        cut = "\n-# " + tr("The rest needs the Embed Links permission.")
    first, *rest = _pages([message.content, *message.embed], _MAX_CONTENT - len(cut))
    return first + cut if rest else first


def modal(form: Form) -> discord.ui.Modal:
    """The id ends with "#" and a checksum, since a phone may show an id's old contents again."""
    custom_id = f"{form.custom_id}#{zlib.crc32(repr(form).encode()):08x}"
    title = shortened(form.title, _MAX_FORM_LABEL)
    drawn = discord.ui.Modal(title=title, custom_id=custom_id[:_MAX_CUSTOM_ID])
    for menu in form.menus:
        label = shortened(menu.prompt, _MAX_FORM_LABEL)
        drawn.add_item(discord.ui.Label(text=label, component=_field(menu)))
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
            options = [discord.RadioGroupOption(**each) for each in _options(field)]
            return discord.ui.RadioGroup(custom_id=field.custom_id, options=options)
        case _:
            return _select(field)


class _View(discord.ui.View):
    """Rows of controls, written straight into the request: a pad of discord.py's items is slow."""

    def __init__(self, rows: Sequence[Sequence[Button | Menu | PeopleMenu]]) -> None:
        super().__init__(timeout=None)
        self._rows = [row[:_MAX_IN_ROW] for row in rows if row][:_MAX_ROWS]
        # Clicks are routed by custom_id and checked against the database. A view that has stopped
        # is only a drawing, which discord.py does not keep.
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        action_row = discord.ComponentType.action_row.value
        return [{"type": action_row, "components": [*map(_item, row)]} for row in self._rows]


def _item(control: Button | Menu | PeopleMenu) -> dict[str, Any]:
    if isinstance(control, Menu | PeopleMenu):
        placeholder = shortened(control.prompt, _MAX_PLACEHOLDER)
        return _select(control, placeholder=placeholder).to_component_dict()
    kind = {"type": discord.ComponentType.button.value, "style": control.style.value}
    label = shortened(control.label, _MAX_BUTTON_LABEL)
    return kind | {"label": label, "custom_id": control.custom_id}


def _select(menu: Menu | PeopleMenu, **placing: Any) -> discord.ui.Item[Any]:
    common: dict[str, Any] = placing | {
        "custom_id": menu.custom_id,
        "min_values": menu.least,
        "max_values": min(menu.most, _MAX_OPTIONS),
        "required": menu.least > 0,
    }
    if isinstance(menu, PeopleMenu):
        chosen = [discord.Object(user_id) for user_id in menu.chosen]
        return discord.ui.UserSelect(default_values=chosen, **common)
    options = [discord.SelectOption(**each) for each in _options(menu)]
    return discord.ui.Select(options=options, **common)


def _options(menu: Menu) -> list[dict[str, Any]]:
    return [
        {"label": shortened(label, _MAX_OPTION_LABEL), "value": key, "default": key in menu.chosen}
        for key, label in menu.labels.items()
    ][:_MAX_OPTIONS]
