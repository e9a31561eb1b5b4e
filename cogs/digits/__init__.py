"""DIGITS on Discord."""

from cogs.digits.buttons import CLICKS
from cogs.digits.cards import CARDS
from cogs.digits.commands import Digits
from cogs.ui.base import Feature

FEATURE = Feature([Digits], CARDS, CLICKS)
