"""Tells a caller, once, that their round is waiting on people who are not going to answer."""

from bot.core import outbox
from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.games import games
from bot.rounds import rounds
from bot.rounds.model import Round


def due_at(round_: Round) -> int | None:
    """When its reminder will have waited as long again, unless its deadline comes by then."""
    if round_.remind_at is None:
        return None
    due = 2 * round_.remind_at - round_.opened_at
    # A reminder at half time is rounded down, so twice that can be a second short.
    return None if round_.deadline_at and due >= round_.deadline_at - 1 else due


async def wait_on(tx: Transaction, round_: Round, *, dm: int | None = None) -> None:
    """Redraw a round that is still open after someone's answer, and see whether it has stalled."""
    await rounds.redraw(tx, round_, dm=dm)
    await check(tx, round_)


async def check(tx: Transaction, round_: Round) -> None:
    """Tell the caller if only players who are away remain."""
    if not round_.held_at and all(each.away for each in round_.awaited):
        await tell(tx, round_)


async def tell(tx: Transaction, round_: Round) -> None:
    awaited = [each.player_id for each in round_.awaited]
    # Nothing can go on without a GM's rating, so its thrower has no use for the news.
    if round_.stall_told or not awaited or round_.rules.waits_for_gm:
        return
    game = await games.by_id(tx, round_.game_id)
    told = outbox.people(game.on_behalf_of(round_.caller_id))
    if awaited == told:  # it waits on the caller alone, who has had their reminder
        told = outbox.people(game.present_gms, but=awaited)
    if told:
        await rounds.change(tx, round_, stall_told=True)
        outbox.post_card(tx, MessageKind.STALL, round_, pings=told)
