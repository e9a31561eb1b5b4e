"""Finding a wound when no character is named: on the sheet one plays, or a GM's players'."""

from bot.game import permissions, scopes, text
from bot.game.characters import roster
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn


async def suggest(turn: Turn, actor: Actor, name: str | None, typed: str) -> list[str]:
    if name is not None:
        return text.suggestions(typed, (await roster.named(turn, actor.guild_id, name)).wounds)
    return text.suggestions(typed, await _within_reach(turn, actor))


async def find(turn: Turn, actor: Actor, typed: str) -> tuple[str, str] | None:
    """The character and the wound that were picked or typed, if there is such a wound."""
    reach, sought = await _within_reach(turn, actor), text.key(typed)
    picked = [found for label, found in reach.items() if text.key(label) == sought]
    matches = picked or [found for found in reach.values() if text.key(found[1]) == sought]
    if len(matches) > 1 and not picked:
        raise Refusal(
            "Several characters have that wound: {names}. Say whose, in `character`.",
            names=text.shortened(", ".join(name for name, _ in matches), 300),
        )
    return next(iter(matches), None)


async def _within_reach(turn: Turn, actor: Actor) -> dict[str, tuple[str, str]]:
    """Each wound's character and words, by its label. Another's is labelled "Mara: Cut"."""
    scope = await scopes.of(turn, actor)
    own = scope.playing
    reach = {wound: (own.name, wound) for wound in own.wounds} if own else {}
    if permissions.is_gm(scope):
        wounded = await roster.of_game(turn, scope.game, wounded=True)
        reach |= {
            text.shortened(f"{each.name}: {wound}", text.WOUND_LIMIT): (each.name, wound)
            for each in await roster.within_rights(turn, actor, wounded)
            for wound in each.wounds
            if each != own
        }
    return reach
