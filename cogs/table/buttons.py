"""Resolve now, Cancel, Forget me, and turning pages."""

from bot.delivery import answers
from bot.delivery.message import Message
from bot.game.refusal import Refusal
from bot.game.table import chasing, forgetting
from cogs.table import cards, log, waiting
from cogs.ui.base import Click, Interaction
from cogs.ui.people import actor_of
from cogs.ui.routes import Route


async def resolve(interaction: Interaction, prompt_id: int) -> None:
    actor = actor_of(interaction)
    await interaction.client.dealer.update(
        interaction, lambda turn: chasing.resolve_now(turn, actor, prompt_id)
    )


async def cancel(interaction: Interaction, prompt_id: int) -> None:
    actor = actor_of(interaction)
    await interaction.client.dealer.update(
        interaction,
        lambda turn: chasing.cancel(turn, actor, prompt_id),
        lambda number: Message(f"#{number} is cancelled."),
    )


async def forget(interaction: Interaction, user_id: int) -> None:
    if user_id != interaction.user.id:
        raise Refusal("That button is someone else's. Use `/game forget` yourself.")
    await interaction.client.dealer.play(lambda turn: forgetting.forget(turn, user_id))
    await answers.replace(interaction, Message(cards.FORGOTTEN))


async def dismiss(interaction: Interaction) -> None:
    await answers.replace(interaction, Message("All right. I've left everything as it is."))


async def turn_log(interaction: Interaction, character_id: int, page: int) -> None:
    await answers.replace(interaction, await log.page(interaction, character_id, page))


async def turn_waiting(interaction: Interaction, page: int) -> None:
    await answers.replace(interaction, await waiting.page(interaction, page))


CLICKS: dict[Route, Click] = {
    Route.RESOLVE: resolve,
    Route.CANCEL: cancel,
    Route.FORGET: forget,
    Route.DISMISS: dismiss,
    Route.LOG: turn_log,
    Route.WAITING: turn_waiting,
}
