"""A button that was ever posted keeps its id, and its handler takes the numbers that it carries."""

import inspect

import pytest

from bot.client import CLICKS
from cogs.ui import routes

# Each released id with a menu's choice appended, and the name that each number then has.
RELEASED = [
    ("digits:throw:5:9", "THROW", ["challenge_id", "number"]),
    ("digits:again:5:1", "AGAIN", ["challenge_id", "swap"]),
    ("wid:roll:5", "ROLL", ["call_id"]),
    ("wid:roll:5:0:7", "ROLL", ["call_id", "chosen"]),
    ("wid:assist:5", "ASSIST", ["call_id"]),
    ("wid:assist:5:7", "ASSIST", ["call_id", "player_id"]),
    ("wid:withdraw:5", "WITHDRAW", ["offer_id"]),
    ("wid:gear:5:2", "GEAR", ["test_id", "chosen"]),
    ("wid:call:5", "CALL_PARTY", ["draft_id"]),
    ("wid:strain:5", "STRAIN_PARTY", ["draft_id"]),
    ("character:list:0:1", "LIST", ["player_id", "page"]),
    ("character:delete:5", "DELETE", ["character_id"]),
    ("character:import:5", "IMPORT", ["draft_id"]),
    ("game:resolve:5", "RESOLVE", ["prompt_id"]),
    ("game:cancel:5", "CANCEL", ["prompt_id"]),
    ("game:log:0:1", "LOG", ["character_id", "page"]),
    ("game:waiting:1", "WAITING", ["page"]),
    ("game:forget:5", "FORGET", ["user_id"]),
    ("game:dismiss", "DISMISS", []),
]


@pytest.mark.parametrize(("custom_id", "name", "meanings"), RELEASED)
def test_a_released_id_reaches_its_handler_with_the_same_meaning(custom_id, name, meanings):
    route, numbers = routes.parse(custom_id)

    assert route.name == name
    assert route.id(*numbers) == custom_id
    assert list(inspect.signature(CLICKS[route]).bind(None, *numbers).arguments)[1:] == meanings


def test_all_seventeen_are_listed():
    assert len({name for _, name, _ in RELEASED}) == 17
