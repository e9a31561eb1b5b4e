"""A DIGITS call's card, pads and summary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.text import shortened
from bot.core.transaction import Transaction
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Menu, Message
from bot.digits import call_throws
from bot.digits.call_throws import RoundState, WhichTarget
from bot.digits.exchanges import CallTerms, dealt, exchange_of
from bot.digits.pads import NOBODY, WhoThrows
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, State, Status
from bot.rounds.totals import Totals
from bot.rules import digits
from cogs.digits import cards, hits
from cogs.ui import controls, figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, filled_in, known_as, lines, mention, mentions, percent, tag

_NAME_SHOWN = 20


@dataclass(frozen=True)
class CallPad:
    standing: RoundState
    participant: Participant


def call_card(standing: RoundState) -> Message:
    call = standing.call
    called = [each.player_id for each in call.participants if each.state is not State.SPARED]
    content = _calling(call, mention(call.caller_id), mentions(called))
    places = [_place(standing, each) for each in call.participants]
    embed = [*words.quoted(call.note), *places, *round_cards.sitting_out(call), *_terms(standing)]
    if not call.is_open:
        over = round_cards.when_over(call, has_results=bool(standing.exchanges))
        return Message(lines(content, round_cards.ending(call)), embed, words.OVER, rows=over)
    rows = _controls(
        standing, beside=[*round_cards.resolve_and_cancel(call), round_cards.details_button(call)]
    )
    return Message(
        content, [*embed, *_unmoved(call)], words.OPEN, rows=rows, repost_if_deleted=True
    )


def pad_card(pad: CallPad) -> Message:
    """A pad shows no totals, since it is not redrawn as others throw."""
    standing, participant, call = pad.standing, pad.participant, pad.standing.call
    you = bold(participant.name) if participant.name else mention(participant.player_id)
    content = _calling(
        call, known_as(call.caller_name, call.caller_id), you, _foe(standing, participant)
    )
    if exchange := standing.exchange_of(participant):
        result = thrown(exchange)
        return replace(
            result, content=lines(content, result.content, round_cards.whereabouts(call))
        )
    if call.status is Status.CANCELLED:
        said = round_cards.ending(call)
    elif participant.state is State.NO_FOE:
        said = tr(
            "Your attacker is gone: you were excused."
            if CallTerms.of(call).defend
            else "No target is left: you were excused."
        )
    elif participant.state is not State.AWAITED:
        said = tr("There is nothing to throw: you were excused.")
    else:
        must_pick = standing.targets and not call_throws.aimed_at(participant, standing.targets)
        how = tr(
            "Pick a target, then tap a number, here or on the card."
            if must_pick
            else "Tap a number, here or on the card."
        )
        embed = [*words.quoted(call.note), *_terms(standing)]
        content = lines(content, how, round_cards.whereabouts(call))
        return Message(content, embed, words.OPEN, rows=_controls(standing))
    return Message(lines(content, said, round_cards.whereabouts(call)))


def _own_outcome(exchange: Round) -> str:
    if exchange.status is Status.VOID:
        return tr("This exchange was voided.")
    return cards.outcome(exchange, round_cards.seated, totals=False)


def summary(standing: RoundState) -> Message:
    call, totals = standing.call, standing.totals
    assert totals is not None
    if totals.superseded:
        return round_cards.superseded(call)
    stood = [each for each in standing.exchanges if each.status is Status.DONE]
    heading = tr("{caller}, all are in.", caller=mention(call.caller_id))
    heading = f"{tag(call.number)} 📜 {heading} {_tally(standing, stood)}"
    fallen = hits.fallen(standing.exchanges, totals)
    if call.quiet:
        content = " ".join(filter(None, [heading, fallen, round_cards.about(call)]))
        embed = [_place(standing, each) for each in call.participants]
    else:
        content = lines(heading, fallen, *round_cards.absences(call, "threw"))
        embed = words.quoted(call.note)
        for participant in call.participants:
            embed += [_place(standing, participant), *_points(standing, participant, totals)]
    if not call.by_gm and any(map(dealt, stood)):
        embed.append("-# " + tr("Only a GM's call takes damage off points and counters."))
    return Message(
        content,
        [*embed, *round_cards.footer(totals, call)],
        words.OPEN,
        rows=round_cards.summary_buttons(call, Route.DIGITS_AGAIN),
        repost_if_deleted=round_cards.is_vital(call),
    )


def _points(standing: RoundState, participant: Participant, totals: Totals) -> list[str]:
    """What goes under a participant's line in the summary."""
    if (sheet := totals.sheets.get(participant.character_id)) and sheet.total_points:
        # Named, or under "Mara hits Ogre" they would pass for the ogre's.
        return [f"-# {escape(shortened(sheet.name, _NAME_SHOWN))} · {figures.of_sheet(sheet)}"]
    call, exchange = standing.call, standing.exchange_of(participant)
    was_hurt = CallTerms.of(call).defend and call.by_gm and exchange and dealt(exchange)
    unnamed = participant.player_id and not participant.name
    return ["-# " + tr("No character in play, so no points moved")] if was_hurt and unnamed else []


def which_target(question: WhichTarget) -> Message:
    call_id, number = question.call.id, question.number
    is_fight = question.call.kind == "fight_call"
    aim, throw = (
        (Route.FIGHT_AIM, Route.FIGHT_ATTACK) if is_fight else (Route.AIM, Route.CALL_THROW)
    )
    if number is None:
        return Message(
            question.worded(filled_in), rows=[[hits.menu_of(aim.id(call_id), question.among)]]
        )
    menu = hits.menu_of(throw.id(call_id, number), question.among)
    then = tr(
        "Pick one, and you throw **{number}**." if number else "Pick one, and you throw at random.",
        number=number,
    )
    return Message(f"{question.worded(filled_in)} {then}", rows=[[menu]])


def who_throws(question: WhoThrows) -> Message:
    in_fight = Route.FIGHT_DEFEND if question.participant.has_attacked else Route.FIGHT_ATTACK
    routes = {"challenge": Route.THROW_AS, "fight_call": in_fight}
    route = routes.get(question.call.kind, Route.CALL_THROW_AS)
    numbers = question.call.id, question.number, question.participant.counter_id or 0
    asked = controls.which_character(question.which, "throws", route, *numbers)
    alone = Button(tr("Throw with no character"), route.id(*numbers, 0, NOBODY))
    return replace(asked, rows=[*asked.rows, [alone]])


def thrown(exchange: Round) -> Message:
    """What its player is told of an exchange: all of it, if the channel gets only a line."""
    if exchange.quiet and not exchange.void:
        return cards.reveal(exchange)
    return Message(f"{tag(exchange.number)} {_own_outcome(exchange)}")


def aimed(name: str) -> Message:
    return Message(tr("Your target is {name}. Now tap a number.", name=bold(name)))


def _tally(standing: RoundState, stood: list[Round]) -> str:
    if not stood:
        return tr("Every throw was voided." if standing.exchanges else "Nobody threw.")
    terms = CallTerms.of(standing.call)
    hits = sum(exchange.attacker_wins for each in stood if (exchange := exchange_of(each)))
    good = len(stood) - hits if terms.defend and terms.is_check else hits
    count = 1 if len(stood) == 1 else good
    facts = {"some": good, "all": len(stood), "damage": sum(map(dealt, stood))}
    if terms.is_check:
        return tr_count("{some} of {all} succeeded.", "{some} of {all} succeeded.", count, **facts)
    if terms.defend and facts["damage"]:
        return tr_count(
            "{some} of {all} was hit, for {damage} damage in all.",
            "{some} of {all} were hit, for {damage} damage in all.",
            count,
            **facts,
        )
    if terms.defend:
        return tr_count("{some} of {all} was hit.", "{some} of {all} were hit.", count, **facts)
    if facts["damage"]:
        return tr_count(
            "{some} of {all} hit, for {damage} damage in all.",
            "{some} of {all} hit, for {damage} damage in all.",
            count,
            **facts,
        )
    return tr_count("{some} of {all} hit.", "{some} of {all} hit.", count, **facts)


def _calling(call: Round, caller: str, players: str, foe: str = "") -> str:
    """What the party is called on to do or, given their own foe, one of them."""
    terms = CallTerms.of(call)
    foe = foe or terms.npc
    if terms.is_check:
        said = N_("{caller} calls on {players} to throw.")
    elif terms.defend and foe:
        said = N_("{caller} calls on {players} to defend against {foe}.")
    elif terms.defend:
        said = N_("{caller} calls on {players} to defend.")
    elif foe:
        said = N_("{caller} calls on {players} to attack {foe}.")
    else:
        said = N_("{caller} calls on {players} to attack.")
    return f"{tag(call.number)} ⚔️ {tr(said, caller=caller, players=players, foe=bold(foe))}"


def _foe(standing: RoundState, participant: Participant) -> str:
    """Whom a participant faced, or would face if it threw now. Empty if it must pick."""
    if participant.state is State.AWAITED and standing.targets:
        target = call_throws.aimed_at(participant, standing.targets)
        return target.name if target else ""
    return participant.foe


def _place(standing: RoundState, participant: Participant) -> str:
    terms, foe = CallTerms.of(standing.call), _foe(standing, participant)
    if exchange := standing.exchange_of(participant):
        said = _result(standing, exchange, participant)
        return " · ".join([said, *round_cards.post_link(exchange, exchange.post_id)])
    if standing.targets and not foe:
        return round_cards.unplayed(participant, tr("to pick a target"))
    if foe in ("", terms.npc):
        return round_cards.unplayed(participant, tr("to throw"))
    return round_cards.unplayed(
        participant, tr("faces {foe}" if terms.defend else "to throw at {foe}", foe=escape(foe))
    )


def _result(standing: RoundState, exchange: Round, participant: Participant) -> str:
    """Such as "✅ Mara hits Ogre for 6 damage (#7)"."""
    said = hits.told(
        exchange, bold(participant.name) if participant.name else round_cards.seated(participant)
    )
    if exchange.void:
        return f"➖ ~~{said}~~ " + tr("(#{number}, void)", number=exchange.number)
    said += f" · {hits.figures(exchange, standing.exchanges)}" if exchange.quiet else ""
    return f"{'✅' if hits.went_well(exchange) else '❌'} {said} (#{exchange.number})"


def _terms(standing: RoundState) -> list[str]:
    call, terms = standing.call, CallTerms.of(standing.call)
    is_secret = call.is_against_hidden or any(each.hidden for each in standing.targets)
    wins = digits.odds(terms.rating).attacker_wins
    if terms.is_check:
        odds = N_("**Rating {rating}**: a player succeeds {chance} of the time")
    elif terms.defend:
        odds = N_("**Rating {rating}**: a player defends {chance} of the time")
    else:
        odds = N_("**Rating {rating}**: a player hits {chance} of the time")
    return [
        hits.secret_rating()
        if is_secret
        else tr(odds, rating=terms.rating, chance=percent(1 - wins if terms.defend else wins)),
        *hits.damage_line(terms.damage),
        *round_cards.deadline(call),
    ]


def _unmoved(call: Round) -> list[str]:
    """What a call will not move, said while its caller can still put it right."""
    terms, participants = CallTerms.of(call), call.awaited
    if terms.is_check:
        return []
    if not call.by_gm:
        return hits.only_told(terms.damage)
    if terms.defend:
        at_risk = [each for each in participants if hits.may_deal_damage(call, each)]
        harmless = [each.foe for each in participants if each not in at_risk and each.has_points]
        return hits.unmoved(foes_without_damage=harmless, without_points=at_risk)
    unarmed = [each for each in participants if not (each.damage or each.own_damage)]
    if terms.counter_ids:
        return hits.unmoved(without_damage=unarmed)
    return hits.not_a_counter(terms.npc) if len(unarmed) < len(participants) else []


def _controls(
    standing: RoundState, *, beside: Sequence[Button] = ()
) -> list[Sequence[Button | Menu]]:
    call_id = standing.call.id
    pad = number_pad(Route.CALL_THROW, call_id, beside=beside)
    if len(standing.targets) < 2:
        return [*pad]
    return [[hits.menu_of(Route.AIM.id(call_id), standing.targets)], *pad]


async def _load(tx: Transaction, outgoing: OutboxMessage) -> RoundState | None:
    return await tx.once(call_throws.load_state, outgoing.subject_id)  # a pad goes with its card


async def _load_pad(tx: Transaction, outgoing: OutboxMessage) -> CallPad | None:
    standing = await _load(tx, outgoing)
    participant = (
        standing.call.participant_of(outgoing.user_id) if standing and outgoing.user_id else None
    )
    return CallPad(standing, participant) if standing and participant else None


async def _load_summary(tx: Transaction, outgoing: OutboxMessage) -> RoundState | None:
    return await call_throws.summary(tx, outgoing.subject_id, outgoing.facts)


CARDS: Cards = {
    MessageKind.DIGITS_CALL: replace(
        round_cards.shrinking(call_card, _load), names_its_readers=True
    ),
    MessageKind.CALL_PAD: Card(pad_card, _load_pad),
    MessageKind.DIGITS_SUMMARY: Card(summary, _load_summary, names_its_readers=True),
}
