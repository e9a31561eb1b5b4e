"""The private question "Which character?", whose answer carries on with what was being done."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.delivery.message import Button, Menu, Message
from bot.game.characters.roster import WhichCharacter
from bot.game.characters.sheet import Character
from bot.game.text import shortened
from bot.language import marked, tr
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, isolated

_MENU_LIMIT = 25
_THEN_PLAYS = {
    "you pick": marked("Whoever you pick is the one you then play here."),
    "rolls": marked("Whoever rolls is the one you then play here."),
    "helps": marked("Whoever helps is the one you then play here."),
    "throws": marked("Whoever throws is the one you then play here."),
}


def which_character(question: WhichCharacter, verb: str, route: Route, *numbers: int) -> Message:
    """The answer comes to `route` with `numbers`, then which menu it was, then the character."""
    outsider = question.outsider
    if outsider is None:
        names = escape(shortened(", ".join(each.name for each in question.characters), 200))
        asking = tr("Which character? You have {names}.", names=names)
        then = tr(_THEN_PLAYS.get(verb, _THEN_PLAYS["you pick"]))
        return Message(f"{asking} {then}", rows=menus(question.characters, route, *numbers))
    others = [each for each in question.characters if each.id != outsider.id]
    facts = {"name": bold(outsider.name), "game": bold(question.game)}
    if others:
        asking = tr(
            "{name} isn't in {game}. Bring them in, or choose another? "
            "Its GMs can then change that sheet.",
            **facts,
        )
    else:
        asking = tr(
            "{name} isn't in {game}. Bring them in? Its GMs can then change that sheet.", **facts
        )
    yes = bring_in(outsider, route, *numbers)
    return Message(asking, rows=[[yes], *menus(others, route, *numbers)])


def bring_in(character: Character, route: Route, *numbers: int) -> Button:
    label = tr("Bring in {name}", name=isolated(shortened(character.name)))
    return Button(label, route.id(*numbers, 0, character.id), ButtonStyle.primary)


def menus(characters: Sequence[Character], route: Route, *numbers: int) -> list[list[Menu]]:
    names = [(str(each.id), each.name) for each in characters]
    return [
        [Menu(tr("Choose a character"), route.id(*numbers, at), dict(names[at : at + _MENU_LIMIT]))]
        for at in range(0, len(names), _MENU_LIMIT)
    ]


def chosen(answer: Sequence[int]) -> int:
    """The character in the numbers that end an answer's id, or 0 if nothing was asked."""
    return answer[-1] if answer else 0
