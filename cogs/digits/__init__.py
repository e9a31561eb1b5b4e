"""DIGITS on Discord."""

from bot.game.digits.exchanges import WhichTarget
from cogs.digits import call_cards, cards
from cogs.digits.buttons import CLICKS
from cogs.digits.commands import Digits
from cogs.ui.base import Feature

CARDS = {**cards.CARDS, **call_cards.CARDS}
FEATURE = Feature(
    [Digits], CARDS, CLICKS, {WhichTarget: lambda _, question: call_cards.which_target(question)}
)
