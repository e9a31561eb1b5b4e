"""The buttons of calls, tests, offers and summaries, and the forms that pick a party."""

from bot.game.characters import strain
from bot.game.wid import calls, gear, offers, rolling
from bot.game.wid.calls import Ask
from bot.game.wid.results import Gear
from bot.game.wid.rolling import Answers
from bot.rules.wid import Attribute
from cogs.ui import asking
from cogs.ui.acting import announce, update
from cogs.ui.base import Click, Interaction
from cogs.ui.people import party_of
from cogs.ui.places import point_out_stray_post, warn_of_borrowed_sheets
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route


async def roll(interaction: Interaction, call_id: int, *chosen: int) -> None:
    await announce(interaction, rolling.answer_call, call_id, asking.chosen(chosen))


async def roll_on(interaction: Interaction, call_id: int, attribute: int, *chosen: int) -> None:
    await announce(
        interaction, rolling.answer_call, call_id, asking.chosen(chosen), list(Attribute)[attribute]
    )


async def pass_call(interaction: Interaction, call_id: int) -> None:
    await update(interaction, rolling.pass_call, call_id)


async def test_as_answered(interaction: Interaction, *numbers: int) -> None:
    attribute, hits_needed, harmless, expertise, draft_id, call_id, *chosen = numbers
    assert interaction.message is not None
    ask = Ask(list(Attribute)[attribute], hits_needed, bool(harmless), "")
    answers = Answers(interaction.message.id, draft_id, call_id, asking.chosen(chosen))
    await announce(
        interaction, rolling.take_test_as_answered, ask, answers, expertise=bool(expertise)
    )


async def assist(
    interaction: Interaction, call_id: int, player_id: int | None = None, *chosen: int
) -> None:
    await announce(
        interaction,
        offers.offer_on_call,
        call_id,
        player_id or None,
        chosen_id=asking.chosen(chosen),
    )


async def offer_as_answered(
    interaction: Interaction, player_id: int, named_id: int, call_id: int, *chosen: int
) -> None:
    await announce(
        interaction,
        offers.offer_as_answered,
        player_id,
        named_id=named_id,
        call_id=call_id,
        chosen_id=asking.chosen(chosen),
    )


async def withdraw(interaction: Interaction, offer_id: int) -> None:
    await update(interaction, offers.withdraw, offer_id)


async def choose_gear(interaction: Interaction, test_id: int, chosen: int) -> None:
    await update(interaction, gear.choose, test_id, Gear(chosen))


async def keep(interaction: Interaction, test_id: int) -> None:
    await update(interaction, gear.keep, test_id)


async def settle(interaction: Interaction, call_id: int) -> None:
    await update(interaction, calls.settle, call_id)


async def again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await announce(interaction, calls.again, call_id)


async def call_party(interaction: Interaction, draft_id: int) -> None:
    party = party_of(interaction)
    await warn_of_borrowed_sheets(interaction, party)
    await announce(interaction, calls.call_party, draft_id, party)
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
    Route.WITHDRAW: withdraw,
    Route.GEAR: choose_gear,
    Route.CALL_PARTY: call_party,
    Route.STRAIN_PARTY: strain_party,
}
