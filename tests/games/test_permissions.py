"""Who may do what, as a table of cases."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.characters.sheet import Character
from bot.core.transaction import Actor
from bot.games import permissions
from bot.games.contexts import Context
from bot.games.games import Game, Settings
from bot.rules.wid import Attribute

SERVER, SALT, PEPPER = 1, 2, 3  # games. The server's own has the server's id
HERE, THERE = 10, 11  # channels
ME, ANN, ROLE = 20, 21, 30

# What each has, by Discord and by being added to games.
PEOPLE = {
    "admin": ({"manages_server": True}, ()),
    "role": ({"role_ids": frozenset([ROLE])}, ()),
    "moderator": ({"manages_channel": True}, ()),
    "owner": ({"owns_thread": True}, ()),
    "server's": ({}, [SERVER]),
    "salt's": ({}, [SALT]),
    "pepper's": ({}, [PEPPER]),
    "player": ({}, ()),
}
NOBODY, EVERYONE = set(), set(PEOPLE)
SERVER_GMS = {"admin", "role"}


def scope(person, game_id, gm_role_id=ROLE):
    by_discord, runs = PEOPLE[person]
    actor = replace(Actor(ME, SERVER, HERE, HERE, frozenset(), False, False), **by_discord)
    game = Game(id=game_id, guild_id=SERVER, server=Settings(gm_role_id=gm_role_id))
    return Context(actor, game, runs=frozenset(runs))


def who_may(ask, acting_in, *about, gm_role_id=ROLE, **more):
    return {each for each in PEOPLE if ask(scope(each, acting_in, gm_role_id), *about, **more)}


def sheet(*game_ids, player_id=ANN):
    ranks = {"best": Attribute.REASONING, "worst": Attribute.COMPOSURE}
    return Character(
        id=1,
        guild_id=SERVER,
        name="Mara",
        player_id=player_id,
        game_ids=frozenset(game_ids),
        **ranks,
    )


@pytest.mark.parametrize(
    ("ask", "acting_in", "allowed"),
    [
        (permissions.is_gm, SERVER, {*SERVER_GMS, "moderator", "server's"}),
        (permissions.is_gm, SALT, {*SERVER_GMS, "moderator", "salt's"}),
        (permissions.may_call_others, SALT, {*SERVER_GMS, "moderator", "salt's"}),
        (permissions.may_claim_place, SERVER, {*SERVER_GMS, "moderator", "server's"}),
        (permissions.may_claim_place, SALT, {*SERVER_GMS, "moderator", "salt's"}),
        (permissions.may_appoint, SERVER, {"admin"}),
        (permissions.may_appoint, SALT, {*SERVER_GMS, "moderator", "salt's"}),
    ],
)
def test_rights_in_a_place(ask, acting_in, allowed):
    assert who_may(ask, acting_in) == allowed


@pytest.mark.parametrize(
    ("ask", "acting_in", "allowed"),
    [
        (permissions.may_call_others, SALT, EVERYONE),
        (permissions.may_claim_place, SERVER, {"admin", "moderator", "server's", "owner"}),
        (permissions.may_claim_place, SALT, {"admin", "moderator", "salt's"}),
    ],
)
def test_rights_in_a_server_without_a_gm_role(ask, acting_in, allowed):
    assert who_may(ask, acting_in, gm_role_id=None) == allowed


@pytest.mark.parametrize(
    ("acting_in", "game_id", "allowed"),
    [
        (SERVER, SERVER, {"server's"}),
        (SERVER, SALT, {"salt's"}),
        (SALT, SALT, {"salt's", "moderator"}),
        (SALT, PEPPER, {"pepper's"}),
        (SALT, SERVER, {"server's"}),
    ],
)
def test_who_runs_a_whole_game(acting_in, game_id, allowed):
    assert who_may(permissions.runs, acting_in, game_id) == SERVER_GMS | allowed


@pytest.mark.parametrize(
    ("acting_in", "game_id", "parent_id", "allowed"),
    [
        (SERVER, SERVER, HERE, {"server's", "moderator"}),
        (SERVER, SERVER, THERE, {"server's"}),
        (SERVER, SALT, THERE, {"salt's"}),
        (SALT, SALT, THERE, {"salt's", "moderator"}),
        (SALT, PEPPER, THERE, {"pepper's"}),
        (SALT, PEPPER, HERE, {"pepper's", "moderator"}),
        (SALT, SERVER, THERE, {"server's"}),
    ],
)
def test_rights_over_a_result_or_a_call(acting_in, game_id, parent_id, allowed):
    call = SimpleNamespace(game_id=game_id, parent_id=parent_id, caller_id=ANN)
    assert who_may(permissions.is_gm_of, acting_in, call) == SERVER_GMS | allowed
    assert who_may(permissions.may_steer, acting_in, call) == SERVER_GMS | allowed

    call.caller_id = ME
    assert who_may(permissions.may_steer, acting_in, call) == EVERYONE


@pytest.mark.parametrize(
    ("acting_in", "game_ids", "played_here", "allowed"),
    [
        (SERVER, [], False, {"server's"}),
        (SERVER, [SERVER], False, {"server's"}),
        (SERVER, [SERVER], True, {"server's", "moderator"}),
        (SERVER, [SALT], True, {"salt's"}),
        (SERVER, [SERVER, SALT], True, {"server's", "salt's"}),
        (SALT, [SALT], False, {"salt's", "moderator"}),
        (SALT, [SERVER], False, {"server's"}),
        (SALT, [PEPPER], True, {"pepper's"}),
        (SALT, [SALT, PEPPER], False, {"salt's", "pepper's", "moderator"}),
    ],
)
def test_rights_over_a_sheet(acting_in, game_ids, played_here, allowed):
    def who_may_change(character):
        return who_may(permissions.may_change, acting_in, character, played_here=played_here)

    assert who_may_change(sheet(*game_ids)) == SERVER_GMS | allowed
    assert who_may_change(sheet(*game_ids, player_id=ME)) == EVERYONE


@pytest.mark.parametrize(
    ("played_in", "allowed"),
    [({SALT}, {"salt's", "moderator"}), ({SALT, PEPPER}, NOBODY), ({SALT, SERVER}, NOBODY)],
)
def test_who_may_delete_or_hand_over_a_named_games_sheet(played_in, allowed):
    ask = permissions.may_dispose_of
    assert who_may(ask, SALT, sheet(SALT), played_in) == SERVER_GMS | allowed
    assert who_may(ask, SALT, sheet(SALT, player_id=ME), played_in) == EVERYONE
