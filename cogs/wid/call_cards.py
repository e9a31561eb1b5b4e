"""A WiD call's card, and its summary."""

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.rounds import Totals
from bot.game.text import shortened
from bot.game.turn import Turn
from bot.game.wid import calls
from bot.game.wid.calls import Ask, Standing
from bot.game.wid.results import Result
from bot.language import tr, tr_count
from bot.rules.wid import Attribute
from cogs.ui import chase, points, strain, summaries, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, lines, listed, mention, mentions, sentence, tag
from cogs.wid.result_cards import hits_needed

_REASON_SHOWN = 80


def call_card(standing: Standing) -> Message:
    call = standing.call
    ask = Ask.of(call)
    story = f"{tag(call.number)} 📣 {_calling(call)}"
    terms = [hits_needed(ask.hits_needed), *[tr("harmless")] * ask.harmless]
    places = [_place(standing, seat) for seat in call.seats]
    if call.is_open and not call.awaited and not call.held_at:
        places.append(
            tr("Gear could still change a failure. The summary follows within 10 minutes.")
        )
    detail = [
        *words.quoted(ask.reason),
        *places,
        *chase.sitting_out(call),
        *chase.deadline(call),
        f"-# {' · '.join(terms)}",
    ]
    if not call.is_open:
        return Message(lines(story, chase.ending(call)), detail, words.OVER)
    return Message(
        story, detail, words.OPEN, rows=[*_answers(call), chase.buttons(call)], vital=True
    )


def _calling(call: Prompt) -> str:
    who = {
        "caller": mention(call.caller_id),
        "players": mentions(it.player_id for it in call.seats),
    }
    if attribute := Ask.of(call).attribute:
        return tr(
            "{caller} calls on {players} to test **{attribute}**.",
            attribute=words.attribute(attribute),
            **who,
        )
    if len(call.seats) > 1:
        return tr("{caller} calls on {players} to act, each in their own way.", **who)
    return tr("{caller} calls on {players} to act in their own way.", **who)


def _answers(call: Prompt) -> list[list[Button]]:
    """The ways to answer that someone can still use."""
    if not any(seat.may_answer for seat in call.seats):
        return []
    assist = Button(tr("Assist"), Route.ASSIST.id(call.id), ButtonStyle.success)
    if Ask.of(call).attribute:
        return [[Button(tr("Roll"), Route.ROLL.id(call.id), ButtonStyle.primary), assist]]
    attributes = [
        Button(sentence(words.attribute(each)), Route.ROLL_ON.id(call.id, at), ButtonStyle.primary)
        for at, each in enumerate(Attribute)
    ]
    others = [[assist, Button(tr("Pass"), Route.PASS.id(call.id))]] if call.awaited else []
    return [attributes, *others]


def all_in(standing: Standing) -> Message:
    """The summary: all that the caller needs to narrate the round."""
    call, totals = standing.call, standing.totals
    if totals and totals.superseded:
        return summaries.superseded(call)
    story = lines(
        f"{tag(call.number)} 📜 {_heading(call)} {_tally(standing.rolled)}",
        *summaries.absences(call, "rolled"),
        _not_final(standing.rolled),
        _alerts(totals) if totals else "",
    )
    detail = [line for seat in call.seats for line in _in_summary(standing, seat)]
    detail += [
        *_outside_helpers(standing),
        tr("**Hits in all: {hits}**", hits=_hits(standing.rolled)),
    ]
    can_settle = any(each.has_buttons for each in standing.rolled)
    settle = [Button(tr("Settle"), Route.SETTLE.id(call.id))] if can_settle else []
    rows = summaries.buttons(call, Route.WID_AGAIN, *settle)
    return Message(
        story,
        [*words.quoted(call.note), *detail, *(summaries.footer(totals) if totals else [])],
        words.OPEN,
        rows=rows,
        vital=bool(rows),
    )


def _heading(call: Prompt) -> str:
    caller = mention(call.caller_id)
    if attribute := Ask.of(call).attribute:
        return tr(
            "{caller}, all are in for {attribute}.",
            caller=caller,
            attribute=words.attribute(attribute),
        )
    return tr("{caller}, all are in.", caller=caller)


def _tally(rolled: list[Result]) -> str:
    if len(rolled) == 1:
        return f"{_told(rolled[0])}."
    if not rolled:
        return tr("Nobody rolled.")
    return tr_count(
        "{successes} of {rolls} succeeded, with {count} hit in all.",
        "{successes} of {rolls} succeeded, with {count} hits in all.",
        _hits(rolled),
        successes=sum(result.score.success for result in rolled),
        rolls=len(rolled),
    )


def _hits(rolled: list[Result]) -> int:
    return sum(each.score.hits for each in rolled)


def _not_final(rolled: list[Result]) -> str:
    numbers = [f"#{each.number}" for each in rolled if each.is_provisional]
    if not numbers:
        return ""
    return tr(
        "Gear could still turn {numbers}. Tap Settle before you narrate.", numbers=listed(numbers)
    )


def _alerts(totals: Totals) -> str:
    alert = totals.strain_alert
    names = [bold(each.name) for each in totals.sheets.values() if alert and each.strain >= alert]
    if not names:
        return ""
    return "⚠️ " + tr_count(
        "{names} has reached the strain alert of {alert}.",
        "{names} have reached the strain alert of {alert}.",
        len(names),
        names=", ".join(words.fitted(names, 400)),
        alert=alert,
    )


def _in_summary(standing: Standing, seat: Seat) -> list[str]:
    """A seat's line on the card, and under it how it was done and the totals of its sheet."""
    result, notes = standing.result_of(seat), []
    if result:
        if Ask.of(standing.call).attribute != result.attribute:
            notes.append(words.attribute(result.attribute))
        notes.append(tr_count("{count} hit", "{count} hits", result.score.hits))
        notes += [tr("amended")] * (result.corrected_by is not None)
    sheets = standing.totals.sheets if standing.totals else {}
    if sheet := sheets.get(standing.acting(seat).character_id):
        notes += points.totals(sheet)
    if result and result.reason != standing.call.note:
        notes.append(escape(shortened(result.reason, _REASON_SHOWN)))
    return [_place(standing, seat), *([f"-# {' · '.join(notes)}"] if notes else [])]


def _outside_helpers(standing: Standing) -> list[str]:
    """Those who took strain for helping, and have no line of their own."""
    sheets = standing.totals.sheets if standing.totals else {}
    return [
        lines(
            "➕ " + tr("{name} assisted", name=bold(sheet.name)),
            f"-# {' · '.join(points.totals(sheet))}",
        )
        for id_ in standing.outside_helpers
        if (sheet := sheets.get(id_))
    ]


def _place(standing: Standing, seat: Seat) -> str:
    if result := standing.result_of(seat):
        mark = "✅" if result.score.success else "❔" if result.is_provisional else "❌"
        said = f"{_told(result)} (#{result.number})"
        return f"{mark} {tr('{result}, not final', result=said) if result.is_provisional else said}"
    helped = [bold(each.name) for each in standing.helped_by(seat)]
    if helped or seat.state is SeatState.ASSISTED:
        did = tr("assisted {names}", names=listed(helped)) if helped else tr("offered to assist")
        return f"🤝 {chase.seated(standing.acting(seat))}: {did}"
    return chase.unplayed(seat, tr("to roll" if Ask.of(standing.call).attribute else "to act"))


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
