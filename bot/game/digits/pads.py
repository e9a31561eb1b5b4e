"""Posting the card and the pads of a prompt that awaits throws."""

from bot.game import calling, outbox, stalls, users
from bot.game.owed import Kind
from bot.game.prompts import Prompt
from bot.game.turn import Turn


async def deal(turn: Turn, prompt: Prompt, pad: Kind, state: object) -> None:
    """Post its card, drawn from `state`. DM each player a pad, or else ping them on the card."""
    alerted = calling.to_alert(turn, prompt, prompt.awaited)
    without_dms = await users.refusing_dms(turn, alerted)
    outbox.post_card(turn, Kind(prompt.kind), prompt, pings=without_dms, state=state)
    for player_id in alerted:
        if player_id not in without_dms:
            outbox.post_card(turn, pad, prompt, dm=player_id, silent=player_id == prompt.caller_id)
    await stalls.check(turn, prompt)
