"""Options that several commands share, and their autocompletes."""

from discord import app_commands

from bot.characters import roster, wounds
from bot.core import durations, text
from bot.core.errors import UserError
from bot.counters import counters
from bot.rules.wid import Attribute
from cogs.ui import words
from cogs.ui.acting import act
from cogs.ui.base import Interaction
from cogs.ui.guard import suggests

ATTRIBUTES = [app_commands.Choice(name=each.value, value=each.value) for each in Attribute]

HITS = range(1, 7)  # that a test can need
CHARACTER = "Which character, if not the one you play here"
DEADLINE = "How long to wait before I act for the absent: 90m, 36 hours, 2d or off"


def attributes() -> dict[str, str]:
    """The attributes as a form offers them."""
    return {each.value: words.sentence(words.attribute(each)) for each in Attribute}


def attribute(chosen: str | None) -> Attribute | None:
    return Attribute(chosen) if chosen else None


def require_one_of(character: str | None, *, party: bool) -> None:
    if party and character:
        raise UserError("Give either `character` or `party`, not both.")


@suggests
async def any_character(interaction: Interaction, typed: str) -> list[str]:
    return await act(interaction, roster.suggest, typed, own=False).run()


@suggests
async def own_character(interaction: Interaction, typed: str) -> list[str]:
    return await act(interaction, roster.suggest, typed, own=True).run()


@suggests
async def carried_item(interaction: Interaction, typed: str) -> list[str]:
    sheet = await act(interaction, roster.acting, interaction.namespace.character or None).run()
    return text.suggestions(typed, sheet.items)


@suggests
async def noted_wound(interaction: Interaction, typed: str) -> list[str]:
    name = interaction.namespace.character or None
    return await act(interaction, wounds.suggest, name, typed).run()


@suggests
async def standing_foe(interaction: Interaction, typed: str) -> list[str]:
    return await act(interaction, counters.suggest, typed, groups=False, fallen=False).run()


@suggests
async def standing_foe_or_group(interaction: Interaction, typed: str) -> list[str]:
    return await act(interaction, counters.suggest, typed, groups=True, fallen=False).run()


@suggests
async def duration(_: Interaction, typed: str) -> list[str]:
    """A few lengths of time. What was typed comes first, so that Enter cannot replace it."""
    usual = [durations.spelled(hours * 3600 or None) for hours in (1, 12, 24, 48, 168, 0)]
    return [typed[:100], *text.suggestions(typed, usual)] if typed.strip() else usual
