"""A GM's repairs: amending a test and voiding any result."""

from dataclasses import dataclass, replace

from bot.game import outbox, permissions, prompts, scopes, servers
from bot.game.characters import roster
from bot.game.characters.ledger import Cause
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Status
from bot.game.refusal import Refusal
from bot.game.table import kinds
from bot.game.turn import Actor, Turn
from bot.game.wid import calls, rescoring, results
from bot.game.wid.rescoring import Correction
from bot.game.wid.results import Gear, Result
from bot.rules.wid import Attribute


@dataclass(frozen=True)
class Amendment:
    """None leaves a term as it was."""

    attribute: Attribute | None
    hits_needed: int | None
    expertise: bool | None
    item_count: int | None
    harmless: bool | None


async def amend(turn: Turn, actor: Actor, number: int, change: Amendment) -> None:
    before = await _find(turn, actor, number)
    if isinstance(before, Prompt):
        raise Refusal(
            f"#{number} is a {before.kind}, and only a test can be amended. See `/game log`."
        )
    after = replace(
        before,
        hits_needed=change.hits_needed or before.hits_needed,
        harmless=before.harmless if change.harmless is None else change.harmless,
        gear=_amended_gear(before, change),
    )
    if change.attribute:
        # Today's rank, so that a sheet that was wrong can be fixed and its test amended to match.
        character = await roster.by_id(turn, before.character_id)
        if character is None:
            raise Refusal(
                f"#{number}'s character is deleted, so I lack its ranks. Use `/game void`."
            )
        after = replace(after, attribute=change.attribute, rank=character.rank(change.attribute))
    if after == before:
        raise Refusal(f"That would change nothing about #{number}. Fill in the terms to change.")
    after = replace(after, corrected_by=actor.id)
    await rescoring.rescore(turn, actor, before, after, Cause.AMENDMENT)


def _amended_gear(result: Result, change: Amendment) -> Gear:
    gear = result.gear
    if change.expertise is not None:
        gear = gear | Gear.EXPERTISE if change.expertise else gear & ~Gear.EXPERTISE
    if change.item_count not in (None, gear.items):
        items = sorted((Gear.ITEM, Gear.SECOND_ITEM), key=lambda item: item not in result.carried)
        gear = gear & Gear.EXPERTISE | Gear(sum(items[: change.item_count]))
    return gear


async def void(turn: Turn, actor: Actor, number: int) -> None:
    found = await _find(turn, actor, number)
    if isinstance(found, Prompt):
        await _void_challenge(turn, actor, found)
        return
    reopened = await calls.reopen_place(turn, found)
    after = replace(found, void=True, corrected_by=actor.id)
    await rescoring.rescore(turn, actor, found, after, Cause.VOID, reopened=reopened)
    if reopened and (call := await prompts.by_id(turn, found.call_id)):
        await prompts.redraw(turn, call)


async def _void_challenge(turn: Turn, actor: Actor, challenge: Prompt) -> None:
    number = challenge.number
    if challenge.is_open:
        raise Refusal(f"#{number} has no result yet. To end it, tap Cancel on its card.")
    if not kinds.of(challenge).is_result:
        raise Refusal(f"#{number} is a call. Void one of its tests; its card gives their numbers.")
    if challenge.status is Status.CANCELLED:
        raise Refusal(f"#{number} was cancelled, so it has no result. `/game log` lists results.")
    await turn.db.update("prompts", challenge.id, status=Status.VOID, voided_by=actor.id)
    await outbox.refresh(turn, challenge.id)
    told = outbox.people([challenge.caller_id, *challenge.player_ids], but=[actor.id])
    facts = Correction(
        cause=Cause.VOID,
        by_id=actor.id,
        number=number,
        name="",
        before=None,
        after=None,
        shifts=[],
        strain_alert=None,
        told=told,
        reopened=None,
    )
    outbox.reply(turn, Kind.CORRECTION, challenge, facts, pings=told)


async def _find(turn: Turn, actor: Actor, number: int) -> Result | Prompt:
    """What this GM may correct under that number."""
    if not await servers.is_gm(turn, actor, actor.home_id):
        raise Refusal("Only a GM can amend or void a result. Ask yours.")
    found = await results.numbered(turn, actor.guild_id, number) or await prompts.numbered(
        turn, actor.guild_id, number
    )
    if found is None:
        raise Refusal(f"This server has no #{number}. `/game log` shows this channel's numbers.")
    if not permissions.is_gm_of(await scopes.of(turn, actor), found):
        raise Refusal(f"#{number} was played in another channel. Ask that game's GM, or try there.")
    if found.void if isinstance(found, Result) else found.status is Status.VOID:
        raise Refusal(f"#{number} is already void, which is final. Roll or throw it afresh.")
    return found
