"""Every "may they?", as a pure function of a scope."""

from typing import Protocol

from bot.game.characters.sheet import Character
from bot.game.scopes import Scope
from bot.game.turn import Actor


class Played(Protocol):
    """A result, a prompt or an offer."""

    @property
    def home_id(self) -> int: ...


class Called(Played, Protocol):
    @property
    def caller_id(self) -> int: ...


def is_server_gm(scope: Scope) -> bool:
    return scope.settings.makes_gm(scope.actor)


def is_gm(scope: Scope) -> bool:
    """Whether they are a GM where they are acting."""
    return scope.settings.makes_gm(scope.actor, scope.actor.home_id)


def is_gm_of(scope: Scope, played: Played) -> bool:
    return scope.settings.makes_gm(scope.actor, played.home_id)


def may_steer(scope: Scope, prompt: Called) -> bool:
    """Whether they may cancel a prompt or carry it on: they are its caller, or a GM."""
    return scope.actor.id == prompt.caller_id or is_gm_of(scope, prompt)


def may_call_others(scope: Scope) -> bool:
    """Whether they may open a prompt that they take no part in."""
    return is_gm(scope) or not scope.settings.gm_role_id


def may_change(scope: Scope, character: Character, *, played_here: bool) -> bool:
    """`played_here` is whether its player has chosen it or rolled with it in this channel."""
    return (
        character.player_id == scope.actor.id
        or is_server_gm(scope)
        or (played_here and is_gm(scope))
    )


def may_set_up_server(actor: Actor) -> bool:
    return actor.manages_server
