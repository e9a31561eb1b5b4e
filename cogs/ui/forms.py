"""Opens a form, and reads what was entered in it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import Any, cast

from bot.core import pending_forms
from bot.core.errors import UserError
from bot.core.text import NOTE_LIMIT, one_line
from bot.core.transaction import Person
from bot.delivery import answers
from bot.delivery.message import Button, Checkbox, Field, Form, Menu, Message, PeopleMenu, TextBox
from bot.i18n import tr
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route
from cogs.ui.words import filled_in, quoted


async def open_form(interaction: Interaction, form: Form) -> None:
    """Open a form or, if it is too late for that, offer a private button that opens it."""
    if not await answers.open_form(interaction, form):
        await _offer_later(interaction, form, tr("Sorry for the wait. Your form is ready."))


async def _offer_later(interaction: Interaction, form: Form, words: str) -> None:
    # The people who are ticked are stored apart, so that `/game forget` can remove them.
    stored, parts = asdict(form), list[pending_forms.Part]()
    for at, menu in enumerate(form.menus):
        if isinstance(menu, PeopleMenu):
            stored["menus"][at]["chosen"] = []
            for user_id in menu.chosen:
                parts.append(pending_forms.Part(len(parts), user_id, user_id, [at, user_id]))
    person = Person(interaction.user.id, interaction.user.display_name)
    form_id = await interaction.client.responder.play(
        lambda tx: pending_forms.keep(tx, person, stored, parts)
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


def _submitted(interaction: Interaction, custom_id: str) -> dict[str, Any]:
    parts = cast(dict[str, Any], interaction.data)["components"]
    fields = (part["component"] for part in parts)
    return next((each for each in fields if each["custom_id"] == custom_id), {})


def picked(interaction: Interaction, custom_id: str) -> list[str]:
    """The values chosen in one of a submitted form's menus."""
    return list(_submitted(interaction, custom_id).get("values") or ())


def entered(interaction: Interaction, custom_id: str) -> str:
    """What was typed in one of a submitted form's boxes, or chosen in a radio group."""
    return str(_submitted(interaction, custom_id).get("value") or "")


def ticked(interaction: Interaction, custom_id: str) -> bool | None:
    """None if the form had no such checkbox."""
    return cast(bool | None, _submitted(interaction, custom_id).get("value"))


def quiet_box(is_ticked: bool) -> Checkbox:
    return Checkbox(tr("Keep results on one card"), "quiet", bool(is_ticked))


async def _open_kept(interaction: Interaction, form_id: int) -> None:
    stored, ticks = await interaction.client.responder.play(
        lambda tx: pending_forms.read(tx, interaction.user.id, form_id)
    )
    for at, user_id in ticks:
        stored["menus"][at]["chosen"].append(user_id)
    form = Form(stored["title"], stored["custom_id"], [*map(_field, stored["menus"])])
    if not await answers.open_form(interaction, form):
        busy = tr("I'm still busy. Tap again in a moment.")
        await answers.replace(interaction, _offer(form_id, busy))


def _offer(form_id: int, words: str) -> Message:
    return Message(words, rows=[[Button(tr("Open the form"), Route.FORM.id(form_id))]])


def _field(stored: dict[str, Any]) -> Field:
    if "labels" in stored:
        return Menu(**stored)
    if "ticked" in stored:
        return Checkbox(**stored)
    return TextBox(**stored) if "text" in stored else PeopleMenu(**stored)


CLICKS: dict[Route, Click] = {Route.FORM: _open_kept}
