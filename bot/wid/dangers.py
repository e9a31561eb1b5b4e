"""A Danger is the counter that a call's hits are for. It moves only when a GM applies them."""

from dataclasses import replace

from bot import ledger
from bot.characters.sheet import MAX_POINTS
from bot.core import text
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.counters import counters, editing
from bot.counters.counters import Counter
from bot.games import contexts, permissions
from bot.ledger import Cause, Move, Operation
from bot.rounds import rounds, totals
from bot.rounds.model import Round, Status
from bot.wid import calls, gear_buttons
from bot.wid.tests import CallOptions


async def named(tx: Transaction, actor: Actor, name: str) -> int | None:
    """The id of the counter that a call's `danger` names, or None for a new name."""
    context = await contexts.of(tx, actor)
    permissions.require_gm(context, "Only a GM can call against a Danger. Leave out `danger`.")
    name, usable = text.shortened(text.one_line(name)), await counters.usable(tx, actor)
    found = counters.called(name, usable)
    if not found:
        counters.refuse_misspelt(name, usable)
        return None
    if len(found) > 1:
        raise UserError(
            "{name} is a group. Name one of it, such as {one}.", name=name, one=found[0].name
        )
    if not found[0].stands:
        raise UserError("{name} is down. `/counter change` can raise it.", name=found[0].name)
    return found[0].id


async def add(tx: Transaction, actor: Actor, name: str, total: str) -> int:
    """Make the Danger that was typed in a call's form, and return its id."""
    hits = text.whole_number(total, 1, MAX_POINTS)
    added = await editing.add(tx, actor, editing.Plan(name, hits, hidden=False))
    return counters.called(added["names"][0], await counters.usable(tx, actor))[0].id


async def apply(
    tx: Transaction, actor: Actor, call_id: int, hits: int
) -> tuple[Counter, Counter, bool]:
    """Take a round's `hits` off its Danger, and settle it.

    Returns the Danger before and after, and whether a later change by hand left nothing to move.
    """
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    context = await contexts.of(tx, actor)
    if not permissions.is_gm_of(context, call):
        raise permissions.only_a_gm(context, "Only a GM can apply a round's hits. Ask one.")
    await _require_due(tx, call, hits)
    before = next(iter(await counters.by_ids(tx, call.options.counter_ids)), None)
    if before is None:
        raise UserError(
            "The Danger of #{number} has been removed, so its hits move nothing. "
            "`/counter add` makes a new one, for the next `/wid call` to name.",
            number=call.number,
        )
    options = CallOptions.of(call)
    move = Move(before.account, Operation.REMOVE, hits, Cause.HIT, call.number, call.id)
    if options.applied is None:
        (change,) = await ledger.record(tx, move)
    else:
        corrected = await ledger.correct(tx, replace(move, operation=Operation.CORRECT))
        change = corrected or before.account.change(before.points)
    after = replace(before, points=change["after"])
    await rounds.change(tx, call, options=replace(options, applied=hits))
    await gear_buttons.settle(tx, call.id)
    tx.mark_stale(call.id, kind=call.rules.summary)
    # A summary keeps its own round's figures, which later play may have left behind.
    shown = (await totals.read(tx, call, None)).counters
    told = [(each.id, each.points) for each in shown if not each.hidden]
    if not after.hidden and after != before and (after.id, after.points) not in told:
        editing.tell(tx, actor, "changed", [(before, after)])
    return before, after, await ledger.overridden_by_hand(tx, before.id, call.number)


async def _require_due(tx: Transaction, call: Round, hits: int) -> None:
    call.require_live_game()
    state = await calls.read(tx, call.id)
    if call.status is not Status.DONE or state is None or state.hits != hits:
        raise UserError(
            "The hits of #{number} have changed since. Use the button on its latest summary.",
            number=call.number,
        )
    if hits == (CallOptions.of(call).applied or 0):
        raise UserError(
            "The hits of #{number} are already applied. `/counter change` moves a counter by hand.",
            number=call.number,
        )
