"""A Danger is the counter that a call's hits are for. It moves only when a GM applies them."""

from dataclasses import dataclass, replace

from bot import ledger
from bot.core import text
from bot.core.errors import UserError
from bot.core.events import CountersChanged
from bot.core.transaction import Actor, Transaction
from bot.counters import counters, editing
from bot.counters.counters import Counter
from bot.games import contexts, permissions
from bot.ledger import Operation
from bot.rounds import driver, rounds, totals
from bot.rounds.model import Round, Status
from bot.wid import calls, gear_buttons


@dataclass(frozen=True)
class Applied:
    before: Counter
    after: Counter
    overridden: bool  # whether a later change by hand left the hits nothing to move


async def named(tx: Transaction, actor: Actor, name: str) -> int:
    """The id of the counter that a call's `danger` names."""
    context = await contexts.of(tx, actor)
    permissions.require_gm(context, "Only a GM can call against a Danger. Leave out `danger`.")
    name, usable = text.shortened(text.one_line(name)), await counters.usable(tx, actor)
    found = counters.called(name, usable)
    if not found:
        counters.refuse_misspelt(name, usable)
        raise UserError(
            "This game has no counter called “{name}”. Pick one of those that `danger` suggests, "
            "or add it with `/counter add`.",
            name=name,
        )
    if len(found) > 1:
        raise UserError(
            "{name} is a group. Name one of it, such as {one}.", name=name, one=found[0].name
        )
    if not found[0].stands:
        raise UserError("{name} is down. `/counter change` can raise it.", name=found[0].name)
    return found[0].id


async def apply(tx: Transaction, actor: Actor, call_id: int, hits: int) -> Applied:
    """Have a round's `hits` come off its Danger, and settle it."""
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    context = await contexts.of(tx, actor)
    if not permissions.is_gm_of(context, call):
        raise permissions.only_a_gm(context, "Only a GM can apply a round's hits. Ask one.")
    await _require_due(tx, call, hits)
    before = await _danger(tx, call)
    if call.applied is None:
        left = await ledger.move_points(
            tx, "counters", before, Operation.REMOVE, hits, number=call.number
        )
        overridden = False
    else:
        left = await ledger.correct_points(tx, "counters", before, call.number, hits)
        overridden = await ledger.overridden_by_hand(tx, before.id, call.number)
    after = replace(before, points=left)
    start, end = _in_its_round(call, before, after, hits)
    await rounds.change(tx, call, applied=hits, record=totals.with_danger(call, start, end))
    await gear_buttons.settle(tx, call.id)
    tx.mark_stale(call.id, kind=driver.SUMMARIES[call.kind])
    await tx.emit(CountersChanged(before.game_id, [before.id]))
    if not after.hidden and after not in (before, end):  # a summary keeps its own round's figures
        editing.tell(tx, actor, "changed", [(before, after)])
    return Applied(before, after, overridden)


def _in_its_round(
    call: Round, before: Counter, after: Counter, hits: int
) -> tuple[Counter, Counter]:
    """What a summary shows of its Danger: all of its own hits, and nothing of later play."""
    told = totals.read_record(call, call.endings, {})
    if told.danger_before is None:
        return before, after
    is_current = any((it.id, it.points) == (before.id, before.points) for it in told.counters)
    left = after.points if is_current else max(0, told.danger_before - hits)
    # What it had while it was hidden stays secret, even if it has been shown since.
    hidden = after.hidden or any(it.hidden for it in told.counters if it.id == after.id)
    return replace(before, points=told.danger_before), replace(after, points=left, hidden=hidden)


async def _require_due(tx: Transaction, call: Round, hits: int) -> None:
    call.require_live_game()
    standing = await calls.standing(tx, call.id)
    if call.status is not Status.DONE or standing is None or standing.hits != hits:
        raise UserError(
            "The hits of #{number} have changed since. Use the button on its latest summary.",
            number=call.number,
        )
    if hits == (call.applied or 0):
        raise UserError(
            "The hits of #{number} are already applied. `/counter change` moves a counter by hand.",
            number=call.number,
        )


async def _danger(tx: Transaction, call: Round) -> Counter:
    for counter in await counters.by_ids(tx, [call.danger_id]):
        return counter
    raise UserError(
        "The Danger of #{number} has been removed, so its hits move nothing. "
        "`/counter add` makes a new one, for the next `/wid call` to name.",
        number=call.number,
    )
