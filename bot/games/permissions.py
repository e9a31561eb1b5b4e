"""Every "may they?", as a pure function of a context."""

from collections.abc import Callable
from typing import Protocol

from bot.characters.sheet import Character
from bot.core.errors import UserError
from bot.core.transaction import Actor
from bot.games.contexts import Context
from bot.i18n import tr


class Played(Protocol):
    """A result, a round, an offer or a counter."""

    @property
    def game_id(self) -> int: ...
    @property
    def parent_id(self) -> int: ...


class Called(Played, Protocol):
    @property
    def caller_id(self) -> int: ...


def is_server_gm(context: Context) -> bool:
    return context.settings.makes_gm(context.actor)


def is_gm(context: Context) -> bool:
    """Whether they are a GM where they are acting."""
    return _moderates(context, context.actor.parent_id) or context.game.id in context.runs


def _moderates(context: Context, parent_id: int) -> bool:
    return context.settings.makes_gm(context.actor, parent_id)


def runs(context: Context, game_id: int) -> bool:
    """Whether they are a GM of all of a game.

    A channel's moderator is not one of the server's own game, which other tables may share.
    """
    is_here = context.game.is_named and context.game.id == game_id
    return is_server_gm(context) or game_id in context.runs or (is_here and is_gm(context))


def is_gm_by_server(context: Context) -> bool:
    """Whether the server makes them a GM here. Anyone who owns a thread may be a named game's."""
    return _moderates(context, context.actor.parent_id) or context.actor.guild_id in context.runs


def is_gm_of(context: Context, played: Played) -> bool:
    return runs(context, played.game_id) or _moderates(context, played.parent_id)


def may_steer(context: Context, round_: Called) -> bool:
    """Whether they may cancel a round or carry it on: they are its caller, or a GM."""
    return context.actor.id == round_.caller_id or is_gm_of(context, round_)


def may_call_others(context: Context) -> bool:
    """Whether they may open a round that they take no part in."""
    return is_gm(context) or not context.settings.gm_role_id


def may_change(context: Context, character: Character, *, played_here: bool) -> bool:
    """`played_here` is whether it was made, chosen or rolled in this channel."""
    return (
        character.player_id == context.actor.id
        or any(runs(context, each) for each in character.game_ids or [character.guild_id])
        or (played_here and context.actor.manages_channel and not character.named_game_ids)
    )


def may_dispose_of(context: Context, character: Character, played_in: set[int]) -> bool:
    """Whether someone who may change a sheet may also delete it or hand it over.

    `played_in` is every game that it is in or has rolled in.
    """
    return (
        character.player_id == context.actor.id
        or not character.named_game_ids
        or all(runs(context, each) for each in played_in)
    )


def merely_keeps(context: Context, character: Character) -> bool:
    """Whether a sheet was only handed to a GM, who is then not playing it.

    Someone else whom Discord makes a GM counts as one unless a GM is calling on them.
    """
    holder_id = character.player_id
    if holder_id == context.actor.id:
        by_discord = is_gm(context)
    else:
        by_discord = not is_gm(context) and any(
            each.id == holder_id and (each.manages or context.settings.gm_role_id in each.role_ids)
            for each in context.actor.seen
        )
    return bool(character.given) and (by_discord or holder_id in context.game.gm_ids)


def may_claim_place(context: Context) -> bool:
    """Whether they may start a game in the context's place, or add that place to one."""
    may_as_owner = not context.game.is_named and not context.settings.gm_role_id
    return is_gm(context) or (context.actor.owns_thread and may_as_owner)


def may_appoint(context: Context) -> bool:
    """Whether they may add or remove this game's GMs."""
    return is_gm(context) if context.game.is_named else may_set_up_server(context.actor)


def may_set_up_server(actor: Actor) -> bool:
    return actor.manages_server


class _OnlyAGm(UserError):
    in_named_game = False

    def worded(self, escape: Callable[[str], str]) -> str:
        how = tr(
            "One of this game's GMs can make you a GM with `/game edit add_gm`."
            if self.in_named_game
            else "Someone with Manage Server can make you a GM with `/game edit add_gm`."
        )
        return f"{super().worded(escape)}\n{how}"


def only_a_gm(context: Context, template: str, **typed: str | int) -> UserError:
    """A refusal for want of a GM's rights, which ends with how to get them."""
    error = _OnlyAGm(template, **typed)
    error.in_named_game = context.game.is_named
    return error


def require_gm(context: Context, template: str) -> None:
    if not is_gm(context):
        raise only_a_gm(context, template)
