"""Long lists, a phone screen at a time."""

from bot.delivery.message import Button
from cogs.ui.routes import Route

PAGE = 10


def turners(route: Route, *numbers: int, page: int, more: bool) -> list[Button]:
    """The page's number goes last in each button's id."""
    buttons = [Button("Previous", route.id(*numbers, page - 1))] if page else []
    if more:
        buttons.append(Button("Next", route.id(*numbers, page + 1)))
    return buttons


def heading(title: str, page: int, *, more: bool) -> str:
    return f"{title} · page {page + 1}" if page or more else title
