"""What the cards of challenges and calls have in common."""

from dataclasses import dataclass

from bot.delivery.message import Button
from bot.game import prompts
from bot.game.owed import Owed
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid.calls import Ask
from cogs.ui.routes import Route


async def load_prompt(turn: Turn, owed: Owed) -> Prompt | None:
    return await prompts.by_id(turn, owed.subject_id)


@dataclass(frozen=True)
class Wording:
    awaited: str
    how_to_answer: str
    for_the_absent: str


def wording(prompt: Prompt) -> Wording:
    match prompt.kind:
        case "challenge":
            return Wording("DIGITS throw", "Tap a number on the card", "throw for")
        case "call":
            awaited = f"{Ask.of(prompt).attribute} test"
            return Wording(awaited, "Tap Roll on the card", "roll for" if prompt.by_gm else "skip")


def deadline(prompt: Prompt) -> list[str]:
    if not prompt.is_open or not prompt.deadline_at:
        return []
    when = f"<t:{prompt.deadline_at}:f> (<t:{prompt.deadline_at}:R>)"
    return [f"⏰ Deadline {when}. Then I {wording(prompt).for_the_absent} anyone absent."]


def buttons(prompt: Prompt) -> list[Button]:
    return [
        Button("Resolve now", Route.RESOLVE.id(prompt.id)),
        Button("Cancel", Route.CANCEL.id(prompt.id)),
    ]
