"""Roll, Assist, Withdraw, the gear buttons, and the forms that pick a party."""

from bot.delivery import answers
from bot.delivery.message import Menu, Message
from bot.game.characters import strain
from bot.game.characters.roster import WhichCharacter
from bot.game.wid import calls, gear, offers, rolling
from bot.game.wid.offers import AssistWhom
from bot.game.wid.results import Gear
from cogs.ui.base import Click, Interaction
from cogs.ui.people import actor_of, party_of
from cogs.ui.routes import Route

_MENU_LIMIT = 25


async def roll(interaction: Interaction, call_id: int, *chosen: int) -> None:
    actor, character_id = actor_of(interaction), chosen[-1] if chosen else None
    try:
        await interaction.client.dealer.announce(
            interaction, lambda turn: rolling.answer_call(turn, actor, call_id, character_id)
        )
    except WhichCharacter as question:
        names = [(str(each.id), each.name) for each in question.characters]
        menus = [
            [
                Menu(
                    "Choose a character",
                    Route.ROLL.id(call_id, at),
                    dict(names[at : at + _MENU_LIMIT]),
                )
            ]
            for at in range(0, len(names), _MENU_LIMIT)
        ]
        asking = "Which character rolls? They'll be the one you play in this channel."
        await answers.whisper(interaction, Message(asking, rows=menus))


async def assist(interaction: Interaction, call_id: int, player_id: int | None = None) -> None:
    actor = actor_of(interaction)
    try:
        await interaction.client.dealer.announce(
            interaction, lambda turn: offers.offer_on_call(turn, actor, call_id, player_id)
        )
    except AssistWhom as question:
        names = {
            str(seat.player_id): f"{seat.name} ({seat.nickname})" if seat.name else seat.nickname
            for seat in question.seats
        }
        menu = Menu("Choose a player", Route.ASSIST.id(call_id), names)
        await answers.whisper(interaction, Message(question.template, rows=[[menu]]))


async def withdraw(interaction: Interaction, offer_id: int) -> None:
    actor = actor_of(interaction)
    await interaction.client.dealer.update(
        interaction, lambda turn: offers.withdraw(turn, actor, offer_id)
    )


async def choose_gear(interaction: Interaction, test_id: int, chosen: int) -> None:
    actor = actor_of(interaction)
    await interaction.client.dealer.update(
        interaction, lambda turn: gear.choose(turn, actor, test_id, Gear(chosen))
    )


async def call_party(interaction: Interaction, draft_id: int) -> None:
    actor, party = actor_of(interaction), party_of(interaction)
    await interaction.client.dealer.announce(
        interaction, lambda turn: calls.call_party(turn, actor, draft_id, party)
    )


async def strain_party(interaction: Interaction, draft_id: int) -> None:
    actor, party = actor_of(interaction), party_of(interaction)
    await interaction.client.dealer.announce(
        interaction, lambda turn: strain.adjust_party(turn, actor, draft_id, party)
    )


CLICKS: dict[Route, Click] = {
    Route.ROLL: roll,
    Route.ASSIST: assist,
    Route.WITHDRAW: withdraw,
    Route.GEAR: choose_gear,
    Route.CALL_PARTY: call_party,
    Route.STRAIN_PARTY: strain_party,
}
