"""A GM's corrections of an exchange."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NotRequired, TypedDict

from bot import ledger
from bot.characters import deleted, roster
from bot.core import outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.outbox import Subject
from bot.core.transaction import Actor, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import exchanges
from bot.digits.exchanges import Exchange
from bot.games import games
from bot.i18n import N_
from bot.ledger import Account, Cause, Change, Operation
from bot.rounds import again, driver, rounds
from bot.rounds.model import Participant, Round, Side, State, Status


class Voiding(TypedDict):
    """The announcement that an exchange was voided. `change` is what its defender got back."""

    by_id: int
    number: int
    name: str
    had_change: bool
    change: Change | None
    told: list[int]
    is_check: NotRequired[bool]
    again_in: NotRequired[int]  # the open round that wants the throw again
    overridden: NotRequired[bool]  # whether a later change by hand left nothing to give back
    of_call: NotRequired[int]  # the quiet round whose card it replies to, having none of its own


class Amending(TypedDict):
    """The announcement of a new rating."""

    by_id: int
    number: int
    ratings: tuple[int, int] | None  # before and after, unless its counter is hidden
    widely: bool
    turned: list[tuple[int, bool, bool]]  # number, whether it is a check, and if it now succeeds
    changes: list[Change]
    sits_out: bool  # whether it raised a player whose round has moved on
    told: list[int]


async def void(tx: Transaction, actor: Actor, exchange: Exchange) -> None:
    """Strike out an exchange, and give back its damage."""
    change = await _correct_damage(tx, exchange, 0, Cause.VOID) if exchange.dealt else None
    await _save(tx, exchange, void=True, corrected_by=actor.id)
    round_ = await rounds.clicked(tx, exchange.round_id, None)
    if exchange.stands_alone:
        await again.unlink(tx, await rounds.change(tx, round_, status=Status.VOID))
    callers = (await games.by_id(tx, exchange.game_id)).on_behalf_of(exchange.caller_id)
    facts = Voiding(
        by_id=actor.id,
        number=exchange.number,
        name=exchange.defender.name,
        had_change=exchange.change is not None,
        is_check=exchange.is_check,
        change=change,
        told=outbox.people([*callers, *exchange.player_ids], but=[actor.id]),
        overridden=bool(change)
        and await ledger.overridden_by_hand(tx, exchange.struck_id or 0, exchange.number),
    )
    subject: Subject = exchange
    if exchange.quiet:
        subject, facts["of_call"] = round_, round_.number
    outbox.reply(tx, MessageKind.VOIDING, subject, facts, pings=facts["told"])
    if (call := await rounds.by_id(tx, exchange.call_id)) is None:
        return
    if call.is_open and (thrower := await _to_throw_again(tx, call, exchange)):
        await driver.advance(tx, call, [thrower])
        if not thrower.companion:
            facts["again_in"] = call.number
    elif change and exchange.defender.counter_id:
        await driver.reopen_if_needed(tx, call)


async def _to_throw_again(tx: Transaction, call: Round, voided: Exchange) -> Participant | None:
    thrower = call.participants[voided.position or 0]
    is_let_off = thrower.state in (State.EXCUSED, State.SKIPPED)
    if is_let_off or not await driver.is_still_in_game(tx, call, thrower):
        return None
    return call.rules.after_void(thrower, was_defence=voided.is_defence and not voided.is_check)


def require_anothers(exchange: Exchange, gm_id: int) -> None:
    if exchange.stands_alone and gm_id in exchange.player_ids:
        raise UserError("Nobody amends their own throw. Ask another GM, or void it.")


async def amend(
    tx: Transaction, actor: Actor, exchange: Exchange, rating: int, *, widely: bool
) -> None:
    """Judge the same throws at another rating. `widely`, it also changes the rating's setting."""
    require_anothers(exchange, actor.id)
    round_, alike = await rounds.clicked(tx, exchange.round_id, None), [exchange]
    is_duel, was_set_to = exchange.stands_alone and not exchange.was_sealed, rating
    if widely or is_duel:  # a duel's Again goes by its options
        was_set_to, alike = await _change_setting(tx, round_, exchange, rating)
    alike = [each for each in alike if each.rating != rating]
    if not alike and was_set_to == rating:
        said = N_("#{number} already has that rating. Choose another.")
        raise UserError(said, number=exchange.number)
    turned, changes = await _rejudge(tx, actor, alike, rating)
    call = await rounds.by_id(tx, exchange.call_id)
    ratings = was_set_to if exchange.rating == rating else exchange.rating, rating
    raised = any(it["on_sheet"] and it["after"] > it["before"] == 0 for it in changes)
    facts = Amending(
        by_id=actor.id,
        number=exchange.number,
        ratings=None if any(each.hidden for each in (exchange, *alike)) else ratings,
        widely=widely,
        turned=[(it.number, it.is_check, it.succeeded) for it in turned],
        changes=changes,
        sits_out=bool(raised and call and not call.is_open),
        told=outbox.people((id_ for each in turned for id_ in each.player_ids), but=[actor.id]),
    )
    subject: Subject = round_ if exchange.quiet else exchange
    outbox.reply(tx, MessageKind.AMENDMENT, subject, facts, pings=facts["told"])
    if call and not all(each["on_sheet"] for each in changes):
        await driver.reopen_if_needed(tx, call)


async def _rejudge(
    tx: Transaction, actor: Actor, made: Sequence[Exchange], rating: int
) -> tuple[list[Exchange], list[Change]]:
    """Returns the exchanges that now go the other way, and how each total has moved in all."""
    turned, changes = [], dict[int | None, Change]()
    for before in made:
        after = await _save(tx, before, rating=rating, corrected_by=actor.id)
        if before.went_well == after.went_well:
            continue
        turned.append(after)
        if before.entry:
            change = await _correct_damage(tx, before, after.dealt, Cause.AMENDMENT)
        else:  # a miss from before every throw had its entry, or a defender without points
            change = await exchanges.deal_damage(tx, after) if after.dealt else None
        if change:
            first = changes.get(before.struck_id, change)
            changes[before.struck_id] = {**change, "before": first["before"]}
    return turned, list(changes.values())


async def _save(tx: Transaction, exchange: Exchange, **fields: Any) -> Exchange:
    tx.mark_stale(exchange.id, dms=True)
    tx.mark_stale(exchange.call_id, dm=exchange.player.player_id)
    return await exchanges.change(tx, exchange, **fields)


async def _change_setting(
    tx: Transaction, call: Round, exchange: Exchange, rating: int
) -> tuple[int, list[Exchange]]:
    """Change what gave an exchange its rating. Returns what it was, and the exchanges it rated."""
    foes = await counters.by_ids(tx, call.options.counter_ids, removed_too=True)
    made = [it for it in await exchanges.of_call(tx, call.id) if not (it.void or it.stands_alone)]
    owners, name = setting = _setting_of(call, exchange, foes)
    was: int = getattr(owners[0] if owners else call.options, name)
    changed: dict[str, Any] = {name: rating}
    for each in owners:
        await tx.db.update("counters", each.id, **changed)
    tx.note_changed(call.game_id, (each.id for each in owners))
    later = None if owners else call
    while later and getattr(later.options, name) == was:  # unless a GM has since chosen another
        await rounds.change(tx, later, options=replace(later.options, **changed))
        tx.mark_stale(later.id, dms=later.is_open)
        # A rematch keeps the rating that its players were shown when they threw.
        later = None if exchange.stands_alone else await rounds.by_id(tx, later.next_id)
    return was, [it for it in made if _setting_of(call, it, foes) == setting] or [exchange]


def _setting_of(call: Round, exchange: Exchange, foes: list[Counter]) -> tuple[list[Counter], str]:
    """The setting that gave it its rating: any counters of one group that have it, and its name."""
    foe = next((each for each in foes if each.id == exchange.foe.counter_id), None)
    foe, name = call.rules.rating_setting(call, foe, is_strike=exchange.is_defence)
    if foe is None:
        return [], name
    group = (it for it in foes if (it.group_name or it.id) == (foe.group_name or foe.id))
    return [it for it in group if getattr(it, name) == getattr(foe, name)], name


async def _correct_damage(
    tx: Transaction, exchange: Exchange, amount: int, cause: Cause
) -> Change | None:
    """Make points as if it had dealt `amount`. None if it moved none, or its defender is gone.

    The ledger of one that is gone is corrected all the same, since summaries are read from it.
    """
    if not exchange.entry:
        return None
    present = await exchanges.struck_account(tx, exchange)
    account = present or await _former_account(tx, exchange.defender)
    if account is None:
        return None
    change = await ledger.correct(tx, exchange.move(account, Operation.CORRECT, amount, cause))
    return (change or account.change(account.value)) if present else None


async def _former_account(tx: Transaction, defender: Side) -> Account | None:
    for counter in await counters.by_ids(tx, [defender.counter_id], removed_too=True):
        return counter.account
    if character := await roster.by_id(tx, defender.character_id):  # who keeps points no longer
        return character.account("points")
    return await deleted.account(tx, defender.character_id, "points")
