"""A button that was ever posted keeps its id, and its handler takes the numbers that it carries."""

import inspect
import re

import pytest

from bot.client import CLICKS
from cogs.ui import routes
from cogs.ui.routes import Route
from tests.support.rounds import quiet_call
from tests.support.table import controls

# Each released id with a menu's choice appended, its route, and the name that each number has.
# `chosen` is the answer to "Which character?": which menu, and then who.
RELEASED = """
digits:throw:5:9                 THROW              challenge_id number
digits:again:5:1                 AGAIN              challenge_id swap
digits:throw-as:5:9:0:0:7        THROW_AS           challenge_id number _target_id chosen chosen
digits:call:5                    DIGITS_PARTY       form_id
digits:call-throw:5:9            CALL_THROW         call_id number
digits:call-throw:5:9:3          CALL_THROW         call_id number target_id
digits:call-throw-as:5:9:3:0:7   CALL_THROW_AS      call_id number target_id chosen chosen
digits:aim:5:3                   AIM                call_id target_id
digits:call-again:5              DIGITS_AGAIN       call_id
digits:change:5                  DIGITS_CHANGE      call_id
digits:changed:5                 DIGITS_CHANGED     call_id
digits:points:5                  POINTS_PARTY       form_id
digits:seal:5:9:8                SEAL               form_id number post_id
digits:rate:5:3                  RATE               round_id rating

fight:start:5                    FIGHT              form_id
fight:aim:5:3                    FIGHT_AIM          call_id target_id
fight:attack:5:9                 FIGHT_ATTACK       call_id number
fight:attack:5:9:3               FIGHT_ATTACK       call_id number target_id
fight:attack:5:9:3:0:7           FIGHT_ATTACK       call_id number target_id chosen chosen
fight:defend:5:9                 FIGHT_DEFEND       call_id number
fight:defend:5:9:0:0:7           FIGHT_DEFEND       call_id number target_id chosen chosen
fight:pass:5                     FIGHT_PASS         call_id
fight:other:5:1                  FIGHT_OTHER        call_id is_other
fight:sheet:5:1                  FIGHT_SHEET        call_id defends
fight:add:5                      FIGHT_ADD          form_id
fight:added:5                    FIGHT_ADDED        form_id
fight:party:5                    FIGHT_PARTY        form_id
fight:next:5                     FIGHT_NEXT         call_id
fight:change:5                   FIGHT_CHANGE       call_id
fight:changed:5                  FIGHT_CHANGED      call_id
fight:end:5                      FIGHT_END          call_id

wid:roll:5                       ROLL               call_id
wid:roll:5:0:7                   ROLL               call_id chosen chosen
wid:roll-on:5:2                  ROLL_ON            call_id attribute
wid:roll-on:5:2:0:7              ROLL_ON            call_id attribute chosen chosen
wid:first-roll:5:-1:7            FIRST_ROLL         call_id attribute character_id
wid:first-roll:5:2:7:8           FIRST_ROLL         call_id attribute character_id post_id
wid:first-assist:5:7             FIRST_ASSIST       call_id player_id
wid:danger:5                     NEW_DANGER         form_id
wid:test:2:3:1:0:4:5             TEST               numbers numbers numbers numbers numbers numbers
wid:assist:5                     ASSIST             call_id
wid:assist:5:7                   ASSIST             call_id player_id
wid:assist:5:7:0:6               ASSIST             call_id player_id chosen chosen
wid:offer:7:6:5                  OFFER              player_id named_id call_id
wid:offer:7:0:5:0:6              OFFER              player_id named_id call_id chosen chosen
wid:withdraw:5                   WITHDRAW           assist_id
wid:gear:5:2                     GEAR               test_id chosen
wid:keep:5                       KEEP               test_id
wid:call:5                       CALL_PARTY         form_id
wid:pass:5                       PASS               call_id
wid:settle:5                     SETTLE             call_id
wid:apply:5:3                    APPLY              call_id hits
wid:again:5                      WID_AGAIN          call_id
wid:change:5                     WID_CHANGE         call_id
wid:changed:5                    WID_CHANGED        call_id
wid:strain:5                     STRAIN_PARTY       form_id

details:show:5                   DETAILS            call_id
details:show:5:1                 DETAILS            call_id position
details:show:5:1:0:7             DETAILS            call_id position chosen chosen
details:rerate:5:1:7             RERATE             call_id position number
details:rerated:5:1:7            RERATED            call_id position number
details:points:5:1               POINTS             call_id position
details:points-changed:5:1       POINTS_CHANGED     call_id position
details:away:5                   MARK_AWAY          call_id
details:away:5:1                 MARK_AWAY          call_id position
details:add:5                    ADD_PLAYERS        call_id
details:added:5                  PLAYERS_ADDED      call_id
details:void:5:1:6               VOID               call_id position number
details:disallow:5:1:6           DISALLOW           call_id position number
details:amend:5:1                AMEND              call_id position
details:amended:5:1:6:2:3:0:1:0  AMENDED     call_id position number shown shown shown shown shown
details:excuse:5:1               EXCUSE             call_id position
details:aim:5:1:3                AIM_ENEMY          call_id position enemy_id

post:test:8:2                    POST_TEST          post_id attribute
post:test:8:2:0:7                POST_TEST          post_id attribute chosen chosen
post:throw:8                     POST_THROW         post_id
post:throw:8:5:0:7               POST_THROW         post_id form_id chosen chosen
post:call:8:7:-3                 POST_CALL          post_id author_id choice
post:call:8:7                    POST_CALL          post_id author_id
post:call:8:7:2:6                POST_CALL          post_id author_id choice chosen
post:which:8:0:0:6               POST_WHICH         post_id round_id chosen chosen
post:answer:8:0:6                POST_ANSWER        post_id round_id character_id
post:which:8:5                   POST_WHICH         post_id round_id
post:answer:8:5                  POST_ANSWER        post_id round_id

character:list:0:1               LIST               player_id page
character:use:0:7                USE                menu character_id
character:delete:5               DELETE             character_id
character:import:5               IMPORT             form_id

game:resolve:5                   RESOLVE            round_id
game:cancel:5                    CANCEL             round_id
game:cancel:5:1                  CANCEL             round_id confirmed
game:log:0:1                     LOG                character_id page
game:log:0:2:1                   LOG                character_id page whole_game
game:waiting:1                   WAITING            page
game:join:5                      JOIN               game_id
game:join:5:0:7                  JOIN               game_id chosen chosen
game:leave:5                     LEAVE              game_id
game:resume:5                    RESUME             pause_id
game:end:5                       END                game_id
game:forget:5                    FORGET             user_id
game:dismiss                     DISMISS
game:dismiss:5                   DISMISS            form_id
form:open:5                      FORM               form_id

quick:throw:5:9                  QUICK_THROW        game_id number
quick:again:5:3:7:-1             QUICK_AGAIN        game_id rating attacker_id defender_id
quick:again:5:3:7:6:1            QUICK_AGAIN        game_id rating attacker_id defender_id secret
quick:cancel:5                   QUICK_CANCEL       game_id
quick:roll:5                     QUICK_ROLL         game_id
quick:cancel-roll:5              QUICK_CANCEL_ROLL  game_id
quick:peek:5                     QUICK_PEEK         game_id
quick:reveal:5                   QUICK_REVEAL       game_id
"""
PINNED = [line.split() for line in RELEASED.splitlines() if line]


def names_given(handler, numbers):
    """The parameter that each number is passed as."""
    _, *bound = inspect.signature(handler).bind(None, *numbers).arguments.items()
    return [name for name, given in bound for _ in (given if isinstance(given, tuple) else [given])]


@pytest.mark.parametrize("pinned", PINNED, ids=lambda pinned: pinned[0])
def test_a_released_id_reaches_its_handler_with_the_same_meaning(pinned):
    custom_id, name, *meanings = pinned
    route, numbers = routes.parse(custom_id)

    assert route.name == name
    assert route.id(*numbers) == custom_id
    assert names_given(CLICKS[route], numbers) == meanings


def test_every_route_is_pinned():
    assert {name for _, name, *_ in PINNED} == set(Route.__members__), "Add its id to RELEASED."


def test_of_two_ids_joined_by_a_slash_the_last_is_the_button():
    assert routes.parse("post:answer:8:5/wid:roll:5") == (Route.ROLL, [5])


@pytest.mark.parametrize(
    ("options", "begins"),
    [
        ({"attribute": "athleticism", "hits_needed": 2}, "wid:test:0:2:0:0:"),
        ({"attribute": "composure", "hits_needed": 3, "harmless": True}, "wid:test:1:3:1:0:"),
        ({"attribute": "reasoning", "hits_needed": 1, "expertise": True}, "wid:test:2:1:0:1:"),
    ],
)
async def test_a_tests_question_keeps_its_terms_in_order(table, options, begins):
    """Its handler names no number, so the table above cannot pin them."""
    for name in ("Mara", "Nell"):
        await table.create(table.ann, name, expertise="Climbing")
    elsewhere = table.guild.create_text_channel("elsewhere")
    question = await table.do(table.ann, "wid test", where=elsewhere, **options)
    assert controls(question)[0]["custom_id"].startswith(begins)


async def test_the_amend_form_keeps_the_terms_that_it_showed_in_order(table):
    """They are the attribute, hits needed, items, expertise and harmlessness."""
    await table.create(table.ann, "Mara")
    card = await quiet_call(table, table.ann, attribute="composure", hits_needed=2, harmless=True)
    await table.tap(table.ann, card, "Roll")
    form = await table.gm.click(await table.tap(table.gm, card, "Details"), label="Amend…")
    assert re.fullmatch(r"details:amended:\d+:0:2:1:2:0:0:1#\w{8}", form.modal["custom_id"])
