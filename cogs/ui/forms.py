"""Opens a form, and reads what was picked in it."""

from dataclasses import asdict, replace
from typing import Any, cast

from bot.delivery import acknowledging, answers, layout
from bot.delivery.acknowledging import Stage
from bot.delivery.message import Button, Form, Menu, Message, PeopleMenu
from bot.game import late_forms
from bot.game.late_forms import Tick
from bot.game.turn import Person
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route


async def open_form(interaction: Interaction, form: Form) -> None:
    """A form cannot follow a deferral, so a late one is offered as a private button."""
    if not await _opened(interaction, form):
        person = Person(interaction.user.id, interaction.user.display_name)
        draft_id = await interaction.client.dealer.play(
            lambda turn: late_forms.keep(turn, person, *_taken_apart(form))
        )
        await answers.whisper(
            interaction, _offer(draft_id, "Sorry for the wait. Your form is ready.")
        )


def picked(interaction: Interaction, custom_id: str) -> list[str]:
    """The values chosen in one of a submitted form's menus."""
    parts = cast(dict[str, Any], interaction.data)["components"]
    menus = {part["component"]["custom_id"]: part["component"] for part in parts}
    return list(menus.get(custom_id, {}).get("values") or ())


async def _open_kept(interaction: Interaction, draft_id: int) -> None:
    kept = await interaction.client.dealer.play(
        lambda turn: late_forms.read(turn, interaction.user.id, draft_id)
    )
    if not await _opened(interaction, _put_together(*kept)):
        await answers.replace(
            interaction, _offer(draft_id, "I'm still busy. Tap again in a moment.")
        )


async def _opened(interaction: Interaction, form: Form) -> bool:
    if await acknowledging.of(interaction).claim() is not Stage.FRESH:
        return False
    await answers.attempt(interaction.response.send_modal(layout.modal(form)))
    return True


def _offer(draft_id: int, words: str) -> Message:
    return Message(words, rows=[[Button("Open the form", Route.FORM.id(draft_id))]])


def _taken_apart(form: Form) -> tuple[dict[str, Any], list[Tick]]:
    ticks = [
        (at, user_id)
        for at, menu in enumerate(form.menus)
        if isinstance(menu, PeopleMenu)
        for user_id in menu.chosen
    ]
    menus = [
        replace(each, chosen=()) if isinstance(each, PeopleMenu) else each for each in form.menus
    ]
    return asdict(replace(form, menus=menus)), ticks


def _put_together(kept: dict[str, Any], ticks: list[Tick]) -> Form:
    menus = [
        Menu(**menu)
        if "labels" in menu
        else PeopleMenu(**menu | {"chosen": [user_id for where, user_id in ticks if where == at]})
        for at, menu in enumerate(kept["menus"])
    ]
    return Form(kept["title"], kept["custom_id"], menus)


CLICKS: dict[Route, Click] = {Route.FORM: _open_kept}
