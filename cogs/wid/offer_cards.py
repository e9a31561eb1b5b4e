"""An offer to assist."""

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.owed import Kind, Owed
from bot.game.turn import Turn
from bot.game.wid import offers
from bot.game.wid.offers import Offer, OfferStatus, Withdrawal
from bot.language import tr
from cogs.ui.routes import Route
from cogs.ui.words import lines, mention, sentence, who

_NOTES = {
    OfferStatus.OPEN: "A fifth die, and 4s are hits. The helper takes 1 strain at the roll.",
    OfferStatus.USED: "The help was given.",
    OfferStatus.WITHDRAWN: "Withdrawn, at no cost.",
    OfferStatus.LAPSED: "Lapsed, at no cost.",
}


def offer_card(offer: Offer) -> Message:
    is_open = offer.status is OfferStatus.OPEN
    test = f"#{offer.call_number}" if offer.call_number else "their next test here"
    helper = f"{who(offer.helper_name, offer.helper_id)} {'offers' if is_open else 'offered'}"
    story = lines(
        f"🤝 {sentence(helper)} to assist {mention(offer.player_id)} with {test}.",
        f"-# {_NOTES[offer.status]}",
        "-# ⏸️ " + tr("Paused. This offer keeps until the game resumes.")
        if is_open and offer.paused
        else "",
    )
    rows = [[Button("Withdraw", Route.WITHDRAW.id(offer.id))]] if is_open else []
    return Message(story, rows=rows, vital=is_open)


def withdrawal(facts: Withdrawal) -> Message:
    helper, player = mention(facts["helper_id"]), mention(facts["player_id"])
    if facts["by_id"] is None:
        said = f"{helper}'s offer to assist {player} has lapsed, at no cost."
    elif facts["by_id"] == facts["helper_id"]:
        said = f"{helper} withdrew their offer to assist {player}."
    elif facts["by_id"] == facts["player_id"]:
        said = f"{player} will roll without {helper}'s help."
    else:
        said = f"{mention(facts['by_id'])} withdrew {helper}'s offer to assist {player}."
    number = facts.get("awaited_in")
    return Message(
        lines(f"↩️ {said}", f"#{number} needs {helper}'s answer again." if number else "")
    )


async def _load(turn: Turn, owed: Owed) -> Offer | None:
    return await offers.by_id(turn, owed.subject_id)


CARDS: Cards = {Kind.OFFER: Card(offer_card, _load), Kind.WITHDRAWAL: Card(withdrawal)}
