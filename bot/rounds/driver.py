"""The one driver of a round: it notes answers, and asks the round's rules what follows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NotRequired, TypedDict

from bot.characters import roster
from bot.core import events, outbox
from bot.core.errors import Mention, UserError
from bot.core.messages import MessageKind
from bot.core.outbox import Subject
from bot.core.transaction import FORGOTTEN, Actor, Person, Transaction, new_id
from bot.counters import counters
from bot.games import contexts, games, parties, permissions, servers
from bot.rounds import again, away, opening, rounds, stalls, totals
from bot.rounds.model import Options, Participant, Round, RoundRules, State, Status

_TAKING_PART = (State.AWAITED, State.ANSWERED, State.PASSED)
_WITHOUT_ROLLING = (State.PASSED, State.EXCUSED, State.SKIPPED)


class Cancellation(TypedDict):
    kind: str
    number: int
    by_id: int | None  # None when it could not go on
    told: list[int]
    excused_id: NotRequired[int]  # the player whom it could not do without
    fallen: NotRequired[str]  # the attacker whom it could not do without


async def participants_for(
    tx: Transaction, location: roster.Location, party: Sequence[Person]
) -> list[Participant]:
    """A party, each with the character that they play here, or whose post they are called for."""
    playing, participants = await roster.called(tx, location, party), []
    for at, each in enumerate(party):
        called = Participant(position=at, player_id=each.id, nickname=each.nickname)
        called = replace(called, post_id=each.post_id, called_as=each.character_id)
        participants.append(called.playing(playing.get(each.id)))
    return participants


async def open_call(
    tx: Transaction,
    actor: Actor,
    rules: RoundRules,
    participants: Sequence[Participant],
    options: Options,
    *,
    after: Round | None,
    quiet: bool | None,
    **fields: Any,
) -> Round:
    """Open a round for a party. Unless a form said whether it is `quiet`, it is as the last was."""
    context = await contexts.of(tx, actor)
    is_news = quiet != context.game.quiet or not (context.game.quiet_chosen or after)
    if quiet is None:
        quiet = after.quiet if after else context.game.quiet
    elif is_news and permissions.is_gm(context) and rules.sets_quiet:
        await servers.ensure_row(tx, actor.guild_id)
        await tx.db.update("games", context.game.id, quiet=quiet, quiet_chosen=True)
    if after:
        able, absent = await again.next_party(tx, after)
        party = {each.player_id for each in participants}
        out = {each.player_id: each for each in (*absent, *fields.get("sitting_out", ()))}
        fields["sitting_out"] = tuple(out[each] for each in sorted(out.keys() - party))
        if party != {each.id for each in able}:  # later rounds now go by this one's party
            fields["id"] = fields["first_id"] = new_id()
    return await opening.start(
        tx, actor, rules, participants, options, after=after, quiet=bool(quiet), **fields
    )


def publish(
    tx: Transaction, call: Round | None, kind: MessageKind, subject: Subject, **card: Any
) -> None:
    """Show a result or an assist: as a card of its own, or as a line on its quiet round's card."""
    if call and call.quiet:
        tx.mark_stale(call.id)
        tx.private = True
    else:
        outbox.post_card(tx, kind, subject, **card)


def mark_results_stale(tx: Transaction, call: Round | None) -> None:
    """Redraw the cards that show a round's results. A quiet one's own card has none, once over."""
    if call:
        has_shrunk = call.quiet and call.status is Status.DONE
        tx.mark_stale(call.id, kind=call.rules.summary if has_shrunk else None)


async def advance(tx: Transaction, round_: Round, answered: Sequence[Participant] = ()) -> Round:
    """Store answers, work out who is still awaited, and finish the round if that is nobody."""
    round_ = await _save(tx, round_, answered)
    changed = await round_.rules.changed_participants(tx, round_)
    round_ = await _save(tx, round_, changed)
    _ask_again(tx, round_, [each for each in changed if each.may_answer])
    if round_.awaited:
        await stalls.wait_on(tx, round_)
    else:
        await round_.rules.finish(tx, round_)
    return await rounds.current(tx, round_)


async def _save(tx: Transaction, round_: Round, changed: Sequence[Participant]) -> Round:
    """Store what has become of some participants. Whoever answers is no longer away."""
    was = {each.position: each.state for each in round_.participants}
    checked = [await _with_own_sheet(tx, each, was.get(each.position)) for each in changed]
    await rounds.save_participants(tx, round_, checked)
    for each in changed:
        if each.state is not was.get(each.position):
            # To save requests, a pad is redrawn as its player's part ends, not as others answer.
            tx.mark_stale(round_.id, dm=each.player_id)
        if each.player_id and each.state in _WITHOUT_ROLLING:
            await tx.emit(events.PlayerExcused(round_.id, each.player_id))
        if each.away and tx.by_id and each.player_id == tx.by_id and each.state in _TAKING_PART:
            await away.come_back(tx, await games.by_id(tx, round_.game_id), tx.by_id)
    return await rounds.current(tx, round_)


async def _with_own_sheet(tx: Transaction, each: Participant, was: State | None) -> Participant:
    """Someone who is asked again, after their sheet was deleted or handed over, has none."""
    if each.state is not State.AWAITED or was in (None, State.AWAITED) or not each.character_id:
        return each
    sheet = await roster.by_id(tx, each.character_id)
    return each if sheet and sheet.player_id == each.player_id else each.playing(None)


def _ask_again(tx: Transaction, round_: Round, asked: Sequence[Participant]) -> None:
    # The thrower of a sealed throw could otherwise get round the limit on alerts, by excusing a GM.
    if round_.rules.waits_for_gm and (round_.held_at or tx.by_id == round_.caller_id):
        return
    if pings := opening.to_alert(tx, round_, asked):
        outbox.reply(tx, MessageKind.REMINDER, round_, None, pings=pings)


async def is_still_in_game(tx: Transaction, round_: Round, each: Participant) -> bool:
    return each.player_id not in (FORGOTTEN, *(await games.by_id(tx, round_.game_id)).gone)


async def add_players(tx: Transaction, call: Round, party: Sequence[Person]) -> list[Participant]:
    """Bring players into an open call, or back into it. Returns those who are now awaited."""
    call.require_open()
    known = [each for person in party if (each := call.participant_of(person.id))]
    if still_in := [each.player_id or 0 for each in known if each.state is not State.EXCUSED]:
        raise UserError(
            "#{number} already has {players}. Pick only those who are missing.",
            number=call.number,
            players=Mention.of(*still_in),
        )
    new = await participants_for(tx, call, [it for it in party if not call.participant_of(it.id)])
    if len(call.player_ids) + len(new) > parties.LARGEST:
        raise UserError("A round has at most {most} players. Pick fewer.", most=parties.LARGEST)
    absent, first = (await games.by_id(tx, call.game_id)).away, len(call.participants)
    new = [replace(it, position=first + it.position, away=it.player_id in absent) for it in new]
    added = [replace(each, state=State.AWAITED) for each in known]
    added += await call.rules.admit(tx, call, new)
    sql = "DELETE FROM sitting_out WHERE round_id = ? AND player_id IN ?"
    await tx.db.write(sql, call.id, [each.id for each in party])
    await rounds.change(tx, call, first_id=call.id)  # later rounds now go by this one's party
    tx.clear_cache()
    call = await advance(tx, await rounds.current(tx, call), added)
    return [each for each in call.awaited if each.position in (it.position for it in added)]


async def rejoin(tx: Transaction, call: Round, player_id: int) -> Round:
    """A player who is away, and so is left out of an open call, comes back by tapping it."""
    own = call.participant_of(player_id)
    out = {it.player_id: it.nickname for it in call.sitting_out if it.why == "away"}
    if call.is_open and (player_id in out or (own and own.away and own.state is State.EXCUSED)):
        game = await games.by_id(tx, call.game_id)
        if player_id not in game.gone:
            await add_players(tx, call, [Person(player_id, out.get(player_id, ""))])
            await away.come_back(tx, game, player_id)
    return await rounds.current(tx, call)


async def sum_up(
    tx: Transaction, call: Round, *, others: Iterable[int | None] = (), pings: Iterable[int] = ()
) -> None:
    """End a call, and ping its caller with the summary, a card that knows which ending it is.

    It records the totals of the participants' sheets, of some `others`, and of the counters.
    """
    sheet_ids = [*(each.character_id for each in call.participants), *others]
    record = await totals.snapshot(tx, call, sheet_ids)
    call = await rounds.end(tx, call, Status.DONE, dms=False, record=record)
    pings = [*(await games.by_id(tx, call.game_id)).on_behalf_of(call.caller_id), *pings]
    summary = call.rules.summary or call.rules.card
    outbox.post_card(tx, summary, call, pings=pings, facts=call.endings, is_linked=bool(call.quiet))


async def reopen_if_needed(tx: Transaction, call: Round) -> None:
    """Open a round again if it ended for want of a target, and a correction has raised one."""
    changed = await call.rules.changed_participants(tx, call) if call.may_reopen else []
    if any(each.may_answer for each in changed):
        await opening.reopen(tx, call)
        await advance(tx, await rounds.current(tx, call))


async def follow_change(tx: Transaction, change: events.SheetsOrCountersChanged) -> None:
    """Bring up to date every open round that involves the sheets or counters that changed."""
    for round_ in await rounds.involving(tx, change.ids):
        if not change.totals_only:
            await _review(tx, round_, change.ids)
        elif round_.rules.shows_totals(round_):
            tx.mark_stale(round_.id)


async def _review(tx: Transaction, round_: Round, changed_ids: Sequence[int]) -> None:
    own = await counters.by_ids(tx, [each.counter_id for each in round_.participants])
    if fallen := round_.rules.fallen_attacker(round_, [each.id for each in own if each.stands]):
        await call_off(tx, round_, by_id=None, fallen=fallen.name)
        return
    for each in round_.rules.stale_pads(round_, changed_ids):
        tx.mark_stale(round_.id, dm=each.player_id)
    await advance(tx, round_)


async def go_on_without(
    tx: Transaction, round_: Round, player_id: int, state: State, *, by_id: int | None
) -> None:
    """Stop waiting for a player, whose companions go too. A round that needs them is cancelled."""
    if round_.rules.needs(round_, player_id):
        await call_off(tx, round_, by_id=by_id, sparing=player_id)
    else:
        theirs = (each for each in round_.participants if each.player_id == player_id)
        await advance(tx, round_, [replace(each, state=state) for each in theirs])


async def call_off(
    tx: Transaction, round_: Round, *, by_id: int | None, sparing: int = 0, fallen: str = ""
) -> None:
    """End a round without a result, and tell its caller and those who had answered."""
    answered = [each.player_id for each in round_.participants if each.state is State.ANSWERED]
    callers = (await games.by_id(tx, round_.game_id)).on_behalf_of(round_.caller_id)
    told = outbox.people([*callers, *answered], but=[by_id, sparing])
    await drop(tx, round_)
    if round_.rules.waits_for_gm and not told:
        return  # its card says so, and nobody else was waiting for it
    facts = Cancellation(kind=round_.rules.noun, number=round_.number, by_id=by_id, told=told)
    if by_id and sparing:
        facts["excused_id"] = sparing
    if fallen:
        facts["fallen"] = fallen
    outbox.reply(tx, MessageKind.CANCELLATION, round_, facts, pings=told)


async def drop(tx: Transaction, round_: Round) -> None:
    """End a round without a result or a word. Any throw already made is wiped, unseen."""
    wiped = [replace(each, throw=None, held=None) for each in round_.participants]
    wiped = [replace(it, state=State.SKIPPED) if it.state is State.AWAITED else it for it in wiped]
    await rounds.end(tx, await rounds.save_participants(tx, round_, wiped), Status.CANCELLED)
    await round_.rules.after_cancel(tx, round_)
    await again.unlink(tx, round_)
