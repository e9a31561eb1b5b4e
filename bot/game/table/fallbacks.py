"""What to do about a message that Discord has refused."""

from bot.game import outbox, prompts, users
from bot.game.games import game as games
from bot.game.owed import Kind, Owed
from bot.game.turn import Turn


async def give_up(turn: Turn, owed: Owed, *, for_now: bool = False) -> None:
    """A pad becomes a mention in the channel, and a mention in the channel becomes a DM.

    A card that is given up only `for_now` goes to its caller too, even if they caused it, and once.
    """
    await outbox.shelve(turn, owed, for_now=for_now)
    if owed.is_fallback or owed.message_id or owed.refusals or (owed.silent and not for_now):
        return
    if owed.user_id:
        outbox.reroute(turn, owed, Kind.NUDGE, dm=None, pings=[owed.user_id])
        return
    told = outbox.people([*owed.pings, *(await _callers(turn, owed) if for_now else [])])
    unwilling = await users.refusing_dms(turn, told)
    for user_id in outbox.people(told, but=unwilling):
        outbox.reroute(turn, owed, owed.kind, dm=user_id, pings=[user_id])


async def _callers(turn: Turn, owed: Owed) -> list[int]:
    prompt = await prompts.by_id(turn, owed.subject_id)
    if prompt is None:
        return []
    return (await games.by_id(turn, prompt.game_id)).on_behalf_of(prompt.caller_id)
