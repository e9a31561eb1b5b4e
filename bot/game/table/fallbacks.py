"""What to do about a message that Discord will never take."""

from bot.game import outbox, users
from bot.game.owed import Kind, Owed
from bot.game.turn import Turn


async def give_up(turn: Turn, owed: Owed) -> None:
    """A pad becomes a mention in the channel, and a mention in the channel becomes a DM."""
    await outbox.shelve(turn, owed)
    if owed.is_fallback or owed.message_id or owed.silent:
        return
    if owed.user_id:
        outbox.reroute(turn, owed, Kind.NUDGE, dm=None, pings=[owed.user_id])
        return
    unwilling = await users.refusing_dms(turn, owed.pings)
    for user_id in owed.pings:
        if user_id not in unwilling:
            outbox.reroute(turn, owed, owed.kind, dm=user_id, pings=[user_id])
