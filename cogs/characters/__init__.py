"""Character sheets on Discord."""

from bot.game.characters.roster import WhichCharacter
from bot.game.characters.sheet_files import BadFile
from cogs.characters import cards, import_cards
from cogs.characters.buttons import CLICKS
from cogs.characters.commands import Characters
from cogs.ui import asking
from cogs.ui.base import Feature
from cogs.ui.routes import Route

FEATURE = Feature(
    [Characters],
    {**cards.CARDS, **import_cards.CARDS},
    CLICKS,
    {
        BadFile: lambda _, bad: import_cards.problems(bad),
        WhichCharacter: lambda _, question: asking.which_character(question, "you pick", Route.USE),
    },
)
