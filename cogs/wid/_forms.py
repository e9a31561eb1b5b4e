"""The forms of We're in Danger: Change…, and a newcomer's first roll."""

import re
from functools import partial

from bot.delivery.message import Field, Form, Menu, Message, TextBox
from bot.game import rounds, text
from bot.game.characters.editing import Edit
from bot.game.parties import PartyForm
from bot.game.refusal import Refusal
from bot.game.running import first_rolls
from bot.game.wid import calls
from bot.game.wid.calls import Ask
from bot.game.wid.results import Result
from bot.language import tr
from bot.rules.wid import Attribute
from cogs.ui import forms, markup, options, posts
from cogs.ui.acting import announce, announce_and, play
from cogs.ui.base import Interaction
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route
from cogs.wid import result_cards

_ANY = "any"
_HARMLESS = " harmless"


async def ask_what_changes(interaction: Interaction, call_id: int) -> None:
    last, party = await play(interaction, rounds.to_change, call_id, "/wid call")
    ask, terms = Ask.of(last), {}
    for harmless in ("", _HARMLESS):
        for count in options.HITS:
            said = [result_cards.hits_needed(count), *[tr("harmless")] * bool(harmless)]
            terms[f"{count}{harmless}"] = " · ".join(said)
    attributes = options.attributes() | {_ANY: tr("Each chooses")}
    await ask_for_party(
        interaction,
        tr("The next round"),
        Route.WID_CHANGED,
        PartyForm(last.id, [each.id for each in party]),
        Menu(
            tr("Attribute"), "attribute", attributes, chosen=[ask.attribute or _ANY], as_radio=True
        ),
        Menu(tr("Terms"), "terms", terms, chosen=[f"{ask.hits_needed}{_HARMLESS * ask.harmless}"]),
        TextBox(tr("Reason"), "reason", ask.reason, text.NOTE_LIMIT, is_tall=True),
        forms.quiet_box(last.quiet),
    )


async def call_as_changed(interaction: Interaction, call_id: int) -> None:
    reason = await markup.as_seen(interaction, forms.entered(interaction, "reason"))
    attribute = forms.entered(interaction, "attribute").removeprefix(_ANY)
    hits_needed, *harmless = forms.picked(interaction, "terms")[0].split()
    async with forms.losing_nothing(interaction, reason):
        await require_reach(interaction)
        ask = Ask.typed(attribute, int(hits_needed), bool(harmless), reason)
        quiet = forms.ticked(interaction, "quiet")
        await announce(interaction, calls.again, call_id, party_of(interaction), ask, quiet)


def sheet_form(
    call_id: int, attribute: int, unranked_id: int, typed: dict[str, str], post_id: int = 0
) -> Form:
    """The form that makes a sheet, or gives one ranks, with anything already `typed`."""
    custom_id = Route.FIRST_ROLL.id(call_id, attribute, unranked_id, post_id)

    def rank(prompt: str, name: str) -> Menu:
        return Menu(prompt, name, options.attributes(), chosen=[typed.get(name, "")], as_radio=True)

    fields: list[Field] = [
        rank(tr("Best attribute (fumbles least)"), "best"),
        rank(tr("Worst attribute (fumbles most)"), "worst"),
    ]
    if unranked_id:
        return Form(tr("Set your ranks, and roll"), custom_id, fields)
    name, expertise, items = (typed.get(each, "") for each in ("name", "expertise", "items"))
    fields = [
        TextBox(tr("Name"), "name", name, text.NAME_LIMIT, required=True),
        *fields,
        TextBox(tr("Expertise"), "expertise", expertise, text.NAME_LIMIT),
        TextBox(tr("Two items, as in: rope, torch"), "items", items, 2 * text.NAME_LIMIT + 2),
    ]
    return Form(tr("Make your character, and roll"), custom_id, fields)


async def first_roll(
    interaction: Interaction, call_id: int, attribute: int, character_id: int, post_id: int = 0
) -> None:
    names = ("name", "best", "worst", "expertise", "items")
    typed = {each: forms.entered(interaction, each) for each in names}
    again = sheet_form(call_id, attribute, character_id, typed, post_id)
    async with forms.losing_nothing(interaction, again):
        sheet = _edit({name: await markup.as_seen(interaction, it) for name, it in typed.items()})
        chosen = list(Attribute)[attribute] if attribute >= 0 else None
        if chosen and post_id:
            await posts.require_present(interaction, post_id)
            rolling = partial(first_rolls.roll_for_post, post_id=post_id, attribute=chosen)
        else:
            rolling = partial(first_rolls.roll, call_id=call_id, attribute=chosen)
        await announce_and(
            interaction, _after_first_roll, rolling, character_id=character_id, sheet=sheet
        )


def _edit(typed: dict[str, str]) -> Edit:
    items = [each for each in re.split("[,;]", typed["items"]) if each.strip()]
    if len(items) > 2:
        raise Refusal("A character has at most two items. Keep two, with a comma between them.")
    best, worst = Attribute(typed["best"]), Attribute(typed["worst"])
    item, second_item, *_ = *items, None, None
    return Edit(typed["name"], None, best, worst, typed["expertise"] or None, item, second_item)


def _after_first_roll(rolled: tuple[Result | None, bool]) -> Message | None:
    result, is_quiet = rolled
    if result is None:
        return Message(
            tr("Your sheet is saved, but that call no longer waits on you. `/wid test` rolls now.")
        )
    return result_cards.result_card(result) if is_quiet else None
