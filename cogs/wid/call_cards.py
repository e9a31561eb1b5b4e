"""A WiD call's card, and its summary."""

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.rounds import Totals
from bot.game.text import shortened
from bot.game.turn import Turn
from bot.game.wid import calls
from bot.game.wid.calls import Ask, Standing
from bot.game.wid.results import Result
from bot.rules.wid import Attribute
from cogs.ui import chase, points, strain, summaries, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, counted, escape, lines, listed, mention, mentions, tag

_REASON_SHOWN = 80


def call_card(standing: Standing) -> Message:
    call = standing.call
    ask = Ask.of(call)
    freely = "act, each in their own way" if len(call.seats) > 1 else "act in their own way"
    what = f"test **{ask.attribute}**" if ask.attribute else freely
    story = (
        f"{tag(call.number)} 📣 {mention(call.caller_id)} calls on "
        f"{mentions(seat.player_id for seat in call.seats)} to {what}."
    )
    terms = f"-# {counted(ask.hits_needed, 'hit')} needed" + (" · harmless" if ask.harmless else "")
    places = [_place(standing, seat) for seat in call.seats]
    if call.is_open and not call.awaited and not call.held_at:
        places.append("Gear could still change a failure. The summary follows within 10 minutes.")
    detail = [
        *words.quoted(ask.reason),
        *places,
        *chase.sitting_out(call),
        *chase.deadline(call),
        terms,
    ]
    if not call.is_open:
        ending = "Cancelled." if call.status is Status.CANCELLED else "Finished."
        return Message(lines(story, ending), detail, words.OVER)
    return Message(
        story, detail, words.OPEN, rows=[*_answers(call), chase.buttons(call)], vital=True
    )


def _answers(call: Prompt) -> list[list[Button]]:
    """The ways to answer that someone can still use."""
    if not any(seat.may_answer for seat in call.seats):
        return []
    assist = Button("Assist", Route.ASSIST.id(call.id), ButtonStyle.success)
    if Ask.of(call).attribute:
        return [[Button("Roll", Route.ROLL.id(call.id), ButtonStyle.primary), assist]]
    attributes = [
        Button(each.title(), Route.ROLL_ON.id(call.id, at), ButtonStyle.primary)
        for at, each in enumerate(Attribute)
    ]
    others = [[assist, Button("Pass", Route.PASS.id(call.id))]] if call.awaited else []
    return [attributes, *others]


def all_in(standing: Standing) -> Message:
    """The summary: all that the caller needs to narrate the round."""
    call, totals = standing.call, standing.totals
    if totals and totals.superseded:
        return summaries.superseded(call)
    attribute = Ask.of(call).attribute
    story = lines(
        f"{tag(call.number)} 📜 {mention(call.caller_id)}, all are in"
        f"{f' for {attribute}' if attribute else ''}.{_tally(standing.rolled)}",
        *summaries.absences(call, "rolled"),
        _not_final(standing.rolled),
        _alerts(totals) if totals else "",
    )
    detail = [line for seat in call.seats for line in _in_summary(standing, seat)]
    detail += [*_outside_helpers(standing), f"**Hits in all: {_hits(standing.rolled)}**"]
    can_settle = any(each.has_buttons for each in standing.rolled)
    settle = [Button("Settle", Route.SETTLE.id(call.id))] if can_settle else []
    return Message(
        story,
        [*words.quoted(call.note), *detail, *(summaries.footer(totals) if totals else [])],
        words.OPEN,
        rows=summaries.buttons(call, Route.WID_AGAIN, *settle),
    )


def _tally(rolled: list[Result]) -> str:
    if len(rolled) == 1:
        return f" {_told(rolled[0])}."
    if not rolled:
        return " Nobody rolled."
    successes = sum(result.score.success for result in rolled)
    return f" {successes} of {len(rolled)} succeeded, with {counted(_hits(rolled), 'hit')} in all."


def _hits(rolled: list[Result]) -> int:
    return sum(each.score.hits for each in rolled)


def _not_final(rolled: list[Result]) -> str:
    numbers = [f"#{each.number}" for each in rolled if each.is_provisional]
    if not numbers:
        return ""
    return f"Gear could still turn {listed(numbers)}. Tap Settle before you narrate."


def _alerts(totals: Totals) -> str:
    alert = totals.strain_alert
    names = [bold(each.name) for each in totals.sheets.values() if alert and each.strain >= alert]
    if not names:
        return ""
    verb = "have" if len(names) > 1 else "has"
    return f"⚠️ {', '.join(words.fitted(names, 400))} {verb} reached the strain alert of {alert}."


def _in_summary(standing: Standing, seat: Seat) -> list[str]:
    """A seat's line on the card, and under it how it was done and the totals of its sheet."""
    result, notes = standing.result_of(seat), []
    if result:
        if Ask.of(standing.call).attribute is None:
            notes.append(result.attribute.value)
        notes.append(counted(result.score.hits, "hit"))
    sheets = standing.totals.sheets if standing.totals else {}
    if sheet := sheets.get(result.character_id if result else seat.character_id):
        notes += points.totals(sheet)
    if result and result.reason != standing.call.note:
        notes.append(escape(shortened(result.reason, _REASON_SHOWN)))
    return [_place(standing, seat), *([f"-# {' · '.join(notes)}"] if notes else [])]


def _outside_helpers(standing: Standing) -> list[str]:
    """Those who took strain for helping, and have no line of their own."""
    shown = {seat.character_id for seat in standing.call.seats}
    shown |= {each.character_id for each in standing.rolled}
    helpers = dict.fromkeys(each.helper_character_id for each in standing.rolled)
    sheets = standing.totals.sheets if standing.totals else {}
    return [
        f"➕ {bold(sheet.name)} assisted\n-# {' · '.join(points.totals(sheet))}"
        for id_ in helpers
        if id_ not in shown and (sheet := sheets.get(id_))
    ]


def _place(standing: Standing, seat: Seat) -> str:
    if result := standing.result_of(seat):
        mark = "✅" if result.score.success else "❔" if result.is_provisional else "❌"
        pending = ", not final" if result.is_provisional else ""
        return f"{mark} {_told(result)} (#{result.number}){pending}"
    if seat.state is SeatState.ASSISTED:
        helped = [bold(each.name) for each in standing.rolled if each.helper_id == seat.player_id]
        did = f"assisted {listed(helped)}" if helped else "offered to assist"
        return f"🤝 {chase.seated(seat)}: {did}"
    return chase.unplayed(seat, "to roll" if Ask.of(standing.call).attribute else "to act")


def _told(result: Result) -> str:
    return f"{bold(result.name)}: {strain.outcome(result.score.success, result.score.strain)}"


async def _load(turn: Turn, owed: Owed) -> Standing | None:
    return await calls.standing(turn, owed.subject_id)


async def _load_summary(turn: Turn, owed: Owed) -> Standing | None:
    return await calls.summary(turn, owed.subject_id, owed.facts)


CARDS: Cards = {
    Kind.CALL: Card(call_card, _load),
    Kind.ALL_IN: Card(all_in, _load_summary, names_its_readers=True),
}
