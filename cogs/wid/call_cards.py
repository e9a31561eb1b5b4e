"""A call's card, and the word to its caller when all are in."""

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.owed import Kind, Owed
from bot.game.prompts import Seat, SeatState, Status
from bot.game.turn import Turn
from bot.game.wid import calls
from bot.game.wid.calls import Ask, Standing
from bot.game.wid.results import Result
from cogs.ui import chase, strain, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, counted, lines, mention, mentions, tag, who


def call_card(standing: Standing) -> Message:
    call = standing.call
    ask = Ask.of(call)
    story = (
        f"{tag(call.number)} 📣 {mention(call.caller_id)} calls on "
        f"{mentions(seat.player_id for seat in call.seats)} to test **{ask.attribute}**."
    )
    terms = f"-# {counted(ask.hits_needed, 'hit')} needed" + (" · harmless" if ask.harmless else "")
    detail = [*words.quoted(ask.reason), *_places(standing), *chase.deadline(call), terms]
    if not call.is_open:
        ending = "Cancelled." if call.status is Status.CANCELLED else "Finished."
        return Message(lines(story, ending), detail, words.OVER)
    answer = [
        Button("Roll", Route.ROLL.id(call.id), ButtonStyle.primary),
        Button("Assist", Route.ASSIST.id(call.id), ButtonStyle.success),
    ]
    return Message(story, detail, words.OPEN, rows=[answer, chase.buttons(call)], vital=True)


def all_in(standing: Standing) -> Message:
    call, rolled = standing.call, standing.rolled
    if len(rolled) == 1:
        tally = f" {_told(rolled[0])}."
    else:
        successes = sum(result.score.success for result in rolled)
        tally = f" {successes} of {len(rolled)} succeeded." if rolled else ""
    absent, skipped = (
        [seat.player_id for seat in call.seats if seat.state is state]
        for state in (SeatState.ABSENT, SeatState.SKIPPED)
    )
    story = lines(
        f"{tag(call.number)} {mention(call.caller_id)}, "
        f"all are in for {Ask.of(call).attribute}.{tally}",
        f"I rolled for {mentions(absent)}." if absent else "",
        f"I skipped {mentions(skipped)}." if skipped else "",
    )
    return Message(story, _places(standing) if len(call.seats) > 1 else [], words.OVER)


def _places(standing: Standing) -> list[str]:
    return [_place(standing, seat) for seat in standing.call.seats]


def _place(standing: Standing, seat: Seat) -> str:
    if result := standing.result_of(seat):
        return f"{'✅' if result.score.success else '❌'} {_told(result)} (#{result.number})"
    if seat.state is SeatState.AWAITED:
        return f"⏳ {who(seat.name, seat.player_id)}: to roll"
    why = "skipped" if seat.state is SeatState.SKIPPED else "no result"
    return f"➖ {who(seat.name, seat.player_id)}: {why}"


def _told(result: Result) -> str:
    return f"{bold(result.name)}: {strain.outcome(result.score.success, result.score.strain)}"


async def _load(turn: Turn, owed: Owed) -> Standing | None:
    return await calls.standing(turn, owed.subject_id)


CARDS: Cards = {Kind.CALL: Card(call_card, _load), Kind.ALL_IN: Card(all_in, _load)}
