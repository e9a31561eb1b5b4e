"""A GM's repairs: amending a test and voiding any result."""

from dataclasses import dataclass, replace

from bot.game import names, permissions, prompts, scopes
from bot.game.characters import roster
from bot.game.characters.ledger import Cause
from bot.game.prompts import Prompt, Status
from bot.game.refusal import Refusal
from bot.game.table import kinds
from bot.game.turn import Actor, Turn
from bot.game.wid import calls, gear, rescoring, results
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
            f"#{number} is a {before.noun}, and only a test can be amended. See `/game log`."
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
        character.require_ranks()
        after = replace(after, attribute=change.attribute, rank=character.rank(change.attribute))
    if after == before:
        raise Refusal(f"That would change nothing about #{number}. Fill in the terms to change.")
    after = gear.with_buttons(replace(after, corrected_by=actor.id, settled=True))
    await rescoring.rescore(turn, actor, before, after, Cause.AMENDMENT)


def _amended_gear(result: Result, change: Amendment) -> Gear:
    used = result.gear
    if change.expertise is not None:
        used = used | Gear.EXPERTISE if change.expertise else used & ~Gear.EXPERTISE
    if change.item_count not in (None, used.items):
        items = sorted((Gear.ITEM, Gear.SECOND_ITEM), key=lambda item: item not in result.carried)
        used = used & Gear.EXPERTISE | Gear(sum(items[: change.item_count]))
    return used


async def void(turn: Turn, actor: Actor, number: int) -> None:
    found = await _find(turn, actor, number)
    if isinstance(found, Prompt):
        await _void_prompt(turn, actor, found)
        return
    reopened = await calls.reopen_place(turn, found)
    after = gear.with_buttons(replace(found, void=True, corrected_by=actor.id))
    await rescoring.rescore(turn, actor, found, after, Cause.VOID, reopened=reopened)
    await gear.revive(turn, found.character_id)


async def _void_prompt(turn: Turn, actor: Actor, prompt: Prompt) -> None:
    number, strike_out = prompt.number, kinds.of(prompt).void
    if prompt.is_open:
        raise Refusal(f"#{number} has no result yet. To end it, tap Cancel on its card.")
    if strike_out is None:
        raise Refusal(
            f"#{number} is a {prompt.noun}. Void one of its results; its card gives their numbers."
        )
    if prompt.status is Status.CANCELLED:
        raise Refusal(f"#{number} was cancelled, so it has no result. `/game log` lists results.")
    await strike_out(turn, actor, prompt)


async def _find(turn: Turn, actor: Actor, number: int) -> Result | Prompt:
    """What this GM may correct under that number."""
    scope = await scopes.of(turn, actor)
    found = await results.numbered(turn, actor.guild_id, number) or await prompts.numbered(
        turn, actor.guild_id, number
    )
    if not permissions.is_gm(scope) and not (found and permissions.is_gm_of(scope, found)):
        raise permissions.only_a_gm(scope, "Only a GM can amend or void a result. Ask yours.")
    if found is None:
        raise Refusal(f"This server has no #{number}. `/game log` shows this channel's numbers.")
    if not permissions.is_gm_of(scope, found):
        raise Refusal(f"#{number} was played in another channel or game. Ask its GM, or try there.")
    if found.void if isinstance(found, Result) else found.status is Status.VOID:
        raise Refusal(f"#{number} is already void, which is final. Roll or throw it afresh.")
    await names.note(turn, actor)
    return found
