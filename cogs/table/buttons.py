"""Resolve now, Cancel, Forget me, and turning pages."""

from bot.delivery import answers
from bot.delivery.message import Message
from bot.game import drafts
from bot.game.refusal import Refusal
from bot.game.table import chasing, forgetting
from bot.language import tr
from cogs.table import cards, log, waiting
from cogs.ui import paging
from cogs.ui.acting import (
    anywhere,
    update,
    update_or,
)
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route


async def resolve(interaction: Interaction, prompt_id: int) -> None:
    await update(interaction, chasing.resolve_now, prompt_id)


async def cancel(interaction: Interaction, prompt_id: int) -> None:
    await update_or(
        interaction,
        lambda number: Message(tr("#{number} is cancelled.", number=number)),
        chasing.cancel,
        prompt_id,
    )


async def forget(interaction: Interaction, user_id: int) -> None:
    if user_id != interaction.user.id:
        raise Refusal("That button is someone else's. Use `/game forget` yourself.")
    await anywhere.rewrite(interaction, cards.forgotten, forgetting.forget)


async def dismiss(interaction: Interaction, draft_id: int = 0) -> None:
    if draft_id:
        await anywhere.play(interaction, drafts.discard, draft_id)
    await answers.replace(interaction, Message(tr("All right. I've left everything as it is.")))


async def turn_log(
    interaction: Interaction, character_id: int, page: int, whole_game: int | None = None
) -> None:
    if whole_game is None:  # such a button counts in pages of ten
        page = page * paging.PAGE // log.PAGE
    shown = await log.page(interaction, character_id, page, whole_game=bool(whole_game))
    await answers.replace(interaction, shown)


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
