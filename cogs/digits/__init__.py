"""DIGITS on Discord."""

from bot.game.digits.casting import WhoThrows
from bot.game.digits.exchanges import WhichTarget
from cogs.digits import _fight_cards, _fight_controls, call_cards, cards, sealed_cards
from cogs.digits.buttons import CLICKS
from cogs.digits.commands import Digits
from cogs.ui.base import Feature, Questions

CARDS = {**cards.CARDS, **call_cards.CARDS, **_fight_cards.CARDS, **sealed_cards.CARDS}
_QUESTIONS: Questions = {
    WhichTarget: lambda _, question: call_cards.which_target(question),
    WhoThrows: lambda _, question: call_cards.who_throws(question),
}
FEATURE = Feature([Digits], CARDS, CLICKS | _fight_controls.CLICKS, _QUESTIONS)
