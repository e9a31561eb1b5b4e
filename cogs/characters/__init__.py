"""Character sheets on Discord."""

from bot.game.characters.sheet_files import BadFile
from cogs.characters import cards, import_cards
from cogs.characters.buttons import CLICKS
from cogs.characters.commands import Characters
from cogs.ui.base import Feature

FEATURE = Feature(
    [Characters],
    {**cards.CARDS, **import_cards.CARDS},
    CLICKS,
    {BadFile: lambda _, bad: import_cards.problems(bad)},
)
