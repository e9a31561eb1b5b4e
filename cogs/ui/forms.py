"""Opens a form, and reads what was entered in it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, replace
from typing import Any, cast

from bot.core import pending_forms
from bot.core.errors import UserError
from bot.core.pending_forms import Tick
from bot.core.text import NOTE_LIMIT, one_line
from bot.core.transaction import Person
from bot.delivery import acknowledging, answers
from bot.delivery.acknowledging import Stage
from bot.delivery.message import (
    Button,
    Checkbox,
    Field,
    Form,
    Menu,
    Message,
    PeopleMenu,
    TextBox,
    modal,
)
from bot.i18n import tr
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route
from cogs.ui.words import filled_in, quoted


async def open_form(interaction: Interaction, form: Form) -> None:
    """A form cannot follow a deferral, so a late one is offered as a private button."""
    if not await _opened(interaction, form):
        await _offer_later(interaction, form, tr("Sorry for the wait. Your form is ready."))


async def _offer_later(interaction: Interaction, form: Form, words: str) -> None:
    person = Person(interaction.user.id, interaction.user.display_name)
    form_id = await interaction.client.responder.play(
        lambda tx: pending_forms.keep_late_form(tx, person, *_taken_apart(form))
    )
    await answers.ephemeral(interaction, _offer(form_id, words))


@asynccontextmanager
async def losing_nothing(interaction: Interaction, typed: str | Form) -> AsyncIterator[None]:
    """If the work is refused, give back what was typed: as a quotation, or its form to reopen."""
    try:
        yield
    except UserError as error:
        why = error.worded(filled_in)
        if isinstance(typed, Form):
            await _offer_later(interaction, typed, why)
        else:
            wrote = quoted(one_line(typed[:NOTE_LIMIT]))
            heading = [tr("Here is what you wrote:")] * len(wrote)
            await answers.ephemeral(interaction, Message(why, [*heading, *wrote]))


def _sent(interaction: Interaction, custom_id: str) -> dict[str, Any]:
    parts = cast(dict[str, Any], interaction.data)["components"]
    fields = (part["component"] for part in parts)
    return next((each for each in fields if each["custom_id"] == custom_id), {})


def picked(interaction: Interaction, custom_id: str) -> list[str]:
    """The values chosen in one of a submitted form's menus."""
    return list(_sent(interaction, custom_id).get("values") or ())


def entered(interaction: Interaction, custom_id: str) -> str:
    """What was typed in one of a submitted form's boxes, or chosen in a radio group."""
    return str(_sent(interaction, custom_id).get("value") or "")


def ticked(interaction: Interaction, custom_id: str) -> bool | None:
    """None if the form had no such checkbox."""
    return cast(bool | None, _sent(interaction, custom_id).get("value"))


def quiet_box(is_ticked: bool) -> Checkbox:
    return Checkbox(tr("Keep results on one card"), "quiet", bool(is_ticked))


async def _open_kept(interaction: Interaction, form_id: int) -> None:
    kept = await interaction.client.responder.play(
        lambda tx: pending_forms.read_late_form(tx, interaction.user.id, form_id)
    )
    if not await _opened(interaction, _put_together(*kept)):
        await answers.replace(
            interaction, _offer(form_id, tr("I'm still busy. Tap again in a moment."))
        )


async def _opened(interaction: Interaction, form: Form) -> bool:
    if await acknowledging.of(interaction).claim() is not Stage.FRESH:
        return False
    await answers.attempt(interaction.response.send_modal(modal(form)))
    return True


def _offer(form_id: int, words: str) -> Message:
    return Message(words, rows=[[Button(tr("Open the form"), Route.FORM.id(form_id))]])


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
    fields = [
        _field(each, [user_id for where, user_id in ticks if where == at])
        for at, each in enumerate(kept["menus"])
    ]
    return Form(kept["title"], kept["custom_id"], fields)


def _field(kept: dict[str, Any], people: list[int]) -> Field:
    if "labels" in kept:
        return Menu(**kept)
    if "ticked" in kept:
        return Checkbox(**kept)
    return TextBox(**kept) if "text" in kept else replace(PeopleMenu(**kept), chosen=people)


CLICKS: dict[Route, Click] = {Route.FORM: _open_kept}
