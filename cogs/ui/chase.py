"""What the cards of challenges and calls have in common."""

from bot.delivery.message import Button
from bot.game import prompts
from bot.game.owed import Owed
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from cogs.ui.routes import Route


async def load_prompt(turn: Turn, owed: Owed) -> Prompt | None:
    return await prompts.by_id(turn, owed.subject_id)


def deadline(prompt: Prompt) -> list[str]:
    if not prompt.is_open or not prompt.deadline_at:
        return []
    if prompt.kind == "challenge":
        then = "I throw for anyone absent"
    else:
        then = "I roll for anyone absent" if prompt.by_gm else "I skip anyone absent"
    return [f"⏰ Deadline <t:{prompt.deadline_at}:f> (<t:{prompt.deadline_at}:R>). Then {then}."]


def buttons(prompt: Prompt) -> list[Button]:
    return [
        Button("Resolve now", Route.RESOLVE.id(prompt.id)),
        Button("Cancel", Route.CANCEL.id(prompt.id)),
    ]
