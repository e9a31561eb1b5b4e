"""An offer to assist."""

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.owed import Kind, Owed
from bot.game.turn import Turn
from bot.game.wid import offers
from bot.game.wid.offers import Offer, OfferStatus, Withdrawal
from bot.language import marked, tr
from cogs.ui.routes import Route
from cogs.ui.words import lines, mention, sentence, who

_NOTES = {
    OfferStatus.OPEN: marked(
        "A fifth die, and 4s are hits. The helper takes 1 strain at the roll."
    ),
    OfferStatus.USED: marked("The help was given."),
    OfferStatus.WITHDRAWN: marked("Withdrawn, at no cost."),
    OfferStatus.LAPSED: marked("Lapsed, at no cost."),
}
# By whether it is open, and whether it is for a call.
_OFFERING = {
    (True, True): marked("{helper} offers to assist {player} with #{number}."),
    (True, False): marked("{helper} offers to assist {player} with their next test here."),
    (False, True): marked("{helper} offered to assist {player} with #{number}."),
    (False, False): marked("{helper} offered to assist {player} with their next test here."),
}


def offer_card(offer: Offer) -> Message:
    is_open = offer.status is OfferStatus.OPEN
    said = tr(
        _OFFERING[is_open, bool(offer.call_number)],
        helper=who(offer.helper_name, offer.helper_id),
        player=mention(offer.player_id),
        number=offer.call_number,
    )
    story = lines(f"🤝 {sentence(said)}", f"-# {tr(_NOTES[offer.status])}")
    if is_open and offer.paused:
        story += "\n-# ⏸️ " + tr("Paused. This offer keeps until the game resumes.")
    rows = [[Button(tr("Withdraw"), Route.WITHDRAW.id(offer.id))]] if is_open else []
    return Message(story, rows=rows, vital=is_open)


def withdrawal(facts: Withdrawal) -> Message:
    helper, player = mention(facts["helper_id"]), mention(facts["player_id"])
    if facts["by_id"] is None:
        said = marked("{helper}'s offer to assist {player} has lapsed, at no cost.")
    elif facts["by_id"] == facts["helper_id"]:
        said = marked("{helper} withdrew their offer to assist {player}.")
    elif facts["by_id"] == facts["player_id"]:
        said = marked("{player} will roll without {helper}'s help.")
    else:
        said = marked("{gm} withdrew {helper}'s offer to assist {player}.")
    story = "↩️ " + tr(said, helper=helper, player=player, gm=mention(facts["by_id"]))
    if number := facts.get("awaited_in"):
        story += "\n" + tr("#{number} needs {helper}'s answer again.", number=number, helper=helper)
    return Message(story)


async def _load(turn: Turn, owed: Owed) -> Offer | None:
    return await offers.by_id(turn, owed.subject_id)


CARDS: Cards = {Kind.OFFER: Card(offer_card, _load), Kind.WITHDRAWAL: Card(withdrawal)}
