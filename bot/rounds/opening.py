"""Opening a round: who may, how many, who is alerted, and when it reminds them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from bot.core import deliveries, durations, outbox, timers
from bot.core.errors import UserError
from bot.core.timers import TimerKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.games import contexts, games, members, permissions, servers
from bot.games.games import Game
from bot.i18n import N_
from bot.rounds import rounds, stalls
from bot.rounds.model import Options, Participant, Round, RoundRules, State, Status

MAX_OPEN = 25
IGNORED_BEFORE_MUTING = 3
_FOR_OTHERS = {
    "call": N_("Only a GM can start a call for other people here. Take part, or ask one."),
    "challenge": N_(
        "Only a GM can start a challenge for other people here. Take part, or ask one."
    ),
}

# Seconds, None for no deadline, or whatever the server has set.
Deadline = int | None | Literal["default"]


def read_deadline(typed: str | None) -> Deadline:
    return "default" if typed is None else durations.read(typed)


async def start(
    tx: Transaction,
    actor: Actor,
    rules: RoundRules,
    participants: Sequence[Participant],
    options: Options,
    *,
    note: str,
    deadline: Deadline,
    after: Round | None = None,
    **fields: Any,
) -> Round:
    """Store a round and start its timers. `after` is the round that Again carries on.

    `fields` are any others of the round's.
    """
    context = await contexts.of(tx, actor)
    game, by_gm = context.game, permissions.is_gm(context)
    await require_room(tx, actor)
    muted = await tired_of(tx, actor)
    duration = game.settings.deadline if deadline == "default" else deadline
    round_ = Round(
        id=new_id(),
        kind=rules.card,
        guild_id=actor.guild_id,
        game_id=game.id,
        game_name=game.name,
        number=await servers.take_number(tx, actor.guild_id),
        channel_id=actor.channel_id,
        parent_id=actor.parent_id,
        private=actor.private,
        caller_id=actor.id,
        caller_name=actor.nickname_of(actor.id),
        by_gm=by_gm,
        options=replace(options, on_post=bool(participants[0].post_id)),
        note=note,
        note_by=_writer(after) if after and note and note == after.note else None,
        first_id=(after.first_id or after.id) if after else None,
        participants=tuple(
            replace(it, position=at, muted=it.player_id in muted, away=it.player_id in game.away)
            for at, it in enumerate(participants)
        ),
        **_schedule(tx, game, actor.parent_id, duration),
    )
    round_ = replace(round_, **fields)
    if not round_.participant_of(actor.id) and not permissions.may_call_others(context):
        raise permissions.only_a_gm(context, _FOR_OTHERS[rules.noun])
    await rounds.store(tx, round_)
    await _start_timers(tx, round_)
    await contexts.note_names(tx, actor)
    await servers.note_gm(tx, context)
    if by_gm and actor.id in game.gone and actor.id not in game.on_behalf_of(actor.id):
        # They stepped down or left the party, but still run calls, and must hear of them.
        await members.mark(tx, game, actor.id, gone=False)
    if after:
        await rounds.change(tx, after, next_id=round_.id)
    return round_


async def post_cards(tx: Transaction, round_: Round, state: object) -> None:
    """Post a new round's card, drawn from `state`. Each player gets a pad by DM, or else a ping."""
    pings = alerted = to_alert(tx, round_, round_.awaited)
    if round_.rules.pad:
        pings = sorted(await deliveries.refusing_dms(tx, alerted))
    outbox.post_card(tx, round_.rules.card, round_, pings=pings, state=state)
    send_pads(tx, round_, outbox.people(alerted, but=pings))
    await stalls.check(tx, round_)


def send_pads(tx: Transaction, round_: Round, player_ids: Sequence[int]) -> None:
    if pad := round_.rules.pad:
        for each in player_ids:
            outbox.post_card(tx, pad, round_, dm=each, silent=each == round_.caller_id)


def _writer(round_: Round) -> int:
    return round_.caller_id if round_.note_by is None else round_.note_by


async def reopen(tx: Transaction, round_: Round) -> None:
    """Wait again, for as long as the first time."""
    times = _schedule(tx, await games.by_id(tx, round_.game_id), round_.parent_id, round_.duration)
    round_ = await rounds.change(tx, round_, status=Status.OPEN, stall_told=False, **times)
    await _start_timers(tx, round_)


def to_alert(tx: Transaction, round_: Round, participants: Sequence[Participant]) -> list[int]:
    """The players of these participants, but for any who are being spared this caller's alerts."""
    quiet_hour = tx.now < round_.opened_at + durations.HOUR
    return [
        each.player_id
        for each in participants
        if each.player_id and not (each.muted and quiet_hour and each.state is not State.ANSWERED)
    ]


async def require_room(tx: Transaction, actor: Actor) -> None:
    if (await contexts.of(tx, actor)).open_rounds >= MAX_OPEN:
        raise UserError(
            "You already have {most} open challenges and calls in this server, which is the "
            "limit. `/waiting` lists them, and can cancel one.",
            most=MAX_OPEN,
        )


async def tired_of(tx: Transaction, actor: Actor) -> set[int]:
    """Who has ignored enough of this caller's alerts within the hour.

    A GM's calls are not counted, but for those that a named game's GM makes on strangers to it.
    Anyone who owns a thread may be such a GM, and can give a stranger a sheet.
    """
    if permissions.is_gm_by_server(await contexts.of(tx, actor)):
        return set()
    rows = await tx.db.all(
        """SELECT player_id FROM rounds JOIN participants ON round_id = id
           WHERE caller_id = ?1 AND opened_at > ?2
             AND +player_id <> ?1 AND state NOT IN ('answered', 'passed', 'assisted') AND NOT muted
             AND (NOT by_gm OR game_id <> guild_id
                  AND NOT EXISTS (SELECT 1 FROM members WHERE joined
                                  AND game_id = rounds.game_id
                                  AND player_id = participants.player_id)
                  AND NOT EXISTS (SELECT 1 FROM characters CROSS JOIN game_sheets
                                  WHERE player_id = participants.player_id AND NOT given
                                    AND character_id = id AND game_id = rounds.game_id))
           GROUP BY +player_id HAVING count(*) >= ?3""",
        *(actor.id, tx.now - durations.HOUR, IGNORED_BEFORE_MUTING),
    )
    return {row["player_id"] for row in rows}


def _schedule(tx: Transaction, game: Game, parent_id: int, duration: int | None) -> dict[str, Any]:
    """The times of a round that begins to wait now."""
    wait = game.settings.remind_after
    if wait and duration:
        wait = min(wait, duration // 2)
    return {
        "opened_at": tx.now,
        "remind_at": tx.now + wait if wait else None,
        "deadline_at": tx.now + duration if duration else None,
        "held_at": tx.now if game.is_paused_in(parent_id) else None,
    }


async def _start_timers(tx: Transaction, round_: Round) -> None:
    times = {TimerKind.REMIND: round_.remind_at, TimerKind.STALL: stalls.due_at(round_)}
    due = [round_.timer(kind, at) for kind, at in times.items() if at and at > tx.now]
    if round_.deadline_at:
        due.append(round_.timer(TimerKind.DEADLINE, round_.deadline_at))
    await timers.start(tx, *due)
