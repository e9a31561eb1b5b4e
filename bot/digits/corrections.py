"""A GM's corrections of an exchange."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict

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
from bot.digits.challenges import ChallengeOptions
from bot.digits.exchanges import Exchange
from bot.digits.fights import FightOptions
from bot.games import games
from bot.ledger import Account, Cause, Change, Move, Operation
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
    told: list[int]


async def void(tx: Transaction, actor: Actor, exchange: Exchange) -> None:
    """Strike out an exchange, and give back its damage."""
    change = await _correct_damage(tx, exchange, 0, Cause.VOID) if exchange.dealt else None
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
    if call.is_open and (thrower := _to_throw_again(call, exchange)):
        await driver.advance(tx, call, [thrower])
        if not thrower.companion:
            facts["again_in"] = call.number
    elif change and exchange.defender.counter_id:
        await driver.reopen_if_needed(tx, call)


def _to_throw_again(call: Round, voided: Exchange) -> Participant | None:
    thrower = call.participants[voided.position or 0]
    if thrower.state in (State.EXCUSED, State.SKIPPED):
        return None
    return call.rules.after_void(thrower, was_defence=voided.is_defence and not voided.is_check)


async def amend(
    tx: Transaction, actor: Actor, exchange: Exchange, rating: int, *, widely: bool
) -> None:
    """Judge the same throws at another rating. `widely`, it also changes the rating's setting."""
    if exchange.stands_alone and actor.id in exchange.player_ids:
        raise UserError("Nobody amends their own throw. Ask another GM, or void it.")
    round_ = await rounds.clicked(tx, exchange.round_id, None)
    widely = widely and not exchange.stands_alone
    alike = await _change_setting(tx, round_, exchange, rating) if widely else [exchange]
    alike = [each for each in alike if each.rating != rating]
    if not (alike or widely):
        raise UserError(
            "#{number} already has that rating. Choose another.", number=exchange.number
        )
    if isinstance(round_.options, ChallengeOptions):  # which Again goes by
        await rounds.change(tx, round_, options=replace(round_.options, rating=rating))
    amended = [replace(each, rating=rating, corrected_by=actor.id) for each in alike]
    changes: dict[int | None, Change] = {}
    for before, after in zip(alike, amended, strict=True):
        if change := await _amend_one(tx, before, after):
            first = changes.get(before.struck_id, change)
            changes[before.struck_id] = {**change, "before": first["before"]}
    turned = [
        now for was, now in zip(alike, amended, strict=True) if was.went_well != now.went_well
    ]
    facts = Amending(
        by_id=actor.id,
        number=exchange.number,
        ratings=None if exchange.hidden else (exchange.rating, rating),
        widely=widely,
        turned=[
            (it.number, it.is_check, it.went_well if it.is_check else it.throws.attacker_wins)
            for it in turned
        ],
        changes=list(changes.values()),
        told=outbox.people((id_ for each in turned for id_ in each.player_ids), but=[actor.id]),
    )
    outbox.reply(
        tx,
        MessageKind.AMENDMENT,
        round_ if exchange.quiet else exchange,
        facts,
        pings=facts["told"],
    )
    if (call := await rounds.by_id(tx, exchange.call_id)) and not all(
        it["on_sheet"] for it in changes.values()
    ):
        await driver.reopen_if_needed(tx, call)


async def _amend_one(tx: Transaction, before: Exchange, after: Exchange) -> Change | None:
    await exchanges.save(tx, before, after)
    tx.mark_stale(before.id, dms=True)
    tx.mark_stale(before.call_id, dm=before.player.player_id)
    if after.dealt == before.dealt:
        return None
    if before.entry:
        return await _correct_damage(tx, before, after.dealt, Cause.AMENDMENT)
    return await exchanges.deal_damage(tx, after) if after.dealt else None


async def _change_setting(
    tx: Transaction, call: Round, exchange: Exchange, rating: int
) -> list[Exchange]:
    """Change what gave an exchange its rating. Returns the round's exchanges that it gave one."""
    foes = await counters.by_ids(tx, call.options.counter_ids, removed_too=True)
    made = [it for it in await exchanges.of_call(tx, call.id) if not (it.void or it.stands_alone)]
    owners, name = changed = _setting_of(call, exchange, foes)
    alike = [each for each in made if _setting_of(call, each, foes) == changed]
    for counter_id in owners:
        await tx.db.update("counters", counter_id, **{name: rating})
    later: Round | None = call
    while later:
        if not owners:
            await rounds.change(tx, later, options=replace(later.options, **{name: rating}))  # type: ignore[arg-type]
        tx.mark_stale(later.id, dms=later.is_open)
        later = await rounds.by_id(tx, later.next_id)
    return alike


def _setting_of(call: Round, exchange: Exchange, foes: Sequence[Counter]) -> tuple[list[int], str]:
    """Which setting gave its rating: the ids of the counters that have it, if any, and its name."""
    if not isinstance(call.options, FightOptions) or exchange.is_check:
        return [], "rating"
    name = "attack_rating" if exchange.is_defence else "rating"
    for foe in (it for it in foes if it.id == exchange.foe.counter_id and getattr(it, name)):
        group = (it for it in foes if (it.group_name or it.id) == (foe.group_name or foe.id))
        return [it.id for it in group if getattr(it, name) == getattr(foe, name)], name
    return [], "enemy_rating" if exchange.is_defence and call.options.enemy_rating else "rating"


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
