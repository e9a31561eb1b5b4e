"""What waits on a person, and what they are waiting for."""

from dataclasses import dataclass

from bot.game import outbox, prompts
from bot.game.prompts import Prompt
from bot.game.turn import Turn


@dataclass(frozen=True)
class Wait:
    prompt: Prompt
    on_you: bool
    card_id: int | None


async def waits(
    turn: Turn, user_id: int, guild_id: int | None, *, skip: int, most: int
) -> list[Wait]:
    """In one server or, without one, in all. What waits on the person comes first."""
    here = "+guild_id = coalesce(?, guild_id)"
    on_you = await prompts.awaiting(turn, user_id, here, guild_id)
    called = await prompts.select(
        turn, f"caller_id = ? AND status = 'open' AND {here}", user_id, guild_id
    )
    found = []
    for prompt in [*on_you, *(each for each in called if each not in on_you)][skip : skip + most]:
        card = await outbox.first_card(turn, prompt.id)
        found.append(Wait(prompt, prompt in on_you, card.message_id if card else None))
    return found
