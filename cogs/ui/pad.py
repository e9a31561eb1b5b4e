"""The number pad on which a DIGITS throw is made."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.delivery.message import Button
from bot.language import tr
from bot.rules import digits
from cogs.ui.routes import Route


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
