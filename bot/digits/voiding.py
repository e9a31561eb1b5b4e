"""Striking out a revealed challenge, or one exchange of a call."""

from typing import NotRequired, TypedDict

from bot import ledger
from bot.core import outbox
from bot.core.events import CountersChanged
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction
from bot.digits import call_throws, exchanges, fight_rounds
from bot.digits.call_throws import of_round
from bot.digits.exchanges import dealt, struck_id
from bot.games import games
from bot.ledger import Toll
from bot.rounds import opening, rounds, totals
from bot.rounds.model import Round, Status


class Voiding(TypedDict):
    """The announcement that a challenge was voided. `toll` is what its defender got back."""

    by_id: int
    number: int
    name: str
    had_toll: bool
    toll: Toll | None
    told: list[int]
    overridden: NotRequired[bool]  # whether a later change by hand left nothing to give back
    of_call: NotRequired[int]  # the quiet round whose card it replies to, having none of its own


async def void(tx: Transaction, actor: Actor, challenge: Round) -> None:
    """Strike out a revealed challenge, and give back its damage."""
    toll, defender = await exchanges.take_back(tx, challenge), challenge.participants[1]
    await rounds.change(tx, challenge, status=Status.VOID, voided_by=actor.id)
    tx.mark_stale(challenge.id, dms=True)
    if not challenge.call_id:
        await opening.unlink(tx, challenge)
    else:
        thrower_id = next(iter(challenge.player_ids), None)
        tx.mark_stale(challenge.call_id, dm=thrower_id)
        await _correct_record(tx, challenge, toll)
    game = await games.by_id(tx, challenge.game_id)
    callers = game.on_behalf_of(challenge.caller_id)
    facts = Voiding(
        by_id=actor.id,
        number=challenge.number,
        name=defender.name,
        had_toll=challenge.toll is not None,
        toll=toll,
        told=outbox.people([*callers, *challenge.player_ids], but=[actor.id]),
        overridden=bool(toll)
        and await ledger.overridden_by_hand(tx, struck_id(challenge), challenge.number),
    )
    call = await rounds.by_id(tx, challenge.call_id)
    subject = challenge
    if call and call.quiet:
        subject, facts["of_call"] = call, call.number
    outbox.reply(tx, MessageKind.VOIDING, subject, facts, pings=facts["told"])
    if toll and defender.counter_id:
        if call:
            await (fight_rounds.reopen if call.kind == "fight_call" else call_throws.reopen)(
                tx, call
            )
        await tx.emit(CountersChanged(challenge.game_id, [defender.counter_id]))
    if toll:
        await fight_rounds.rejudge(tx, challenge.channel_id)


async def _correct_record(tx: Transaction, voided: Round, back: Toll | None) -> None:
    """Give the damage back in the totals of the exchange's own round, once that is over."""
    call, struck = await rounds.by_id(tx, voided.call_id), struck_id(voided)
    if call is None or call.is_open or not voided.toll:
        return
    exchanges = await of_round(tx, call)
    blows_on_it = [each for each in exchanges if each.toll and struck_id(each) == struck]
    others = sum(dealt(each) for each in blows_on_it if not each.void)
    # A blow that was more than was left took only that, so the round's are played over again.
    first = blows_on_it[0].toll
    if first and first["figures"]:
        left = first["figures"][0] - others
        by = max(0, left) - max(0, left - dealt(voided))
    else:  # of a hidden counter a summary says only whether it stands
        by = int(bool(back and not back["down"]))
    moved = (back["figures"][0], back["figures"][1]) if back and back["figures"] else None
    await totals.correct_record(tx, call, struck, "points", moved=moved, by=by)
    if call.kind == "fight_call" and call.next_id:
        await fight_rounds.unsay_outcome(tx, await rounds.current(tx, call), voided)
