"""Finding a wound when no character is named: on the sheet one plays, or a GM's players'."""

from bot.characters import rights, roster
from bot.core import text
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, permissions

# Matching every wound in a large server would hold up other answers. `character` reaches the rest.
_MAX_SHEETS = 100


async def suggest(tx: Transaction, actor: Actor, name: str | None, typed: str) -> list[str]:
    if name is not None:
        return text.suggestions(typed, (await roster.named(tx, actor, name)).wounds)
    return text.suggestions(typed, await _within_reach(tx, actor))


async def find(
    tx: Transaction, actor: Actor, name: str | None, typed: str
) -> tuple[str | None, str]:
    """The character and the wound that were picked or typed. None is the one who plays here."""
    reach, sought = await _within_reach(tx, actor), text.key(typed)
    picked = [found for label, found in reach.items() if text.key(label) == sought]
    if name is not None:
        return next((each for each in picked if text.key(each[0]) == text.key(name)), (name, typed))
    matches = picked or [found for found in reach.values() if text.key(found[1]) == sought]
    if len(whose := {owner: None for owner, _ in matches}) > 1 and not picked:
        raise UserError(
            "Several characters have that wound: {names}. Say whose, in `character`.",
            names=text.shortened(", ".join(whose), 300),
        )
    context = await contexts.of(tx, actor)
    is_wounded = context.playing and context.playing.wounds
    if not matches and permissions.is_gm(context) and not is_wounded:
        raise UserError(
            "I found no wound called “{wound}” on the sheets that you run here. "
            "Pick one of those that `wound` suggests, or say whose it is in `character`.",
            wound=text.shortened(text.one_line(typed), text.WOUND_LIMIT),
        )
    return next(iter(matches), (None, typed))


async def _within_reach(tx: Transaction, actor: Actor) -> dict[str, tuple[str, str]]:
    """Each wound's character and words, by its label. Another's is labelled "Mara: Cut"."""
    context = await contexts.of(tx, actor)
    own = context.playing
    reach = {wound: (own.name, wound) for wound in own.wounds} if own else {}
    if permissions.is_gm(context):
        wounded = await roster.wounded_in(tx, context.game)
        reach |= {
            text.shortened(f"{each.name}: {wound}", text.WOUND_LIMIT): (each.name, wound)
            for each in (await rights.within_rights(tx, actor, wounded))[:_MAX_SHEETS]
            for wound in each.wounds
            if each != own
        }
    return reach
