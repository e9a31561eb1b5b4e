"""A WiD call's card, and its summary."""

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat, Status
from bot.game.rounds import Totals
from bot.game.text import shortened
from bot.game.turn import Turn
from bot.game.wid import calls
from bot.game.wid.calls import Ask, Standing
from bot.language import tr, tr_count
from bot.rules.wid import Attribute
from cogs.ui import chase, points, summaries, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, lines, listed, mention, mentions, sentence, tag
from cogs.wid._round_lines import hits, line, told
from cogs.wid.result_cards import hits_needed

_REASON_SHOWN = 80


def call_card(standing: Standing) -> Message:
    call = standing.call
    ask = Ask.of(call)
    story = f"{tag(call.number)} 📣 {_calling(call)}"
    terms = [hits_needed(ask.hits_needed), *[tr("harmless")] * ask.harmless]
    if call.danger_name and call.is_open:
        terms.append(tr("against {danger}", danger=escape(call.danger_name)))
    places = [line(standing, seat) for seat in call.seats]
    if call.is_open and not call.awaited and not call.held_at:
        places.append(
            tr(
                "Gear in Details could still change a failure. "
                "The summary follows within 10 minutes."
                if call.quiet
                else "Gear could still change a failure. The summary follows within 10 minutes."
            )
        )
    detail = [
        *words.quoted(ask.reason),
        *places,
        *chase.sitting_out(call),
        *chase.deadline(call),
        f"-# {' · '.join(terms)}",
    ]
    if not call.is_open:
        over = summaries.when_over(call, has_results=bool(standing.rolled))
        return Message(lines(story, _ending(call)), detail, words.OVER, rows=over)
    rows = [*answer_rows(call), [*chase.buttons(call), summaries.details(call)]]
    return Message(story, detail, words.OPEN, rows=rows, vital=True)


def _ending(call: Prompt) -> str:
    if call.status is not Status.CANCELLED or not call.applied:
        return chase.ending(call)
    kept = tr("The hits already applied stay off its Danger. `/counter change` gives them back.")
    return lines(chase.ending(call), kept)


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


def answer_rows(call: Prompt) -> list[list[Button]]:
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
    heading = f"{tag(call.number)} 📜 {_heading(call)} {_tally(standing)}"
    if call.quiet:
        story = f"{heading} {summaries.about(call)}".rstrip()
        detail = [line(standing, seat) for seat in call.seats]
    else:
        story = lines(heading, *summaries.absences(call, "rolled"))
        detail = [
            *words.quoted(call.note),
            *(each for seat in call.seats for each in _in_summary(standing, seat)),
            *_outside_helpers(standing),
            tr("**Hits in all: {hits}**", hits=standing.hits),
        ]
    return Message(
        lines(story, _not_final(standing), _alerts(totals) if totals else ""),
        [*detail, *(summaries.footer(totals, call) if totals else [])],
        words.OPEN,
        rows=summaries.buttons(call, Route.WID_AGAIN, *_finishing(standing)),
        vital=summaries.is_vital(call),
    )


def _finishing(standing: Standing) -> list[Button]:
    """Apply, while any hits are not off the Danger, and Settle, while gear is open."""
    call, buttons = standing.call, []
    if call.danger_id and (due := standing.hits - (call.applied or 0)):
        if due < 0:
            label = tr_count("Apply: give back {count} hit", "Apply: give back {count} hits", -due)
        elif call.applied:
            label = tr_count("Apply {count} more hit", "Apply {count} more hits", due)
        else:
            label = tr_count("Apply {count} hit", "Apply {count} hits", due)
        buttons.append(Button(label, Route.APPLY.id(call.id, standing.hits), ButtonStyle.success))
    if any(each.has_buttons for each in standing.rolled) and not call.sequel_id:
        buttons.append(Button(tr("Settle"), Route.SETTLE.id(call.id)))
    return buttons


def _heading(call: Prompt) -> str:
    caller = mention(call.caller_id)
    if attribute := Ask.of(call).attribute:
        return tr(
            "{caller}, all are in for {attribute}.",
            caller=caller,
            attribute=words.attribute(attribute),
        )
    return tr("{caller}, all are in.", caller=caller)


def _tally(standing: Standing) -> str:
    rolled = standing.rolled
    if len(rolled) == 1:
        return f"{told(rolled[0])}."
    if not rolled:
        return tr("Nobody rolled.")
    return tr_count(
        "{successes} of {rolls} succeeded, with {count} hit in all.",
        "{successes} of {rolls} succeeded, with {count} hits in all.",
        standing.hits,
        successes=sum(result.score.success for result in rolled),
        rolls=len(rolled),
    )


def _not_final(standing: Standing) -> str:
    numbers = [f"#{each.number}" for each in standing.rolled if each.is_provisional]
    if not numbers:
        return ""
    return tr(
        "Gear in Details could still turn {numbers}. Tap Settle before you narrate."
        if standing.call.quiet
        else "Gear could still turn {numbers}. Tap Settle before you narrate.",
        numbers=listed(numbers),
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
        notes.append(hits(result.score.hits))
        notes += [tr("amended")] * (result.corrected_by is not None)
    sheets = standing.totals.sheets if standing.totals else {}
    if sheet := sheets.get(standing.acting(seat).character_id):
        notes += points.totals(sheet)
    if result and result.reason != standing.call.note:
        notes.append(escape(shortened(result.reason, _REASON_SHOWN)))
    return [line(standing, seat), *([f"-# {' · '.join(notes)}"] if notes else [])]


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


async def _load(turn: Turn, owed: Owed) -> Standing | None:
    return await calls.standing(turn, owed.subject_id)


async def _load_summary(turn: Turn, owed: Owed) -> Standing | None:
    return await calls.summary(turn, owed.subject_id, owed.facts)


CARDS: Cards = {
    Kind.CALL: summaries.shrinking(call_card, _load),
    Kind.ALL_IN: Card(all_in, _load_summary, names_its_readers=True),
}
