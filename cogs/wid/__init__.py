"""We're in Danger on Discord."""

from cogs.ui.base import Feature
from cogs.wid import call_cards, offer_cards, result_cards
from cogs.wid.buttons import CLICKS
from cogs.wid.commands import Wid
from cogs.wid.questions import QUESTIONS

FEATURE = Feature(
    [Wid], {**result_cards.CARDS, **call_cards.CARDS, **offer_cards.CARDS}, CLICKS, QUESTIONS
)
