"""A message as a card describes it, before Discord's limits and permissions shape it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import discord

from bot.language import spoken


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
    """`story` is the plain content, which is all that a notification shows.

    Its first word must be the same whatever state the card is in: after a fault, that is how
    the courier knows the message in a channel's history.
    """

    story: str
    detail: Sequence[str] = ()
    colour: int | None = None
    picture: Picture | None = None
    document: Document | None = None
    rows: Sequence[Sequence[Button | Menu]] = ()
    vital: bool = False  # play cannot go on without it, so it is posted again if deleted
    language: str = field(default_factory=spoken)  # of any note that is added on its way
