"""The private questions that a roll or an offer asks when it cannot tell who or what is meant."""

from discord import ButtonStyle

from bot.characters.roster import WhichCharacter
from bot.core.text import shortened
from bot.delivery.message import Button, Menu, Message
from bot.i18n import tr
from bot.rounds.model import Round
from bot.wid.assisting import AssistWhom, WhichCall
from cogs.ui import controls
from cogs.ui import rounds as round_cards
from cogs.ui.base import Interaction, Questions
from cogs.ui.guard import clicked
from cogs.ui.routes import Route
from cogs.ui.words import isolated, labelled

# How many numbers each route has before the answer to "Which character?", and what it is doing.
_ASKERS = {
    Route.ROLL: (1, "rolls"),
    Route.ROLL_ON: (2, "rolls"),
    Route.POST_TEST: (2, "rolls"),
    Route.TEST: (6, "rolls"),
    Route.ASSIST: (2, "helps"),
    Route.OFFER: (3, "helps"),
}
_MAX_CALLS = 5  # a row each, so that a phone shows the labels whole


def draw(question: WhichCharacter | WhichCall, route: Route, numbers: list[int]) -> Message:
    """A question whose answer comes to `route`, with the `numbers` that it has so far."""
    count, verb = _ASKERS[route]
    fixed, answer = [*numbers, *[0] * count][:count], numbers[count:]
    if isinstance(question, WhichCharacter):
        return controls.which_character(question, verb, route, *fixed)
    if route is Route.OFFER:
        fixed[1] = question.character_id or 0
    rows = [
        [Button(_title(call), route.id(*fixed[:-1], call.id, *answer), ButtonStyle.primary)]
        for call in question.calls[:_MAX_CALLS]
    ]
    more = [tr("For any other, use the buttons on its card.")] * (len(question.calls) > _MAX_CALLS)
    return Message(" ".join([question.worded(str), *more]), rows=rows)


def _title(call: Round) -> str:
    title = f"#{call.number} {round_cards.wording(call).awaited}"
    return labelled(title, isolated(shortened(call.note, 40))) if call.note else title


def _after_click(interaction: Interaction, question: WhichCharacter | WhichCall) -> Message | None:
    click = clicked(interaction)
    return draw(question, *click) if click and click[0] in _ASKERS else None


def _assist_whom(interaction: Interaction, question: AssistWhom) -> Message | None:
    match clicked(interaction):
        case Route.ASSIST, [call_id, *_]:
            names = {
                str(it.player_id): f"{it.name} ({it.nickname})" if it.name else it.nickname
                for it in question.participants
            }
            menu = Menu(tr("Choose a player"), Route.ASSIST.id(call_id), names)
            return Message(question.worded(str), rows=[[menu]])
    return None


QUESTIONS: Questions = {
    WhichCharacter: _after_click,
    WhichCall: _after_click,
    AssistWhom: _assist_whom,
}
