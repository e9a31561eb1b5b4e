"""The buttons and forms of calls, tests, assists and summaries."""

import re
from functools import partial

from bot.characters import adjusting
from bot.characters.editing import Edit
from bot.core import text
from bot.core.errors import UserError
from bot.delivery.message import Field, Form, Menu, Message, TextBox
from bot.games.parties import PartyForm
from bot.i18n import tr
from bot.rounds.again import prepare
from bot.rules.wid import Attribute
from bot.wid import assisting, assists, calls, dangers, first_rolls, gear, rolling
from bot.wid.rolling import Answers
from bot.wid.tests import Gear, Test, TestOptions
from cogs.ui import controls, forms, options, people
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act
from cogs.ui.base import Click, Interaction
from cogs.ui.figures import moved
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.places import point_out_stray_post, require_reach, warn_of_borrowed_sheets
from cogs.ui.routes import Route
from cogs.ui.words import bold, labelled, lines
from cogs.wid import cards
from cogs.wid.cards import assist_card, result_card

_ANY = "any"
_HARMLESS = " harmless"


async def ask_what_changes(interaction: Interaction, call_id: int) -> None:
    last, party = await act(interaction, prepare, call_id).run()
    ask, terms = TestOptions.of(last), {}
    for harmless in ("", _HARMLESS):
        for count in options.HITS:
            said = [cards.hits_needed(count), *[tr("harmless")] * bool(harmless)]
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
    reason = await people.as_seen(interaction, forms.entered(interaction, "reason"))
    attribute = forms.entered(interaction, "attribute").removeprefix(_ANY)
    hits_needed, *harmless = forms.picked(interaction, "terms")[0].split()
    async with forms.losing_nothing(interaction, reason):
        await require_reach(interaction)
        ask = TestOptions.typed(attribute, int(hits_needed), bool(harmless), reason)
        quiet = forms.ticked(interaction, "quiet")
        await act(interaction, calls.again, call_id, party_of(interaction), ask, quiet).post()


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
        sheet = _edit({name: await people.as_seen(interaction, it) for name, it in typed.items()})
        chosen = list(Attribute)[attribute] if attribute >= 0 else None
        if chosen and post_id:
            await round_cards.require_post(interaction, post_id)
            rolling = partial(first_rolls.roll_for_post, post_id=post_id, attribute=chosen)
        else:
            rolling = partial(first_rolls.roll, call_id=call_id, attribute=chosen)
        await act(interaction, rolling, character_id=character_id, sheet=sheet).post(
            then=_after_first_roll
        )


def _edit(typed: dict[str, str]) -> Edit:
    items = [each for each in re.split("[,;]", typed["items"]) if each.strip()]
    if len(items) > 2:
        raise UserError("A character has at most two items. Keep two, with a comma between them.")
    best, worst = Attribute(typed["best"]), Attribute(typed["worst"])
    item, second_item, *_ = *items, None, None
    return Edit(typed["name"], None, best, worst, typed["expertise"] or None, item, second_item)


def _after_first_roll(rolled: tuple[Test | None, bool]) -> Message | None:
    result, is_quiet = rolled
    if result is None:
        return Message(
            tr("Your sheet is saved, but that call no longer waits on you. `/wid test` rolls now.")
        )
    return cards.result_card(result) if is_quiet else None


async def roll(interaction: Interaction, call_id: int, *chosen: int) -> None:
    await roll_on(interaction, call_id, -1, *chosen)


async def roll_on(interaction: Interaction, call_id: int, attribute: int, *chosen: int) -> None:
    """`attribute` is -1 for the call's own."""
    tested = list(Attribute)[attribute] if attribute >= 0 else None
    try:
        await act(
            interaction, rolling.answer_call, call_id, controls.chosen_character(chosen), tested
        ).post_unless_quiet(result_card)
    except rolling.NeedsSheet as need:
        form = sheet_form(call_id, attribute, need.unranked_id, {})
        await forms.open_form(interaction, form)


async def test_for_post(
    interaction: Interaction, post_id: int, attribute: int, *chosen: int
) -> None:
    await round_cards.require_post(interaction, post_id)
    options = post_id, list(Attribute)[attribute], controls.chosen_character(chosen)
    try:
        await act(interaction, rolling.for_post, *options).post_unless_quiet(result_card)
    except rolling.NeedsSheet as need:
        form = sheet_form(0, attribute, need.unranked_id, {}, post_id)
        await forms.open_form(interaction, form)


async def pass_call(interaction: Interaction, call_id: int) -> None:
    await act(interaction, rolling.pass_call, call_id).update()


async def test_as_answered(interaction: Interaction, *numbers: int) -> None:
    attribute, hits_needed, harmless, expertise, form_id, call_id, *chosen = numbers
    assert interaction.message is not None
    ask = TestOptions(list(Attribute)[attribute], hits_needed, bool(harmless), "")
    answers = Answers(interaction.message.id, form_id, call_id, controls.chosen_character(chosen))
    await act(
        interaction, rolling.take_test_as_answered, ask, answers, expertise=bool(expertise)
    ).post_unless_quiet(result_card)


async def assist(
    interaction: Interaction, call_id: int, player_id: int | None = None, *chosen: int
) -> None:
    await act(
        interaction,
        assisting.offer_on_call,
        call_id,
        player_id or None,
        chosen_id=controls.chosen_character(chosen),
    ).post_unless_quiet(assist_card)


async def offer_as_answered(
    interaction: Interaction, player_id: int, named_id: int, call_id: int, *chosen: int
) -> None:
    await act(
        interaction,
        assisting.offer_as_answered,
        player_id,
        named_id=named_id,
        call_id=call_id,
        chosen_id=controls.chosen_character(chosen),
    ).post_unless_quiet(assist_card)


async def withdraw(interaction: Interaction, assist_id: int) -> None:
    await act(interaction, assists.withdraw, assist_id).update(otherwise=assist_card)


async def choose_gear(interaction: Interaction, test_id: int, chosen: int) -> None:
    await act(interaction, gear.choose, test_id, Gear(chosen)).update(otherwise=result_card)


async def keep(interaction: Interaction, test_id: int) -> None:
    await act(interaction, gear.keep, test_id).update(otherwise=result_card)


async def settle(interaction: Interaction, call_id: int) -> None:
    await act(interaction, calls.settle, call_id).update()


async def apply(interaction: Interaction, call_id: int, hits: int) -> None:
    await act(interaction, dangers.apply, call_id, hits).update(then=_unshown_figures)


def _unshown_figures(applied: dangers.Applied) -> Message | None:
    before, after = applied.before, applied.after
    why = [tr("Nothing moved, because of a later change by hand.")] * applied.overridden
    why += [f"-# {tr('Hidden: only GMs see this')}"] * after.hidden
    figures = moved(*((each.points, each.total_points) for each in (before, after)))
    return Message(lines(labelled(f"🎯 {bold(after.name)}", figures), *why)) if why else None


async def again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await act(interaction, calls.again, call_id).post()


async def call_party(interaction: Interaction, form_id: int) -> None:
    party = party_of(interaction)
    await warn_of_borrowed_sheets(interaction, party)
    await act(
        interaction, calls.call_party, form_id, party, forms.ticked(interaction, "quiet")
    ).post()
    await point_out_stray_post(interaction)


async def strain_party(interaction: Interaction, form_id: int) -> None:
    await act(interaction, adjusting.adjust_party, "strain", form_id, party_of(interaction)).post()


CLICKS: dict[Route, Click] = {
    Route.ROLL: roll,
    Route.ROLL_ON: roll_on,
    Route.PASS: pass_call,
    Route.TEST: test_as_answered,
    Route.ASSIST: assist,
    Route.OFFER: offer_as_answered,
    Route.KEEP: keep,
    Route.SETTLE: settle,
    Route.WID_AGAIN: again,
    Route.WID_CHANGE: ask_what_changes,
    Route.WID_CHANGED: call_as_changed,
    Route.FIRST_ROLL: first_roll,
    Route.POST_TEST: test_for_post,
    Route.APPLY: apply,
    Route.WITHDRAW: withdraw,
    Route.GEAR: choose_gear,
    Route.CALL_PARTY: call_party,
    Route.STRAIN_PARTY: strain_party,
}
