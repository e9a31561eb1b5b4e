"""Offers to assist. One costs the helper nothing until a roll uses it."""

from bot.game.wid.offers.lapsing import (
    expire,
    lapse_for,
    lapse_from,
    lapse_in,
    lapse_involving,
    lapse_with,
    on,
)
from bot.game.wid.offers.making import (
    AssistWhom,
    WhichCall,
    offer,
    offer_as_answered,
    offer_on_call,
)
from bot.game.wid.offers.stored import (
    Offer,
    OfferStatus,
    by_id,
    close,
    is_helping,
    select,
    use,
    waiting_for,
)
from bot.game.wid.offers.withdrawing import Withdrawal, withdraw

__all__ = [
    "AssistWhom",
    "Offer",
    "OfferStatus",
    "WhichCall",
    "Withdrawal",
    "by_id",
    "close",
    "expire",
    "is_helping",
    "lapse_for",
    "lapse_from",
    "lapse_in",
    "lapse_involving",
    "lapse_with",
    "offer",
    "offer_as_answered",
    "offer_on_call",
    "on",
    "select",
    "use",
    "waiting_for",
    "withdraw",
]
