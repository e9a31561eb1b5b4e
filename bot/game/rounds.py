"""A round is one call to a party. Each ends in a summary, whose Again begins the next."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from bot.game import calling, events, outbox, prompts, records
from bot.game.characters import roster
from bot.game.counters import counter as counters
from bot.game.games import away
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.prompts import Absentee, Prompt, Seat, SeatState, Status
from bot.game.records import Totals as Totals  # released here
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person, Turn

# How many finished prompts lose their buttons as their game ends. Older ones keep them, and refuse.
_MOST_REDRAWN = 50


_OWN = (SeatState.ANSWERED, SeatState.PASSED)
_WITHOUT_ROLLING = (SeatState.PASSED, SeatState.EXCUSED, SeatState.SKIPPED)


async def seats_for(turn: Turn, actor: Actor, party: Sequence[Person]) -> list[Seat]:
    """Seat a party, each as the character that they play here."""
    playing = await roster.cast(turn, actor, (person.id for person in party))
    return [
        Seat(position=at, player_id=each.id, nickname=each.nickname).taken_by(playing.get(each.id))
        for at, each in enumerate(party)
    ]


async def answer(turn: Turn, call: Prompt, seats: Sequence[Seat]) -> Prompt:
    """Note what has become of some seats. Whoever answers for themselves is no longer away."""
    await prompts.reseat(turn, call, seats)
    for seat in seats:
        # A pad is redrawn as its player's part ends, and not as others answer, to save requests.
        turn.touched(call.id, dm=seat.player_id)
        if seat.player_id and seat.state in _WITHOUT_ROLLING:
            await turn.emit(events.PlayerExcused(call.id, seat.player_id))
        if seat.away and seat.player_id and seat.player_id == turn.by_id and seat.state in _OWN:
            await away.come_back(turn, await games.by_id(turn, call.game_id), seat.player_id)
    return await prompts.current(turn, call)


async def sum_up(
    turn: Turn,
    call: Prompt,
    kind: Kind,
    *,
    others: Iterable[int | None] = (),
    counter_ids: Sequence[int] = (),
) -> None:
    """End a call, and ping its caller with the summary, a card that knows which ending it is.

    It records the totals of the seats' sheets, of some `others`, and of the counters.
    """
    involved = [*(seat.character_id for seat in call.seats), *others]
    record = records.written(await totals(turn, call, None, involved, counter_ids))
    call = await prompts.end(turn, call, Status.DONE, dms=False, record=record)
    game = await games.by_id(turn, call.game_id)
    outbox.post_card(turn, kind, call, pings=game.on_behalf_of(call.caller_id), facts=call.endings)


async def totals(
    turn: Turn,
    call: Prompt,
    ending: int | None,
    character_ids: Iterable[int | None],
    counter_ids: Sequence[int] = (),
) -> Totals:
    """Today's totals. The counters are the call's own, and its table's others that stand."""
    game = await games.by_id(turn, call.game_id)
    kept = await counters.of_game(turn, game.id)
    shown = [each for each in kept if each.id in counter_ids]
    shown += [it for it in kept if it.stands and it.is_at_table(game, call) and it not in shown]
    return Totals(
        sheets=await roster.by_ids(turn, character_ids),
        counters=[each for each in shown if each.shows_in(call.channel_id)],
        strain_alert=game.settings.strain_alert,
        read_at=turn.now,
        superseded=call.is_open or (ending or 0) != call.endings,
    )


async def go_again(
    turn: Turn, actor: Actor, call_id: int, summary: Kind, command: str
) -> tuple[Prompt, list[Person]]:
    """The round that Again carries on, and who is in the next. `command` starts one afresh."""
    last = await prompts.clicked(turn, call_id, actor.guild_id)
    await calling.require_sequel_rights(turn, actor, last, command)
    party, _ = await muster(turn, actor, last)
    if not party:
        raise Refusal(
            "Everyone in this round is down, away or gone. Call others with `{command}`.",
            command=command,
        )
    turn.touched(last.id, kind=summary)
    return last, party


async def muster(
    turn: Turn, actor: Actor, last: Prompt | None
) -> tuple[list[Person], tuple[Absentee, ...]]:
    """Who can play the round after `last`, and who cannot.

    It goes by the first round's party, so that whoever was left out for a while comes back.
    """
    if last is None:
        return [], ()
    first = await prompts.by_id(turn, last.origin_id) or last
    game = await games.by_id(turn, first.game_id)
    nicknames = {each.player_id: each.nickname for each in first.seats}
    nicknames |= {each.player_id: each.nickname for each in first.sitting_out}
    party = [Person(each, nicknames[each]) for each in outbox.people(nicknames)]
    playing = await roster.cast(turn, actor, (each.id for each in party))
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


async def on(turn: Turn, event: events.Event) -> None:
    """The life cycle of the buttons on summaries and reveals."""
    match event:
        case events.GameEnded(game_id):
            latest = await turn.db.all(
                """SELECT id FROM prompts WHERE game_id = ? AND status <> 'open' AND call_id IS NULL
                   ORDER BY number DESC LIMIT ?""",
                *(game_id, _MOST_REDRAWN),
            )
            turn.touched(*(row["id"] for row in latest))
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
