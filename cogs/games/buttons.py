"""Join, Leave, Resume and End game."""

import asyncio

from bot.delivery import answers
from bot.game.running import ending, joining, pausing
from cogs.games import cards, log_files
from cogs.ui import asking
from cogs.ui.acting import announce, announce_and, play, update
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route


async def join(interaction: Interaction, game_id: int, *chosen: int) -> None:
    await announce_and(
        interaction, cards.which_to_bring, joining.join, game_id, asking.chosen(chosen)
    )


async def leave(interaction: Interaction, game_id: int) -> None:
    await announce(interaction, joining.leave, game_id)


async def resume(interaction: Interaction, pause_id: int) -> None:
    await update(interaction, pausing.resume, pause_id)


async def end(interaction: Interaction, game_id: int) -> None:
    ended = await play(interaction, ending.end, game_id)
    await answers.replace(interaction, await asyncio.to_thread(cards.handed_over, ended))
    await log_files.hand_over(interaction, game_id)  # last: a long log is slow, and may not fit


CLICKS: dict[Route, Click] = {
    Route.JOIN: join,
    Route.LEAVE: leave,
    Route.RESUME: resume,
    Route.END: end,
}
