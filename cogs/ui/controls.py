"""Controls that several features share, and what a private card does when its tap is refused."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from discord import ButtonStyle

from bot.characters.roster import WhichCharacter
from bot.characters.sheet import Character
from bot.core.errors import UserError
from bot.core.text import shortened
from bot.delivery import answers
from bot.delivery.message import Button, Menu, Message
from bot.i18n import N_, tr
from bot.rules import digits
from cogs.ui import figures
from cogs.ui.base import Interaction
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, filled_in, isolated, lines

PAGE = 10

Redraw = Callable[[], Awaitable[Message | None]]

_MENU_LIMIT = 25
_THEN_PLAYS = {
    "you pick": N_("Whoever you pick is the one you then play here."),
    "rolls": N_("Whoever rolls is the one you then play here."),
    "helps": N_("Whoever helps is the one you then play here."),
    "throws": N_("Whoever throws is the one you then play here."),
}


def number_pad(
    route: Route,
    subject_id: int,
    *,
    chosen: int | None = None,
    beside: Sequence[Button] = (),
    then: Sequence[int] = (),
) -> list[list[Button]]:
    """Two rows of numbers, then Random and the buttons `beside` it. Random's number is 0.

    `then` are more numbers, to end each id.
    """
    numbers = [
        Button(
            str(number),
            route.id(subject_id, number, *then),
            ButtonStyle.success if number == chosen else ButtonStyle.primary,
        )
        for number in digits.THROWS
    ]
    random = Button(tr("Random"), route.id(subject_id, 0, *then), ButtonStyle.primary)
    return [numbers[:5], numbers[5:], [random, *beside]]


def rating_menu(chosen: int) -> Menu:
    ratings = {str(each): figures.rating(each) for each in digits.RATINGS}
    return Menu(tr("Rating"), "rating", ratings, chosen=[str(chosen)], as_radio=True)


def page_buttons(
    route: Route, *numbers: int, page: int, more: bool, then: Sequence[int] = ()
) -> list[Button]:
    """Each button's id has `numbers`, its page's number, and `then`."""
    buttons = [Button(tr("Previous"), route.id(*numbers, page - 1, *then))] if page else []
    if more:
        buttons.append(Button(tr("Next"), route.id(*numbers, page + 1, *then)))
    return buttons


def page_heading(title: str, page: int, *, more: bool) -> str:
    return tr("{title} · page {page}", title=title, page=page + 1) if page or more else title


def which_character(question: WhichCharacter, verb: str, route: Route, *numbers: int) -> Message:
    """The answer comes to `route` with `numbers`, then which menu it was, then the character."""
    outsider = question.outsider
    others = [each for each in question.characters if not outsider or each.id != outsider.id]
    menus = character_menus(others, route, *numbers)
    if outsider is None:
        names = escape(shortened(", ".join(each.name for each in others), 200))
        asking = tr("Which character? You have {names}.", names=names)
        then = tr(_THEN_PLAYS.get(verb, _THEN_PLAYS["you pick"]))
        return Message(f"{asking} {then}", rows=menus)
    asking = tr(
        "{name} isn't in {game}. Bring them in, or choose another? "
        "Its GMs can then change that sheet."
        if others
        else "{name} isn't in {game}. Bring them in? Its GMs can then change that sheet.",
        name=bold(outsider.name),
        game=bold(question.game),
    )
    return Message(asking, rows=[[bring_in(outsider, route, *numbers)], *menus])


def bring_in(character: Character, route: Route, *numbers: int) -> Button:
    label = tr("Bring in {name}", name=isolated(shortened(character.name)))
    return Button(label, route.id(*numbers, 0, character.id), ButtonStyle.primary)


def character_menus(
    characters: Sequence[Character], route: Route, *numbers: int
) -> list[list[Menu]]:
    names = [(str(each.id), each.name) for each in characters]
    return [
        [Menu(tr("Choose a character"), route.id(*numbers, at), dict(names[at : at + _MENU_LIMIT]))]
        for at in range(0, len(names), _MENU_LIMIT)
    ]


def chosen_character(answer: Sequence[int]) -> int:
    """The character in the numbers that end an answer's id, or 0 if nothing was asked."""
    return answer[-1] if answer else 0


@asynccontextmanager
async def redrawn_if_refused(
    interaction: Interaction, draw: Redraw | None = None, *, but: object = None
) -> AsyncIterator[None]:
    """Only a tap can edit a private card, so a refused one redraws it, under the explanation.

    A question is left to be asked, and so is an error of the class `but`.
    """
    try:
        yield
    except UserError as error:
        is_question = any(type(error) in each for each in (*interaction.client.questions, [but]))
        if is_question or not answers.is_on_private_message(interaction):
            raise
        card = Message("")
        with suppress(UserError):  # there may be nothing left to show
            card = (await draw() if draw else None) or card
        content = lines(error.worded(filled_in), card.content)
        await answers.replace(interaction, replace(card, content=content))
