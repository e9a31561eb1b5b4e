"""Every button, menu and form. A custom_id that was ever posted must keep its meaning."""

from enum import StrEnum


class Route(StrEnum):
    THROW = "digits:throw"  # challenge, number (0 for Random)
    AGAIN = "digits:again"  # challenge, 1 to swap sides
    ROLL = "wid:roll"  # call, [which menu, character chosen]
    ASSIST = "wid:assist"  # call, [player chosen, [which menu, character chosen]]
    WITHDRAW = "wid:withdraw"  # offer
    GEAR = "wid:gear"  # test, gear
    CALL_PARTY = "wid:call"  # pending form
    STRAIN_PARTY = "wid:strain"  # pending form
    LIST = "character:list"  # player (0 for all), page
    DELETE = "character:delete"  # character
    IMPORT = "character:import"  # pending form
    RESOLVE = "game:resolve"  # round
    CANCEL = "game:cancel"  # round, in the id or chosen, [1 if confirmed]
    LOG = "game:log"  # character (0 for all), page, [1 for the whole game]
    WAITING = "game:waiting"  # page
    FORGET = "game:forget"  # user
    DISMISS = "game:dismiss"  # [the pending form to delete]
    FORM = "form:open"  # pending form
    CALL_THROW = "digits:call-throw"  # call, number (0 for Random), [target chosen]
    AIM = "digits:aim"  # call, target chosen
    DIGITS_PARTY = "digits:call"  # pending form
    DIGITS_AGAIN = "digits:call-again"  # call
    POINTS_PARTY = "digits:points"  # pending form
    PASS = "wid:pass"  # call
    KEEP = "wid:keep"  # test
    SETTLE = "wid:settle"  # call
    WID_AGAIN = "wid:again"  # call
    LEAVE = "game:leave"  # game
    RESUME = "game:resume"  # pause
    END = "game:end"  # game
    WID_CHANGE = "wid:change"  # call
    WID_CHANGED = "wid:changed"  # call
    DIGITS_CHANGE = "digits:change"  # call
    DIGITS_CHANGED = "digits:changed"  # call
    APPLY = "wid:apply"  # call, its hits in all
    FIRST_ROLL = "wid:first-roll"  # call, attribute (-1 for the call's), unranked sheet, post
    FIRST_ASSIST = "wid:first-assist"  # call, the player helped
    NEW_DANGER = "wid:danger"  # pending form

    # Details. Each begins with the call, and then the position of a participant.
    DETAILS = "details:show"  # the position is chosen, if at all, and then a result's number
    VOID = "details:void"  # then the result's number
    DISALLOW = "details:disallow"  # then the test's number
    AMEND = "details:amend"
    AMENDED = "details:amended"  # then the test's number, and the five terms that the form showed
    EXCUSE = "details:excuse"
    AIM_ENEMY = "details:aim"  # then the enemy chosen
    RERATE = "details:rerate"  # then the exchange's number
    RERATED = "details:rerated"  # the same
    POINTS = "details:points"
    POINTS_CHANGED = "details:points-changed"
    MARK_AWAY = "details:away"  # without a position, it is for all whom the call awaits
    ADD_PLAYERS = "details:add"  # no position
    PLAYERS_ADDED = "details:added"  # no position

    SEAL = "digits:seal"  # pending form, number (0 for Random), post or 0
    RATE = "digits:rate"  # sealed throw, rating

    # Roll for this. Each begins with the post, and may end with its character, chosen or not.
    POST_TEST = "post:test"  # attribute
    POST_THROW = "post:throw"  # [pending form or 0]. With a form, the post may be 0
    POST_CALL = "post:call"  # its author, [an attribute from 0 or a rating from -1 down]
    POST_WHICH = "post:which"  # the round whose buttons to offer, or 0
    POST_ANSWER = "post:answer"  # round or 0. Then come a slash and the id of one of its buttons

    FIGHT = "fight:start"  # pending form
    FIGHT_AIM = "fight:aim"  # round, target chosen
    # Round, number (0 for Random), [target chosen or 0, [which menu, character chosen]].
    FIGHT_ATTACK = "fight:attack"
    FIGHT_DEFEND = "fight:defend"
    FIGHT_PASS = "fight:pass"  # round
    FIGHT_OTHER = "fight:other"  # round, 1 for something else or 0 to attack after all
    FIGHT_SHEET = "fight:sheet"  # round, 1 if the throw that it holds up is a defence
    FIGHT_ADD = "fight:add"  # pending form
    FIGHT_ADDED = "fight:added"  # pending form
    FIGHT_PARTY = "fight:party"  # pending form
    FIGHT_NEXT = "fight:next"  # round
    FIGHT_CHANGE = "fight:change"  # round
    FIGHT_CHANGED = "fight:changed"  # round
    FIGHT_END = "fight:end"  # round

    # These end with the answer to "Which character?", if it was asked: which menu, and who.
    ROLL_ON = "wid:roll-on"  # call, attribute
    TEST = "wid:test"  # attribute, hits needed, harmless, expertise, pending form, call chosen
    OFFER = "wid:offer"  # player, character named, call chosen
    CALL_THROW_AS = "digits:call-throw-as"  # call, number, target (0 for none). 0 is nobody
    THROW_AS = "digits:throw-as"  # the same, for a challenge
    USE = "character:use"
    JOIN = "game:join"  # game
    QUICK_THROW = "quick:throw"  # quick game, number (0 for Random)
    QUICK_AGAIN = "quick:again"  # quick game, rating, attacker, defender (-1: bot), [1 if secret]
    QUICK_CANCEL = "quick:cancel"  # quick game
    QUICK_ROLL = "quick:roll"  # quick game
    QUICK_CANCEL_ROLL = "quick:cancel-roll"  # quick game
    QUICK_PEEK = "quick:peek"  # quick game
    QUICK_REVEAL = "quick:reveal"  # quick game

    def id(self, *numbers: int) -> str:
        return ":".join([self.value, *(str(int(number)) for number in numbers)])


def parse(custom_id: str) -> tuple[Route, list[int]]:
    """Raises ValueError for an id that is not ours.

    Of two joined by a slash, it reads the last. A form's checksum, after "#", is ignored.
    """
    group, name, *numbers = custom_id.partition("#")[0].rpartition("/")[2].split(":")
    return Route(f"{group}:{name}"), [int(number) for number in numbers]
