"""What the channel sees of a secret roll or throw, and what its player sees."""

from collections.abc import Callable
from dataclasses import replace

from discord import ButtonStyle

from bot.delivery.message import Button, Message
from bot.game.quick.games import QuickGame, Secrecy
from bot.language import tr
from cogs.ui import words
from cogs.ui.routes import Route


def hidden(game: QuickGame, story: str, *detail: str) -> Message:
    """The public card until Reveal. Nothing on it may depend on the result."""
    buttons = [
        Button(tr("Peek"), Route.QUICK_PEEK.id(game.id)),
        Button(tr("Reveal"), Route.QUICK_REVEAL.id(game.id), ButtonStyle.primary),
    ]
    return Message(story, [*words.quoted(game.note), *detail], words.OPEN, rows=[buttons])


def peek(game: QuickGame, card: Callable[[QuickGame], Message]) -> Message:
    """The result, for its player alone."""
    result = card(replace(game, secrecy=Secrecy.NONE))
    hint = "-# " + tr("It stays secret until you tap Reveal on the card.")
    return replace(result, story=words.lines(result.story, hint), rows=())


def footnote(game: QuickGame) -> str:
    return "-# " + tr("This was secret until now.") if game.secrecy is Secrecy.REVEALED else ""
