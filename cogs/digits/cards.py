"""A challenge's card, pads and reveal."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Message
from bot.digits.challenges import Thrown
from bot.digits.exchanges import Terms, damage_of, dealt, exchange_of
from bot.digits.voiding import Voiding
from bot.i18n import N_, tr, tr_count
from bot.rounds.model import Participant, Round, State, Status
from bot.rules import digits
from bot.rules.digits import Throws
from cogs.digits import hits
from cogs.ui import figures, words
from cogs.ui import rounds as round_cards
from cogs.ui.controls import number_pad
from cogs.ui.pictures.ring import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import (
    bold,
    known_as,
    labelled,
    lines,
    mention,
    mentions,
    percent,
    sentence,
    tag,
    who,
)

# How a participant is named: in a DM it needs a name beside its mention.
Naming = Callable[[Participant], str]


@dataclass(frozen=True)
class Pad:
    challenge: Round
    participant: Participant


def challenge_card(challenge: Round) -> Message:
    if not challenge.is_open:
        return Message(
            lines(_matchup(challenge), _ending(challenge)), _terms(challenge), words.OVER
        )
    return Message(
        lines(_matchup(challenge), _progress(challenge)),
        [*_terms(challenge), *_unmoved(challenge)],
        words.OPEN,
        rows=number_pad(
            Route.THROW, challenge.id, beside=round_cards.resolve_and_cancel(challenge)
        ),
        repost_if_deleted=True,
    )


def pad_card(pad: Pad) -> Message:
    challenge = pad.challenge
    throw = pad.participant.throw if pad.participant.state is State.ANSWERED else None
    matchup = _matchup(challenge, round_cards.seated)
    if not challenge.is_open:
        ending = (
            outcome(challenge, round_cards.seated)
            if challenge.status is Status.DONE
            else _ending(challenge)
        )
        return Message(
            lines(matchup, ending, round_cards.whereabouts(challenge)),
            _terms(challenge),
            words.OVER,
        )
    if throw:
        round_ = tr("You threw **{throw}**. It stays secret until the reveal.", throw=throw)
    else:
        round_ = tr(
            "You defend. Tap a number, here or on the card."
            if pad.participant.position
            else "You attack. Tap a number, here or on the card."
        )
    return Message(
        lines(matchup, round_, round_cards.whereabouts(challenge)),
        _terms(challenge),
        words.OPEN,
        rows=number_pad(Route.THROW, challenge.id, chosen=throw),
    )


def nudge(pad: Pad) -> Message:
    said = tr(
        "{player}, it's your throw. I couldn't DM you, so tap a number on the card. "
        "Nobody will see which.",
        player=mention(pad.participant.player_id),
    )
    return Message(f"{tag(pad.challenge.number)} {said}")


def confirmation(thrown: Thrown) -> Message:
    if thrown.repeated:
        said = N_("You threw **{throw}** in #{number}, and a first throw is final.")
    elif thrown.challenge.is_open:
        said = N_("You threw **{throw}** in #{number}. It stays secret until the reveal.")
    else:
        said = N_("You threw **{throw}** in #{number}. Here comes the reveal.")
    return Message(tr(said, throw=thrown.participant.throw, number=thrown.challenge.number))


def reveal(challenge: Round, *, for_gm: bool = False) -> Message:
    """Against a hidden counter only a GM gets the rating, and the picture that shows its reach."""
    exchange = exchange_of(challenge)
    assert exchange is not None
    if challenge.status is Status.VOID:
        struck = f"{tag(challenge.number)} ~~**{verdict(challenge)}**. {_throws(challenge, _who)}~~"
        return Message(lines(struck, _ending(challenge)))
    was_sealed = Terms.of(challenge).was_sealed
    by = N_("Rated by {caller}" if was_sealed else "Called by {caller}")
    onlooker = challenge.caller_id not in challenge.player_ids and not challenge.call_id
    content = lines(
        f"{tag(challenge.number)} {outcome(challenge, _who, for_gm=for_gm)}",
        f"-# {tr(by, caller=mention(challenge.caller_id))}" if onlooker else "",
        round_cards.post_line(challenge, challenge.post_id),
    )
    buttons = [
        Button(tr("Again"), Route.AGAIN.id(challenge.id, False)),
        Button(tr("Swap sides"), Route.AGAIN.id(challenge.id, True)),
    ]
    return Message(
        content,
        [] if challenge.call_id else words.quoted(challenge.note),
        _colour(challenge, exchange),
        ring_picture(exchange) if for_gm or not challenge.is_against_hidden else None,
        rows=[] if challenge.call_id or challenge.game_ended or was_sealed else [buttons],
    )


def verdict(challenge: Round) -> str:
    """How a revealed challenge came out. A test of skill has no attacker, and is not won."""
    exchange = exchange_of(challenge)
    assert exchange is not None
    if not Terms.of(challenge).is_check:
        return figures.verdict(exchange)
    if hits.went_well(challenge):
        return tr("Critical success" if exchange.critical else "Success")
    return tr("Critical failure" if exchange.critical else "Failure")


def outcome(challenge: Round, named: Naming, *, totals: bool = True, for_gm: bool = False) -> str:
    """Who won a revealed challenge, what that cost, and the throws."""
    exchange, damage = exchange_of(challenge), dealt(challenge)
    assert exchange is not None
    winner, defender = (
        challenge.participants[0 if exchange.attacker_wins else 1],
        challenge.participants[1],
    )
    absent = [each.player_id for each in challenge.participants if each.state is State.ABSENT]
    said = f"**{verdict(challenge)}**"
    if damage:
        said = tr_count(
            "{verdict}, {count} damage", "{verdict}, {count} damage", damage, verdict=said
        )
    if Terms.of(challenge).is_check:
        said = labelled(_short(challenge.participants[hits.defends(challenge)]), f"{said}.")
    else:
        said = f"{said}. 🏆 " + tr("Won by {winner}.", winner=_short(winner))
    toll = challenge.toll if totals else None
    return lines(
        said,
        figures.points_change(defender.name or tr("Someone"), toll) if toll else "",
        f"{_throws(challenge, named)} "
        + tr(
            "Distance {distance} at rating {rating}."
            if for_gm or not challenge.is_against_hidden
            else "Distance {distance}.",
            distance=exchange.distance,
            rating=exchange.rating,
        ),
        tr("I threw at random for {players}, who hadn't thrown.", players=mentions(absent))
        if absent
        else "",
    )


def _colour(challenge: Round, exchange: Throws) -> int:
    """Green if the player beats the GM's side and red if not. Between players it takes no side."""
    npc_attacks, npc_defends = (_is_npc(challenge, each) for each in challenge.participants)
    if npc_attacks == npc_defends:
        return words.OPEN
    return words.GOOD if exchange.attacker_wins == npc_defends else words.BAD


def _is_npc(challenge: Round, participant: Participant) -> bool:
    is_gms = (
        bool(challenge.by_gm)
        and participant.player_id == challenge.caller_id
        and not challenge.call_id
    )
    return participant.player_id is None or (
        not participant.character_id and (is_gms or bool(participant.name))
    )


def voiding(facts: Voiding) -> Message:
    toll, name = facts["toll"], facts["name"] or tr("Someone")
    back = (
        figures.points_change(name, toll) or tr("{name} gets the damage back.", name=bold(name))
        if toll
        else ""
    )
    if facts.get("overridden"):
        why = tr("{name} gets nothing back, because of a later change by hand.", name=bold(name))
        back = lines(why, back if toll and toll["figures"] else "")
    gone = tr("No points moved for {name}: what took the damage is gone.", name=bold(name))
    return Message(
        lines(
            f"{tag(facts['number'])} "
            + tr(
                "{by} voided this exchange. The rest of #{call} stands."
                if "of_call" in facts
                else "{by} voided this challenge. Its result no longer stands.",
                call=facts.get("of_call"),
                by=mention(facts["by_id"]),
            ),
            gone if facts["had_toll"] and not toll else back,
            *words.heads_up(facts["told"]),
        )
    )


def odds_table() -> Message:
    odds = {rating: digits.odds(rating) for rating in digits.RATINGS}
    rows = [
        tr(
            "**Rating {rating}**: attacker {wins}, defender {loses}",
            rating=rating,
            wins=percent(each.attacker_wins),
            loses=percent(1 - each.attacker_wins),
        )
        for rating, each in odds.items()
    ]
    critical = percent(odds[digits.RATINGS[0]].critical)
    note = tr("At every rating, {chance} of throws match: a critical success.", chance=critical)
    content = tr("**DIGITS odds.** A higher rating is easier for the attacker.")
    return Message(content, [*rows, f"-# {note}"], words.OPEN)


def _who(participant: Participant) -> str:
    return who(participant.name, participant.player_id)


def _matchup(challenge: Round, named: Naming = _who) -> str:
    attacker, defender = map(named, challenge.participants)
    said = tr(
        "{attacker} attacks {defender}."
        if challenge.is_against_hidden
        else "{attacker} attacks {defender} at rating {rating}.",
        attacker=attacker,
        defender=defender,
        rating=Terms.of(challenge).rating,
    )
    return f"{tag(challenge.number)} ⚔️ {sentence(said)}"


def _short(participant: Participant) -> str:
    return bold(participant.name) if participant.name else mention(participant.player_id)


def _progress(challenge: Round) -> str:
    awaited = challenge.awaited
    thrown = [each for each in challenge.participants if each not in awaited]
    return lines(
        *("✅ " + sentence(tr("{player} has thrown.", player=_short(each))) for each in thrown),
        "⏳ "
        + tr("Waiting for {players} to throw.", players=mentions(it.player_id for it in awaited)),
        *(
            "🌙 " + tr("{player} is away.", player=mention(it.player_id))
            for it in awaited
            if it.away
        ),
    )


def _ending(challenge: Round) -> str:
    exchange = exchange_of(challenge)
    if challenge.void:
        return tr("Voided by {person}.", person=mention(challenge.voided_by))
    if exchange is None:
        return tr("Cancelled. No throw was revealed.")
    return tr(
        "Won by {winner}: attack {attack}, defence {defence}.",
        winner=_short(challenge.participants[0 if exchange.attacker_wins else 1]),
        attack=exchange.attack,
        defence=exchange.defence,
    )


def _throws(challenge: Round, named: Naming) -> str:
    attacker, defender = challenge.participants
    return sentence(
        tr(
            "{attacker} threw **{attack}** and {defender} threw **{defence}**.",
            attacker=named(attacker),
            attack=attacker.throw,
            defender=named(defender),
            defence=defender.throw,
        )
    )


def _terms(challenge: Round) -> list[str]:
    terms, damage = Terms.of(challenge), damage_of(challenge)
    if challenge.participants[0].counter_id and damage != terms.damage:
        damage = 0  # a counter's own may be a hidden figure
    caller = known_as(challenge.caller_name, challenge.caller_id)
    odds = [
        tr("**Rating {rating}**, set by {caller}", rating=terms.rating, caller=caller),
        figures.odds(terms.rating),
    ]
    return [
        *words.quoted(challenge.note),
        *([hits.secret_rating()] if challenge.is_against_hidden else odds),
        *hits.damage_line(damage),
        *round_cards.deadline(challenge),
    ]


def _unmoved(challenge: Round) -> list[str]:
    """What a challenge will not move, said while its caller can still cancel it."""
    if not challenge.by_gm:
        return hits.only_told(damage_of(challenge))
    attacker, defender = challenge.participants
    has_points = defender.has_points or defender.counter_id
    if hits.may_deal_damage(challenge, attacker) == bool(has_points):
        return []
    if has_points:
        return ["-# ⚠️ " + tr("No damage is set, so no points will move. `damage` sets it.")]
    if defender.character_id:
        return hits.unmoved(without_points=[defender])
    return hits.not_a_counter(defender.name)


async def _load_pad(tx: Transaction, outgoing: OutboxMessage) -> Pad | None:
    challenge = await round_cards.load_round(tx, outgoing)
    participant = (
        challenge.participant_of(outgoing.user_id or outgoing.pings[0]) if challenge else None
    )
    return Pad(challenge, participant) if challenge and participant else None


async def _load_nudge(tx: Transaction, outgoing: OutboxMessage) -> Pad | None:
    pad = await _load_pad(tx, outgoing) if outgoing.pings else None
    return pad if pad and pad.participant.state is State.AWAITED else None


CARDS: Cards = {
    MessageKind.CHALLENGE: Card(challenge_card, round_cards.load_round),
    MessageKind.PAD: Card(pad_card, _load_pad),
    MessageKind.NUDGE: Card(nudge, _load_nudge),
    MessageKind.REVEAL: Card(reveal, round_cards.load_round, names_its_readers=True),
    MessageKind.VOIDING: Card(voiding, follows=MessageKind.REVEAL),
}
