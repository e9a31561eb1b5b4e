"""Long lists, a phone screen at a time."""

from collections.abc import Sequence

from bot.delivery.message import Button
from bot.language import tr
from cogs.ui.routes import Route

PAGE = 10


def turners(
    route: Route, *numbers: int, page: int, more: bool, then: Sequence[int] = ()
) -> list[Button]:
    """Each button's id has `numbers`, its page's number, and `then`."""
    buttons = [Button(tr("Previous"), route.id(*numbers, page - 1, *then))] if page else []
    if more:
        buttons.append(Button(tr("Next"), route.id(*numbers, page + 1, *then)))
    return buttons


def heading(title: str, page: int, *, more: bool) -> str:
    return tr("{title} · page {page}", title=title, page=page + 1) if page or more else title
