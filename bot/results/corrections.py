"""A GM's repairs: amending a test and voiding any result."""

from dataclasses import dataclass, replace

from bot.characters import roster
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.digits import corrections as exchange_corrections
from bot.digits import exchanges
from bot.digits.exchanges import Exchange
from bot.games import contexts, games, permissions, servers
from bot.i18n import N_
from bot.ledger import Cause
from bot.rounds import again, rounds
from bot.rounds.model import GameIsOver, Round, Status
from bot.rules.wid import Attribute
from bot.wid import calls, gear, rescoring, tests
from bot.wid.tests import Gear, Test


@dataclass(frozen=True)
class Amendment:
    """None leaves a term as it was."""

    attribute: Attribute | None
    hits_needed: int | None
    expertise: bool | None
    item_count: int | None
    harmless: bool | None


NO_GEAR = Amendment(None, None, expertise=False, item_count=0, harmless=None)


class IsVoid(UserError):
    def __init__(self, number: int) -> None:
        said = N_("#{number} is already void, which is final. Roll or throw it afresh.")
        super().__init__(said, number=number)


async def amend(tx: Transaction, actor: Actor, number: int, change: Amendment) -> None:
    before = await _find(tx, actor, number)
    if not isinstance(before, Test):
        raise UserError(
            "#{number} is not a test, and only a test can be amended. See `/game log`.",
            number=number,
        )
    used, ruled = _amended_gear(before, change)
    after = replace(
        before,
        hits_needed=change.hits_needed or before.hits_needed,
        harmless=before.harmless if change.harmless is None else change.harmless,
        gear=used,
    )
    if change.attribute:
        # Today's rank, so that a sheet that was wrong can be fixed and its test amended to match.
        character = await roster.by_id(tx, before.character_id)
        if character is None:
            raise UserError(
                "#{number}'s character is deleted, so I lack its ranks. Use `/game void`.",
                number=number,
            )
        character.require_ranks()
        after = replace(after, attribute=change.attribute, rank=character.rank(change.attribute))
    # Ruling out gear that is not yet in use is a change only while its player could still use it.
    if after == before and not (before.has_buttons and before.all_gear & ruled & ~used):
        raise UserError(
            "That would change nothing about #{number}. Fill in the terms to change.", number=number
        )
    declared = before.declared & ~ruled | used & ruled  # so that Undo undoes no ruling
    after = replace(after, corrected_by=actor.id, ruled=before.ruled | ruled, declared=declared)
    await rescoring.rescore(tx, actor, before, gear.with_buttons(after), Cause.AMENDMENT)


def _amended_gear(result: Test, change: Amendment) -> tuple[Gear, Gear]:
    """The gear then in use, and the pieces that the amendment rules on."""
    used, ruled = result.gear, Gear.NONE
    if change.expertise is not None:
        used = used | Gear.EXPERTISE if change.expertise else used & ~Gear.EXPERTISE
        ruled |= Gear.EXPERTISE
    if change.item_count is not None:
        items = sorted(
            (Gear.ITEM, Gear.SECOND_ITEM),
            key=lambda item: (item not in result.gear, item not in result.carried),
        )
        used = used & Gear.EXPERTISE | Gear(sum(items[: change.item_count]))
        ruled |= ~Gear.EXPERTISE
    return used, ruled


async def rerate(tx: Transaction, actor: Actor, number: int, rating: int, widely: bool) -> None:
    found = await _find(tx, actor, number)
    assert isinstance(found, Exchange)
    await exchange_corrections.amend(tx, actor, found, rating, widely=widely)


async def void(tx: Transaction, actor: Actor, number: int) -> None:
    found = await _find(tx, actor, number)
    if isinstance(found, Round):
        raise _has_no_result(found)
    if isinstance(found, Exchange):
        await exchange_corrections.void(tx, actor, found)
    else:
        await _void_test(tx, actor, found)
    call = await rounds.by_id(tx, found.call_id)
    if call and call.status is Status.CANCELLED:  # it may now have come to nothing after all
        await again.unlink(tx, call)


async def _void_test(tx: Transaction, actor: Actor, found: Test) -> None:
    reopened = await calls.reopen_place(tx, found)
    after = gear.with_buttons(replace(found, void=True, corrected_by=actor.id))
    await rescoring.rescore(tx, actor, found, after, Cause.VOID, reopened=reopened)
    await gear.revive(tx, found.character_id)


def _has_no_result(round_: Round) -> UserError:
    number = round_.number
    if round_.is_open:
        return UserError(
            "#{number} has no result yet. To end it, tap Cancel on its card.", number=number
        )
    return UserError(
        "#{number} is a call. Void one of its results; its card gives their numbers."
        if round_.rules.summary
        else "#{number} was cancelled, so it has no result. `/game log` lists results.",
        number=number,
    )


async def _find(tx: Transaction, actor: Actor, number: int) -> Test | Exchange | Round:
    """What this GM may correct under that number."""
    context = await contexts.of(tx, actor)
    found = (
        await tests.numbered(tx, actor.guild_id, number)
        or await exchanges.numbered(tx, actor.guild_id, number)
        or await rounds.numbered(tx, actor.guild_id, number)
    )
    if not permissions.is_gm(context) and not (found and permissions.is_gm_of(context, found)):
        raise permissions.only_a_gm(context, "Only a GM can amend or void a result. Ask yours.")
    if found is None:
        raise UserError(
            "This server has no #{number}. `/game log` shows this channel's numbers.", number=number
        )
    if not permissions.is_gm_of(context, found):
        raise UserError(
            "#{number} was played in another channel or game. Ask its GM, or try there.",
            number=number,
        )
    if (await games.by_id(tx, found.game_id)).ended:
        raise GameIsOver(number)
    if not isinstance(found, Round) and found.void:
        raise IsVoid(number)
    await contexts.note_names(tx, actor)
    await servers.note_gm(tx, context)
    return found
