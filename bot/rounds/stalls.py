"""Tells a caller, once, that their prompt is waiting on people who are not going to answer."""

from bot.core import outbox
from bot.core.messages import Kind
from bot.core.transaction import Transaction
from bot.games import games
from bot.rounds import rounds
from bot.rounds.model import Prompt


def due_at(prompt: Prompt) -> int | None:
    """When its reminder will have waited as long again, unless its deadline comes by then."""
    if prompt.remind_at is None:
        return None
    due = 2 * prompt.remind_at - prompt.opened_at
    # A reminder at half time is rounded down, so twice that can be a second short.
    return None if prompt.deadline_at and due >= prompt.deadline_at - 1 else due


async def wait_on(tx: Transaction, prompt: Prompt, *, dm: int | None = None) -> None:
    """Redraw a prompt that is still open after someone's answer, and see whether it has stalled."""
    await rounds.redraw(tx, prompt, dm=dm)
    await check(tx, prompt)


async def check(tx: Transaction, prompt: Prompt) -> None:
    """Tell the caller if only players who are away remain."""
    if not prompt.held_at and all(seat.away for seat in prompt.awaited):
        await tell(tx, prompt)


async def tell(tx: Transaction, prompt: Prompt) -> None:
    awaited = [seat.player_id for seat in prompt.awaited]
    # Nothing can go on without a GM's rating, so its thrower has no use for the news.
    if prompt.stall_told or not awaited or prompt.kind == "sealed_throw":
        return
    game = await games.by_id(tx, prompt.game_id)
    told = outbox.people(game.on_behalf_of(prompt.caller_id))
    if awaited == told:  # it waits on the caller alone, who has had their reminder
        told = outbox.people(game.present_gms, but=awaited)
    if told:
        await rounds.change(tx, prompt, stall_told=True)
        outbox.post_card(tx, Kind.STALL, prompt, pings=told)
