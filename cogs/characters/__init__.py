"""Character sheets on Discord."""

from bot.characters.roster import WhichCharacter
from bot.characters.sheet_files import BadFile
from cogs.characters import cards, import_cards
from cogs.characters.commands import CLICKS, Characters
from cogs.ui import controls
from cogs.ui.base import Feature
from cogs.ui.routes import Route

FEATURE = Feature(
    [Characters],
    {**cards.CARDS, **import_cards.CARDS},
    CLICKS,
    {
        BadFile: lambda _, bad: import_cards.problems(bad),
        WhichCharacter: lambda _, question: controls.which_character(
            question, "you pick", Route.USE
        ),
    },
)
