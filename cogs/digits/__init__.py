"""DIGITS on Discord."""

from bot.digits.throwing import WhichTarget, WhoThrows
from cogs.digits import call_cards, cards, fight_cards, fight_controls, hits, sealed_cards
from cogs.digits.buttons import CLICKS
from cogs.digits.commands import Digits
from cogs.ui.base import Feature, Questions

CARDS = {**cards.CARDS, **call_cards.CARDS, **fight_cards.CARDS, **sealed_cards.CARDS}
_QUESTIONS: Questions = {
    WhichTarget: lambda _, question: hits.which_target(question),
    WhoThrows: lambda _, question: hits.who_throws(question),
}
FEATURE = Feature([Digits], CARDS, CLICKS | fight_controls.CLICKS, _QUESTIONS)
