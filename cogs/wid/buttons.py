"""The buttons of calls, tests, offers and summaries, and the forms that pick a party."""

from bot.delivery.message import Message
from bot.game.characters import strain
from bot.game.wid import calls, dangers, gear, offers, rolling
from bot.game.wid.calls import Ask
from bot.game.wid.results import Gear
from bot.game.wid.rolling import Answers
from bot.language import tr
from bot.rules.wid import Attribute
from cogs.ui import asking, forms, points, posts
from cogs.ui.acting import announce, publish, update, update_and, update_or
from cogs.ui.base import Click, Interaction
from cogs.ui.people import party_of
from cogs.ui.places import point_out_stray_post, warn_of_borrowed_sheets
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route
from cogs.ui.words import bold, labelled, lines
from cogs.wid import _forms
from cogs.wid.offer_cards import offer_card
from cogs.wid.result_cards import result_card


async def roll(interaction: Interaction, call_id: int, *chosen: int) -> None:
    await roll_on(interaction, call_id, -1, *chosen)


async def roll_on(interaction: Interaction, call_id: int, attribute: int, *chosen: int) -> None:
    """`attribute` is -1 for the call's own."""
    tested = list(Attribute)[attribute] if attribute >= 0 else None
    try:
        await publish(
            interaction, result_card, rolling.answer_call, call_id, asking.chosen(chosen), tested
        )
    except rolling.NeedsSheet as need:
        form = _forms.sheet_form(call_id, attribute, need.unranked_id, {})
        await forms.open_form(interaction, form)


async def test_for_post(
    interaction: Interaction, post_id: int, attribute: int, *chosen: int
) -> None:
    await posts.require_present(interaction, post_id)
    options = post_id, list(Attribute)[attribute], asking.chosen(chosen)
    try:
        await publish(interaction, result_card, rolling.for_post, *options)
    except rolling.NeedsSheet as need:
        form = _forms.sheet_form(0, attribute, need.unranked_id, {}, post_id)
        await forms.open_form(interaction, form)


async def pass_call(interaction: Interaction, call_id: int) -> None:
    await update(interaction, rolling.pass_call, call_id)


async def test_as_answered(interaction: Interaction, *numbers: int) -> None:
    attribute, hits_needed, harmless, expertise, draft_id, call_id, *chosen = numbers
    assert interaction.message is not None
    ask = Ask(list(Attribute)[attribute], hits_needed, bool(harmless), "")
    answers = Answers(interaction.message.id, draft_id, call_id, asking.chosen(chosen))
    await publish(
        interaction,
        result_card,
        rolling.take_test_as_answered,
        ask,
        answers,
        expertise=bool(expertise),
    )


async def assist(
    interaction: Interaction, call_id: int, player_id: int | None = None, *chosen: int
) -> None:
    await publish(
        interaction,
        offer_card,
        offers.offer_on_call,
        call_id,
        player_id or None,
        chosen_id=asking.chosen(chosen),
    )


async def offer_as_answered(
    interaction: Interaction, player_id: int, named_id: int, call_id: int, *chosen: int
) -> None:
    await publish(
        interaction,
        offer_card,
        offers.offer_as_answered,
        player_id,
        named_id=named_id,
        call_id=call_id,
        chosen_id=asking.chosen(chosen),
    )


async def withdraw(interaction: Interaction, offer_id: int) -> None:
    await update_or(interaction, offer_card, offers.withdraw, offer_id)


async def choose_gear(interaction: Interaction, test_id: int, chosen: int) -> None:
    await update_or(interaction, result_card, gear.choose, test_id, Gear(chosen))


async def keep(interaction: Interaction, test_id: int) -> None:
    await update_or(interaction, result_card, gear.keep, test_id)


async def settle(interaction: Interaction, call_id: int) -> None:
    await update(interaction, calls.settle, call_id)


async def apply(interaction: Interaction, call_id: int, hits: int) -> None:
    await update_and(interaction, _unshown_figures, dangers.apply, call_id, hits)


def _unshown_figures(applied: dangers.Applied) -> Message | None:
    before, after = applied.before, applied.after
    why = [tr("Nothing moved, because of a later change by hand.")] * applied.overridden
    why += [f"-# {tr('Hidden: only GMs see this')}"] * after.hidden
    figures = points.moved(*((each.points, each.total_points) for each in (before, after)))
    return Message(lines(labelled(f"🎯 {bold(after.name)}", figures), *why)) if why else None


async def again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await announce(interaction, calls.again, call_id)


async def call_party(interaction: Interaction, draft_id: int) -> None:
    party = party_of(interaction)
    await warn_of_borrowed_sheets(interaction, party)
    await announce(
        interaction, calls.call_party, draft_id, party, forms.ticked(interaction, "quiet")
    )
    await point_out_stray_post(interaction)


async def strain_party(interaction: Interaction, draft_id: int) -> None:
    await announce(interaction, strain.adjust_party, draft_id, party_of(interaction))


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
    Route.WID_CHANGE: _forms.ask_what_changes,
    Route.WID_CHANGED: _forms.call_as_changed,
    Route.FIRST_ROLL: _forms.first_roll,
    Route.POST_TEST: test_for_post,
    Route.APPLY: apply,
    Route.WITHDRAW: withdraw,
    Route.GEAR: choose_gear,
    Route.CALL_PARTY: call_party,
    Route.STRAIN_PARTY: strain_party,
}
