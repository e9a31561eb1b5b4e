"""What the summaries of both games' rounds have in common."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from discord import ButtonStyle

from bot.delivery.cards import Card, link
from bot.delivery.message import Button, Message
from bot.game import outbox, prompts, rounds
from bot.game.counters.counter import Counter
from bot.game.owed import Owed
from bot.game.prompts import Prompt, SeatState, Status
from bot.game.rounds import Totals
from bot.game.text import shortened
from bot.game.turn import Turn
from bot.language import marked, tr
from cogs.ui import points, words
from cogs.ui.routes import Route
from cogs.ui.words import escape, labelled, lines, mentions, tag

State = TypeVar("State")

_CHANGES = {Route.WID_AGAIN: Route.WID_CHANGE, Route.DIGITS_AGAIN: Route.DIGITS_CHANGE}
_NOTE_SHOWN = 80
_ROOM_FOR_COUNTERS = 2200  # enough for 25 with the longest names, if they have no notes
_ROOM_IN_ONE_LINE = 1000  # what ten of a quiet round's longest lines leave


def superseded(call: Prompt) -> Message:
    said = tr("This summary no longer stands: a result was voided, which opened the round again.")
    return Message(f"{tag(call.number)} {said}")


def absences(call: Prompt, verb: str) -> list[str]:
    """Such as "I rolled for Ann." `verb` is "rolled" or "threw"."""
    absent, skipped = (
        [seat.player_id for seat in call.seats if seat.state is state]
        for state in (SeatState.ABSENT, SeatState.SKIPPED)
    )
    did = marked("I rolled for {players}." if verb == "rolled" else "I threw for {players}.")
    said = ((did, absent), (marked("I skipped {players}."), skipped))
    return [tr(template, players=mentions(ids)) for template, ids in said if ids]


def footer(totals: Totals, call: Prompt | None = None) -> list[str]:
    """The counters: a line each, or for a quiet round one line for all."""
    shown = [_counter(each, totals, call) for each in totals.counters]
    if call and call.quiet and shown:
        return [f"🎯 {' · '.join(words.fitted(shown, _ROOM_IN_ONE_LINE))}"]
    return words.fitted([f"🎯 {each}" for each in shown], _ROOM_FOR_COUNTERS)


def _counter(counter: Counter, totals: Totals, call: Prompt | None) -> str:
    before, total = totals.danger_before, counter.total_points
    if before is None or counter.hidden or not (call and call.danger_id == counter.id):
        return points.of_counter(counter)
    figures = points.moved((before, total), (counter.points, total))
    return points.noted(labelled(escape(counter.name), figures), counter.note)


def about(call: Prompt) -> str:
    """What a quiet round was for, to end its summary's heading."""
    return tr("“{text}”", text=escape(shortened(call.note, _NOTE_SHOWN))) if call.note else ""


def buttons(call: Prompt, again: Route, *more: Button) -> Sequence[Sequence[Button]]:
    """A summary's buttons. `more` are the game's own, which finish the round and outlast Again."""
    if call.game_ended:
        return []
    onward = [
        Button(tr("Again"), again.id(call.id), ButtonStyle.primary),
        Button(tr("Change…"), _CHANGES[again].id(call.id)),
    ]
    return [[*more, *([] if call.sequel_id else onward), details(call)]]


def is_vital(call: Prompt) -> bool:
    """Whether play would stop without its summary."""
    return not (call.sequel_id or call.game_ended)


def details(call: Prompt) -> Button:
    return Button(tr("Details"), Route.DETAILS.id(call.id))


def when_over(call: Prompt, *, has_results: bool) -> list[list[Button]]:
    """The rows of a call's own card, once it is finished or cancelled."""
    is_empty = call.status is Status.CANCELLED and not has_results
    return [] if is_empty or call.game_ended else [[details(call)]]


@dataclass(frozen=True)
class _Shrunk:
    call: Prompt
    summary_id: int


def shrinking(
    draw: Callable[[State], Message], load: Callable[[Turn, Owed], Awaitable[State | None]]
) -> Card[State | _Shrunk]:
    """A call's card, which in a quiet round gives way to its summary once that is posted."""

    async def load_either(turn: Turn, owed: Owed) -> State | _Shrunk | None:
        call = await prompts.by_id(turn, owed.subject_id)
        if call and call.quiet and call.status is Status.DONE:
            kind = rounds.SUMMARIES[call.kind]
            card = await outbox.first_card(turn, call.id, kind)
            if card and card.kind is kind and card.message_id:
                return _Shrunk(call, card.message_id)
        return await load(turn, owed)

    return Card(lambda it: _shrunk(it) if isinstance(it, _Shrunk) else draw(it), load_either)


def _shrunk(card: _Shrunk) -> Message:
    call = card.call
    said = tr("This round is over. [Its summary](<{link}>)", link=link(call, card.summary_id))
    story = lines(f"{tag(call.number)} {said}", *words.quoted(call.note))
    return Message(story, rows=when_over(call, has_results=True))
