"""A round is one call to a party. Each ends in a summary, whose Again begins the next."""

from collections.abc import Iterable, Sequence
from typing import Any, assert_never

from bot.characters import roster
from bot.core import events, outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.outbox import Subject
from bot.core.transaction import Actor, Person, Transaction, new_id
from bot.counters import counters
from bot.games import contexts, games, permissions, servers
from bot.rounds import away, opening, rounds
from bot.rounds import totals as rounds_totals
from bot.rounds.model import Absentee, Participant, Round, RoundKind, State, Status
from bot.rounds.totals import Totals

# How many finished rounds lose their buttons as their game ends. Older ones keep them, and refuse.
_MAX_REDRAWN = 50


SUMMARIES = {
    "call": MessageKind.ALL_IN,
    "digits_call": MessageKind.DIGITS_SUMMARY,
    "fight_call": MessageKind.FIGHT_SUMMARY,
}
_OWN = (State.ANSWERED, State.PASSED)
_WITHOUT_ROLLING = (State.PASSED, State.EXCUSED, State.SKIPPED)


async def participants_for(
    tx: Transaction, actor: Actor, party: Sequence[Person]
) -> list[Participant]:
    """Seat a party, each as the character that they play here."""
    playing = await roster.cast(tx, actor, (person.id for person in party))
    return [
        Participant(
            position=at, player_id=each.id, nickname=each.nickname, post_id=each.post_id
        ).taken_by(playing.get(each.id))
        for at, each in enumerate(party)
    ]


async def open_round(
    tx: Transaction,
    actor: Actor,
    kind: RoundKind,
    participants: Sequence[Participant],
    *,
    after: Round | None,
    quiet: bool | None,
    **fields: Any,
) -> Round:
    """Open a call. Unless a form said whether it is `quiet`, it is as the last was."""
    context = await contexts.of(tx, actor)
    if quiet is None:
        quiet = after.quiet if after else context.game.quiet
    elif quiet != context.game.quiet and permissions.is_gm(context) and kind != "fight_call":
        # A fight's box always starts ticked, so it says nothing of how they like their calls.
        await servers.ensure_row(tx, actor.guild_id)
        await tx.db.update("games", context.game.id, quiet=quiet)
    if after:
        able, absent = await next_party(tx, actor, after)
        party = {each.player_id for each in participants}
        out = {each.player_id: each for each in (*absent, *fields.get("sitting_out", ()))}
        fields["sitting_out"] = tuple(out[each] for each in sorted(out.keys() - party))
        if party != {each.id for each in able}:  # later rounds now go by this one's party
            fields["id"] = fields["first_id"] = new_id()
    return await opening.open_and_store(
        tx, actor, kind, participants=participants, after=after, quiet=bool(quiet), **fields
    )


def publish(
    tx: Transaction,
    call: Round | None,
    kind: MessageKind,
    subject: Subject,
    *,
    pings: Iterable[int] = (),
) -> None:
    """Show a result or an offer: as a card of its own, or as a line on its quiet round's."""
    if call and call.quiet:
        tx.mark_stale(call.id)
        tx.private = True
    else:
        # A reveal is loaded when it is sent, since it replies to its call's card.
        state = None if isinstance(subject, Round) else subject
        outbox.post_card(tx, kind, subject, pings=pings, state=state)


def mark_stale(tx: Transaction, call: Round | None, *, dm: int | None = None) -> None:
    """Redraw the cards that show a round's results. A quiet one's own card has none, once over."""
    if call:
        has_shrunk = call.quiet and call.status is Status.DONE and not dm
        tx.mark_stale(call.id, dm=dm, kind=SUMMARIES[call.kind] if has_shrunk else None)


async def answer(tx: Transaction, call: Round, participants: Sequence[Participant]) -> Round:
    """Note what has become of some participants. Whoever answers for themselves is no longer away."""
    await rounds.save_participants(
        tx, call, [await _without_deleted(tx, each) for each in participants]
    )
    for participant in participants:
        # A pad is redrawn as its player's part ends, and not as others answer, to save requests.
        tx.mark_stale(call.id, dm=participant.player_id)
        if participant.player_id and participant.state in _WITHOUT_ROLLING:
            await tx.emit(events.PlayerExcused(call.id, participant.player_id))
        if (
            participant.away
            and participant.player_id
            and participant.player_id == tx.by_id
            and participant.state in _OWN
        ):
            await away.come_back(tx, await games.by_id(tx, call.game_id), participant.player_id)
    return await rounds.current(tx, call)


async def _without_deleted(tx: Transaction, participant: Participant) -> Participant:
    """Empty a participant that is asked again after its sheet was deleted, so that it is cast afresh."""
    if participant.state is not State.AWAITED or not participant.character_id:
        return participant
    return (
        participant
        if await roster.by_id(tx, participant.character_id)
        else participant.taken_by(None)
    )


async def sum_up(
    tx: Transaction,
    call: Round,
    kind: MessageKind,
    *,
    others: Iterable[int | None] = (),
    counter_ids: Sequence[int] = (),
    pings: Iterable[int] = (),
) -> None:
    """End a call, and ping its caller with the summary, a card that knows which ending it is.

    It records the totals of the participants' sheets, of some `others`, and of the counters.
    """
    involved = [*(each.character_id for each in call.participants), *others]
    record = rounds_totals.to_record(call, await totals(tx, call, None, involved, counter_ids))
    call = await rounds.end(tx, call, Status.DONE, dms=False, record=record)
    game = await games.by_id(tx, call.game_id)
    pings = [*game.on_behalf_of(call.caller_id), *pings]
    outbox.post_card(tx, kind, call, pings=pings, facts=call.endings, is_linked=bool(call.quiet))


async def totals(
    tx: Transaction,
    call: Round,
    ending: int | None,
    character_ids: Iterable[int | None],
    counter_ids: Sequence[int] = (),
) -> Totals:
    """Today's totals. The counters are the call's own, and its table's others that stand."""
    game = await games.by_id(tx, call.game_id)
    kept = await counters.of_game(tx, game.id)
    shown = [each for each in kept if each.id in counter_ids]
    shown += [it for it in kept if it.stands and it.is_at_table(game, call) and it not in shown]
    return Totals(
        sheets=await roster.by_ids(tx, character_ids),
        counters=[each for each in shown if each.shows_in(call.channel_id)],
        strain_alert=game.settings.strain_alert,
        read_at=tx.now,
        superseded=call.is_open or (ending or 0) != call.endings,
    )


async def go_again(
    tx: Transaction,
    actor: Actor,
    call_id: int,
    summary: MessageKind,
    command: str,
    party: Sequence[Person] = (),
) -> tuple[Round, list[Person]]:
    """The round that Again carries on, and who is in the next, unless a form gave the `party`.

    `command` starts one afresh.
    """
    last, able = await to_change(tx, actor, call_id, command)
    if not (party or able):
        raise UserError(
            "Everyone in this round is down, away or gone. Call others with `{command}`.",
            command=command,
        )
    tx.mark_stale(last.id, kind=summary)
    return last, list(party or able)


async def to_change(
    tx: Transaction, actor: Actor, call_id: int, command: str
) -> tuple[Round, list[Person]]:
    """A round that the actor may carry on, and those of its party who can play."""
    last = await rounds.clicked(tx, call_id, actor.guild_id)
    await opening.require_may_continue(tx, actor, last, command)
    able, _ = await next_party(tx, actor, last)
    return last, able


async def next_party(
    tx: Transaction, actor: Actor, last: Round
) -> tuple[list[Person], tuple[Absentee, ...]]:
    """Who can play the round after `last`, and who cannot.

    It goes by the first round's party, so that whoever was left out for a while comes back.
    """
    first = await rounds.by_id(tx, last.first_id) or last
    game = await games.by_id(tx, first.game_id)
    nicknames = {each.player_id: each.nickname for each in first.participants}
    nicknames |= {each.player_id: each.nickname for each in first.sitting_out}
    party = [Person(each, nicknames[each]) for each in outbox.people(nicknames)]
    playing = await roster.cast(tx, actor, (each.id for each in party))
    able, absent = [], []
    for each in party:
        if each.id in game.gone:
            absent.append(Absentee(each.id, each.nickname, "gone"))
        elif each.id in game.away:
            absent.append(Absentee(each.id, each.nickname, "away"))
        elif each.id in playing and playing[each.id].is_down:
            absent.append(Absentee(each.id, each.nickname, "down"))
        else:
            able.append(each)
    return able, tuple(sorted(absent))


async def on(tx: Transaction, event: events.Event) -> None:
    """The life cycle of the buttons on summaries and reveals."""
    match event:
        case events.GameEnded(game_id):
            latest = await tx.db.all(
                """SELECT id FROM rounds WHERE game_id = ? AND status <> 'open' AND call_id IS NULL
                   ORDER BY number DESC LIMIT ?""",
                *(game_id, _MAX_REDRAWN),
            )
            tx.mark_stale(*(row["id"] for row in latest))
        case (
            events.PauseChanged()
            | events.PlayerLeft()
            | events.PlayerExcused()
            | events.PlayerForgotten()
            | events.SheetsDeleted()
            | events.SheetsHandedOver()
            | events.SheetsReturned()
            | events.CountersChanged()
            | events.PlaceLost()
            | events.PlaceMoved()
        ):
            pass  # they run no clock, and each tap finds out afresh who and what can go on
        case _:
            assert_never(event)
