"""We're in Danger on Discord."""

from cogs.ui.base import Feature
from cogs.wid import call_cards, cards
from cogs.wid.buttons import CLICKS
from cogs.wid.commands import Wid
from cogs.wid.questions import QUESTIONS

FEATURE = Feature([Wid], {**cards.CARDS, **call_cards.CARDS}, CLICKS, QUESTIONS)
