"""Opens a form, and reads what was picked in it."""

from typing import Any, cast

from bot.delivery import layout
from bot.delivery.message import Form
from cogs.ui.base import Interaction


async def open_form(interaction: Interaction, form: Form) -> None:
    await interaction.response.send_modal(layout.modal(form))


def picked(interaction: Interaction, custom_id: str) -> list[str]:
    """The values chosen in one of a submitted form's menus."""
    parts = cast(dict[str, Any], interaction.data)["components"]
    menus = {part["component"]["custom_id"]: part["component"] for part in parts}
    return list(menus.get(custom_id, {}).get("values") or ())
