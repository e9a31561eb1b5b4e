"""The private questions that Roll and Assist ask when they cannot tell who is meant."""

from bot.delivery.message import Menu, Message
from bot.game.characters.roster import WhichCharacter
from bot.game.wid.offers import AssistWhom
from cogs.ui.base import Interaction, Questions
from cogs.ui.guard import clicked
from cogs.ui.routes import Route

_MENU_LIMIT = 25


def _which_character(interaction: Interaction, question: WhichCharacter) -> Message | None:
    match clicked(interaction):
        case Route.ROLL, [call_id, *_]:
            names = [(str(each.id), each.name) for each in question.characters]
            menus = [
                [
                    Menu(
                        "Choose a character",
                        Route.ROLL.id(call_id, at),
                        dict(names[at : at + _MENU_LIMIT]),
                    )
                ]
                for at in range(0, len(names), _MENU_LIMIT)
            ]
            asking = "Which character rolls? They'll be the one you play in this channel."
            return Message(asking, rows=menus)
    return None


def _assist_whom(interaction: Interaction, question: AssistWhom) -> Message | None:
    match clicked(interaction):
        case Route.ASSIST, [call_id, *_]:
            names = {
                str(seat.player_id): f"{seat.name} ({seat.nickname})"
                if seat.name
                else seat.nickname
                for seat in question.seats
            }
            menu = Menu("Choose a player", Route.ASSIST.id(call_id), names)
            return Message(question.template, rows=[[menu]])
    return None


QUESTIONS: Questions = {WhichCharacter: _which_character, AssistWhom: _assist_whom}
