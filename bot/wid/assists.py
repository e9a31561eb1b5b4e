"""An offer to assist, from when it is stored until it is used, withdrawn or lapses."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NotRequired, TypedDict, assert_never

from bot.characters.sheet import current_name
from bot.core import events, outbox, timers
from bot.core.durations import DAY, HOUR
from bot.core.errors import UserError
from bot.core.messages import MessageKind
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
    tx.mark_stale(*(row["id"] for row in rows))
    return _COLUMNS.read(rows[0]) if rows else None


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
    call, facts = await _close(tx, made, AssistStatus.WITHDRAWN, actor.id)
    told = [made.helper_id]
    if actor.id == made.helper_id and await may_ping(tx, actor, made.player_id):
        await tx.db.update("assists", made.id, pinged_at=tx.now)
        told = [made.player_id]
    if not (call and call.quiet):
        outbox.reply(tx, MessageKind.WITHDRAWAL, made, facts, pings=told)
    elif "awaited_in" in facts and actor.id != made.helper_id:  # otherwise its card says it all
        outbox.reply(tx, MessageKind.WITHDRAWAL, call, facts, pings=told)
    return replace(made, status=AssistStatus.WITHDRAWN)


async def _close(
    tx: Transaction, made: Assist, status: AssistStatus, by_id: int | None
) -> tuple[Round | None, Withdrawal]:
    """End an offer unused, and wait again for a helper whose answer it was. Returns its call."""
    await tx.db.update("assists", made.id, status=status)
    call = await rounds.by_id(tx, made.call_id)
    tx.mark_stale(call.id if call and call.quiet else made.id)
    facts = Withdrawal(by_id=by_id, player_id=made.player_id, helper_id=made.helper_id)
    participant = call.participant_of(made.helper_id) if call and call.is_open else None
    if call and participant and participant.state is State.ASSISTED:
        tx.mark_stale(call.id)
        if not await is_helping(tx, call, made.helper_id):
            awaited = replace(participant, state=State.AWAITED)
            await stalls.wait_on(tx, await rounds.save_participants(tx, call, [awaited]))
            facts["awaited_in"] = call.number
    return call, facts


async def expire(tx: Transaction, assist_id: int) -> None:
    await lapse(tx, "id = ?", assist_id)


async def lapse(tx: Transaction, where: str, *values: object) -> None:
    for made in await select(tx, f"{where} AND status = 'open'", *values):
        call, facts = await _close(tx, made, AssistStatus.LAPSED, None)
        if call and "awaited_in" in facts:
            outbox.reply(tx, MessageKind.WITHDRAWAL, call, facts, pings=[made.helper_id])


async def on(tx: Transaction, event: events.Event) -> None:
    """The life cycle of offers."""
    match event:
        case events.GameEnded(game_id):
            await lapse(tx, "game_id = ?", game_id)
        case events.PlayerLeft(game_id, player_id):
            await lapse(tx, "game_id = ? AND ? IN (+player_id, +helper_id)", game_id, player_id)
        case events.PlayerExcused(call_id, player_id):
            await lapse(tx, "call_id = ? AND +player_id = ?", call_id, player_id)
        case events.PlayerForgotten(player_id):
            await lapse(tx, "(player_id = ?1 OR helper_id = ?1)", player_id)
        case events.SheetsDeleted(ids) | events.SheetsHandedOver(ids):
            await lapse(tx, "character_id IN ?", ids)
        case events.PauseChanged(game_id) | events.PlaceMoved(game_id=game_id):
            game = await games.by_id(tx, game_id)
            made = await select(tx, "game_id = ? AND status = 'open'", game_id)
            tx.mark_stale(*(it.id for it in made if it.paused != game.is_paused_in(it.parent_id)))
        case events.PlaceLost(guild_id, place_id):
            await lapse(tx, "guild_id = ? AND ? IN (channel_id, parent_id)", guild_id, place_id)
        case (
            events.SheetsReturned()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
        ):
            pass  # one that has lapsed stays so, and none names a counter
        case _:
            assert_never(event)
