"""An offer as a row: finding, storing and closing one."""

from dataclasses import dataclass
from enum import StrEnum

from bot.db.columns import Columns
from bot.game import calling, prompts, timers
from bot.game.prompts import Prompt
from bot.game.spans import DAY, HOUR
from bot.game.timers import Chore, Timer
from bot.game.turn import Actor, Turn
from bot.game.wid import results

_LIFETIME = 30 * DAY


class OfferStatus(StrEnum):
    OPEN = "open"
    USED = "used"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"


@dataclass(frozen=True, kw_only=True)
class Offer:
    id: int
    guild_id: int
    channel_id: int
    player_id: int
    helper_id: int
    character_id: int | None
    helper_name: str
    call_id: int | None
    call_number: int | None
    status: OfferStatus = OfferStatus.OPEN
    game_id: int = 0
    home_id: int = 0
    private: bool = False
    pinged_at: int | None = None  # when it last alerted its player
    paused: bool = False


_COLUMNS = Columns(
    "offers",
    Offer,
    types={"status": OfferStatus},
    derived={"paused": "EXISTS (SELECT 1 FROM timers WHERE subject_id = offers.id AND held_at)"},
)
_FOR_A_ROLL = """player_id = ? AND status = 'open' AND channel_id = ?
                 AND (+call_id IS NULL OR +call_id = ?) ORDER BY call_id IS NULL LIMIT 1"""


async def select(turn: Turn, where: str, *values: object) -> list[Offer]:
    rows = await turn.db.all(f"SELECT {_COLUMNS.selected()} FROM offers WHERE {where}", *values)
    return [_COLUMNS.read(row) for row in rows]


async def by_id(turn: Turn, offer_id: int | None) -> Offer | None:
    return next(iter(await select(turn, "id = ?", offer_id)), None)


async def waiting_for(
    turn: Turn, player_id: int | None, channel_id: int, call: Prompt | None
) -> Offer | None:
    """The offer that this player's roll here would use."""
    found = await select(turn, _FOR_A_ROLL, player_id, channel_id, call.id if call else None)
    return next(iter(found), None)


async def use(turn: Turn, player_id: int, channel_id: int, call: Prompt | None) -> Offer | None:
    """Close and return the offer that `waiting_for` would find."""
    rows = await turn.db.write(
        f"""UPDATE offers SET status = 'used' WHERE id = (SELECT id FROM offers WHERE {_FOR_A_ROLL})
            RETURNING {_COLUMNS.selected()}""",
        *(player_id, channel_id, call.id if call else None),
    )
    for used in map(_COLUMNS.read, rows):
        turn.touched(used.id)
        return used
    return None


async def may_ping(turn: Turn, helper: Actor, player_id: int) -> bool:
    """One helper's offers alert a player at most once an hour."""
    where = "helper_id = ? AND +player_id = ? AND pinged_at > ?"
    if await select(turn, where, helper.id, player_id, turn.now - HOUR):
        return False
    return player_id not in await calling.tired_of(turn, helper)


async def store(turn: Turn, made: Offer) -> None:
    await turn.db.insert("offers", _COLUMNS.row(made))
    # Closing an offer leaves this timer to find nothing to do, which saves the roll a statement.
    due_at, held_at = turn.now + _LIFETIME, turn.now if made.paused else None
    await timers.start(
        turn, Timer(made.id, Chore.LAPSE_OFFER, due_at, made.game_id, made.home_id, held_at)
    )


async def close(turn: Turn, made: Offer, status: OfferStatus) -> None:
    await turn.db.update("offers", made.id, status=status)
    call = await prompts.by_id(turn, made.call_id)
    turn.touched(call.id if call and call.quiet else made.id)


async def is_helping(turn: Turn, call: Prompt, helper_id: int | None, *, but: int = 0) -> bool:
    """Whether someone has an offer open in a call, or helped with a test there other than `but`."""
    theirs, ids = "call_id = ? AND +helper_id = ?", (call.id, helper_id)
    return bool(
        await select(turn, f"{theirs} AND +status = 'open'", *ids)
        or await results.select(turn, f"{theirs} AND NOT void AND +id <> ?", *ids, but)
    )
