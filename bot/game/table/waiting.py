"""What waits on a person, and what they are waiting for."""

from dataclasses import dataclass

from bot.game import outbox, prompts
from bot.game.prompts import Prompt
from bot.game.turn import Turn
from bot.game.wid import offers
from bot.game.wid.offers import Offer

_HERE = "+guild_id = coalesce(?2, guild_id)"


@dataclass(frozen=True)
class Wait:
    prompt: Prompt
    on_you: bool
    card_id: int | None


async def waits(
    turn: Turn, user_id: int, guild_id: int | None, *, skip: int, most: int
) -> list[Wait]:
    """In one server or, without one, in all. What waits on the person comes first."""
    theirs = f"""id IN (SELECT prompt_id FROM seats WHERE player_id = ?1
                          AND state IN ('awaited', 'answered', 'passed', 'assisted')
                        UNION ALL SELECT id FROM prompts WHERE caller_id = ?1 AND status = 'open')
                 AND +status = 'open' AND {_HERE}"""

    def on_you(prompt: Prompt) -> bool:
        return any(seat.player_id == user_id for seat in prompt.awaited)

    found = sorted(await prompts.select(turn, theirs, user_id, guild_id), key=on_you, reverse=True)
    return [
        Wait(each, on_you(each), await outbox.card_id(turn, each.id))
        for each in found[skip : skip + most]
    ]


async def open_offers(
    turn: Turn, user_id: int, guild_id: int | None, *, most: int
) -> dict[Offer, int | None]:
    """The offers of help to and from a person, each with its card."""
    where = f"(player_id = ?1 OR helper_id = ?1) AND +status = 'open' AND {_HERE} LIMIT ?3"
    found = await offers.select(turn, where, user_id, guild_id, most)
    return {each: await outbox.card_id(turn, each.id) for each in found}
