"""Roll, Assist, Withdraw, the gear buttons, and the forms that pick a party."""

from bot.game.characters import strain
from bot.game.wid import calls, gear, offers, rolling
from bot.game.wid.results import Gear
from cogs.ui.acting import announce, update
from cogs.ui.base import Click, Interaction
from cogs.ui.people import party_of
from cogs.ui.routes import Route


async def roll(interaction: Interaction, call_id: int, *chosen: int) -> None:
    await announce(interaction, rolling.answer_call, call_id, chosen[-1] if chosen else None)


async def assist(interaction: Interaction, call_id: int, player_id: int | None = None) -> None:
    await announce(interaction, offers.offer_on_call, call_id, player_id)


async def withdraw(interaction: Interaction, offer_id: int) -> None:
    await update(interaction, offers.withdraw, offer_id)


async def choose_gear(interaction: Interaction, test_id: int, chosen: int) -> None:
    await update(interaction, gear.choose, test_id, Gear(chosen))


async def call_party(interaction: Interaction, draft_id: int) -> None:
    await announce(interaction, calls.call_party, draft_id, party_of(interaction))


async def strain_party(interaction: Interaction, draft_id: int) -> None:
    await announce(interaction, strain.adjust_party, draft_id, party_of(interaction))


CLICKS: dict[Route, Click] = {
    Route.ROLL: roll,
    Route.ASSIST: assist,
    Route.WITHDRAW: withdraw,
    Route.GEAR: choose_gear,
    Route.CALL_PARTY: call_party,
    Route.STRAIN_PARTY: strain_party,
}
