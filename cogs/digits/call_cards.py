"""A DIGITS call's card, pads and summary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Menu, Message
from bot.game.counters.counter import Counter
from bot.game.digits import exchanges, targets
from bot.game.digits.casting import NOBODY, WhoThrows
from bot.game.digits.challenges import dealt, exchange_of
from bot.game.digits.exchanges import Standing, WhichTarget
from bot.game.digits.targets import CallTerms
from bot.game.owed import Kind, Owed
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.rounds import Totals
from bot.game.text import shortened
from bot.game.turn import Turn
from bot.rules import digits
from cogs.digits import cards
from cogs.ui import asking, chase, points, summaries, words
from cogs.ui.pad import number_pad
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, filled_in, known_as, lines, mention, mentions, percent, tag

_NAME_SHOWN = 20


@dataclass(frozen=True)
class CallPad:
    standing: Standing
    seat: Seat


def call_card(standing: Standing) -> Message:
    call = standing.call
    called = [seat.player_id for seat in call.seats if seat.state is not SeatState.SPARED]
    caller = mention(call.caller_id)
    story = f"{tag(call.number)} ⚔️ {caller} calls on {mentions(called)} to {_deed(call)}."
    places = [_place(standing, seat) for seat in call.seats]
    detail = [*words.quoted(call.note), *places, *chase.sitting_out(call), *_terms(call)]
    if not call.is_open:
        ending = "Cancelled." if call.status is Status.CANCELLED else "Finished."
        return Message(lines(story, ending), detail, words.OVER)
    rows = _controls(standing, beside=chase.buttons(call))
    return Message(story, detail, words.OPEN, rows=rows, vital=True)


def pad_card(pad: CallPad) -> Message:
    """A pad shows no totals, since it is not redrawn as others throw."""
    standing, seat, call = pad.standing, pad.seat, pad.standing.call
    you = bold(seat.name) if seat.name else "you"
    caller = known_as(call.caller_name, call.caller_id)
    story = f"{tag(call.number)} ⚔️ {caller} calls on {you} to {_deed(call, _foe(standing, seat))}."
    if exchange := standing.exchange_of(seat):
        return Message(
            lines(story, f"{tag(exchange.number)} {_own_outcome(exchange)}"), [], words.OVER
        )
    if call.status is Status.CANCELLED:
        return Message(lines(story, "Cancelled."))
    if seat.state is not SeatState.AWAITED:
        if seat.state is SeatState.NO_FOE:
            return Message(lines(story, "No target is left: you were excused."))
        return Message(lines(story, f"There is nothing to throw: you were {seat.state}."))
    must_pick = standing.targets and not targets.aimed_at(seat, standing.targets)
    how = "Pick a target, then tap a number" if must_pick else "Tap a number"
    return Message(
        lines(story, f"{how}, here or on the card."),
        [*words.quoted(call.note), *_terms(call)],
        words.OPEN,
        rows=_controls(standing),
    )


def _own_outcome(exchange: Prompt) -> str:
    if exchange.status is Status.VOID:
        return "This exchange was voided."
    return cards.outcome(exchange, chase.seated, totals=False)


def summary(standing: Standing) -> Message:
    call, totals = standing.call, standing.totals
    assert totals is not None
    if totals.superseded:
        return summaries.superseded(call)
    stood = [each for each in standing.exchanges if each.status is Status.DONE]
    story = lines(
        f"{tag(call.number)} 📜 {mention(call.caller_id)}, all are in. {_tally(standing, stood)}",
        _fallen(stood, totals),
        *summaries.absences(call, "threw"),
    )
    detail = words.quoted(call.note)
    for seat in call.seats:
        detail += [_place(standing, seat), *_points(standing, seat, totals)]
    if not call.by_gm and any(map(dealt, stood)):
        detail.append("-# Only a GM's call takes damage off points and counters.")
    return Message(
        story,
        [*detail, *summaries.footer(totals)],
        words.OPEN,
        rows=summaries.buttons(call, Route.DIGITS_AGAIN),
    )


def _points(standing: Standing, seat: Seat, totals: Totals) -> list[str]:
    """What goes under a seat's line in the summary."""
    if (sheet := totals.sheets.get(seat.character_id)) and sheet.total_points:
        # Named, or under "Mara hits Ogre" they would pass for the ogre's.
        return [f"-# {escape(shortened(sheet.name, _NAME_SHOWN))} · {points.of_sheet(sheet)}"]
    call, exchange = standing.call, standing.exchange_of(seat)
    was_hurt = CallTerms.of(call).defend and call.by_gm and exchange and dealt(exchange)
    unnamed = seat.player_id and not seat.name
    return ["-# No character in play, so no points moved"] if was_hurt and unnamed else []


def which_target(question: WhichTarget) -> Message:
    call_id, number = question.call.id, question.number
    if number is None:
        return Message(
            question.worded(filled_in), rows=[[_menu(Route.AIM.id(call_id), question.among)]]
        )
    menu = _menu(Route.CALL_THROW.id(call_id, number), question.among)
    throw = f"**{number}**" if number else "at random"
    return Message(f"{question.worded(filled_in)} Pick one, and you throw {throw}.", rows=[[menu]])


def who_throws(question: WhoThrows) -> Message:
    route = Route.CALL_THROW_AS
    numbers = question.call.id, question.number, question.seat.counter_id or 0
    asked = asking.which_character(question.which, "throws", route, *numbers)
    alone = Button("Throw with no character", route.id(*numbers, 0, NOBODY))
    return replace(asked, rows=[*asked.rows, [alone]])


def thrown(exchange: Prompt) -> Message:
    return Message(f"{tag(exchange.number)} {_own_outcome(exchange)}")


def aimed(name: str) -> Message:
    return Message(f"Your target is {bold(name)}. Now tap a number.")


def _tally(standing: Standing, stood: list[Prompt]) -> str:
    if not stood:
        return "Every throw was voided." if standing.exchanges else "Nobody threw."
    hits = sum(exchange.attacker_wins for each in stood if (exchange := exchange_of(each)))
    damage = sum(map(dealt, stood))
    were = "was" if 1 in (hits, len(stood)) else "were"
    verb = f"{were} hit" if CallTerms.of(standing.call).defend else "hit"
    return f"{hits} of {len(stood)} {verb}{f', for {damage} damage in all' if damage else ''}."


def _fallen(stood: list[Prompt], totals: Totals) -> str:
    """Those whom this round felled, less any that a void or a GM has since raised."""
    up = {each.id for each in totals.counters if each.stands}
    up |= {each.id for each in totals.sheets.values() if not each.is_down}
    struck = [each.seats[1] for each in stood if each.toll and each.toll["down"]]
    down = (seat.name for seat in struck if (seat.counter_id or seat.character_id) not in up)
    names = [bold(name) for name in dict.fromkeys(down) if name]
    return f"Brought down: {', '.join(words.fitted(names, 400))}." if names else ""


def _deed(call: Prompt, foe: str = "") -> str:
    """What the party is called on to do or, given their own foe, one of them."""
    terms = CallTerms.of(call)
    foe = foe or terms.npc
    if terms.defend:
        return f"defend against {bold(foe)}" if foe else "defend"
    return f"attack {bold(foe)}" if foe else "attack"


def _foe(standing: Standing, seat: Seat) -> str:
    """Whom a seat faced, or would face if it threw now. Empty if it must pick."""
    if seat.state is SeatState.AWAITED and standing.targets:
        target = targets.aimed_at(seat, standing.targets)
        return target.name if target else ""
    return seat.foe


def _place(standing: Standing, seat: Seat) -> str:
    terms, foe = CallTerms.of(standing.call), _foe(standing, seat)
    if exchange := standing.exchange_of(seat):
        return _result(exchange, seat, defends=terms.defend)
    if standing.targets and not foe:
        return chase.unplayed(seat, "to pick a target")
    if foe in ("", terms.npc):
        return chase.unplayed(seat, "to throw")
    return chase.unplayed(seat, f"{'faces' if terms.defend else 'to throw at'} {escape(foe)}")


def _result(exchange: Prompt, seat: Seat, *, defends: bool) -> str:
    """Such as "✅ Mara hits Ogre for 6 damage (#7)"."""
    throws, damage = exchange_of(exchange), dealt(exchange)
    assert throws is not None
    player, foe = bold(seat.name) if seat.name else chase.seated(seat), escape(seat.foe)
    if not defends:
        said = f"{player} {'hits' if throws.attacker_wins else 'misses'} {foe}"
    elif throws.attacker_wins:
        said = f"{player} is hit{f' by {foe}' if foe else ''}"
    else:
        said = f"{player} fends off {foe or 'the attack'}"
    said = said.rstrip() + f" for {damage} damage" * bool(damage) + ", critical" * throws.critical
    if exchange.status is Status.VOID:
        return f"➖ ~~{said}~~ (#{exchange.number}, void)"
    return f"{'✅' if throws.attacker_wins != defends else '❌'} {said} (#{exchange.number})"


def _terms(call: Prompt) -> list[str]:
    terms = CallTerms.of(call)
    wins = digits.odds(terms.rating).attacker_wins
    chance = f"defends {percent(1 - wins)}" if terms.defend else f"hits {percent(wins)}"
    return [
        f"**Rating {terms.rating}**: a player {chance} of the time",
        *([f"Damage: {terms.damage}, doubled on a match"] if terms.damage else []),
        *chase.deadline(call),
    ]


def _controls(
    standing: Standing, *, beside: Sequence[Button] = ()
) -> list[Sequence[Button | Menu]]:
    call_id = standing.call.id
    pad = number_pad(Route.CALL_THROW, call_id, beside=beside)
    if len(standing.targets) < 2:
        return [*pad]
    return [[_menu(Route.AIM.id(call_id), standing.targets)], *pad]


def _menu(custom_id: str, among: Sequence[Counter]) -> Menu:
    return Menu("Pick your target", custom_id, {str(each.id): each.name for each in among})


async def _load(turn: Turn, owed: Owed) -> Standing | None:
    return await exchanges.standing(turn, owed.subject_id)


async def _load_pad(turn: Turn, owed: Owed) -> CallPad | None:
    standing = await _load(turn, owed)
    seat = standing.call.seat_of(owed.user_id) if standing and owed.user_id else None
    return CallPad(standing, seat) if standing and seat else None


async def _load_summary(turn: Turn, owed: Owed) -> Standing | None:
    return await exchanges.summary(turn, owed.subject_id, owed.facts)


CARDS: Cards = {
    Kind.DIGITS_CALL: Card(call_card, _load, names_its_readers=True),
    Kind.CALL_PAD: Card(pad_card, _load_pad),
    Kind.DIGITS_SUMMARY: Card(summary, _load_summary, names_its_readers=True),
}
