"""The buttons and forms of calls, tests, assists and summaries."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from bot.characters import adjusting
from bot.characters.editing import Edit
from bot.core import text
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.counters.counters import Counter
from bot.delivery.message import Field, Form, Menu, Message, PeopleMenu, TextBox
from bot.delivery.transactions import Action
from bot.games import parties
from bot.games.parties import PartyForm
from bot.i18n import tr
from bot.rounds.again import prepare
from bot.rules.wid import Attribute
from bot.wid import assisting, assists, calls, dangers, first_rolls, gear, rolling, tests
from bot.wid.assisting import NeedsSheet
from bot.wid.assists import Assist
from bot.wid.tests import Gear, Test, TestOptions
from cogs.ui import forms, options, people
from cogs.ui import rounds as round_cards
from cogs.ui.acting import Act, act
from cogs.ui.base import Click, Interaction
from cogs.ui.controls import chosen_character, redrawn_if_refused
from cogs.ui.figures import moved
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.places import require_reach, start_round
from cogs.ui.routes import Route
from cogs.ui.words import bold, filled_in, labelled, lines
from cogs.wid import cards
from cogs.wid.cards import assist_card, result_card

T = TypeVar("T")

_ANY = "any"
_HARMLESS = " harmless"
# The fields of the two forms for a sheet.
_NEW_SHEET = ("name", "best", "worst", "expertise", "items")
_RANKS_AND_GEAR = ("best", "worst", "expertise", "item", "second_item")


async def ask_what_changes(interaction: Interaction, call_id: int) -> None:
    last, party = await act(interaction, prepare, call_id).run()
    ask, terms = TestOptions.of(last), {}
    for harmless in ("", _HARMLESS):
        for count in options.HITS:
            said = [cards.hits_needed(count), *[tr("harmless")] * bool(harmless)]
            terms[f"{count}{harmless}"] = " · ".join(said)
    offered = options.attributes() | {_ANY: tr("Each chooses")}
    await ask_for_party(
        interaction,
        tr("The next round"),
        Route.WID_CHANGED,
        PartyForm(last.id, [each.id for each in party]),
        Menu(tr("Attribute"), "attribute", offered, chosen=[ask.attribute or _ANY], as_radio=True),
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


def _sheet_form(custom_id: str, typed: dict[str, str]) -> Form:
    """The form that makes a sheet or, if `typed` has no place for a name, gives one its ranks."""

    def rank(prompt: str, name: str) -> Menu:
        return Menu(prompt, name, options.attributes(), chosen=[typed[name]], as_radio=True)

    def box(prompt: str, name: str, most: int = text.NAME_LIMIT) -> TextBox:
        return TextBox(prompt, name, typed[name], most, required=name == "name")

    shared: list[Field] = [
        rank(tr("Best attribute (fumbles least)"), "best"),
        rank(tr("Worst attribute (fumbles most)"), "worst"),
        box(tr("Expertise"), "expertise"),
    ]
    if "name" not in typed:
        items = box(tr("Item"), "item"), box(tr("Second item"), "second_item")
        return Form(tr("Set your ranks, and roll"), custom_id, [*shared, *items])
    both = box(tr("Two items, as in: rope, torch"), "items", 2 * text.NAME_LIMIT + 2)
    return Form(tr("Make your character"), custom_id, [box(tr("Name"), "name"), *shared, both])


async def _roll_or_ask_for_sheet(
    interaction: Interaction, roll: Act[Test], call_id: int, attribute: int, post_id: int
) -> None:
    try:
        await roll.post_unless_quiet(result_card)
    except NeedsSheet as need:
        typed, sheet = dict.fromkeys(_NEW_SHEET, ""), need.unranked
        if sheet:
            typed = {each: sheet.facts()[each] for each in _RANKS_AND_GEAR}
            typed.update(best="", worst="")
        custom_id = Route.FIRST_ROLL.id(call_id, attribute, sheet.id if sheet else 0, post_id)
        await forms.open_form(interaction, _sheet_form(custom_id, typed))


async def _sheet_entered(interaction: Interaction, typed: dict[str, str]) -> Edit:
    given: dict[str, Any] = {
        name: await people.as_seen(interaction, it) for name, it in typed.items()
    }
    items = [each for each in re.split("[,;]", given.pop("items", "")) if each.strip()]
    if len(items) > 2:
        raise UserError("A character has at most two items. Keep two, with a comma between them.")
    given |= zip(("item", "second_item"), items, strict=False)
    given |= {each: Attribute(typed[each]) for each in ("best", "worst")}
    return Edit(**given)


async def first_roll(
    interaction: Interaction, call_id: int, attribute: int, character_id: int, post_id: int = 0
) -> None:
    def told(rolled: tuple[Test | None, bool]) -> Message | None:
        result, is_quiet = rolled
        if result:
            return result_card(result) if is_quiet else None
        return Message(
            tr("Your sheet is saved, but that call no longer waits on you. `/wid test` rolls now.")
        )

    names = _RANKS_AND_GEAR if character_id else _NEW_SHEET
    typed = {each: forms.entered(interaction, each) for each in names}
    custom_id = Route.FIRST_ROLL.id(call_id, attribute, character_id, post_id)
    async with forms.losing_nothing(interaction, _sheet_form(custom_id, typed)):
        chosen, sheet = _attribute(attribute), await _sheet_entered(interaction, typed)
        if post_id:
            await round_cards.require_post(interaction, post_id)
        roll = act(interaction, first_rolls.roll, call_id, post_id, chosen, character_id, sheet)
        await roll.post(then=told)


async def first_assist(interaction: Interaction, call_id: int, player_id: int) -> None:
    def told(made: Assist | UserError | None) -> Message | None:
        if isinstance(made, UserError):
            return Message(f"{tr('Your sheet is saved.')} {made.worded(filled_in)}")
        return assist_card(made) if made else None

    typed = {each: forms.entered(interaction, each) for each in _NEW_SHEET}
    form = _sheet_form(Route.FIRST_ASSIST.id(call_id, player_id), typed)
    async with forms.losing_nothing(interaction, form):
        sheet = await _sheet_entered(interaction, typed)
        await act(interaction, first_rolls.assist, call_id, player_id, sheet).post(then=told)


def _attribute(position: int) -> Attribute | None:
    """The attribute that a number in a custom_id means. -1 leaves it to the call."""
    return list(Attribute)[position] if position >= 0 else None


async def roll(interaction: Interaction, call_id: int, *chosen: int) -> None:
    await roll_on(interaction, call_id, -1, *chosen)


async def roll_on(interaction: Interaction, call_id: int, attribute: int, *chosen: int) -> None:
    given = call_id, chosen_character(chosen), _attribute(attribute)
    answer = act(interaction, rolling.answer_call, *given)
    await _roll_or_ask_for_sheet(interaction, answer, call_id, attribute, 0)


async def test_for_post(
    interaction: Interaction, post_id: int, attribute: int, *chosen: int
) -> None:
    await round_cards.require_post(interaction, post_id)
    given = post_id, list(Attribute)[attribute], chosen_character(chosen)
    roll = act(interaction, rolling.for_post, *given)
    await _roll_or_ask_for_sheet(interaction, roll, 0, attribute, post_id)


async def pass_call(interaction: Interaction, call_id: int) -> None:
    await act(interaction, rolling.pass_call, call_id).update()


async def test_as_answered(interaction: Interaction, *numbers: int) -> None:
    attribute, hits_needed, harmless, expertise, form_id, call_id, *chosen = numbers
    assert interaction.message is not None
    ask = TestOptions(list(Attribute)[attribute], hits_needed, bool(harmless), "")
    given = interaction.message.id, ask, bool(expertise), form_id, call_id, chosen_character(chosen)
    await act(interaction, rolling.take_test_as_answered, *given).post_unless_quiet(result_card)


async def assist(interaction: Interaction, call_id: int, player_id: int = 0, *chosen: int) -> None:
    given = call_id, player_id, chosen_character(chosen)
    try:
        await act(interaction, assisting.offer_on_call, *given).post_unless_quiet(assist_card)
    except NeedsSheet as need:
        custom_id = Route.FIRST_ASSIST.id(call_id, need.helped_id)
        await forms.open_form(interaction, _sheet_form(custom_id, dict.fromkeys(_NEW_SHEET, "")))


async def offer_as_answered(
    interaction: Interaction, player_id: int, named_id: int, call_id: int, *chosen: int
) -> None:
    given = player_id, named_id, call_id, chosen_character(chosen)
    await act(interaction, assisting.offer_as_answered, *given).post_unless_quiet(assist_card)


async def withdraw(interaction: Interaction, assist_id: int) -> None:
    change = act(interaction, assists.withdraw, assist_id)
    await _update(interaction, change, lambda tx: assists.by_id(tx, assist_id), assist_card)


async def choose_gear(interaction: Interaction, test_id: int, chosen: int) -> None:
    change = act(interaction, gear.choose, test_id, Gear(chosen))
    await _update(interaction, change, lambda tx: tests.by_id(tx, test_id), result_card)


async def keep(interaction: Interaction, test_id: int) -> None:
    change = act(interaction, gear.keep, test_id)
    await _update(interaction, change, lambda tx: tests.by_id(tx, test_id), result_card)


async def _update(
    interaction: Interaction, change: Act[T], read: Action[T | None], draw: Callable[[T], Message]
) -> None:
    """Answer a tap on a result or an offer. Nothing else can redraw a private one that is stale."""

    async def card() -> Message | None:
        now = await interaction.client.responder.play(read)
        return draw(now) if now else None

    async with redrawn_if_refused(interaction, card):
        await change.update(otherwise=draw)


async def settle(interaction: Interaction, call_id: int) -> None:
    await act(interaction, calls.settle, call_id).update()


async def apply(interaction: Interaction, call_id: int, hits: int) -> None:
    await act(interaction, dangers.apply, call_id, hits).update(then=_unshown_figures)


def _unshown_figures(applied: tuple[Counter, Counter, bool]) -> Message | None:
    before, after, is_overridden = applied
    why = [tr("Nothing moved, because of a later change by hand.")] * is_overridden
    why += [f"-# {tr('Hidden: only GMs see this')}"] * after.hidden
    figures = moved(*((each.points, each.total_points) for each in (before, after)))
    return Message(lines(labelled(f"🎯 {bold(after.name)}", figures), *why)) if why else None


async def again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await act(interaction, calls.again, call_id).post()


async def call_party(interaction: Interaction, form_id: int) -> None:
    party, quiet = party_of(interaction), forms.ticked(interaction, "quiet")
    opening = act(interaction, calls.call_party, form_id, party, quiet=quiet)
    await start_round(interaction, party, opening)


def danger_form(form_id: int, party: list[int], name: str, total: str, quiet: bool | None) -> Form:
    """A call's form that also makes its Danger. `quiet` is None in a call on one player."""
    most = 1 if quiet is None else parties.LARGEST
    prompt = tr("Player") if quiet is None else tr("Players (up to {most})", most=most)
    fields: list[Field] = [
        PeopleMenu(prompt, "party", most=most, chosen=party),
        TextBox(tr("Name of the Danger"), "name", name, text.NAME_LIMIT, required=True),
        TextBox(tr("Hits that it takes to overcome it"), "total", total, 20, required=True),
        *([] if quiet is None else [forms.quiet_box(quiet)]),
    ]
    return Form(tr("A new Danger"), Route.NEW_DANGER.id(form_id), fields)


async def call_against_new_danger(interaction: Interaction, form_id: int) -> None:
    async def add_and_call(tx: Transaction, actor: Actor) -> None:
        danger_id = await dangers.add(tx, actor, name, total)
        await calls.call_party(tx, actor, form_id, party, danger_id=danger_id, quiet=quiet)

    name = await people.as_seen(interaction, forms.entered(interaction, "name"))
    total, quiet = forms.entered(interaction, "total"), forms.ticked(interaction, "quiet")
    picked = [int(each) for each in forms.picked(interaction, "party")]
    async with forms.losing_nothing(interaction, danger_form(form_id, picked, name, total, quiet)):
        party = party_of(interaction)
        await start_round(interaction, party, act(interaction, add_and_call))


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
    Route.FIRST_ASSIST: first_assist,
    Route.NEW_DANGER: call_against_new_danger,
    Route.POST_TEST: test_for_post,
    Route.APPLY: apply,
    Route.WITHDRAW: withdraw,
    Route.GEAR: choose_gear,
    Route.CALL_PARTY: call_party,
    Route.STRAIN_PARTY: strain_party,
}
