"""An offer to assist, from when it is stored until it is used, withdrawn or lapses."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NotRequired, TypedDict, assert_never

from bot.characters.sheet import current_name
from bot.core import events, outbox, timers
from bot.core.durations import DAY, HOUR
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.outbox import About
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import Actor, Transaction
from bot.db.sql import Columns
from bot.games import contexts, games, permissions
from bot.rounds import opening, rounds, stalls
from bot.rounds.model import Round, State
from bot.wid import tests

_LIFETIME = 30 * DAY


class AssistStatus(StrEnum):
    OPEN = "open"
    USED = "used"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"


@dataclass(frozen=True, kw_only=True)
class Assist:
    id: int
    guild_id: int
    channel_id: int
    player_id: int
    helper_id: int
    character_id: int | None
    helper_name: str
    call_id: int | None
    call_number: int | None
    status: AssistStatus = AssistStatus.OPEN
    game_id: int = 0
    parent_id: int = 0
    private: bool = False
    pinged_at: int | None = None  # when it last alerted its player
    paused: bool = False


_COLUMNS = Columns(
    "assists",
    Assist,
    types={"status": AssistStatus},
    read_as={"helper_name": current_name("helper_name", "assists.character_id")},
    derived={"paused": "EXISTS (SELECT 1 FROM timers WHERE subject_id = assists.id AND held_at)"},
)
_FOR_A_ROLL = """player_id = ? AND status = 'open' AND channel_id = ?
                 AND (+call_id IS NULL OR +call_id = ?) ORDER BY call_id IS NULL LIMIT 1"""


async def select(tx: Transaction, where: str, *values: object) -> list[Assist]:
    rows = await tx.db.all(f"SELECT {_COLUMNS.selected()} FROM assists WHERE {where}", *values)
    return [_COLUMNS.read(row) for row in rows]


async def by_id(tx: Transaction, assist_id: int | None) -> Assist | None:
    return next(iter(await select(tx, "id = ?", assist_id)), None)


async def waiting_for(
    tx: Transaction, player_id: int | None, channel_id: int, call: Round | None
) -> Assist | None:
    """The offer that this player's roll here would use."""
    found = await select(tx, _FOR_A_ROLL, player_id, channel_id, call.id if call else None)
    return next(iter(found), None)


async def use(
    tx: Transaction, player_id: int, channel_id: int, call: Round | None
) -> Assist | None:
    """Close and return the offer that `waiting_for` would find."""
    rows = await tx.db.write(
        f"""UPDATE assists SET status = 'used'
            WHERE id = (SELECT id FROM assists WHERE {_FOR_A_ROLL})
            RETURNING {_COLUMNS.selected()}""",
        *(player_id, channel_id, call.id if call else None),
    )
    for used in map(_COLUMNS.read, rows):
        tx.mark_stale(used.id)
        return used
    return None


async def may_ping(tx: Transaction, helper: Actor, player_id: int) -> bool:
    """One helper's offers alert a player at most once an hour."""
    where = "helper_id = ? AND +player_id = ? AND pinged_at > ?"
    if await select(tx, where, helper.id, player_id, tx.now - HOUR):
        return False
    return player_id not in await opening.tired_of(tx, helper)


async def store(tx: Transaction, made: Assist) -> None:
    await tx.db.insert("assists", _COLUMNS.row(made))
    # Closing an offer leaves this timer to find nothing to do, which saves the roll a statement.
    due_at, held_at = tx.now + _LIFETIME, tx.now if made.paused else None
    await timers.start(
        tx, Timer(made.id, TimerKind.LAPSE_OFFER, due_at, made.game_id, made.parent_id, held_at)
    )


async def close(tx: Transaction, made: Assist, status: AssistStatus) -> None:
    await tx.db.update("assists", made.id, status=status)
    call = await rounds.by_id(tx, made.call_id)
    tx.mark_stale(call.id if call and call.quiet else made.id)


async def is_helping(tx: Transaction, call: Round, helper_id: int | None, *, but: int = 0) -> bool:
    """Whether someone has an offer open in a call, or helped with a test there other than `but`."""
    theirs, ids = "call_id = ? AND +helper_id = ?", (call.id, helper_id)
    return bool(
        await select(tx, f"{theirs} AND +status = 'open'", *ids)
        or await tests.select(tx, f"{theirs} AND NOT void AND +id <> ?", *ids, but)
    )


class Withdrawal(TypedDict):
    by_id: int | None  # None if it lapsed
    player_id: int
    helper_id: int
    awaited_in: NotRequired[int]  # the call that now waits for the helper again


async def withdraw(tx: Transaction, actor: Actor, assist_id: int) -> Assist:
    made = await by_id(tx, assist_id)
    if made is None or made.guild_id != actor.guild_id or made.status is not AssistStatus.OPEN:
        raise UserError("That offer is no longer open. `/wid assist` makes a new one.")
    context = await contexts.of(tx, actor)
    if actor.id not in (made.player_id, made.helper_id) and not permissions.is_gm_of(context, made):
        raise permissions.only_a_gm(
            context, "Only a GM, the helper or the roller can withdraw this."
        )
    await close(tx, made, AssistStatus.WITHDRAWN)
    must_answer = await _await_helper(tx, made)
    told = [made.helper_id]
    if actor.id == made.helper_id and await may_ping(tx, actor, made.player_id):
        await tx.db.update("assists", made.id, pinged_at=tx.now)
        told = [made.player_id]
    facts = Withdrawal(by_id=actor.id, player_id=made.player_id, helper_id=made.helper_id)
    if must_answer and made.call_number:
        facts["awaited_in"] = made.call_number
    call = await rounds.by_id(tx, made.call_id)
    if not (call and call.quiet):
        outbox.reply(tx, MessageKind.WITHDRAWAL, made, facts, pings=told)
    elif must_answer and actor.id != made.helper_id:  # otherwise its card says all that is needed
        outbox.reply(tx, MessageKind.WITHDRAWAL, call, facts, pings=told)
    return replace(made, status=AssistStatus.WITHDRAWN)


async def _await_helper(tx: Transaction, withdrawn: Assist) -> bool:
    """Wait again for a helper whose answer was this offer. Returns whether it was."""
    call = await rounds.by_id(tx, withdrawn.call_id)
    participant = call.participant_of(withdrawn.helper_id) if call and call.is_open else None
    if call is None or participant is None or participant.state is not State.ASSISTED:
        return False
    tx.mark_stale(call.id)
    if await is_helping(tx, call, withdrawn.helper_id):
        return False
    call = await rounds.save_participants(tx, call, [replace(participant, state=State.AWAITED)])
    await stalls.wait_on(tx, call)
    return True


async def lapse_with(tx: Transaction, call: Round) -> None:
    await _lapse(tx, "call_id = ?", call.id)


async def expire(tx: Transaction, assist_id: int) -> None:
    await _lapse(tx, "id = ?", assist_id)


async def _lapse(tx: Transaction, where: str, *values: object) -> None:
    for made in await select(tx, f"{where} AND status = 'open'", *values):
        await close(tx, made, AssistStatus.LAPSED)
        if made.call_number and await _await_helper(tx, made):
            facts = Withdrawal(by_id=None, player_id=made.player_id, helper_id=made.helper_id)
            facts["awaited_in"] = made.call_number
            call = About(made.call_id or made.id, made.guild_id, made.channel_id)
            outbox.reply(tx, MessageKind.WITHDRAWAL, call, facts, pings=[made.helper_id])


async def on(tx: Transaction, event: events.Event) -> None:
    """The life cycle of offers."""
    match event:
        case events.GameEnded(game_id):
            await _lapse(tx, "game_id = ?", game_id)
        case events.PlayerLeft(game_id, player_id):
            await _lapse(tx, "game_id = ? AND ? IN (+player_id, +helper_id)", game_id, player_id)
        case events.PlayerExcused(call_id, player_id):
            await _lapse(tx, "call_id = ? AND +player_id = ?", call_id, player_id)
        case events.PlayerForgotten(player_id):
            await _lapse(tx, "(player_id = ?1 OR helper_id = ?1)", player_id)
        case events.SheetsDeleted(ids) | events.SheetsHandedOver(ids):
            await _lapse(tx, "character_id IN ?", ids)
        case events.PauseChanged(game_id) | events.PlaceMoved(game_id=game_id):
            game = await games.by_id(tx, game_id)
            made = await select(tx, "game_id = ? AND status = 'open'", game_id)
            tx.mark_stale(*(it.id for it in made if it.paused != game.is_paused_in(it.parent_id)))
        case events.PlaceLost(guild_id, place_id):
            await _lapse(tx, "guild_id = ? AND ? IN (channel_id, parent_id)", guild_id, place_id)
        case (
            events.SheetsReturned()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
        ):
            pass  # one that has lapsed stays so, and none names a counter
        case _:
            assert_never(event)
