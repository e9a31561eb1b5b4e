"""A round is one call to a party. Each ends in a summary, whose Again begins the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import assert_never

from bot.game import calling, events, outbox, prompts
from bot.game.characters import roster
from bot.game.characters.sheet import Character
from bot.game.counters import counter as counters
from bot.game.counters.counter import Counter
from bot.game.games import game as games
from bot.game.owed import Kind
from bot.game.prompts import Absentee, Prompt, Status
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Person, Turn

# How many finished prompts lose their buttons as their game ends. Older ones keep them, and refuse.
_MOST_REDRAWN = 50


@dataclass(frozen=True)
class Totals:
    sheets: dict[int | None, Character]  # by id
    counters: list[Counter]
    strain_alert: int | None
    read_at: int
    superseded: bool  # whether a void has reopened the call since


async def sum_up(turn: Turn, call: Prompt, kind: Kind) -> None:
    """End a call, and ping its caller with the summary, a card that knows which ending it is."""
    call = await prompts.end(turn, call, Status.DONE, dms=False)
    game = await games.by_id(turn, call.game_id)
    outbox.post_card(turn, kind, call, pings=game.on_behalf_of(call.caller_id), facts=call.endings)


async def totals(
    turn: Turn,
    call: Prompt,
    ending: int | None,
    character_ids: Iterable[int | None],
    counter_ids: Sequence[int] = (),
) -> Totals:
    """What the summary of one of a call's endings shows beside its results.

    The counters are the call's own, and then its table's others that stand.
    """
    game = await games.by_id(turn, call.game_id)
    standing = [
        each
        for each in await counters.of_game(turn, game.id)
        if each.stands and each.is_at_table(game, call)
    ]
    shown = dict.fromkeys([*await counters.by_ids(turn, counter_ids), *standing])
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
