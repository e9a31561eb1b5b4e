"""A DIGITS call's card, pads and summary."""

from collections.abc import Sequence
from dataclasses import replace

from bot.delivery.message import Button, Menu, Message
from bot.digits import calls, throwing
from bot.digits.calls import CallOptions, RoundState
from bot.digits.exchanges import Exchange
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, State, Status
from bot.rounds.totals import Totals
from bot.rules import digits
from cogs.digits import cards, hits
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, known_as, lines, mention, mentions, percent, tag

VIEW = hits.ThrowView(calls.RULES, Route.CALL_THROW, Route.CALL_THROW_AS)


def call_card(state: RoundState) -> Message:
    call = state.call
    called = [each.player_id for each in call.participants if each.state is not State.SPARED]
    places = [_place(state, each) for each in call.participants]
    return round_cards.call_card(
        call,
        _calling(call, mention(call.caller_id), mentions(called)),
        [*words.quoted(call.note), *places, *round_cards.sitting_out(call), *_terms(state)],
        has_results=bool(state.exchanges),
        rows=_controls(state, beside=round_cards.steering(call)),
        while_open=_unmoved(call),
    )


def pad_card(state: RoundState, participant: Participant) -> Message:
    """A pad shows no totals, since it is not redrawn as others throw."""
    call = state.call
    you = bold(participant.name) if participant.name else mention(participant.player_id)
    caller, place = known_as(call.caller_name, call.caller_id), round_cards.whereabouts(call)
    content = _calling(call, caller, you, _foe(state, participant))
    if exchange := _own_result(state, participant):
        result = thrown(exchange)
        return replace(result, content=lines(content, result.content, place))
    if call.status is Status.CANCELLED:
        said = round_cards.ending(call)
    elif participant.state is State.NO_FOE:
        said = tr(
            "Your attacker is gone: you were excused."
            if CallOptions.of(call).defend
            else "No target is left: you were excused."
        )
    elif participant.state is State.DOWN:
        said = tr("{name} is down.", name=bold(participant.name))
    elif participant.state is not State.AWAITED:
        said = tr("There is nothing to throw: you were excused.")
    else:
        must_pick = state.targets and not throwing.aimed_at(participant, state.targets)
        how = tr(
            "Pick a target, then tap a number, here or on the card."
            if must_pick
            else "Tap a number, here or on the card."
        )
        embed = [*words.quoted(call.note), *_terms(state)]
        return Message(lines(content, how, place), embed, words.OPEN, rows=_controls(state))
    return Message(lines(content, said, place))


def _own_result(state: RoundState, participant: Participant) -> Exchange | None:
    """None while they are to throw, which after a void they are again."""
    return None if participant.state is State.AWAITED else state.exchange_of(participant)


def summary(state: RoundState) -> Message:
    call, totals = state.call, state.totals
    assert totals is not None
    stood = [each for each in state.exchanges if not each.void]
    heading = tr("{caller}, all are in.", caller=mention(call.caller_id))
    heading += f" {_tally(state, stood)}"
    if call.quiet:
        content = " ".join(filter(None, [heading, hits.fallen(state), round_cards.about(call)]))
        embed = [_place(state, each) for each in call.participants]
    else:
        content = lines(heading, hits.fallen(state), *round_cards.absences(call, "threw"))
        embed = words.quoted(call.note)
        for each in call.participants:
            embed += [_place(state, each), *_points(state, each, totals)]
    if not call.by_gm and any(each.dealt for each in stood):
        embed.append("-# " + tr("Only a GM's call takes damage off points and counters."))
    embed += round_cards.footer(call, [*map(figures.of_counter, totals.counters)])
    buttons = round_cards.again_buttons(call, Route.DIGITS_AGAIN, Route.DIGITS_CHANGE)
    return round_cards.summary_card(call, totals, content, embed, buttons)


def _points(state: RoundState, participant: Participant, totals: Totals) -> list[str]:
    """What goes under a player's line in the summary."""
    if (sheet := totals.sheets.get(participant.character_id)) and sheet.total_points and sheet.name:
        # Named, or under "Mara hits Ogre" they would pass for the ogre's.
        name = figures.short(sheet.name, (each.name for each in totals.sheets.values()))
        return [f"-# {name} · {figures.of_sheet(sheet)}"]
    call, exchange = state.call, state.exchange_of(participant)
    was_hurt = CallOptions.of(call).defend and call.by_gm and exchange and exchange.dealt
    unnamed = participant.player_id and not participant.name
    return ["-# " + tr("No character in play, so no points moved")] if was_hurt and unnamed else []


def thrown(exchange: Exchange) -> Message:
    """What its player is told of an exchange: all of it, if the channel gets only a line."""
    if exchange.quiet and not exchange.void:
        return cards.reveal(exchange)
    said = cards.outcome(exchange, round_cards.named, totals=False)
    said = tr("This exchange was voided.") if exchange.void else said
    return Message(f"{tag(exchange.number)} {said}")


def aimed(name: str) -> Message:
    return Message(tr("Your target is {name}. Now tap a number.", name=bold(name)))


def _tally(state: RoundState, stood: list[Exchange]) -> str:
    if not stood:
        return tr("Every throw was voided." if state.exchanges else "Nobody threw.")
    terms = CallOptions.of(state.call)
    good = sum(each.succeeded for each in stood)
    count = 1 if len(stood) == 1 else good
    facts = {"some": good, "all": len(stood), "damage": sum(each.dealt for each in stood)}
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
    terms = CallOptions.of(call)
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


def _foe(state: RoundState, participant: Participant) -> str:
    """Whom a participant faced, or would face if it threw now. Empty if it must pick."""
    if participant.state is State.AWAITED and state.targets:
        target = throwing.aimed_at(participant, state.targets)
        return target.name if target else ""
    return participant.foe


def _place(state: RoundState, participant: Participant) -> str:
    terms, foe = CallOptions.of(state.call), _foe(state, participant)
    if exchange := _own_result(state, participant):
        said = _result(state, exchange, participant)
        return " · ".join([said, *round_cards.post_link(exchange, exchange.post_id)])
    if state.targets and not foe:
        return round_cards.unplayed(participant, tr("to pick a target"))
    if foe in ("", terms.npc):
        return round_cards.unplayed(participant, tr("to throw"))
    to_do = tr("faces {foe}" if terms.defend else "to throw at {foe}", foe=escape(foe))
    return round_cards.unplayed(participant, to_do)


def _result(state: RoundState, exchange: Exchange, participant: Participant) -> str:
    """Such as "✅ Mara hits Ogre for 6 damage (#7)"."""
    said = hits.told(exchange, round_cards.in_short(participant))
    if exchange.void:
        return f"➖ ~~{said}~~ " + tr("(#{number}, void)", number=exchange.number)
    said += f" · {hits.throws_and_points(exchange, state.moved)}" if exchange.quiet else ""
    return f"{'✅' if exchange.went_well else '❌'} {said} (#{exchange.number})"


def _terms(state: RoundState) -> list[str]:
    call, terms = state.call, CallOptions.of(state.call)
    is_secret = call.is_against_hidden or any(each.hidden for each in state.targets)
    # An earlier round's amendment changes the options of this one, but not the throws made in it.
    thrown_at = {each.rating for each in state.exchanges if not (each.void or call.is_open)}
    rating = thrown_at.pop() if len(thrown_at) == 1 else terms.rating
    wins = digits.odds(rating).attacker_wins
    if terms.is_check:
        odds = N_("**Rating {rating}**: a player succeeds {chance} of the time")
    elif terms.defend:
        odds = N_("**Rating {rating}**: a player defends {chance} of the time")
    else:
        odds = N_("**Rating {rating}**: a player hits {chance} of the time")
    said = tr(odds, rating=rating, chance=percent(1 - wins if terms.defend else wins))
    said = hits.secret_rating() if is_secret else said
    return [said, *hits.damage_line(terms.damage), *round_cards.deadline(call)]


def _unmoved(call: Round) -> list[str]:
    """What a call will not move, said while its caller can still put it right."""
    terms, participants = CallOptions.of(call), call.awaited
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


def _controls(state: RoundState, *, beside: Sequence[Button] = ()) -> list[Sequence[Button | Menu]]:
    call_id = state.call.id
    pad = number_pad(Route.CALL_THROW, call_id, beside=beside)
    if len(state.targets) < 2:
        return [*pad]
    return [[hits.menu_of(Route.AIM.id(call_id), state.targets)], *pad]


CARDS = hits.cards_of(calls.RULES, calls.read, calls.summary, call_card, pad_card, summary)
