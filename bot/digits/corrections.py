"""A GM's corrections of an exchange."""

from dataclasses import replace
from typing import NotRequired, TypedDict

from bot import ledger
from bot.characters import deleted, roster
from bot.core import outbox
from bot.core.messages import MessageKind
from bot.core.outbox import Subject
from bot.core.transaction import Actor, Transaction
from bot.counters import counters
from bot.digits import exchanges
from bot.digits.exchanges import Exchange
from bot.games import games
from bot.ledger import Account, Cause, Change, Move, Operation
from bot.rounds import again, driver, rounds
from bot.rounds.model import Side, Status


class Voiding(TypedDict):
    """The announcement that an exchange was voided. `change` is what its defender got back."""

    by_id: int
    number: int
    name: str
    had_change: bool
    change: Change | None
    told: list[int]
    overridden: NotRequired[bool]  # whether a later change by hand left nothing to give back
    of_call: NotRequired[int]  # the quiet round whose card it replies to, having none of its own


async def void(tx: Transaction, actor: Actor, exchange: Exchange) -> None:
    """Strike out an exchange, and give back its damage."""
    change = await _correct_damage(tx, exchange, 0, Cause.VOID)
    await exchanges.save(tx, exchange, replace(exchange, void=True, corrected_by=actor.id))
    round_ = await rounds.clicked(tx, exchange.round_id, None)
    tx.mark_stale(exchange.id, dms=True)
    tx.mark_stale(exchange.call_id, dm=exchange.player.player_id)
    if exchange.stands_alone:
        await again.unlink(tx, await rounds.change(tx, round_, status=Status.VOID))
    callers = (await games.by_id(tx, exchange.game_id)).on_behalf_of(exchange.caller_id)
    facts = Voiding(
        by_id=actor.id,
        number=exchange.number,
        name=exchange.defender.name,
        had_change=exchange.change is not None,
        change=change,
        told=outbox.people([*callers, *exchange.player_ids], but=[actor.id]),
        overridden=bool(change)
        and await ledger.overridden_by_hand(tx, exchange.struck_id or 0, exchange.number),
    )
    subject: Subject = exchange
    if exchange.quiet:
        subject, facts["of_call"] = round_, round_.number
    outbox.reply(tx, MessageKind.VOIDING, subject, facts, pings=facts["told"])
    if change and exchange.defender.counter_id and not exchange.stands_alone:
        await driver.reopen_if_needed(tx, round_)


async def _correct_damage(
    tx: Transaction, exchange: Exchange, amount: int, cause: Cause
) -> Change | None:
    """Make points as if it had dealt `amount`. None if it moved none, or its defender is gone.

    The ledger of one that is gone is corrected all the same, since summaries are read from it.
    """
    if not exchange.change:
        return None
    present = await exchanges.struck_account(tx, exchange)
    account = present or await _former_account(tx, exchange.defender)
    if account is None:
        return None
    round_id = exchange.call_id or exchange.round_id
    change = await ledger.correct(
        tx, Move(account, Operation.CORRECT, amount, cause, exchange.number, round_id)
    )
    return (change or account.change(account.value)) if present else None


async def _former_account(tx: Transaction, defender: Side) -> Account | None:
    for counter in await counters.by_ids(tx, [defender.counter_id], removed_too=True):
        return counter.account
    if character := await roster.by_id(tx, defender.character_id):  # who keeps points no longer
        return character.account("points")
    return await deleted.account(tx, defender.character_id, "points")
